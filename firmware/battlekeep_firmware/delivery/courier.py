"""Decides which events to send, and when to send them again."""

import itertools
import math
from collections.abc import Callable

from battlekeep_firmware.delivery.outbox import Outbox
from battlekeep_firmware.delivery.outbox_file import Kept, Key

WINDOW = 32
FIRST_PATIENCE_S = 0.25
LONGEST_PATIENCE_S = 2.0


class Courier:
    """The oldest WINDOW events are on their way, and each acknowledgement makes room for the next."""

    def __init__(self, outbox: Outbox, send: Callable[[Kept], None]) -> None:
        self._outbox = outbox
        self._send = send
        self._sent: dict[Key, float] = {}
        self._answered = -math.inf
        self._patience = FIRST_PATIENCE_S

    @property
    def due(self) -> float:
        """When to send the window again. A hub that is answering gets longer: it is only working through it."""
        oldest = next(iter(self._sent.values()), math.inf)
        return min(max(oldest, self._answered) + self._patience, oldest + LONGEST_PATIENCE_S)

    def start_over(self) -> None:
        """What was on its way went down with the connection."""
        self._sent.clear()
        self._patience = FIRST_PATIENCE_S

    def acknowledge(self, key: Key, now: float) -> None:
        if self._sent.pop(key, None) is not None:
            self._answered, self._patience = now, FIRST_PATIENCE_S
        self._outbox.acknowledge(key, now)

    def send(self, now: float) -> None:
        if now >= self.due:
            self._sent.clear()
            self._patience = min(2 * self._patience, LONGEST_PATIENCE_S)
        for key, event in itertools.islice(self._outbox.events.items(), WINDOW):
            if key not in self._sent:
                self._sent[key] = now
                self._send(event)
