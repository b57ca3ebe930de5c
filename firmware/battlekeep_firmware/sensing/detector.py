"""Turns one input's edges into hits and sets, by the edges' own timestamps. It has no clock and does no I/O."""

import math
from typing import NamedTuple

from battlekeep_common.protocol.messages import Kind, Level
from battlekeep_common.protocol.wiring import SET_AFTER_MS, InputSpec

SET_AFTER_S = SET_AFTER_MS / 1000
# An input chatters when it has moved for this long without resting for SET_AFTER_S. A carried walker rattles for
# a while, and a hand may wave before a guard for as long as it likes.
CHATTER_S = {"switch": 2.0, "tilt": 5.0, "range": math.inf}
CALM_S = 1.0
# A pulse of exactly the hold counts, whatever rounding its timestamps have been through.
ROUNDING_S = 1e-7


class Change(NamedTuple):
    decided: float
    """When the hold ended."""
    at: float
    """When the edge came that began the hold."""
    input: str
    kind: Kind


def rest_level(spec: InputSpec) -> int:
    """A pin's level while its input is set."""
    return int(spec.set_level == "high")


class Detector:
    """`away` is whether the input is away from its set level. The level that it starts with is no change."""

    def __init__(self, name: str, spec: InputSpec, away: bool) -> None:
        self.away = away
        self.chattering = False
        self._name = name
        self._hold_s = (spec.with_defaults().hold_ms or 0) / 1000
        self._chatter_s = CHATTER_S[spec.sensor]
        self._hit = away
        self._since = self._restless_since = -math.inf

    @property
    def level(self) -> Level:
        return "fault" if self.chattering else "hit" if self._hit else "set"

    @property
    def due(self) -> float:
        """When `advance` has something to decide, if no edge comes first."""
        if self.chattering:
            return self._since + CALM_S
        if self.away == self._hit:
            return math.inf
        return self._since + (self._hold_s if self.away else SET_AFTER_S)

    def edge(self, away: bool, at: float) -> list[Change]:
        if away == self.away:
            return []
        at = max(at, self._since)
        changes = self.advance(at)
        if at - self._since + ROUNDING_S >= SET_AFTER_S:
            self._restless_since = at
        elif at - self._restless_since + ROUNDING_S >= self._chatter_s:
            self.chattering = True
        self.away, self._since = away, at
        return changes

    def missed_edge(self, noticed: float) -> float:
        """Take the other level, which the pin was found at with no edge to say so. Returns the time given to it."""
        # Nobody knows how long an undecided level lasted, and a spike must not become a hit: it gets no time at all.
        at = self._since if self.away != self._hit and not self.chattering else max(noticed, self._since)
        self.away, self._since = not self.away, at
        return at

    def advance(self, now: float) -> list[Change]:
        """Decide what follows from there having been no edge up to `now`."""
        due = self.due
        if due == math.inf or due > now + ROUNDING_S:
            return []
        was_hit, calmed = self._hit, self.chattering
        self._hit, self.chattering = self.away, False
        # What fell while the input chattered was the players' to tap, so it is a level and not a hit.
        if self._hit == was_hit or (calmed and self._hit):
            return []
        return [Change(due, self._since, self._name, "hit" if self._hit else "set")]
