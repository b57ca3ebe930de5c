"""What the hub knows of one node: whether it is online, what its inputs read, and how late its messages are."""

from dataclasses import dataclass, field

from battlekeep_common.protocol.messages import SILENT_AFTER_S, STATUS_EVERY_S, Event, Level, Status
from battlekeep_hub.nodes.lag import LagMeter

BOOTS_REMEMBERED = 8


@dataclass
class Boot:
    """One run of a node's program."""

    status_seq: int = 0
    """The last event that its latest status reflects."""
    event_seqs: dict[str, int] = field(default_factory=dict)
    """Each input's highest `seq`."""
    has_reported: bool = False
    is_loaded: bool = False
    """True once `event_seqs` holds what the journal knows."""

    @property
    def highest_seq(self) -> int:
        return max((self.status_seq, *self.event_seqs.values()))


class Presence:
    def __init__(self) -> None:
        self.levels: dict[str, Level] = {}
        self.status: Status | None = None
        """The latest status. None while the node is offline."""
        self.heard_at: float | None = None
        """When its last message arrived. None while the node is offline."""
        self.twin_heard_at: float | None = None
        """When a second node with the same name was last heard."""
        self.lag_meter = LagMeter()
        self._is_connected = False
        """False until its first message, and again after its last will."""
        self._status_at = 0.0
        self._boots: dict[str, Boot] = {}

    @property
    def settled(self) -> bool:
        """True if the node is online with no event waiting, so that none is on its way to explain a level."""
        return self.status is not None and not self.status.pending and self.twin_heard_at is None

    def record_status(self, status: Status, arrived_at: float) -> None:
        other_boot = self.status is not None and self.status.boot != status.boot
        if not status.online:
            # The broker can send an earlier boot's last will long after the next boot has begun.
            if not other_boot:
                self._go_offline()
                self._is_connected = False
            return
        boot = self._boot(status.boot)
        if self.clock_has_restarted(status, arrived_at):
            self.lag_meter.forget(status)
        lag_s = self.lag_meter.record(status, arrived_at, in_order=False)
        if other_boot and boot.has_reported:
            if lag_s > STATUS_EVERY_S:
                return
            # A fresh status from an earlier boot means that two programs are running under this name.
            self.twin_heard_at = arrived_at
        levels = dict(status.inputs or {})
        if isinstance(status.seq, int):
            boot.status_seq = status.seq
            newer = (name for name, seq in boot.event_seqs.items() if seq > status.seq)
            levels |= {name: self.levels[name] for name in newer if name in self.levels}
        boot.has_reported = True
        self.levels, self.status, self.heard_at, self._status_at = levels, status, arrived_at, arrived_at
        self._is_connected = True

    def clock_has_restarted(self, status: Status, arrived_at: float) -> bool:
        """Ask this before the status is recorded."""
        if self.lag_meter.has_restarted(status, arrived_at, in_order=not self._is_from_earlier_boot(status)):
            return True
        if self._is_connected or status.clock:
            return False
        # A new connection has not had time to stall. So if its first status seems late, the clock has restarted.
        return (self.lag_meter.lag_s(status, arrived_at) or 0) > STATUS_EVERY_S

    def _is_from_earlier_boot(self, status: Status) -> bool:
        return self.status is not None and self.status.boot != status.boot and self._boot(status.boot).has_reported

    def clock_ms(self, now: float) -> float | None:
        """What the node's clock reads now. None if it is offline, or its status gives no time."""
        if self.status is None or not isinstance(self.status.sent_ms, int | float):
            return None
        return self.lag_meter.reading_ms(self.status, now)

    def happened_at(self, event: Event, arrived_at: float) -> float | None:
        """When the event happened, by the hub's clock."""
        if event.age_ms is None:
            return None
        # A board may send a stored event, with its old `sent_ms`, after a newer status. So only a board that sends no
        # status is known to send its times in order.
        in_order = self.status is None and not event.clock and event.seq > self._boot(event.boot).highest_seq
        # An event has an age only if its machine has not rebooted since, so `sent_ms` is by the same clock.
        return arrived_at - self.lag_meter.record(event, arrived_at, in_order) - event.age_ms / 1000

    def knows_seqs_of(self, boot: str) -> bool:
        return self._boot(boot).is_loaded

    def load_seqs(self, boot: str, saved: dict[str, int]) -> None:
        """Learn each input's highest seq from the journal, after the hub has restarted."""
        known = self._boot(boot)
        known.event_seqs, known.is_loaded = saved, True

    def forget_seqs(self, boot: str) -> None:
        """The board was reset and has kept its `boot`, so a low `seq` is no longer an old one."""
        known = self._boot(boot)
        known.status_seq, known.event_seqs = 0, {}

    def is_latest(self, event: Event, happened_at: float | None) -> bool:
        """Whether the event gives its input's level now, and no later event or status has overtaken it."""
        if self.levels.get(event.input) == event.kind:
            return True
        boot = self._boot(event.boot)
        if event.seq <= max(boot.status_seq, boot.event_seqs.get(event.input, 0)):
            return False
        if self.status is None or self.status.boot == event.boot:
            return True
        return happened_at is not None and happened_at >= self._status_at

    def record_event(self, event: Event, latest: bool, arrived_at: float) -> None:
        seqs = self._boot(event.boot).event_seqs
        seqs[event.input] = max(event.seq, seqs.get(event.input, 0))
        self.heard_at, self._is_connected = arrived_at, True
        if latest:
            self.levels[event.input] = event.kind

    def expire(self, now: float) -> bool:
        """Forget a node, or its twin, that has been silent too long. True if that changed anything."""
        before = self.heard_at, self.twin_heard_at
        if self.twin_heard_at is not None and now - self.twin_heard_at >= SILENT_AFTER_S:
            self.twin_heard_at = None
        if self.heard_at is not None and now - self.heard_at >= SILENT_AFTER_S:
            self._go_offline()
        return before != (self.heard_at, self.twin_heard_at)

    def _go_offline(self) -> None:
        self.levels, self.status, self.heard_at = {}, None, None
        # It may come back from a reset with the same `boot`. If not, its next event loads these from the journal.
        for boot in self._boots.values():
            boot.status_seq, boot.event_seqs, boot.is_loaded = 0, {}, False

    def _boot(self, name: str) -> Boot:
        boot = self._boots.pop(name, None) or Boot()
        self._boots[name] = boot
        if len(self._boots) > BOOTS_REMEMBERED:
            del self._boots[next(iter(self._boots))]
        return boot
