"""What the hub knows of one node: whether it is there, what its inputs read, and how late its messages are."""

from collections import deque
from dataclasses import dataclass, field

from battlekeep_common.protocol.messages import SILENT_AFTER_S, STATUS_EVERY_S, Event, Level, Status

CLOCKS_REMEMBERED = 4
BUCKET_S = 4.0
BUCKETS = 15
# Two crystals may part by this much, so an old minimum is trusted that much less.
DRIFT = 100e-6

Baselines = dict[str, tuple[float, float]]
"""For each of a node's clocks: when its quickest recent message arrived, and that message's transit."""


class Lags:
    """For one node."""

    def __init__(self) -> None:
        # Only arrivals open buckets, so however long a stall is, the minimum from before it is still here.
        self._buckets: dict[str, deque[tuple[float, float]]] = {}

    def of(self, message: Event | Status, arrived: float) -> float:
        if not isinstance(message.sent_ms, int | float):
            return 0.0
        clock, transit = message.clock or message.boot, arrived - message.sent_ms / 1000
        buckets = self._buckets.pop(clock, None) or deque(maxlen=BUCKETS)
        self._buckets[clock] = buckets
        if len(self._buckets) > CLOCKS_REMEMBERED:
            del self._buckets[next(iter(self._buckets))]
        if not buckets or arrived - buckets[-1][0] >= BUCKET_S:
            buckets.append((arrived, transit))
        elif transit < buckets[-1][1]:
            buckets[-1] = (buckets[-1][0], transit)
        return max(0.0, transit - min(least + DRIFT * (arrived - opened) for opened, least in buckets))

    def baselines(self) -> Baselines:
        """Rounded, so that they seldom need saving again."""
        quickest = {clock: min(buckets, key=lambda bucket: bucket[1]) for clock, buckets in self._buckets.items()}
        return {clock: (at // 60 * 60, round(transit, 2)) for clock, (at, transit) in quickest.items()}

    def adopt(self, baselines: Baselines) -> None:
        self._buckets = {clock: deque([baseline], maxlen=BUCKETS) for clock, baseline in baselines.items()}


BOOTS_REMEMBERED = 8


@dataclass
class Boot:
    """One run of a node's program."""

    status_seq: int = 0
    event_seqs: dict[str, int] = field(default_factory=dict)
    has_reported: bool = False


class Presence:
    def __init__(self) -> None:
        self.levels: dict[str, Level] = {}
        self.status: Status | None = None
        """The latest, while the node is online."""
        self.heard: float | None = None
        """When, while the node is online."""
        self.twin_heard: float | None = None
        """When a second node of this name last spoke."""
        self.lags = Lags()
        self._status_at = 0.0
        self._boots: dict[str, Boot] = {}

    @property
    def settled(self) -> bool:
        """No event is on its way to explain a level."""
        return self.status is not None and not self.status.pending and self.twin_heard is None

    def report(self, status: Status, arrived: float) -> None:
        other_boot = self.status is not None and self.status.boot != status.boot
        if not status.online:
            # The will of an earlier run can come long after the next run has begun.
            if not other_boot:
                self._go_offline()
            return
        boot = self._boot(status.boot)
        lag = self.lags.of(status, arrived)
        if other_boot and boot.has_reported:
            if lag > STATUS_EVERY_S:
                return
            # A run never comes back after the next has begun, unless both are running.
            self.twin_heard = arrived
        levels = dict(status.inputs or {})
        if isinstance(status.seq, int):
            boot.status_seq = status.seq
            newer = (name for name, seq in boot.event_seqs.items() if seq > status.seq)
            levels |= {name: self.levels[name] for name in newer if name in self.levels}
        boot.has_reported = True
        self.levels, self.status, self.heard, self._status_at = levels, status, arrived, arrived

    def date(self, event: Event, arrived: float) -> float | None:
        """When the event happened, by the hub's clock."""
        if event.age_ms is None:
            return None
        # An event with an age has seen no reboot, so `sent_ms` is by the clock of the event's own run.
        return arrived - self.lags.of(event, arrived) - event.age_ms / 1000

    def knows_order_of(self, boot: str) -> bool:
        known = self._boot(boot)
        return bool(known.status_seq or known.event_seqs)

    def recall(self, boot: str, saved: list[tuple[str, int]]) -> None:
        """Take up the order of events from before the hub's restart."""
        self._boot(boot).event_seqs = dict(sorted(saved))

    def is_latest(self, event: Event, happened: float | None) -> bool:
        """Whether the event agrees with the newest word of its input."""
        if self.levels.get(event.input) == event.kind:
            return True
        boot = self._boot(event.boot)
        if event.seq <= max(boot.status_seq, boot.event_seqs.get(event.input, 0)):
            return False
        if self.status is None or self.status.boot == event.boot:
            return True
        return happened is not None and happened >= self._status_at

    def note(self, event: Event, latest: bool, arrived: float) -> None:
        seqs = self._boot(event.boot).event_seqs
        seqs[event.input] = max(event.seq, seqs.get(event.input, 0))
        self.heard = arrived
        if latest:
            self.levels[event.input] = event.kind

    def expire(self, now: float) -> bool:
        """Whether silence has changed anything."""
        before = self.heard, self.twin_heard
        if self.twin_heard is not None and now - self.twin_heard >= SILENT_AFTER_S:
            self.twin_heard = None
        if self.heard is not None and now - self.heard >= SILENT_AFTER_S:
            self._go_offline()
        return before != (self.heard, self.twin_heard)

    def _go_offline(self) -> None:
        self.levels, self.status, self.heard = {}, None, None

    def _boot(self, name: str) -> Boot:
        boot = self._boots.pop(name, None) or Boot()
        self._boots[name] = boot
        if len(self._boots) > BOOTS_REMEMBERED:
            del self._boots[next(iter(self._boots))]
        return boot
