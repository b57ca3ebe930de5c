"""A picture of one node's 40-pin header, with each wire that its inputs need."""

from html import escape
from typing import NamedTuple

from battlekeep_common.protocol.wiring import HEADER_PINS
from battlekeep_hub.table.model import Inputs
from battlekeep_hub.table.pins import GPIO_AT, I2C_PINS, POWER, range_sensors, used_pins
from battlekeep_hub.table.wires import COLOURS, RANGE_GROUND, RANGE_POWER, colour_of, ground_for, wire_of

WIDTH, TOP, PITCH = 720, 112, 34
INK, FAINT, RED, BLACK = "#2b1d12", "#6f655a", "#d8281c", "#161616"
_LABEL_CHARACTERS = 22


class Plug(NamedTuple):
    colour: str
    label: str
    note: str


def header_svg(node: str, inputs: Inputs) -> str:
    plugs = _plugs(inputs)
    middle, bottom = WIDTH // 2, TOP + 19 * PITCH
    height = bottom + 88
    wiring = " ".join(f"{name}: {wire_of(inputs, name)['text']}." for name, spec in inputs.items() if spec.enabled)
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" width="{WIDTH}" '
            f'height="{height}" role="img" font-family="Helvetica, Arial, sans-serif">',
            f"<title>The header of the Pi named {escape(node)}</title>",
            f"<desc>{escape(wiring)}</desc>",
            f'<rect width="{WIDTH}" height="{height}" rx="14" fill="#fbf1d8"/>',
            _text(middle, 36, node, 24, bold=True),
            _text(middle, 60, "Seen from above, with the header along the board's right edge", 14, FAINT),
            _text(middle, TOP - 28, "↑ SD card end", 14, bold=True),
            f'<rect x="{middle - 36}" y="{TOP - 20}" width="72" height="{19 * PITCH + 40}" rx="6" fill="#3a3f47"/>',
            *(part for place in range(1, 41) for part in _pin(place, plugs.get(place))),
            _text(middle, bottom + 46, "Each switch has two wires: one to its pin, and a black one to ground.", 14),
            _text(
                middle, bottom + 68, "Wire with the power off. Never join anything to 5 V.", 14, "#a81e14", bold=True
            ),
            "</svg>\n",
        ]
    )


def _plugs(inputs: Inputs) -> dict[int, Plug]:
    """What plugs into each place on the header."""
    plugs: dict[int, Plug] = {}
    sharing_ground: dict[int, list[int]] = {}
    for pin, name in used_pins(inputs):
        colour = colour_of(pin)
        if inputs[name].sensor == "range":
            plugs[HEADER_PINS[pin]] = Plug(COLOURS[colour], name, f"XSHUT, {colour}")
        else:
            plugs[HEADER_PINS[pin]] = Plug(COLOURS[colour], name, f"{colour}; ground on pin {ground_for(pin)}")
            sharing_ground.setdefault(ground_for(pin), []).append(HEADER_PINS[pin])
    if ranged := range_sensors(inputs):
        name = ranged[0] if len(ranged) == 1 else "every range sensor"
        plugs[RANGE_POWER] = Plug(RED, name, "VIN, red")
        plugs[RANGE_GROUND] = Plug(BLACK, name, "GND, black")
        for pin, line in I2C_PINS.items():
            plugs[HEADER_PINS[pin]] = Plug(COLOURS[colour_of(pin)], name, f"{line}, {colour_of(pin)}")
    for ground, places in sharing_ground.items():
        note = f"black, for pin{'s' if len(places) > 1 else ''} {', '.join(map(str, sorted(places)))}"
        plugs.setdefault(ground, Plug(BLACK, "ground", note))
    return plugs


def _pin(place: int, plug: Plug | None) -> list[str]:
    side = -1 if place % 2 else 1
    x, y = WIDTH // 2 + side * 17, TOP + (place - 1) // 2 * PITCH
    anchor = "end" if side < 0 else "start"
    use = f"GPIO{GPIO_AT[place]}" if place in GPIO_AT else POWER.get(place, "GND")
    parts = []
    if plug:
        wire = f'<path d="M{x} {y}h{side * 112}" stroke-linecap="round"'
        label = plug.label if len(plug.label) <= _LABEL_CHARACTERS else f"{plug.label[: _LABEL_CHARACTERS - 1]}…"
        parts += [
            f'{wire} stroke="{INK}" stroke-width="8"/>',
            f'{wire} stroke="{plug.colour}" stroke-width="6"/>',
            _text(x + side * 124, y - 1, label, 15, anchor=anchor, bold=plug.label != "ground"),
            _text(x + side * 124, y + 12, plug.note, 12, FAINT, anchor),
        ]
    use_colour = "#a81e14" if use == "5 V" else INK if plug else FAINT
    return [
        *parts,
        _text(x + side * 28, y - 8 if plug else y + 4, use, 12, use_colour, anchor),
        # Pin 1 is square, as its solder pad is under the board.
        f'<rect x="{x - 13}" y="{y - 13}" width="26" height="26" rx="{2 if place == 1 else 13}" '
        f'fill="{"#f6c344" if plug else "#5b616b"}"/>',
        _text(x, y + 5, str(place), 13, INK if plug else "#ffffff", bold=plug is not None),
    ]


def _text(x: int, y: int, text: str, size: int, fill: str = INK, anchor: str = "middle", bold: bool = False) -> str:
    weight = ' font-weight="bold"' if bold else ""
    return (
        f'<text x="{x}" y="{y}" font-size="{size}" fill="{fill}" text-anchor="{anchor}"{weight}>{escape(text)}</text>'
    )
