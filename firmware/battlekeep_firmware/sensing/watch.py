"""Watches the unused pins while the Sensors page is open, so that Teach wiring can find a switch's pin."""

import contextlib
import math
import time
from collections.abc import Callable, Collection
from dataclasses import dataclass

from battlekeep_firmware.hardware.base import Hardware
from battlekeep_firmware.sensing.contact import Line

# The Sensors page asks four times a second. Each change is reported for this long, so that the page cannot miss it.
SHOW_FOR_S = 0.6


@dataclass
class _WatchedPin:
    line: Line
    shown: int
    expires_at: float = 0.0  # When `shown` may change again. Infinite until a status has reported it.


class FreePinWatch:
    def __init__(self, hardware: Hardware, wake: Callable[[], None]) -> None:
        self._hardware = hardware
        self._wake = wake
        self._pins: dict[int, _WatchedPin] = {}

    def keep_only(self, pins: Collection[int]) -> None:
        for pin in self._pins.keys() - pins:
            self._pins.pop(pin).line.close()

    def add(self, pins: Collection[int]) -> None:
        lines = {}
        for pin in sorted(pins - self._pins.keys()):
            # A pin that something else holds, such as SPI, is not free.
            with contextlib.suppress(Exception):
                lines[pin] = Line(self._hardware, pin, 1, self._wake)
        if lines:
            time.sleep(self._hardware.settle_s)
        for pin, line in lines.items():
            line.edges.clear()
            self._pins[pin] = _WatchedPin(line, line.read())

    def poll(self, now: float, reread: bool) -> None:
        for watched in self._pins.values():
            line = watched.line
            if now < watched.expires_at:
                line.edges.clear()
            elif line.edges or reread:
                levels = {level for _, level in line.take_edges()} | {line.read()}
                if levels != {watched.shown}:
                    watched.shown, watched.expires_at = 1 - watched.shown, math.inf

    def levels(self) -> dict[str, int]:
        return {str(pin): watched.shown for pin, watched in self._pins.items()}

    def reported(self, now: float) -> None:
        for watched in self._pins.values():
            if watched.expires_at == math.inf:
                watched.expires_at = now + SHOW_FOR_S
