"""A picture of one node's 40-pin header, with each wire that its inputs and outputs need."""

from typing import NamedTuple

from battlekeep_common.protocol.wiring import HEADER_PINS
from battlekeep_hub.table.cables import GROUND_WIRE, WIRE_COLOURS
from battlekeep_hub.table.drawings.svg import FAINT, INK, WARNING, box, document, text, wire
from battlekeep_hub.table.model import Inputs, Outputs, Table
from battlekeep_hub.table.pins import GPIO_AT, I2C_PINS, POWER, range_sensors, used_pins
from battlekeep_hub.table.wires import (
    PULL_UP_POWER,
    RANGE_GROUND,
    RANGE_POWER,
    SERIES_OHMS,
    cable_ground,
    colour_of,
    ground_for,
    wire_of,
)

WIDTH, TOP, PITCH = 760, 112, 34
_LABEL_ROOM = 224


class Lead(NamedTuple):
    colour: str
    label: str
    note: str


def header_svg(table: Table, node: str) -> str:
    inputs = table.nodes[node]
    leads = _leads(inputs, table.outputs[node])
    middle, bottom = WIDTH // 2, TOP + 19 * PITCH
    wiring = (f"{name}: {wire_of(table, node, name)['text']}." for name, spec in inputs.items() if spec.enabled)
    parts = [
        text(middle, 36, node, 24, bold=True, room=WIDTH - 40),
        text(middle, 60, "Seen from above, with the header along the board's right edge", 14, FAINT),
        text(middle, TOP - 28, "↑ SD card end", 14, bold=True),
        box(middle - 36, TOP - 20, 72, 19 * PITCH + 40, "#3a3f47", corner=6),
        *(part for place in range(1, 41) for part in _pin(place, leads.get(place))),
        text(middle, bottom + 46, "On a screw-terminal board, go by the GPIO numbers that are printed on it.", 14),
        text(
            middle,
            bottom + 68,
            f"Not drawn: the {SERIES_OHMS} Ω between each contact and its GPIO, and its pull-up.",
            14,
        ),
        text(middle, bottom + 90, "Wire with the power off. Never join anything to 5 V.", 14, WARNING, bold=True),
    ]
    return document(f"The header of the Pi named {node}", " ".join(wiring), (WIDTH, bottom + 110), parts)


def _leads(inputs: Inputs, outputs: Outputs) -> dict[int, Lead]:
    """What is joined to each place on the header."""
    leads: dict[int, Lead] = {}
    sharing_ground: dict[int, list[str]] = {}

    def join(pin: int, lead: Lead, cable: str | None = None) -> None:
        leads[HEADER_PINS[pin]] = lead
        ground = (cable and cable_ground(inputs, cable)) or ground_for(pin)
        sharing_ground.setdefault(ground, []).append(f"{cable} cable" if cable else f"pin {HEADER_PINS[pin]}")

    for pin, name in used_pins(inputs):
        spec, colour = inputs[name], colour_of(pin)
        if spec.sensor == "range":
            leads[HEADER_PINS[pin]] = Lead(colour, name, f"XSHUT, {colour}")
            continue
        leads[PULL_UP_POWER] = Lead("red", "pull-ups", "one resistor for each contact")
        if spec.wire:
            join(pin, Lead(WIRE_COLOURS[spec.wire], name, f"{spec.cable} cable, wire {spec.wire}"), spec.cable)
        elif spec.cable:
            join(pin, Lead(colour, name, f"{spec.cable} cable"), spec.cable)
        else:
            join(pin, Lead(colour, name, f"{colour}; ground on pin {ground_for(pin)}"))
    for name, output in outputs.items():
        join(output.pin, Lead(colour_of(output.pin), name, f"output; ground on pin {ground_for(output.pin)}"))
    for ground, users in sharing_ground.items():
        only_cables = all(user.endswith(" cable") for user in users)
        colour = WIRE_COLOURS[GROUND_WIRE] if only_cables else "black"
        leads[ground] = Lead(colour, "ground", ", ".join(dict.fromkeys(users)))
    if ranged := range_sensors(inputs):
        name = ranged[0] if len(ranged) == 1 else "every range sensor"
        leads[RANGE_POWER] = Lead("red", name, "VIN, red")
        others = f"; also {leads[RANGE_GROUND].note}" if RANGE_GROUND in leads else ""
        leads[RANGE_GROUND] = Lead("black", name, f"GND, black{others}")
        for pin, line in I2C_PINS.items():
            leads[HEADER_PINS[pin]] = Lead(colour_of(pin), name, f"{line}, {colour_of(pin)}")
    return leads


def _pin(place: int, lead: Lead | None) -> list[str]:
    side = -1 if place % 2 else 1
    x, y = WIDTH // 2 + side * 17, TOP + (place - 1) // 2 * PITCH
    anchor = "end" if side < 0 else "start"
    use = f"GPIO{GPIO_AT[place]}" if place in GPIO_AT else POWER.get(place, "GND")
    parts = []
    if lead:
        is_named = lead.label not in ("ground", "pull-ups")
        parts += [
            wire(f"M{x} {y}h{side * 112}", lead.colour),
            text(x + side * 124, y - 1, lead.label, 15, anchor=anchor, bold=is_named, room=_LABEL_ROOM),
            text(x + side * 124, y + 12, lead.note, 12, FAINT, anchor, room=_LABEL_ROOM),
        ]
    use_colour = WARNING if use == "5 V" else INK if lead else FAINT
    return [
        *parts,
        text(x + side * 28, y - 8 if lead else y + 4, use, 12, use_colour, anchor),
        # Pin 1 is square, as its solder pad is under the board.
        box(x - 13, y - 13, 26, 26, "#f6c344" if lead else "#5b616b", corner=2 if place == 1 else 13),
        text(x, y + 5, str(place), 13, INK if lead else "#ffffff", bold=lead is not None),
    ]
