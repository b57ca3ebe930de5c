"""Tells a fresh, long press of a power button from everything that only looks like one. It does no I/O."""

import math
from dataclasses import dataclass, field

from battlekeep_common.protocol.messages import STATUS_EVERY_S, Event, Status

HOLD_S = 3.0
# An event that is older than this when it arrives is stale.
FRESH_S = 2.0
# A press counts only if its release is heard within this time. A button that reads pressed for longer is stuck, or
# wired backwards.
LONGEST_S = 10.0
# A longer gap between two statuses shows a stalled link.
STALL_S = STATUS_EVERY_S + 0.5
# Wired backwards, a button reads released only while it is held, and nobody holds it for this long.
PROVEN_AFTER_S = 30.0


@dataclass
class Press:
    event: Event
    happened_at: float
    status_due_at: float
    """When the next status must come. Once one has been late, this stays as it is. Infinite if the node sends none."""
    later_seqs: set[int] = field(default_factory=set)
    """The node's events that have arrived since, for any input."""
    has_ended: bool = False
    """A status has shown the release. Only its event, which may yet come, can say how long the press was."""

    def was_long(self, release: Event, released_at: float | None, now: float) -> bool:
        """Judged by the node's clock. If it gives no times, by the hub's, unless the release may have been held up."""
        began_ms, ended_ms = _happened_ms(self.event), _happened_ms(release)
        if began_ms is not None and ended_ms is not None:
            return ended_ms - began_ms >= HOLD_S * 1000
        if released_at is None or self.has_ended or now > self.status_due_at:
            return False
        return released_at - self.happened_at >= HOLD_S

    def has_heard_up_to(self, seq: int) -> bool:
        """False while an event is missing, since that could be a release between two short presses."""
        return all(each in self.later_seqs for each in range(self.event.seq + 1, seq + 1))


class PowerButton:
    """One input. A press counts at its release, since a wire that is stuck or backwards reads pressed for ever."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._released_in_boot: str | None = None
        """The node's boot in which it was last seen released. None once a press has followed."""
        self._press: Press | None = None
        self._was_held = False
        self._status_due_at = math.inf
        self._is_right_way_round = False
        self._level: str | None = None
        self._level_since = 0.0

    def on_event(self, event: Event, happened_at: float | None, is_latest: bool, now: float) -> None:
        """Give it all of the node's events. `is_latest` is false for a copy, and if a newer level is known."""
        press = self._press
        if press and press.event.boot == event.boot:
            press.later_seqs.add(event.seq)
            if event.input == self._name and event.seq > press.event.seq:
                self._press = None
                if event.kind == "set" and press.has_heard_up_to(event.seq) and press.was_long(event, happened_at, now):
                    self._was_held = now - press.happened_at <= LONGEST_S
        if event.input != self._name or not is_latest:
            return
        released_in_boot, self._released_in_boot = self._released_in_boot, None
        if happened_at is None or now - happened_at > FRESH_S:
            self._note_level(None, now)
            return
        # Until this event, it had the other level.
        self._note_level("hit" if event.kind == "set" else "set", now)
        self._note_level(event.kind, now)
        if event.kind == "set":
            self._released_in_boot = event.boot
        elif released_in_boot == event.boot and self._is_right_way_round:
            self._press = Press(event, happened_at, self._status_due_at)

    def on_status(self, status: Status, level: str | None, now: float) -> None:
        """`level` is the input's, once the status has been weighed against later events."""
        press, self._status_due_at = self._press, now + STALL_S
        # If a node reports no levels at all, its last event stands.
        is_unknown = not status.online or (bool(status.inputs) and level not in ("hit", "set"))
        if level or is_unknown:
            self._note_level(None if is_unknown else level, now)
        if level == "set":
            self._released_in_boot = status.boot
        elif is_unknown:
            self._released_in_boot = None
        if press is None:
            return
        if now <= press.status_due_at:
            press.status_due_at = self._status_due_at
        if status.boot != press.event.boot or is_unknown:
            self._press = None
        elif level == "set":
            press.has_ended = True

    def take_long_press(self) -> bool:
        """True once for each press that counts."""
        was_held, self._was_held = self._was_held, False
        return was_held

    def _note_level(self, level: str | None, now: float) -> None:
        """Learns which way round it is wired. Backwards, the time between two taps would look like a press."""
        lasted_s = now - self._level_since
        if level is None or (self._level == "hit" and lasted_s > LONGEST_S):
            self._is_right_way_round = False
        elif level == self._level == "set" and lasted_s >= PROVEN_AFTER_S:
            self._is_right_way_round = True
        if level != self._level:
            self._level, self._level_since = level, now


def _happened_ms(event: Event) -> float | None:
    """By the node's own clock, which no delay on the way can change."""
    return event.sent_ms - event.age_ms if isinstance(event.sent_ms, int | float) and event.age_ms is not None else None
