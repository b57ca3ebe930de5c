"""Which wires an input needs, and where on the header they go."""

import math
from typing import Any

from battlekeep_common.protocol.wiring import HEADER_PINS, InputSpec
from battlekeep_hub.table.cables import GROUND_WIRE, WIRE_COLOURS
from battlekeep_hub.table.model import Inputs, Table
from battlekeep_hub.table.pins import GROUNDS

# For a wire that is in no cable. A ribbon of jumper wires has ten colours: red is kept for power, and black for ground.
COLOURS = {
    "yellow": "#f2c200", "green": "#2c9a44", "blue": "#1f6fe0", "orange": "#f07f13",
    "white": "#ffffff", "purple": "#8a45c8", "brown": "#8a5a2b", "grey": "#9a9a9a",
}  # fmt: skip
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
    return f"{spec.cable} cable, wire {spec.wire} ({WIRE_COLOURS[spec.wire]})" if spec.wire else f"{spec.cable} cable"


def wire_of(table: Table, node: str, name: str) -> dict[str, Any]:
    inputs = table.nodes[node]
    spec = inputs[name]
    if node in table.external:
        return _wire(None, None, place_in_cable(spec) if spec.cable else "Its board's firmware chooses the pin")
    if spec.sensor == "range":
        text = (
            f"I²C: VIN on header pin {RANGE_POWER} (3.3 V), red wire; SDA on pin {RANGE_SDA}, {colour_of(2)}; "
            f"SCL on pin {RANGE_SCL}, {colour_of(3)}; ground on pin {RANGE_GROUND}"
        )
        if spec.xshut_pin is not None:
            text += f"; XSHUT on {_pin(spec.xshut_pin)}, {colour_of(spec.xshut_pin)} wire"
        return _wire(None, RANGE_GROUND, text)
    if spec.pin is None:
        return _wire(None, None, "No pin yet")
    if spec.cable:
        ground = cable_ground(inputs, spec.cable)
        text = f"{_pin(spec.pin)}; {place_in_cable(spec)}; ground on wire {GROUND_WIRE}, to pin {ground}"
    else:
        ground = ground_for(spec.pin)
        text = f"{_pin(spec.pin)}, {colour_of(spec.pin)} wire; ground on pin {ground}"
    return _wire(HEADER_PINS[spec.pin], ground, text)


def _wire(header_pin: int | None, ground_pin: int | None, text: str) -> dict[str, Any]:
    return {"header_pin": header_pin, "ground_pin": ground_pin, "text": text}


def _pin(gpio: int) -> str:
    return f"GPIO{gpio}, header pin {HEADER_PINS[gpio]}"
