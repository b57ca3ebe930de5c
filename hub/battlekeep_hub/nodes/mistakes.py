"""The mistakes that nodes have made in their messages, each kind once, for the Sensors page."""

import logging
import threading
from dataclasses import dataclass
from typing import NamedTuple

from battlekeep_common.system.clock import Clock
from battlekeep_hub.games.contract import Json

log = logging.getLogger(__name__)

MOST_FOR_A_NODE = 16
MOST_NODES = 8
MOST_LOGGED = 50
FORGOTTEN_AFTER_S = 15 * 60


class Mistake(NamedTuple):
    kind: str
    """Mistakes of one node with the same kind and field are one mistake, whatever their values."""
    field: str | None
    text: str


@dataclass
class Tally:
    latest: Mistake
    at: float
    count: int = 0


class Mistakes:
    """For any thread. A flood from one node pushes out only that node's oldest mistakes."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._lock = threading.Lock()
        self._nodes: dict[str, dict[tuple[str, str | None], Tally]] = {}
        self._logged = 0

    def add(self, node: str, mistake: Mistake) -> None:
        now, key = self._clock.now(), (mistake.kind, mistake.field)
        with self._lock:
            tallies = self._nodes.setdefault(node, {})
            if key not in tallies and self._logged < MOST_LOGGED:
                self._logged += 1
                log.info("Node %r: %s", node, mistake.text)
            tally = tallies.setdefault(key, Tally(mistake, now))
            tally.latest, tally.at, tally.count = mistake, now, tally.count + 1
            if len(tallies) > MOST_FOR_A_NODE:
                del tallies[min(tallies, key=lambda each: tallies[each].at)]
            if len(self._nodes) > MOST_NODES:
                del self._nodes[min(self._nodes, key=lambda name: max(t.at for t in self._nodes[name].values()))]

    def view(self) -> list[Json]:
        now = self._clock.now()
        with self._lock:
            return [
                {"node": node, "field": t.latest.field, "text": t.latest.text, "count": t.count, "ago_s": now - t.at}
                for node, tallies in self._nodes.items()
                for t in tallies.values()
                if now - t.at < FORGOTTEN_AFTER_S
            ]
