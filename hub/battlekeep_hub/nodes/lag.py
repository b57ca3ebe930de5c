"""Follows a node's clock, to measure how long the network held up each of its messages."""

from collections import deque
from dataclasses import dataclass

from battlekeep_common.protocol.messages import Event, Status

CLOCKS_REMEMBERED = 4
BUCKET_S = 4.0
BUCKETS = 15
# How fast two machines' clocks may drift apart, in seconds per second. An old minimum is raised by this much.
DRIFT = 100e-6
# A board's millisecond counter wraps after a multiple of this: 2^29 or 2^30 in MicroPython, and 2^32 on an Arduino.
WRAP_MS = 2**29
WRAPS_S = tuple(sign * times * WRAP_MS / 1000 for times in (1, 2, 4, 8) for sign in (1, -1))
WRAP_SLACK_S = 60.0
# Any message may have been sent this much earlier than one that arrived before it.
JITTER_S = 1.0
# A message that waited on its node is delivered within this long of the link's working again.
OVERTAKEN_S = 15.0

Baselines = dict[str, tuple[float, float]]
"""For each of a node's clocks: when its quickest recent message arrived, and that message's transit time."""


@dataclass
class NodeClock:
    buckets: deque[tuple[float, float]]
    """For each stretch of BUCKET_S seconds: when it began, and its least transit time. Only an arrival starts a new
    stretch, so the minimum from before a stall survives however long the stall lasts."""
    newest_s: float
    """Its highest reading."""

    def least_transit(self, now: float) -> float:
        return min(least + DRIFT * (now - began_at) for began_at, least in self.buckets)

    def wrapped_by(self, sent_s: float, now: float) -> float:
        """How far the counter fell back when it wrapped, or 0. Negative for a reading from before the last wrap."""
        if abs(sent_s - self.newest_s) < WRAP_MS / 4000:
            return 0.0
        lag_s, silent_s = now - sent_s - self.least_transit(now), now - self.buckets[-1][0]
        return next((wrap for wrap in WRAPS_S if -WRAP_SLACK_S < lag_s - wrap < silent_s + WRAP_SLACK_S), 0.0)

    def has_restarted(self, sent_s: float, now: float, in_order: bool) -> bool:
        """Whether a reading is too low for a message that was only late. A stalled link keeps its messages' order."""
        if sent_s >= self.newest_s - JITTER_S:
            return False
        if in_order:
            return True
        # Compare it with what the clock read OVERTAKEN_S ago, since a message that only waited is no older than that.
        began_at, least = next((b for b in reversed(self.buckets) if now - b[0] >= OVERTAKEN_S), self.buckets[0])
        return sent_s < min(began_at - least, self.newest_s) - OVERTAKEN_S


class LagMeter:
    """A message's transit time is its arrival by the hub's clock, minus its sending by the node's. That includes the
    unknown gap between the two clocks, so the lag is how far it exceeds the recent minimum.

    `in_order` says that a message cannot have been sent before any that has already arrived.
    """

    def __init__(self) -> None:
        self._clocks: dict[str, NodeClock] = {}

    def record(self, message: Event | Status, arrived_at: float, in_order: bool) -> float:
        """Returns its lag. A clock that has wrapped is followed, and one that has restarted is measured afresh."""
        if not isinstance(message.sent_ms, int | float):
            return 0.0
        name, sent_s = message.clock or message.boot, message.sent_ms / 1000
        clock, transit = self._clocks.pop(name, None), arrived_at - sent_s
        if clock and (wrap := clock.wrapped_by(sent_s, arrived_at)):
            buckets = deque(((began_at, least + wrap) for began_at, least in clock.buckets), BUCKETS)
            clock = NodeClock(buckets, clock.newest_s - wrap)
        if clock is None or clock.has_restarted(sent_s, arrived_at, in_order):
            clock = NodeClock(deque([(arrived_at, transit)], BUCKETS), sent_s)
        self._clocks[name] = clock
        if len(self._clocks) > CLOCKS_REMEMBERED:
            del self._clocks[next(iter(self._clocks))]
        clock.newest_s, buckets = max(clock.newest_s, sent_s), clock.buckets
        if arrived_at - buckets[-1][0] >= BUCKET_S:
            buckets.append((arrived_at, transit))
        elif transit < buckets[-1][1]:
            buckets[-1] = (buckets[-1][0], transit)
        return max(0.0, transit - clock.least_transit(arrived_at))

    def lag_s(self, message: Event | Status, arrived_at: float) -> float | None:
        """Its lag if its clock has not restarted, without recording it. None if that clock is unknown."""
        clock = self._clocks.get(message.clock or message.boot)
        if clock is None or not isinstance(message.sent_ms, int | float):
            return None
        sent_s = message.sent_ms / 1000
        return max(0.0, arrived_at - sent_s - clock.wrapped_by(sent_s, arrived_at) - clock.least_transit(arrived_at))

    def has_restarted(self, message: Event | Status, arrived_at: float, in_order: bool) -> bool:
        clock = self._clocks.get(message.clock or message.boot)
        if clock is None or not isinstance(message.sent_ms, int | float):
            return False
        sent_s = message.sent_ms / 1000
        return clock.has_restarted(sent_s + clock.wrapped_by(sent_s, arrived_at), arrived_at, in_order)

    def reading_ms(self, message: Status, now: float) -> float | None:
        """What the clock that timed this message reads now."""
        clock = self._clocks.get(message.clock or message.boot)
        return None if clock is None else (now - clock.least_transit(now)) * 1000

    def forget(self, message: Event | Status) -> None:
        self._clocks.pop(message.clock or message.boot, None)

    def baselines(self) -> Baselines:
        """The minimum for each clock, rounded so that it seldom changes and needs saving again."""
        quickest = {name: min(clock.buckets, key=lambda bucket: bucket[1]) for name, clock in self._clocks.items()}
        return {name: (at // 60 * 60, round(transit, 2)) for name, (at, transit) in quickest.items()}

    def load_baselines(self, baselines: Baselines) -> None:
        self._clocks = {
            name: NodeClock(deque([(at, transit)], BUCKETS), at - transit) for name, (at, transit) in baselines.items()
        }
