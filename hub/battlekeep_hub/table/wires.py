"""Which wires an input needs, and where on the header they go."""

import math
from typing import Any

from battlekeep_common.protocol.wiring import HEADER_PINS, InputSpec
from battlekeep_hub.language.text import joined, tr, tr_context
from battlekeep_hub.table.cables import GROUND_WIRE, WIRE_COLOURS
from battlekeep_hub.table.model import Inputs, Table
from battlekeep_hub.table.pins import GROUNDS

# For a wire that is in no cable. A ribbon of jumper wires has ten colours: red is kept for power, and black for ground.
COLOURS = {
    "yellow": "#f2c200", "green": "#2c9a44", "blue": "#1f6fe0", "orange": "#f07f13",
    "white": "#ffffff", "purple": "#8a45c8", "brown": "#8a5a2b", "grey": "#9a9a9a",
}  # fmt: skip
# A Text equals its English, so each is found by the plain colour.
COLOUR_NAMES: dict[str, str] = {
    name: name
    for name in (
        tr_context("wire", "yellow"),
        tr_context("wire", "green"),
        tr_context("wire", "blue"),
        tr_context("wire", "orange"),
        tr_context("wire", "white"),
        tr_context("wire", "purple"),
        tr_context("wire", "brown"),
        tr_context("wire", "grey"),
        tr_context("wire", "white-orange"),
        tr_context("wire", "white-green"),
        tr_context("wire", "white-blue"),
        tr_context("wire", "white-brown"),
    )
}
RANGE_POWER, RANGE_SDA, RANGE_SCL, RANGE_GROUND = 1, 3, 5, 6
# Every contact has these two resistors. docs/building.md has the sums.
PULL_UP_OHMS, SERIES_OHMS = 2200, 470
PULL_UP_POWER = 17


def colour_of(gpio: int) -> str:
    """The colour belongs to the pin, so that rewiring one input recolours no other."""
    return {2: "blue", 3: "yellow"}.get(gpio) or list(COLOURS)[(gpio - 4) % len(COLOURS)]


def ground_for(gpio: int) -> int:
    """The header's nearest ground pin."""
    return min(GROUNDS, key=lambda ground: math.dist(divmod(ground - 1, 2), divmod(HEADER_PINS[gpio] - 1, 2)))


def cable_ground(inputs: Inputs, cable: str) -> int | None:
    """The one ground pin of a cable: the nearest to its first input. None if none of them has a pin."""
    pins = (spec.pin for spec in inputs.values() if spec.cable == cable and spec.pin is not None)
    return next(map(ground_for, pins), None)


def place_in_cable(spec: InputSpec) -> str:
    if not spec.wire:
        return tr("{cable} cable", cable=str(spec.cable))
    colour = COLOUR_NAMES[WIRE_COLOURS[spec.wire]]
    return tr("{cable} cable, wire {wire} ({colour})", cable=str(spec.cable), wire=spec.wire, colour=colour)


def wire_of(table: Table, node: str, name: str) -> dict[str, Any]:
    inputs = table.nodes[node]
    spec = inputs[name]
    if node in table.external:
        return _wire(None, None, place_in_cable(spec) if spec.cable else tr("Its board's firmware chooses the pin"))
    if spec.sensor == "range":
        parts = [
            tr("I²C: VIN on header pin {pin} (3.3 V), red wire", pin=RANGE_POWER),
            tr("SDA on pin {pin}, {colour}", pin=RANGE_SDA, colour=COLOUR_NAMES[colour_of(2)]),
            tr("SCL on pin {pin}, {colour}", pin=RANGE_SCL, colour=COLOUR_NAMES[colour_of(3)]),
            tr("ground on pin {pin}", pin=RANGE_GROUND),
        ]
        if spec.xshut_pin is not None:
            parts.append(tr("XSHUT on {pin}", pin=_pin_and_colour(spec.xshut_pin)))
        return _wire(None, RANGE_GROUND, *parts)
    if spec.pin is None:
        return _wire(None, None, tr("No pin yet"))
    if spec.cable:
        ground = cable_ground(inputs, spec.cable)
        to_ground = tr("ground on wire {wire}, to pin {pin}", wire=GROUND_WIRE, pin=str(ground))
        return _wire(HEADER_PINS[spec.pin], ground, _pin(spec.pin), place_in_cable(spec), to_ground)
    ground = ground_for(spec.pin)
    return _wire(HEADER_PINS[spec.pin], ground, _pin_and_colour(spec.pin), tr("ground on pin {pin}", pin=ground))


def _wire(header_pin: int | None, ground_pin: int | None, *parts: str) -> dict[str, Any]:
    return {"header_pin": header_pin, "ground_pin": ground_pin, "text": joined(parts, "; ")}


def _pin(gpio: int) -> str:
    return tr("GPIO{gpio}, header pin {pin}", gpio=gpio, pin=HEADER_PINS[gpio])


def _pin_and_colour(gpio: int) -> str:
    return tr("{pin}, {colour} wire", pin=_pin(gpio), colour=COLOUR_NAMES[colour_of(gpio)])
