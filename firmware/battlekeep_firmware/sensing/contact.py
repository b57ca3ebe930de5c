"""A switch or a tilt sensor: the edges on its pin are queued, checked against the pin, and given to a detector."""

import contextlib
from collections import deque
from collections.abc import Callable

from battlekeep_common.protocol.messages import Level
from battlekeep_common.protocol.wiring import InputSpec
from battlekeep_firmware.hardware.base import Hardware
from battlekeep_firmware.sensing.detector import Change, Detector, rest_level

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


# How long an edge may be on its way before it counts as missed.
MISSED_AFTER_S = 0.1
DEAF_AFTER_MISSES = 3

OnEdge = Callable[[float, int, int], None]
"""Takes a time, a pin and a level."""


class Contact:
    def __init__(self, name: str, spec: InputSpec, pin: int, line: Line, on_edge: OnEdge, now: float) -> None:
        self.pin = pin
        self._line = line
        self._rest = rest_level(spec)
        self._on_edge = on_edge
        self._doubted: float | None = None
        self._misses = 0
        line.edges.clear()
        self._detector = Detector(name, spec, line.read() != self._rest)
        if self._detector.away:
            on_edge(now, pin, 1 - self._rest)

    @property
    def level(self) -> Level:
        return self._detector.level

    @property
    def fault(self) -> str | None:
        if self._detector.chattering:
            return f"GPIO{self.pin} keeps changing. Look for a loose wire, or a switch that is only just pressed."
        return None

    @property
    def deaf(self) -> bool:
        """Its changes are found only by reading it again, which is too slow for a tap."""
        return self._misses >= DEAF_AFTER_MISSES

    @property
    def due(self) -> float:
        return self._detector.due if self._doubted is None else self._doubted + MISSED_AFTER_S

    def poll(self, now: float, reread: bool) -> list[Change]:
        if self._line.error:
            raise self._line.error
        changes = self._take_edges() if self._line.edges else []
        if reread or self.due <= now:
            # Edges arrive late. Without this look, a spike whose second edge is still on its way would be a hit.
            agrees = (self._line.read() != self._rest) == self._detector.away
            if self._line.edges:
                return changes
            if agrees:
                self._doubted = None
                changes += self._detector.advance(now)
            elif self._doubted is None:
                self._doubted = now
            elif now >= self.due:
                self._heal(self._doubted)
                self._misses += 1
        return changes

    def close(self) -> None:
        self._line.close()

    def _take_edges(self) -> list[Change]:
        edges = self._line.take_edges()
        if len(edges) == MAX_EDGES:
            # The queue ran over, so the level before these edges did not last until the first of them.
            self._heal(edges[0][0])
        self._doubted, self._misses = None, 0
        changes = []
        for at, level in edges:
            self._on_edge(at, self.pin, level)
            changes += self._detector.edge(level != self._rest, at)
        return changes

    def _heal(self, noticed: float) -> None:
        self._doubted = None
        at = self._detector.missed_edge(noticed)
        self._on_edge(at, self.pin, self._rest ^ self._detector.away)
