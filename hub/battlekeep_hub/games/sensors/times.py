"""Every time that a ruling depends on, in milliseconds. They are first guesses: none was measured on a playset."""

# docs/playing.md lists them for the players.

# From a shot's first casualty to its last.
SAME_BALL = 1500
# From a weapon's switch to the hit or tap that describes its shot.
SAME_SHOT = 3000
# A hit may seem this much older than the shot that made it, since two nodes timed them.
CLOCK_SLACK = 100
# From the first step, or the next roll, to a trigger that the last ball set off.
STILL_ROLLING = 2000
# After so long with no play, the players have probably left the table.
LULL = 180_000
# From a hand's leaving to a hit that it may have caused.
AFTER_HAND = 1000
# How long a walker may be off his feet while he is moved.
BEING_MOVED = 5000
# So many inputs within BUMP suggest that the table moved.
BUMP = 1500
BUMP_INPUTS = 4
# From a target's being set again to its being trusted not to slip.
SLIPPING = 5000
# How long the fanfare waits beyond BUMP, for a tilt that is still on its way.
ON_ITS_WAY = 300
# A second press of a button within these is the same press.
SAME_ROLL_PRESS = 3000
SAME_MISS_PRESS = 750
# News older than this is not spoken, and a button press does nothing.
STALE = 3000
