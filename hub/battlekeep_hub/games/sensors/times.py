"""The times that the referee decides by. They are first guesses: none was measured on a playset."""

from typing import Annotated

import msgspec

MAX_TIME_MS = 3_600_000
Ms = Annotated[int, msgspec.Meta(ge=0, le=MAX_TIME_MS)]


class Times(msgspec.Struct, frozen=True):
    """The table file's `[referee]` sets these, and each game stores those that it began with."""

    same_ball_ms: Ms = 1500
    """Figures that fall this soon after a shot's first casualty were felled by the same ball."""
    same_shot_ms: Ms = 3000
    """A hit or a tap this soon after a weapon's switch describes that shot."""
    still_rolling_ms: Ms = 2000
    """The last ball may still set off a target this long after the first step, or after the next roll."""
    lull_ms: Ms = 180_000
    """After this long with no play, the players have probably left the table."""
    after_a_hand_ms: Ms = 1000
    """A hand may have caused a hit that comes this soon after it left."""
    being_moved_ms: Ms = 5000
    """How long a walker may be off his feet while he is moved."""
    bump_ms: Ms = 1500
    """From the first hit of a bump to its last."""
    slipping_ms: Ms = 5000
    """A target may slip for this long after it was set again."""
    put_back_ms: Ms = 20_000
    """A figure who is set again this soon after he fell may have fallen by accident."""
    slow_put_back_ms: Ms = 45_000
    """After a fumble or a sign of an accident, a figure who is set again within this time is still asked about."""
    back_after_a_win_ms: Ms = 8000
    """In free fire, a winning hit is taken back only if its figure is put back this soon. Later, it is tidying up."""
    stays_set_ms: Ms = 2000
    """A put-back must last this long. A fallen walker is upright for a moment while he is carried off."""
    spring_back_ms: Ms = 1000
    """A target that reads set this soon after a hit sprang back by itself."""
    lifted_ms: Ms = 2000
    """A walker who is upright again this soon was lifted, and not knocked over."""
    nearby_ms: Ms = 3000
    """A hand, or a walker's move, this close to a fall suggests that the fall was an accident."""
    before_a_bump_ms: Ms = 700
    """A hit this long before the rest of a bump was a shot of its own."""
    double_roll_ms: Ms = 3000
    """A second press of the Roll button within this time is the same press."""
    double_miss_ms: Ms = 750
    """The same, for the Miss button."""
    stale_ms: Ms = 3000
    """A hit that arrives this late is not spoken, and a button press does nothing."""


# A table file may still hold these keys of `[referee]`. They do nothing.
UNUSED_KEYS = ("lull_ms", "slipping_ms", "back_after_a_win_ms", "lifted_ms", "nearby_ms", "before_a_bump_ms")

# Two nodes' clocks can disagree by this much, so a hit may seem a little older than the shot that made it.
CLOCK_SLACK_MS = 100
# How long to wait for an event that is probably still on its way from a node.
ON_ITS_WAY_MS = 300
