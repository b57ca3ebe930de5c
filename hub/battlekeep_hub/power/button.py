"""Tells a fresh, long press of a power button from everything that only looks like one. It does no I/O."""

import math
from dataclasses import dataclass, field

from battlekeep_common.protocol.messages import STATUS_EVERY_S, Event, Status

HOLD_S = 3.0
# An event that is older than this when it arrives is stale.
FRESH_S = 2.0
# A press whose length is still unknown after this long is forgotten, so that the table never goes off much later.
FORGET_AFTER_S = 10.0
# A stalled link delivers all that it held up within this time.
BURST_S = 0.3
# A longer gap between two statuses shows a stalled link.
STALL_S = STATUS_EVERY_S + 0.5
# A button that first reads pressed may be wired backwards. It counts only once it has read released for this long.
PROVEN_AFTER_S = 60.0


@dataclass
class Press:
    event: Event
    happened_at: float
    status_due_at: float
    """When the next status must come. Once one has been late, this stays as it is. Infinite if the node sends none."""
    later_seqs: set[int] = field(default_factory=set)
    """The node's events that have arrived since, for any input."""
    counts_at: float = math.inf
    has_ended: bool = False
    """A status has shown the release. Only its event, which may yet come, can say how long the press was."""

    def held_until(self, node_ms: object) -> bool | None:
        """Whether it was long enough if it lasted until that time on the node's clock. None if a time is missing."""
        if not (isinstance(node_ms, int | float) and isinstance(began_ms := _happened_ms(self.event), int | float)):
            return None
        return node_ms - began_ms >= HOLD_S * 1000

    def was_long(self, release: Event, released_at: float | None, now: float) -> bool:
        """Judged by the node's clock. If it gives no times, by the hub's, unless the release may have been held up."""
        if (held := self.held_until(_happened_ms(release))) is not None:
            return held
        if released_at is None or self.has_ended or now > self.status_due_at:
            return False
        return released_at - self.happened_at >= HOLD_S

    def has_heard_up_to(self, seq: int) -> bool:
        """False while an event is missing, since that could be a release between two short presses."""
        return all(each in self.later_seqs for each in range(self.event.seq + 1, seq + 1))


class PowerButton:
    """One input. Silence never makes a press long: the node must be heard again once it has lasted for HOLD_S."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._released_in_boot: str | None = None
        """The node's boot in which it was last seen released. None once a press has followed."""
        self._press: Press | None = None
        self._was_held = False
        self._status_due_at = math.inf
        self._is_right_way_round: bool | None = None
        """None until its first level is known."""
        self._released_since = math.inf

    def on_event(self, event: Event, happened_at: float | None, is_latest: bool, now: float) -> None:
        """Give it all of the node's events. `is_latest` is false for a copy, and if a newer level is known."""
        press = self._press
        if press and press.event.boot == event.boot:
            press.later_seqs.add(event.seq)
            if event.input == self._name and event.seq > press.event.seq:
                self._press = None
                if event.kind == "set" and press.has_heard_up_to(event.seq) and press.was_long(event, happened_at, now):
                    self._was_held = now - press.happened_at <= FORGET_AFTER_S
        if event.input != self._name or not is_latest:
            return
        released_in_boot, self._released_in_boot = self._released_in_boot, None
        is_stale = happened_at is None or now - happened_at > FRESH_S
        if is_stale:
            self._released_since = math.inf
        # Until this event, it had the other level.
        self._note_level("hit" if event.kind == "set" else "set", now)
        self._note_level(event.kind, now)
        if happened_at is None or is_stale:
            return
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
            self._note_level(level, now)
        if level == "set":
            self._released_in_boot = status.boot
        elif is_unknown:
            self._released_in_boot = None
        if press is None:
            return
        if now <= press.status_due_at:
            press.status_due_at = self._status_due_at
        if status.boot != press.event.boot or is_unknown or now - press.happened_at > FORGET_AFTER_S:
            self._press = None
        elif level == "set" or press.has_ended:
            press.has_ended, press.counts_at = True, math.inf
        elif press.has_heard_up_to(status.seq) if isinstance(status.seq, int) else not status.pending:
            held = press.held_until(status.sent_ms)
            if held:
                self._press, self._was_held = None, True
            elif held is None and now - press.happened_at >= HOLD_S:
                # With no time in it, this status may be an old one, with the release close behind it.
                press.counts_at = min(press.counts_at, now + BURST_S)

    def take_long_press(self, now: float) -> bool:
        """True once for each press that counts."""
        if self._press and self._press.counts_at <= now:
            self._press, self._was_held = None, True
        was_held, self._was_held = self._was_held, False
        return was_held

    def _note_level(self, level: str | None, now: float) -> None:
        """Wired backwards, a button reads pressed while nobody touches it, so a tap would begin a long press."""
        if self._is_right_way_round is None and level in ("hit", "set"):
            self._is_right_way_round = level == "set"
        self._released_since = min(self._released_since, now) if level == "set" else math.inf
        if now - self._released_since >= PROVEN_AFTER_S:
            self._is_right_way_round = True


def _happened_ms(event: Event) -> float | None:
    """By the node's own clock, which no delay on the way can change."""
    return event.sent_ms - event.age_ms if isinstance(event.sent_ms, int | float) and event.age_ms is not None else None
