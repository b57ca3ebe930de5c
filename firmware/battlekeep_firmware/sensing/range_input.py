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
from battlekeep_firmware.sensing.detector import Change, Detector

READINGS_TO_CHANGE = 2
HYSTERESIS = 0.1
LEAST_HYSTERESIS_MM = 15


class Nearness:
    def __init__(self, near_mm: int) -> None:
        self.near: bool | None = None
        """None until the first readings agree."""
        self._near_mm = near_mm
        self._far_mm = near_mm + max(LEAST_HYSTERESIS_MM, near_mm * HYSTERESIS)
        self._seems = False
        self._run: list[float] = []

    def reading(self, mm: float, at: float) -> float | None:
        """If this reading changes `near`, the time of the first that said so."""
        seems = mm < (self._far_mm if self.near else self._near_mm)
        if seems != self._seems:
            self._seems, self._run = seems, []
        if seems == self.near:
            return None
        self._run.append(at)
        if len(self._run) < READINGS_TO_CHANGE:
            return None
        self.near = seems
        return self._run[0]


# Longer than a round of time-outs on several broken sensors, which must not make a fault of a sound one.
BUS_STUCK_AFTER_S = 3.0
BUS_STUCK = "The I²C bus does not answer. Check that SDA and SCL touch nothing, then switch the Pi off and on."


class Ranger:
    def __init__(self, name: str, spec: InputSpec, xshut: Any, wake: Callable[[], None], now: float) -> None:
        self.name = name
        self.spec = spec
        self.xshut = xshut
        """The `OutputDevice` that gives it power, or None."""
        self._mm = math.inf
        self._failure: str | None = None
        self._stuck = False
        self._wake = wake
        self._heard = now
        self._nearness = Nearness(spec.near_mm or DEFAULT_NEAR_MM)
        self._news: deque[tuple[bool, float] | str] = deque(maxlen=256)
        self._detector: Detector | None = None

    def reading(self, mm: float, at: float) -> None:
        """From the range thread."""
        if at - self._heard > BUS_STUCK_AFTER_S:
            self.failed(BUS_STUCK, at)
        self._heard, self._mm = at, mm
        if (since := self._nearness.reading(mm, at)) is not None:
            self._news.append((self._nearness.near != (self.spec.set_level == "near"), since))
            self._wake()

    def failed(self, why: str, at: float) -> None:
        """From the range thread."""
        self._heard = at
        self._nearness = Nearness(self.spec.near_mm or DEFAULT_NEAR_MM)
        self._news.append(why)
        self._wake()

    @property
    def fault(self) -> str | None:
        return BUS_STUCK if self._stuck else self._failure

    @property
    def mm(self) -> int | None:
        """The last reading. None for no target, or a fault."""
        mm = self._mm
        return None if self.fault or mm == math.inf else round(mm)

    @property
    def level(self) -> Level | None:
        """None while the sensor starts."""
        return "fault" if self.fault else self._detector.level if self._detector else None

    @property
    def due(self) -> float:
        return self._detector.due if self._detector else math.inf

    def poll(self, now: float, reread: bool) -> list[Change]:
        changes = []
        while self._news:
            match self._news.popleft():
                case str(why):
                    self._failure, self._detector = why, None
                case (away, at) if self._detector:
                    changes += self._detector.edge(away, at)
                case (away, _):
                    # As at the start, what a sensor finds when it comes back is a level and not a hit.
                    self._failure, self._detector = None, Detector(self.name, self.spec, away)
        self._stuck = now - self._heard > BUS_STUCK_AFTER_S
        return changes + self._detector.advance(now) if self._detector else changes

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
    ranger: Ranger
    sensor: RangeSensor | None = None
    heard: float = 0.0
    retry_at: float = 0.0


class RangeThread:
    def __init__(self, hardware: Hardware) -> None:
        self._hardware = hardware
        self._wanted: tuple[Ranger, ...] = ()
        self._changed = threading.Event()
        self._stopping = False
        self._thread = threading.Thread(target=self._run, name="ranges", daemon=True)

    def serve(self, rangers: Sequence[Ranger]) -> None:
        # The sensor with no XSHUT pin goes first: it must leave the factory address before another wakes there.
        wanted = tuple(sorted(rangers, key=lambda ranger: (ranger.xshut is not None, ranger.name)))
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
                    _shut(slot)
                if self._stopping:
                    return
                slots = [_Slot(ranger) for ranger in self._wanted]
            for slot in slots:
                try:
                    self._tend(slot, alone=len(slots) == 1)
                except Exception as error:
                    slot.ranger.failed(_sentence(error), time.monotonic())
                    _shut(slot)
                    slot.retry_at = time.monotonic() + RETRY_S

    def _tend(self, slot: _Slot, alone: bool) -> None:
        ranger = slot.ranger
        if slot.sensor is None:
            if time.monotonic() < slot.retry_at:
                return
            if ranger.xshut is not None:
                time.sleep(XSHUT_S)
                ranger.xshut.on()
                time.sleep(XSHUT_S)
            slot.sensor = self._hardware.open_range(ranger.name, ranger.spec, alone)
            slot.heard = time.monotonic()
        asked = time.monotonic()
        if (mm := slot.sensor.read()) is not None:
            slot.heard = time.monotonic()
            ranger.reading(mm, slot.heard)
        elif asked - slot.heard > SILENT_AFTER_S:
            raise CannotRun("The range sensor has stopped measuring. If resetting does not cure it, check its power.")


def _shut(slot: _Slot) -> None:
    """Stop a sensor. One that is switched off forgets its address, and cannot sit on another's."""
    sensor, slot.sensor = slot.sensor, None
    # A rewiring may have closed the pin already.
    with contextlib.suppress(Exception):
        if slot.ranger.xshut is not None:
            slot.ranger.xshut.off()
        elif sensor:
            sensor.close()


def _sentence(error: Exception) -> str:
    if isinstance(error, CannotRun):
        return str(error)
    return f"The range sensor does not answer ({str(error)[:80]}). Check its wires: 3.3 V, ground, SDA and SCL."
