"""The times that the referee decides by. They are first guesses: none was measured on a playset."""

from typing import Annotated

import msgspec

MAX_TIME_MS = 3_600_000
Ms = Annotated[int, msgspec.Meta(ge=0, le=MAX_TIME_MS)]


class Times(msgspec.Struct, frozen=True):
    """The table file's `[referee]` sets these, and each game stores those that it began with."""

    being_moved_ms: Ms = 5000
    """How long a walker may be off his feet in his own turn."""
    after_a_hand_ms: Ms = 1000
    """A hand may have caused a fall that comes this soon after it left."""
    bump_ms: Ms = 1500
    """From the first fall of a bump to its last."""
    stays_set_ms: Ms = 3000
    """A put-back must last this long. A fallen walker is upright for a moment while he is carried off."""
    spring_back_ms: Ms = 1000
    """A target that reads set this soon after a hit sprang back by itself."""
    put_back_ms: Ms = 12_000
    """A target that is set this soon after a clean fall was put straight back."""
    walker_put_back_ms: Ms = 6000
    """The same, for a walker."""
    slow_put_back_ms: Ms = 45_000
    """The same, for anybody after a doubtful fall."""
    ask_ms: Ms = 45_000
    """A figure who is put back later, but this soon after a clean fall, is asked about."""
    slow_ask_ms: Ms = 200_000
    """The same, after a doubtful fall. A roll call also marks the doubtful falls of this long."""
    recent_ms: Ms = 25_000
    """A roll call marks every fall of this long."""
    same_ball_ms: Ms = 1500
    """Figures that fall this soon after a shot's first casualty were felled by the same ball."""
    same_shot_ms: Ms = 3000
    """A hit or a tap this soon after a weapon's switch describes that shot."""
    still_rolling_ms: Ms = 2000
    """The last ball may still set off a target this long after the next roll."""
    double_roll_ms: Ms = 3000
    """A second press of the Roll button within this time is the same press."""
    double_miss_ms: Ms = 750
    """The same, for the Miss button."""
    stale_ms: Ms = 3000
    """A hit that arrives this late is not spoken, and a button press does nothing."""

    def sure_at(self, last_fall_at: int) -> int:
        """When it is clear that a game's last fall was not the first of a bump."""
        return last_fall_at + self.bump_ms + ON_ITS_WAY_MS


# A table file may still hold these keys of `[referee]`. They do nothing.
UNUSED_KEYS = ("lull_ms", "slipping_ms", "back_after_a_win_ms", "lifted_ms", "nearby_ms", "before_a_bump_ms")

# Two nodes' clocks can disagree by this much, so a hit may seem a little older than the shot that made it.
CLOCK_SLACK_MS = 100
# A node reports a change only once it has held, so every timer waits this much longer for an event on its way.
ON_ITS_WAY_MS = 300
