"""Finds an input that flaps: it gives hit after hit by itself, as when a curtain sways before a guard.

Children at play pause now and then, so only a pace that is kept up for minutes counts.
"""

import math
from collections import deque
from typing import NamedTuple


class Pace(NamedTuple):
    """An input flaps if it is hit every `every_s` or faster, on average over each few hits, for all of `for_s`."""

    every_s: float
    for_s: float


PACES = (Pace(1.5, 2 * 60), Pace(2.5, 5 * 60), Pace(5, 15 * 60), Pace(10, 2 * 3600))
GAPS_AVERAGED = 4
SHORTEST_QUIET_S = 10.0


class FlapWatch:
    """It has no clock. Call `event` for each hit and each set, and `advance` when `due_at` comes."""

    def __init__(self) -> None:
        self.flapping = False
        self._hits: deque[float] = deque(maxlen=GAPS_AVERAGED + 1)
        self._kept_up_since: dict[Pace, float] = {}
        self._quiet_s = self._moved_at = 0.0

    @property
    def due_at(self) -> float:
        return self._moved_at + self._quiet_s if self.flapping else math.inf

    def event(self, is_hit: bool, at: float) -> None:
        self.advance(at)
        self._moved_at = at
        if is_hit and not self.flapping:
            self._hits.append(at)
            every_s = (at - self._hits[0]) / GAPS_AVERAGED if len(self._hits) > GAPS_AVERAGED else math.inf
            since = self._kept_up_since
            self._kept_up_since = {pace: since.get(pace, self._hits[0]) for pace in PACES if every_s <= pace.every_s}
            for pace, began_at in self._kept_up_since.items():
                if at - began_at >= pace.for_s:
                    self.flapping, self._quiet_s = True, max(SHORTEST_QUIET_S, GAPS_AVERAGED * pace.every_s)

    def advance(self, now: float) -> None:
        if self.flapping and now >= self.due_at:
            self.flapping, self._kept_up_since = False, {}
            self._hits.clear()
