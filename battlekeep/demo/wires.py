"""The wires from the virtual playset to one node's mock pins and range sensors."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from battlekeep.demo import bounce
from battlekeep_common.protocol.wiring import DEFAULT_NEAR_MM, InputSpec
from battlekeep_firmware.hardware.virtual import VirtualHardware
from battlekeep_firmware.sensing.detector import rest_level

# A range sensor believes nothing until it has read it twice.
RANGE_LINGERS_S = 0.2


@dataclass(frozen=True)
class Signal:
    """What one pin was made to do."""

    input: str
    pin: int
    edges: list[tuple[float, int]]
    """Seconds, and the level from then on."""


class Harness:
    def __init__(self) -> None:
        self.hardware = VirtualHardware()
        self._luck = Random()
        self._levels: dict[int, int] = {}
        self._still_at: dict[int, float] = {}
        self._near: dict[str, bool] = {}

    def put(self, name: str, spec: InputSpec, away: bool) -> Signal | None:
        """Bring an input to its set level, or away from it. One that is there already does not move."""
        if spec.sensor == "range":
            near = away != (spec.set_level == "near")
            if self._near.get(name) != near:
                self._near[name] = near
                self.hardware.set_distance(name, (spec.near_mm or DEFAULT_NEAR_MM) / 2 if near else None)
        elif spec.pin is not None:
            level = rest_level(spec) ^ away
            if spec.pin not in self._levels:
                self._levels[spec.pin] = level
                self.hardware.drive(spec.pin, level)
            elif self._levels[spec.pin] != level:
                return self._move(name, spec, bounce.flip)
        return None

    def press(self, name: str, spec: InputSpec) -> Signal | None:
        if spec.sensor != "range":
            return self._move(name, spec, bounce.press)
        self.hardware.set_distance(name, None if spec.set_level == "near" else 1)
        release = threading.Timer(bounce.held_s(spec) + RANGE_LINGERS_S, self._release, (name, spec))
        release.daemon = True
        release.start()
        return None

    def rattle(self, name: str, spec: InputSpec) -> Signal | None:
        return self._move(name, spec, bounce.rattle)

    def _release(self, name: str, spec: InputSpec) -> None:
        self._near.pop(name, None)
        self.put(name, spec, away=False)

    def _move(self, name: str, spec: InputSpec, motion: Callable[[InputSpec, Random], list[float]]) -> Signal | None:
        if spec.sensor == "range" or (pin := spec.pin) is None:
            return None
        edges = [(at, self._levels[pin] ^ (n % 2 == 0)) for n, at in enumerate(motion(spec, self._luck))]
        # After any motion that is still under way, or their edges would mingle and leave the pin at either level.
        wait = max(0.0, self._still_at.get(pin, 0.0) - time.monotonic())
        self.hardware.play([(wait + at, pin, level) for at, level in edges])
        self._still_at[pin] = time.monotonic() + wait + edges[-1][0]
        self._levels[pin] = edges[-1][1]
        return Signal(name, pin, edges)
