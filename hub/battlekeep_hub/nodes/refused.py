"""The last few messages that the hub or its broker refused, for the Sensors page. A board has no screen of its own."""

import logging
import threading
from typing import NamedTuple

from battlekeep_common.system.clock import Clock
from battlekeep_hub.games.contract import Json

log = logging.getLogger(__name__)

MOST_KEPT = 10
KEPT_FOR_S = 15 * 60
BYTES_KEPT = 200


class Refused(NamedTuple):
    message: str
    at: float
    times: int


class RefusedMessages:
    """Safe on any thread. A sender's messages with the same error are listed once, with a count."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._lock = threading.Lock()
        self._latest: dict[tuple[str, str], Refused] = {}
        self._total = 0

    def add(self, sender: str, error: str, payload: bytes = b"") -> None:
        """`sender` is a node's name, or else an address."""
        message = payload[:BYTES_KEPT].decode(errors="replace")
        with self._lock:
            earlier = self._latest.pop((sender, error), None)
            self._latest[sender, error] = Refused(message, self._clock.now(), earlier.times + 1 if earlier else 1)
            if len(self._latest) > MOST_KEPT:
                del self._latest[next(iter(self._latest))]
            self._total += 1
            # Log only the 1st, 2nd, 4th, 8th and so on, so that a flood cannot fill the log.
            if self._total.bit_count() == 1:
                log.warning("Refused a message from %r (%d so far): %r", sender, self._total, error)

    def view(self) -> list[Json]:
        """Oldest first."""
        now = self._clock.now()
        with self._lock:
            return [
                {"node": sender, "text": error, "message": last.message, "count": last.times, "ago_s": now - last.at}
                for (sender, error), last in self._latest.items()
                if now - last.at < KEPT_FOR_S
            ]
