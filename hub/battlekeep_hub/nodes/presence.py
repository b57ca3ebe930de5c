"""What the hub knows of one node: whether it is online, what its inputs read, and how late its messages are."""

from collections import deque
from dataclasses import dataclass, field

from battlekeep_common.protocol.messages import SILENT_AFTER_S, STATUS_EVERY_S, Event, Level, Status

CLOCKS_REMEMBERED = 4
BUCKET_S = 4.0
BUCKETS = 15
# How fast two machines' clocks may drift apart, in seconds per second. An old minimum is raised by this much.
DRIFT = 100e-6

Baselines = dict[str, tuple[float, float]]
"""For each of a node's clocks: when its quickest recent message arrived, and that message's transit time."""


class LagMeter:
    """Measures how long the network held up a node's message.

    A message's transit time is its arrival by the hub's clock, minus its sending by the node's. That includes the
    unknown gap between the two clocks, so the lag is how far it exceeds the recent minimum.
    """

    def __init__(self) -> None:
        # A bucket holds the least transit time of BUCKET_S seconds. Only an arrival starts a new one, so the minimum
        # from before a stall survives however long the stall lasts.
        self._buckets: dict[str, deque[tuple[float, float]]] = {}

    def lag_s(self, message: Event | Status, arrived_at: float) -> float:
        if not isinstance(message.sent_ms, int | float):
            return 0.0
        clock, transit = message.clock or message.boot, arrived_at - message.sent_ms / 1000
        buckets = self._buckets.pop(clock, None) or deque(maxlen=BUCKETS)
        self._buckets[clock] = buckets
        if len(self._buckets) > CLOCKS_REMEMBERED:
            del self._buckets[next(iter(self._buckets))]
        if not buckets or arrived_at - buckets[-1][0] >= BUCKET_S:
            buckets.append((arrived_at, transit))
        elif transit < buckets[-1][1]:
            buckets[-1] = (buckets[-1][0], transit)
        return max(0.0, transit - min(least + DRIFT * (arrived_at - began_at) for began_at, least in buckets))

    def baselines(self) -> Baselines:
        """The minimum for each clock, rounded so that it seldom changes and needs saving again."""
        quickest = {clock: min(buckets, key=lambda bucket: bucket[1]) for clock, buckets in self._buckets.items()}
        return {clock: (at // 60 * 60, round(transit, 2)) for clock, (at, transit) in quickest.items()}

    def load_baselines(self, baselines: Baselines) -> None:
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
        """The latest status. None while the node is offline."""
        self.heard_at: float | None = None
        """When its last message arrived. None while the node is offline."""
        self.twin_heard_at: float | None = None
        """When a second node with the same name was last heard."""
        self.lag_meter = LagMeter()
        self._status_at = self._status_lag_s = 0.0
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
            return
        boot = self._boot(status.boot)
        lag_s = self.lag_meter.lag_s(status, arrived_at)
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
        self._status_lag_s = lag_s

    def clock_ms(self, now: float) -> float | None:
        """What the node's clock reads now. None if it is offline, or its status gives no time."""
        if self.status is None or not isinstance(self.status.sent_ms, int | float):
            return None
        return self.status.sent_ms + (now - self._status_at + self._status_lag_s) * 1000

    def happened_at(self, event: Event, arrived_at: float) -> float | None:
        """When the event happened, by the hub's clock."""
        if event.age_ms is None:
            return None
        # An event has an age only if its machine has not rebooted since, so `sent_ms` is by the same clock.
        return arrived_at - self.lag_meter.lag_s(event, arrived_at) - event.age_ms / 1000

    def knows_seqs_of(self, boot: str) -> bool:
        known = self._boot(boot)
        return bool(known.status_seq or known.event_seqs)

    def load_seqs(self, boot: str, saved: list[tuple[str, int]]) -> None:
        """Learn each input's highest seq from the journal, after the hub has restarted."""
        self._boot(boot).event_seqs = dict(sorted(saved))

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
        self.heard_at = arrived_at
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

    def _boot(self, name: str) -> Boot:
        boot = self._boots.pop(name, None) or Boot()
        self._boots[name] = boot
        if len(self._boots) > BOOTS_REMEMBERED:
            del self._boots[next(iter(self._boots))]
        return boot
