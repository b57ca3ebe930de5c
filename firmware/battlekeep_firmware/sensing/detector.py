"""Debouncing: turns one input's edges into sensor events, by the edges' timestamps. It has no clock and does no I/O."""

import math
from typing import NamedTuple

from battlekeep_common.protocol.messages import Kind, Level
from battlekeep_common.protocol.wiring import SET_AFTER_MS, InputSpec
from battlekeep_firmware.sensing.flapping import FlapWatch
from battlekeep_firmware.sensing.pulses import PulseMeter

SET_AFTER_S = SET_AFTER_MS / 1000
# An input chatters when it has moved for this long without resting for SET_AFTER_S. A carried walker rattles for
# a while, and a hand may wave before a guard for much longer.
CHATTER_S = {"switch": 2.0, "tilt": 5.0, "range": 120.0}
CALM_S = 1.0  # Chatter ends after this long with no edge.
# A pulse of exactly the hold counts, whatever rounding its timestamps have been through.
ROUNDING_S = 1e-7


class DetectedEvent(NamedTuple):
    """A sensor event as a detector finds it. The node then numbers it and keeps it as a `SavedEvent`."""

    decided_at: float  # When the new level had lasted long enough to count.
    edge_at: float  # When the new level began.
    input: str
    kind: Kind


def rest_level(spec: InputSpec) -> int:
    """A pin's level while its input is set."""
    return int(spec.set_level == "high")


class Detector:
    """Finds a `hit` once an input has been `away` from its set level for `hold_ms`, and a `set` once it is back.

    The level that it starts with gives no event. Call `edge` for each edge, and `advance` when `due_at` comes.
    """

    def __init__(self, name: str, spec: InputSpec, away: bool) -> None:
        self.away = away
        self.chattering = False
        self._name = name
        self._hold_s = (spec.with_defaults().hold_ms or 0) / 1000
        self._chatter_s = CHATTER_S[spec.sensor]
        self._hit = away
        self._flaps = FlapWatch()
        self.meter = PulseMeter(self._hold_s - ROUNDING_S, SET_AFTER_S - ROUNDING_S, away)
        self._last_edge_at = self._burst_began_at = -math.inf

    @property
    def flapping(self) -> bool:
        """True while it finds hits for minutes on end. Its events are then withheld."""
        return self._flaps.flapping

    @property
    def level(self) -> Level:
        return "fault" if self.chattering or self.flapping else "hit" if self._hit else "set"

    @property
    def due_at(self) -> float:
        """When `advance` has something to decide, if no edge comes first."""
        return min(self._settles_at, self._flaps.due_at)

    @property
    def _settles_at(self) -> float:
        if self.chattering:
            return self._last_edge_at + CALM_S
        if self.away == self._hit:
            return math.inf
        return self._last_edge_at + (self._hold_s if self.away else SET_AFTER_S)

    def edge(self, away: bool, at: float) -> list[DetectedEvent]:
        if away == self.away:
            return []
        at = max(at, self._last_edge_at)
        events = self.advance(at)
        if at - self._last_edge_at + ROUNDING_S >= SET_AFTER_S:
            self._burst_began_at = at
        elif at - self._burst_began_at + ROUNDING_S >= self._chatter_s:
            self.chattering = True
        self.away, self._last_edge_at = away, at
        self.meter.edge(away, at)
        return events

    def missed_edge(self, noticed_at: float) -> float:
        """The pin was read at the other level, but no edge came. Assume one, and return the time given to it."""
        # A level that was still being timed may have been a spike. Give it no length, so that it cannot become a hit.
        undecided = self.away != self._hit and not self.chattering
        at = self._last_edge_at if undecided else max(noticed_at, self._last_edge_at)
        self.away, self._last_edge_at = not self.away, at
        self.meter.edge(self.away, at)
        return at

    def advance(self, now: float) -> list[DetectedEvent]:
        """Return the event, if any, that follows from the level having stayed the same until `now`."""
        event = self._settle(now)
        if event:
            self._flaps.event(event.kind == "hit", event.decided_at)
        events = [event] if event and not self.flapping else []
        self._flaps.advance(now)
        self.meter.advance(now)
        return events

    def _settle(self, now: float) -> DetectedEvent | None:
        due_at = self._settles_at
        if due_at == math.inf or due_at > now + ROUNDING_S:
            return None
        was_hit, calmed = self._hit, self.chattering
        self._hit, self.chattering = self.away, False
        # While an input chatters, players tap its hits. A target found sprung afterwards must not score again.
        if self._hit == was_hit or (calmed and self._hit):
            return None
        return DetectedEvent(due_at, self._last_edge_at, self._name, "hit" if self._hit else "set")
