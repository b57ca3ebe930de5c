"""How long a link held a message up: (arrival - the sender's clock) above its recent minimum."""

from collections import deque

from battlekeep_common.protocol.messages import Event, Status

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
