"""The times that the referee decides by. They are first guesses: none was measured on a playset."""

import msgspec


class Times(msgspec.Struct, frozen=True):
    """docs/playing.md lists these for the players."""

    same_ball_ms: int = 1500
    """Figures that fall this soon after a shot's first casualty were felled by the same ball."""
    same_shot_ms: int = 3000
    """A hit or a tap this soon after a weapon's switch describes that shot."""
    still_rolling_ms: int = 2000
    """The last ball may still set off a target this long after the first step, or after the next roll."""
    lull_ms: int = 180_000
    """After this long with no play, the players have probably left the table."""
    after_a_hand_ms: int = 1000
    """A hand may have caused a hit that comes this soon after it left."""
    being_moved_ms: int = 5000
    """How long a walker may be off his feet while he is moved."""
    bump_ms: int = 1500
    """From the first hit of a bump to its last."""
    slipping_ms: int = 5000
    """A target may slip for this long after it was set again."""
    double_roll_ms: int = 3000
    """A second press of the Roll button within this time is the same press."""
    double_miss_ms: int = 750
    """The same, for the Miss button."""
    stale_ms: int = 3000
    """News older than this is not spoken, and a button press does nothing."""


# Two nodes' clocks can disagree by this much, so a hit may seem a little older than the shot that made it.
CLOCK_SLACK_MS = 100
# How long to wait for an event that is probably still on its way from a node.
ON_ITS_WAY_MS = 300
