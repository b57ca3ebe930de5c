"""Sorts a wiring into inputs that can be sensed and those that cannot. The node checks this, as well as the hub."""

from collections.abc import Mapping
from typing import NamedTuple

from battlekeep_common.protocol.wiring import HEADER_PINS, InputSpec

LONGEST_HOLD_MS = 3_600_000
FARTHEST_MM = 8190


class SensingPlan(NamedTuple):
    inputs: dict[str, InputSpec]
    """Each usable input's sensing settings, without its figures, weapon or button. A range input has no `pin`."""
    unusable: dict[str, str]
    """Why each other enabled input cannot be sensed."""
    xshuts_kept_low: frozenset[int]
    """The XSHUT pins of disabled range sensors, which would otherwise answer at the address that the others need."""

    @property
    def pins(self) -> frozenset[int]:
        return self.xshuts_kept_low | {pin for spec in self.inputs.values() if (pin := _pin_of(spec)) is not None}


def plan_of(wiring: Mapping[str, InputSpec]) -> SensingPlan:
    inputs, unusable = {}, {}
    # The input that uses each pin. The key None is the range sensor with no XSHUT pin: only one may lack it.
    owners: dict[int | None, str] = {}
    for name, given in wiring.items():
        if given.enabled:
            spec = _sensing_settings(given.with_defaults())
            if flaw := _why_unusable(spec, owners):
                unusable[name] = f"{flaw}. Mend the table file."
            else:
                inputs[name], owners[_pin_of(spec)] = spec, name
    xshuts = {spec.xshut_pin for spec in wiring.values() if spec.sensor == "range" and not spec.enabled}
    ranging = any(spec.sensor == "range" for spec in inputs.values())
    kept_low = frozenset(pin for pin in HEADER_PINS if ranging and pin in xshuts - owners.keys())
    return SensingPlan(inputs, unusable, kept_low)


def _sensing_settings(spec: InputSpec) -> InputSpec:
    ranged = spec.sensor == "range"
    return InputSpec(
        sensor=spec.sensor,
        set_level=spec.set_level,
        hold_ms=spec.hold_ms,
        pin=None if ranged else spec.pin,
        near_mm=spec.near_mm if ranged else None,
        xshut_pin=spec.xshut_pin if ranged else None,
    )


def _pin_of(spec: InputSpec) -> int | None:
    return spec.xshut_pin if spec.sensor == "range" else spec.pin


def _why_unusable(spec: InputSpec, owners: Mapping[int | None, str]) -> str | None:
    ranged, pin = spec.sensor == "range", _pin_of(spec)
    if pin not in HEADER_PINS and not (ranged and pin is None):
        return "It has no pin of the header"
    if pin in owners:
        return f"It needs an xshut_pin, since {owners[pin]} has none" if pin is None else f"{owners[pin]} has its pin"
    if ranged != (spec.set_level in ("near", "far")):
        return f"A {spec.sensor} input cannot be set at {spec.set_level!r}"
    if not 0 <= (spec.hold_ms or 0) <= LONGEST_HOLD_MS:
        return "Its hold_ms is out of range"
    if ranged and not 0 < (spec.near_mm or 0) <= FARTHEST_MM:
        return "Its near_mm is out of range"
    return None
