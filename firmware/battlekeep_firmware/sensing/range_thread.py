"""The one thread that talks to range sensors. However long the bus keeps it, no switch waits."""

import contextlib
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass

from battlekeep_common.system.errors import CannotRun
from battlekeep_firmware.hardware.base import Hardware, RangeSensor
from battlekeep_firmware.sensing.ranger import Ranger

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
