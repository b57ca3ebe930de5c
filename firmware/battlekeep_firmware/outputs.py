"""A node's outputs: pins that are low, except for the length of a pulse."""

import contextlib
import math
from collections.abc import Collection, Mapping
from typing import Any

from battlekeep_common.protocol.wiring import LONGEST_PULSE_MS, OUTPUT_PINS, OutputSpec
from battlekeep_firmware.hardware.base import Hardware

REOPEN_EVERY_S = 2.0
MOST_PROBLEMS = 4


class Outputs:
    """Only the node's loop uses this. It must call `poll` when `due_at` comes."""

    def __init__(self, hardware: Hardware) -> None:
        self._hardware = hardware
        self._usable: dict[str, OutputSpec] = {}
        self._refused: dict[str, str] = {}
        self._unopened: dict[int, str] = {}  # For each pin that cannot be claimed, the reason.
        self._devices: dict[int, Any] = {}
        self._high_until: dict[int, float] = {}
        self._reopen_at = math.inf

    @property
    def due_at(self) -> float:
        return min([self._reopen_at, *self._high_until.values()])

    def rewire(self, wiring: Mapping[str, OutputSpec], input_pins: Collection[int]) -> None:
        """Frees the pins that are no longer outputs. The next `poll` claims the new ones, once inputs have let go."""
        self._usable, self._refused, self._unopened = {}, {}, {}
        taken = set(input_pins)
        for name, spec in wiring.items():
            if flaw := _why_refused(spec, taken):
                self._refused[name] = f"The output {name} is not used: {flaw}. Mend the table file."
            else:
                self._usable[name] = spec
                taken.add(spec.pin)
        for pin in self._devices.keys() - {spec.pin for spec in self._usable.values()}:
            self._free(pin)
        self._reopen_at = -math.inf

    def pulse(self, name: str, now: float) -> bool:
        """False if there is no such output, or its pin does not work."""
        spec = self._usable.get(name)
        if spec is None or spec.pin not in self._devices:
            return False
        self._high_until[spec.pin] = now + spec.ms / 1000
        return self._drive(spec.pin, True, now)

    def end_pulses(self, now: float) -> None:
        self._high_until = dict.fromkeys(self._high_until, now)
        self.poll(now)

    def poll(self, now: float) -> None:
        for pin in [pin for pin, until in self._high_until.items() if until <= now]:
            del self._high_until[pin]
            self._drive(pin, False, now)
        if now >= self._reopen_at:
            self._reopen_at, self._unopened = math.inf, {}
            for pin in {spec.pin for spec in self._usable.values()} - self._devices.keys():
                try:
                    self._devices[pin] = self._hardware.open_output(pin)
                except Exception as error:
                    self._failed(pin, error, now)

    def problems(self) -> list[str]:
        unopened = [
            f"The output {name} cannot use GPIO{spec.pin} ({self._unopened[spec.pin]}). "
            "Stop what else uses it, choose another pin, or run `battlekeep doctor`."
            for name, spec in self._usable.items()
            if spec.pin in self._unopened
        ]
        return [*self._refused.values(), *unopened][:MOST_PROBLEMS]

    def close(self) -> None:
        self.rewire({}, ())

    def _drive(self, pin: int, high: bool, now: float) -> bool:
        try:
            self._devices[pin].value = high
        except Exception as error:
            self._free(pin)
            self._failed(pin, error, now)
            return False
        return True

    def _failed(self, pin: int, error: Exception, now: float) -> None:
        self._unopened[pin] = str(error)[:80]
        self._reopen_at = min(self._reopen_at, now + REOPEN_EVERY_S)

    def _free(self, pin: int) -> None:
        self._high_until.pop(pin, None)
        device = self._devices.pop(pin)
        with contextlib.suppress(Exception):
            device.off()
        with contextlib.suppress(Exception):
            device.close()


def _why_refused(spec: OutputSpec, taken: Collection[int]) -> str | None:
    if spec.pin not in OUTPUT_PINS:
        return "its pin must be from GPIO9 to 13 or from 16 to 27, which are low while a Pi boots"
    if spec.pin in taken:
        return f"GPIO{spec.pin} has another use"
    if not 0 < spec.ms <= LONGEST_PULSE_MS:
        return f"its ms must be from 1 to {LONGEST_PULSE_MS:,}"
    return None
