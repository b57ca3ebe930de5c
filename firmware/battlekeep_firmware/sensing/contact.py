"""A switch or a tilt sensor: the edges on its pin are queued, checked against the pin, and given to a detector."""

import contextlib
from collections import deque
from collections.abc import Callable

from battlekeep_common.protocol.messages import Level, Pulses
from battlekeep_common.protocol.wiring import InputSpec
from battlekeep_firmware.hardware.base import Hardware
from battlekeep_firmware.sensing.detector import DetectedEvent, Detector, rest_level
from battlekeep_firmware.traces.recorder import Recorder

MAX_EDGES = 4096
# If a pin's level has changed and no edge arrives within this time, the edge counts as missed.
MISSED_AFTER_S = 0.1
MISSED_EDGES_TO_REPORT = 3


class Line:
    """One open GPIO pin, with the edges that the pin library's thread has queued for the node's loop."""

    def __init__(self, hardware: Hardware, pin: int, rest: int, wake: Callable[[], None]) -> None:
        self.error: Exception | None = None  # What `_on_edge` last raised.
        self.edges: deque[tuple[float, int]] = deque(maxlen=MAX_EDGES)
        """(time, level), oldest first. Each pin has its own queue, so that a noisy pin cannot push out another's."""
        self._edge_time = hardware.edge_time
        self._wake = wake
        self._device = hardware.open_input(pin, rest)
        try:
            self._pin = self._device.pin
            self._pin.edges = "both"
            # gpiozero keeps only a weak reference to the callback, so edges stop if this Line is dropped.
            self._pin.when_changed = self._on_edge
        except Exception:
            self.close()
            raise

    def read(self) -> int:
        return int(self._pin.state)

    def take_edges(self) -> list[tuple[float, int]]:
        return [self.edges.popleft() for _ in range(len(self.edges))]

    def close(self) -> None:
        # lgpio keeps a closed pin's callback, and would call it again once the pin is reopened.
        with contextlib.suppress(Exception):
            self._pin.when_changed = None
        with contextlib.suppress(Exception):
            self._device.close()

    def _on_edge(self, ticks: float, state: int) -> None:
        # One exception from here would end lgpio's thread, and with it every pin's edges.
        try:
            self.edges.append((self._edge_time(ticks), int(state)))
            self._wake()
        except Exception as error:
            self.error = error


class ContactInput:
    """One switch or tilt input. `poll` gives its queued edges to its detector, and returns the events found."""

    def __init__(self, name: str, spec: InputSpec, pin: int, line: Line, recorder: Recorder, now: float) -> None:
        self.pin = pin
        self._line = line
        self._rest = rest_level(spec)
        self._recorder = recorder
        self._mismatch_at: float | None = None  # When the pin was first read at a level that no edge explains.
        self._misses = 0
        line.edges.clear()
        self._detector = Detector(name, spec, line.read() != self._rest)
        recorder.first_level(now, pin, self._rest ^ self._detector.away, self._rest)

    @property
    def level(self) -> Level:
        return self._detector.level

    @property
    def pulses(self) -> Pulses:
        return self._detector.meter.pulses

    @property
    def fault(self) -> str | None:
        if self._detector.flapping:
            return (
                f"GPIO{self.pin} has kept changing for minutes, so it is ignored until it rests. "
                "Look for a loose wire, or something that shakes it."
            )
        if self._detector.chattering:
            return f"GPIO{self.pin} keeps changing. Look for a loose wire, or a switch that is only just pressed."
        return None

    @property
    def gets_no_edges(self) -> bool:
        """True if changes of level are only being found by rereading the pin, which is too slow for a brief hit."""
        return self._misses >= MISSED_EDGES_TO_REPORT

    @property
    def due_at(self) -> float:
        return self._detector.due_at if self._mismatch_at is None else self._mismatch_at + MISSED_AFTER_S

    def poll(self, now: float, reread: bool) -> list[DetectedEvent]:
        if self._line.error:
            raise self._line.error
        events = self._take_edges() if self._line.edges else []
        if reread or self.due_at <= now:
            # Edges arrive late, so read the pin before deciding. Otherwise a spike could be taken for a hit.
            agrees = (self._line.read() != self._rest) == self._detector.away
            if self._line.edges:
                return events
            if agrees:
                self._mismatch_at = None
                events += self._detector.advance(now)
            elif self._mismatch_at is None:
                self._mismatch_at = now
            elif now >= self.due_at:
                self._assume_missed_edge(self._mismatch_at)
                self._misses += 1
        return events

    def close(self) -> None:
        self._line.close()

    def _take_edges(self) -> list[DetectedEvent]:
        edges = self._line.take_edges()
        if len(edges) == MAX_EDGES:
            # The queue overflowed and dropped its oldest edges, so the previous level cannot be trusted.
            self._assume_missed_edge(edges[0][0])
        self._mismatch_at, self._misses = None, 0
        events = []
        for at, level in edges:
            self._recorder.edge(at, self.pin, level)
            events += self._detector.edge(level != self._rest, at)
        return events

    def _assume_missed_edge(self, noticed_at: float) -> None:
        self._mismatch_at = None
        at = self._detector.missed_edge(noticed_at)
        self._recorder.edge(at, self.pin, self._rest ^ self._detector.away)
