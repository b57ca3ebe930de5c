"""One open pin, and the edges that it has seen."""

import contextlib
from collections import deque
from collections.abc import Callable

from battlekeep_firmware.hardware.base import Hardware

MAX_EDGES = 4096


class Line:
    def __init__(self, hardware: Hardware, pin: int, rest: int, wake: Callable[[], None]) -> None:
        self.error: Exception | None = None
        """What the callback last raised."""
        self.edges: deque[tuple[float, int]] = deque(maxlen=MAX_EDGES)
        """(time, level), oldest first. Each pin has its own, so that a noisy one crowds out no other."""
        self._when = hardware.when
        self._wake = wake
        self._device = hardware.open_input(pin, rest)
        try:
            self._pin = self._device.pin
            self._pin.edges = "both"
            # gpiozero keeps only a weak reference to this.
            self._pin.when_changed = self._changed
        except Exception:
            self.close()
            raise

    def read(self) -> int:
        return int(self._pin.state)

    def take_edges(self) -> list[tuple[float, int]]:
        return [self.edges.popleft() for _ in range(len(self.edges))]

    def close(self) -> None:
        # Closing an lgpio pin leaves its callback in place, where it would hear the edges of the pin's next user.
        with contextlib.suppress(Exception):
            self._pin.when_changed = None
        with contextlib.suppress(Exception):
            self._device.close()

    def _changed(self, ticks: float, state: int) -> None:
        # One exception from here would end lgpio's thread, and with it every pin's edges.
        try:
            self.edges.append((self._when(ticks), int(state)))
            self._wake()
        except Exception as error:
            self.error = error
