"""Range inputs: a thread reads the sensors, distances become near or far, and a detector turns those into events."""

import contextlib
import math
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from battlekeep_common.protocol.messages import Level
from battlekeep_common.protocol.wiring import DEFAULT_NEAR_MM, InputSpec
from battlekeep_common.system.errors import CannotRun
from battlekeep_firmware.hardware.base import Hardware, RangeSensor
from battlekeep_firmware.sensing.detector import DetectedEvent, Detector

READINGS_TO_CHANGE = 2
HYSTERESIS = 0.1
LEAST_HYSTERESIS_MM = 15


class Nearness:
    """Turns noisy distances into near or far. One stray reading, or a hand at the threshold, changes nothing."""

    def __init__(self, near_mm: int) -> None:
        self.near: bool | None = None  # None until the first readings agree.
        self._near_mm = near_mm
        self._far_mm = near_mm + max(LEAST_HYSTERESIS_MM, near_mm * HYSTERESIS)
        self._last_was_near = False
        self._run: list[float] = []

    def reading(self, mm: float, at: float) -> float | None:
        """If this reading changes `near`, return the time of the first reading in the run that changed it."""
        is_near = mm < (self._far_mm if self.near else self._near_mm)
        if is_near != self._last_was_near:
            self._last_was_near, self._run = is_near, []
        if is_near == self.near:
            return None
        self._run.append(at)
        if len(self._run) < READINGS_TO_CHANGE:
            return None
        self.near = is_near
        return self._run[0]


# Long enough for several broken sensors to time out in turn, without a working one being blamed for the wait.
BUS_STUCK_AFTER_S = 3.0
BUS_STUCK = "The I²C bus does not answer. Check that SDA and SCL touch nothing, then switch the Pi off and on."
FLAPS = (
    "It has kept changing between near and far for minutes, so it is ignored until it rests. "
    "Move whatever sways in front of it, or change its near_mm."
)


class RangeInput:
    """The range thread calls `reading` and `failed`. The node's loop calls the rest."""

    def __init__(self, name: str, spec: InputSpec, xshut: Any, wake: Callable[[], None], now: float) -> None:
        self.name = name
        self.spec = spec
        self.xshut = xshut  # The `OutputDevice` on the sensor's shutdown pin, or None.
        self._mm = math.inf
        self._failure: str | None = None
        self._stuck = False
        self._wake = wake
        self._heard_at = now
        self._nearness = Nearness(spec.near_mm or DEFAULT_NEAR_MM)
        self._updates: deque[tuple[bool, float] | str] = deque(maxlen=256)
        self._detector: Detector | None = None

    def reading(self, mm: float, at: float) -> None:
        if at - self._heard_at > BUS_STUCK_AFTER_S:
            self.failed(BUS_STUCK, at)
        self._heard_at, self._mm = at, mm
        if (since := self._nearness.reading(mm, at)) is not None:
            self._updates.append((self._nearness.near != (self.spec.set_level == "near"), since))
            self._wake()

    def failed(self, why: str, at: float) -> None:
        self._heard_at = at
        self._nearness = Nearness(self.spec.near_mm or DEFAULT_NEAR_MM)
        self._updates.append(why)
        self._wake()

    @property
    def fault(self) -> str | None:
        if self._stuck:
            return BUS_STUCK
        return FLAPS if self._detector and self._detector.level == "fault" else self._failure

    @property
    def mm(self) -> int | None:
        """The last reading. None for no target, or a sensor that does not work."""
        mm = self._mm
        return None if self._stuck or self._failure or mm == math.inf else round(mm)

    @property
    def level(self) -> Level | None:
        """None while the sensor starts."""
        return "fault" if self.fault else self._detector.level if self._detector else None

    @property
    def due_at(self) -> float:
        return self._detector.due_at if self._detector else math.inf

    def poll(self, now: float, reread: bool) -> list[DetectedEvent]:
        events = []
        while self._updates:
            match self._updates.popleft():
                case str(why):
                    self._failure, self._detector = why, None
                case (away, at) if self._detector:
                    events += self._detector.edge(away, at)
                case (away, _):
                    # The first level after a start or a fault gives no event.
                    self._failure, self._detector = None, Detector(self.name, self.spec, away)
        self._stuck = now - self._heard_at > BUS_STUCK_AFTER_S
        return events + self._detector.advance(now) if self._detector else events

    def close(self) -> None:
        if self.xshut is not None:
            self.xshut.close()


