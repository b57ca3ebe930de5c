"""The wires from the virtual playset to one node's mock pins and range sensors."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate
from random import Random

from battlekeep_common.protocol.wiring import DEFAULT_NEAR_MM, InputSpec
from battlekeep_firmware.hardware.virtual import VirtualHardware
from battlekeep_firmware.sensing.detector import rest_level

# The shortest and longest bounce: a leaf spring rings for milliseconds, and a tilt sensor's ball rolls about.
BOUNCE_S = {"switch": (0.0002, 0.0012), "tilt": (0.004, 0.02)}
PRESS_S = 0.08
# The firmware needs two readings in a row from a range sensor, so a press lasts this much longer.
RANGE_EXTRA_S = 0.2


@dataclass(frozen=True)
class PinTrace:
    """The edges of one movement of a pin."""

    input: str
    pin: int
    edges: list[tuple[float, int]]
    """Each is the seconds since the first edge, and the level from then on."""


class Wires:
    def __init__(self) -> None:
        self.hardware = VirtualHardware()
        self._rng = Random()
        self._levels: dict[int, int] = {}
        self._still_at: dict[int, float] = {}
        self._near: dict[str, bool] = {}

    def set_level(self, name: str, spec: InputSpec, hit: bool) -> PinTrace | None:
        """Make an input read hit, or set. One that is there already does not move."""
        if spec.sensor == "range":
            near = hit != (spec.set_level == "near")
            if self._near.get(name) != near:
                self._near[name] = near
                self.hardware.set_distance(name, (spec.near_mm or DEFAULT_NEAR_MM) / 2 if near else None)
        elif spec.pin is not None:
            level = rest_level(spec) ^ hit
            if spec.pin not in self._levels:
                self._levels[spec.pin] = level
                self.hardware.drive(spec.pin, level)
            elif self._levels[spec.pin] != level:
                return self._move(name, spec, flip_times)
        return None

    def press(self, name: str, spec: InputSpec) -> PinTrace | None:
        if spec.sensor != "range":
            return self._move(name, spec, press_times)
        self.hardware.set_distance(name, None if spec.set_level == "near" else 1)
        release = threading.Timer(held_s(spec) + RANGE_EXTRA_S, self._release, (name, spec))
        release.daemon = True
        release.start()
        return None

    def rattle(self, name: str, spec: InputSpec) -> PinTrace | None:
        return self._move(name, spec, rattle_times)

    def _release(self, name: str, spec: InputSpec) -> None:
        self._near.pop(name, None)
        self.set_level(name, spec, hit=False)

    def _move(self, name: str, spec: InputSpec, motion: Callable[[InputSpec, Random], list[float]]) -> PinTrace | None:
        if spec.sensor == "range" or (pin := spec.pin) is None:
            return None
        edges = [(at, self._levels[pin] ^ (n % 2 == 0)) for n, at in enumerate(motion(spec, self._rng))]
        # Start after any motion that is still under way. Interleaved edges could leave the pin at either level.
        wait_s = max(0.0, self._still_at.get(pin, 0.0) - time.monotonic())
        self.hardware.play([(wait_s + at, pin, level) for at, level in edges])
        self._still_at[pin] = time.monotonic() + wait_s + edges[-1][0]
        self._levels[pin] = edges[-1][1]
        return PinTrace(name, pin, edges)


# The motions of a contact. Each returns the times, in seconds, at which its pin changes level.


def flip_times(spec: InputSpec, rng: Random) -> list[float]:
    """To the other level, with two to four bounces on the way."""
    return _bounce_times(spec, rng, 2 * rng.randint(2, 4) + 1)


def rattle_times(spec: InputSpec, rng: Random) -> list[float]:
    """Shaken, and back where it was."""
    return _bounce_times(spec, rng, 2 * rng.randint(2, 4))


def press_times(spec: InputSpec, rng: Random) -> list[float]:
    """To the other level for long enough to count, and back."""
    down = flip_times(spec, rng)
    return down + [down[-1] + held_s(spec) + at for at in flip_times(spec, rng)]


def held_s(spec: InputSpec) -> float:
    return (spec.with_defaults().hold_ms or 0) / 1000 + PRESS_S


def _bounce_times(spec: InputSpec, rng: Random, edges: int) -> list[float]:
    return list(accumulate((rng.uniform(*BOUNCE_S[spec.sensor]) for _ in range(edges - 1)), initial=0.0))
