"""Which wires an input needs, and where on the header they go."""

import math
from collections.abc import Iterator
from typing import Any

from msgspec.structs import asdict

from battlekeep_common.protocol.wiring import HEADER_PINS, InputSpec
from battlekeep_hub.games.playset.pieces import FIGURES
from battlekeep_hub.games.sensors.times import Times
from battlekeep_hub.table.model import Inputs, Table
from battlekeep_hub.table.pins import GROUNDS, SHARED_PINS, used_pins

# A ribbon of jumper wires has ten colours. Red is kept for power, and black for ground.
COLOURS = {
    "yellow": "#f2c200", "green": "#2c9a44", "blue": "#1f6fe0", "orange": "#f07f13",
    "white": "#ffffff", "purple": "#8a45c8", "brown": "#8a5a2b", "grey": "#9a9a9a",
}  # fmt: skip
RANGE_POWER, RANGE_SDA, RANGE_SCL, RANGE_GROUND = 1, 3, 5, 6


def colour_of(gpio: int) -> str:
    """The colour belongs to the pin, so that rewiring one input recolours no other."""
    return {2: "blue", 3: "yellow"}.get(gpio) or list(COLOURS)[(gpio - 4) % len(COLOURS)]


def ground_for(gpio: int) -> int:
    """The header's nearest ground pin."""
    return min(GROUNDS, key=lambda ground: math.dist(divmod(ground - 1, 2), divmod(HEADER_PINS[gpio] - 1, 2)))


def wire_of(inputs: Inputs, name: str) -> dict[str, Any]:
    spec = inputs[name]
    if spec.sensor == "range":
        text = (
            f"I²C: VIN on header pin {RANGE_POWER} (3.3 V), red wire; SDA on pin {RANGE_SDA}, {colour_of(2)}; "
            f"SCL on pin {RANGE_SCL}, {colour_of(3)}; ground on pin {RANGE_GROUND}"
        )
        if spec.xshut_pin is not None:
            text += f"; XSHUT on {_signal(spec.xshut_pin)}"
        return {"header_pin": None, "ground_pin": RANGE_GROUND, "text": text}
    if spec.pin is None:
        return {"header_pin": None, "ground_pin": None, "text": "No pin yet"}
    ground = ground_for(spec.pin)
    return {
        "header_pin": HEADER_PINS[spec.pin],
        "ground_pin": ground,
        "text": f"{_signal(spec.pin)}; ground on pin {ground}",
    }


def _signal(gpio: int) -> str:
    return f"GPIO{gpio}, header pin {HEADER_PINS[gpio]}, {colour_of(gpio)} wire"


def describe(table: Table) -> Iterator[str]:
    """The lines that `battlekeep check` prints."""
    first, last = table.board.woods
    guess = "" if table.board_counted else " (a placeholder: the tablet will ask you to count yours)"
    yield f"Name: {table.name}"
    yield f"Path: {table.board.spaces} spaces, Woods {first} to {last}{guess}"
    yield f"Dice: {', '.join(map(str, table.dice.faces))}"
    usual = asdict(Times())
    changed = [f"{key} = {ms} (usually {usual[key]})" for key, ms in asdict(table.referee).items() if ms != usual[key]]
    yield f"Referee: {', '.join(changed) or 'the usual times'}"
    for node, inputs in table.nodes.items():
        yield f"\nNode {node}"
        rows = [
            (name, spec.sensor, _role(spec), wire_of(inputs, name)["text"] if spec.enabled else "Switched off")
            for name, spec in inputs.items()
        ]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        for row in rows:
            yield "  " + "  ".join(map(str.ljust, row, widths)).rstrip()
        for pin, name in used_pins(inputs):
            if pin in SHARED_PINS:
                yield f"  Note: {name} is on GPIO{pin}, which works only while {SHARED_PINS[pin]}."
    specs = [spec for inputs in table.nodes.values() for spec in inputs.values() if spec.enabled]
    if by_tap := [figure for figure in FIGURES if not any(figure in spec.figures for spec in specs)]:
        yield f"\nScored by tap, for want of a sensor: {', '.join(by_tap)}"


def _role(spec: InputSpec) -> str:
    if spec.guards:
        return f"guards {spec.guards}"
    if spec.weapon:
        return f"{spec.weapon}'s weapon"
    return f"{spec.button} button" if spec.button else ", ".join(spec.figures)
