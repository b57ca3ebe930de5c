"""Virtual hardware for the demo, replays and tests: gpiozero's mock pins, and made-up range sensors."""

import heapq
import itertools
import math
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from gpiozero.pins.mock import MockFactory, MockPin

from battlekeep_common.protocol.wiring import DEFAULT_NEAR_MM, InputSpec
from battlekeep_firmware.hardware.base import Hardware, RangeSensor

Edge = tuple[float, int, int]
"""Seconds, pin, level."""

PI_3B = "a02082"
# Fewer than a pin's queue holds, so that a dense trace loses nothing on a machine that has fallen behind.
EDGES_AT_ONCE = 1000


class _Pin(MockPin):  # type: ignore[misc]
    """A mock pin with something wired to it: a pull does not overrule its level, and it keeps no history."""

    rises = 0  # How often it has been driven high as an output.

    def _set_state(self, value: bool) -> None:
        rose = bool(value) and not self._state
        super()._set_state(value)
        self.rises += rose

    def _set_pull(self, value: str) -> None:
        self._pull = value

    def _change_state(self, value: bool) -> bool:
        changed: bool = super()._change_state(value)
        self.states.clear()
        return changed

    def move(self, level: int, at: float) -> None:
        with self._when_changed_lock:
            if self._change_state(bool(level)) and self._when_changed is not None:
                self._last_change = at
                self._call_when_changed()


@dataclass(frozen=True)
class _Range:
    read: Callable[[], float]

    def close(self) -> None:
        """There is nothing to switch off."""


class VirtualHardware(Hardware):
    """Any thread may drive it. A pin or a range rests at set until it is driven, and then stays as it was left."""

    def __init__(self) -> None:
        super().__init__(MockFactory(revision=PI_3B, pin_class=_Pin), "mock pins")
        self._lock = threading.RLock()
        self._pins: dict[int, Any] = {}
        self._outputs: dict[int, Any] = {}
        self._driven: dict[int, int] = {}
        self._distances: dict[str, float] = {}
        self._scheduled: list[tuple[float, int, Edge, float, Iterator[Edge]]] = []
        self._order = itertools.count()

    def drive(self, pin: int, level: int) -> None:
        """Put a GPIO at 0 or 1, now."""
        with self._lock:
            now = time.monotonic()
            self._catch_up_fully(now)
            self._move(pin, level, now)

    def play(self, edges: Iterable[Edge]) -> None:
        """Play `(seconds from now, pin, level)`, given in order of time, and return at once.

        Each edge carries its own timestamp, so a 2 ms bounce lasts 2 ms however busy the machine is.
        """
        with self._lock:
            self._schedule(time.monotonic(), iter(edges))
        self.wake()

    def set_distance(self, name: str, mm: float | None) -> None:
        """What the range input `name` sees. None is no target."""
        self._distances[name] = math.inf if mm is None else mm

    def is_high(self, pin: int) -> bool:
        """Whether the node drives a GPIO high, now."""
        output = self._outputs.get(pin)
        return output is not None and bool(output.state)

    def pulses(self, pin: int) -> int:
        """How often the node has driven a GPIO high."""
        output = self._outputs.get(pin)
        return 0 if output is None else int(output.rises)

    def open_output(self, pin: int) -> Any:
        with self._lock:
            device = super().open_output(pin)
            self._pins.pop(pin, None)
            self._outputs[pin] = device.pin
            return device

    def open_input(self, pin: int, rest: int) -> Any:
        with self._lock:
            self._catch_up_fully(time.monotonic())
            device = super().open_input(pin, rest)
            self._outputs.pop(pin, None)
            device.pin.move(self._driven.get(pin, rest), time.monotonic())
            self._pins[pin] = device.pin
            return device

    def open_range(self, name: str, spec: InputSpec, alone: bool) -> RangeSensor:
        rest = (spec.near_mm or DEFAULT_NEAR_MM) // 2 if spec.set_level == "near" else math.inf
        return _Range(lambda: self._distances.get(name, rest))

    def catch_up(self, now: float) -> tuple[float, float]:
        with self._lock:
            for _ in range(EDGES_AT_ONCE):
                if not self._scheduled or self._scheduled[0][0] > now:
                    return now, self._scheduled[0][0] if self._scheduled else math.inf
                at, _, (_, pin, level), start, rest = heapq.heappop(self._scheduled)
                self._move(pin, level, at)
                self._schedule(start, rest)
            return at, at

    def _catch_up_fully(self, now: float) -> None:
        while self.catch_up(now)[1] <= now:
            pass

    def _schedule(self, start: float, edges: Iterator[Edge]) -> None:
        if edge := next(edges, None):
            heapq.heappush(self._scheduled, (start + edge[0], next(self._order), edge, start, edges))

    def _move(self, pin: int, level: int, at: float) -> None:
        self._driven[pin] = level
        if pin in self._pins:
            self._pins[pin].move(level, at)