READ_EVERY_S = 0.033
SILENT_AFTER_S = 0.5
RETRY_S = 1.0
# The data sheet gives 1.2 ms from XSHUT rising until the sensor answers.
XSHUT_S = 0.005


@dataclass
class _Slot:
    range_input: RangeInput
    sensor: RangeSensor | None = None
    heard_at: float = 0.0
    retry_at: float = 0.0


class RangeThread:
    """The only thread that uses the I²C bus, so that a slow or stuck bus never delays a switch."""

    def __init__(self, hardware: Hardware) -> None:
        self._hardware = hardware
        self._wanted: tuple[RangeInput, ...] = ()
        self._changed = threading.Event()
        self._stopping = False
        self._thread = threading.Thread(target=self._run, name="ranges", daemon=True)

    def serve(self, range_inputs: Sequence[RangeInput]) -> None:
        # The sensor with no XSHUT pin goes first: it must leave the factory address before another wakes there.
        wanted = tuple(sorted(range_inputs, key=lambda range_input: (range_input.xshut is not None, range_input.name)))
        if wanted != self._wanted:
            self._wanted = wanted
            self._changed.set()
            if self._thread.ident is None:
                self._thread.start()

    def stop(self) -> None:
        self._stopping = True
        self._changed.set()
        if self._thread.is_alive():
            self._thread.join(0.2)

    def _run(self) -> None:
        slots: list[_Slot] = []
        while True:
            if self._changed.wait(READ_EVERY_S if slots else None):
                self._changed.clear()
                for slot in slots:
                    _switch_off(slot)
                if self._stopping:
                    return
                slots = [_Slot(range_input) for range_input in self._wanted]
            for slot in slots:
                try:
                    self._start_or_read(slot, alone=len(slots) == 1)
                except Exception as error:
                    slot.range_input.failed(_fault_text(error), time.monotonic())
                    _switch_off(slot)
                    slot.retry_at = time.monotonic() + RETRY_S

    def _start_or_read(self, slot: _Slot, alone: bool) -> None:
        range_input = slot.range_input
        if slot.sensor is None:
            if time.monotonic() < slot.retry_at:
                return
            if range_input.xshut is not None:
                time.sleep(XSHUT_S)
                range_input.xshut.on()
                time.sleep(XSHUT_S)
            slot.sensor = self._hardware.open_range(range_input.name, range_input.spec, alone)
            slot.heard_at = time.monotonic()
        asked_at = time.monotonic()
        if (mm := slot.sensor.read()) is not None:
            slot.heard_at = time.monotonic()
            range_input.reading(mm, slot.heard_at)
        elif asked_at - slot.heard_at > SILENT_AFTER_S:
            raise CannotRun("The range sensor has stopped measuring. If resetting does not cure it, check its power.")


def _switch_off(slot: _Slot) -> None:
    """Stop a sensor. With its XSHUT pin low it leaves the bus, so it cannot answer in place of another."""
    sensor, slot.sensor = slot.sensor, None
    # A rewiring may have closed the pin already.
    with contextlib.suppress(Exception):
        if slot.range_input.xshut is not None:
            slot.range_input.xshut.off()
        elif sensor:
            sensor.close()


def _fault_text(error: Exception) -> str:
    if isinstance(error, CannotRun):
        return str(error)
    return f"The range sensor does not answer ({str(error)[:80]}). Check its wires: 3.3 V, ground, SDA and SCL."
