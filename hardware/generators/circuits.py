"""A circuit for each kind of sensor, and for outputs. Pins and resistors come from the code of the hub's drawings."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise

import schemdraw
from schemdraw import elements

from battlekeep_common.protocol.wiring import HEADER_PINS
from battlekeep_hub.table.cables import GROUND_WIRE
from battlekeep_hub.table.reader import BUILT_IN, read_table, ready_table
from battlekeep_hub.table.wires import (
    COLOURS,
    PULL_UP_OHMS,
    PULL_UP_POWER,
    RANGE_GROUND,
    RANGE_POWER,
    SERIES_OHMS,
    cable_ground,
    colour_of,
    ground_for,
)

INK, FAINT, RED, BLACK = "#2b1d12", "#6f655a", "#d8281c", "#161616"
# one-pi and two-pis leave these free, for a weapon, a button, XSHUT or an output.
SPARE_PINS = (20, 21)
LAMP_PIN = 27
# A letter's width, in the drawing's units for each point of its size. schemdraw's own guess cuts captions short.
LETTER_WIDTH = 0.53 / 36
Point = tuple[float, float]


class Sheet:
    """A drawing with the Pi's pins down its left side, at x = 0."""

    def __init__(self, title: str, top: float, bottom: float) -> None:
        self.drawing = schemdraw.Drawing(canvas="svg", show=False)
        self.drawing.config(color=INK, font="Helvetica, Arial, sans-serif", fontsize=13, margin=0.5)
        self._bottom, self._right = bottom - 0.8, 0.0
        self.box("Raspberry Pi", (-3.9, self._bottom), (0, top + 1.3), "#cfe6c8")
        self.text(title, (-3.9, top + 2.1), size=20)

    def text(self, words: str, at: Point, align: str = "left", size: int = 13, colour: str = INK) -> None:
        if align == "left":
            self._right = max(self._right, at[0] + max(map(len, words.split("\n"))) * size * LETTER_WIDTH)
        self.drawing.add(
            elements.Label()
            .at(at)
            .theta(0)
            .label(words, ofst=0, halign=align, valign="center", fontsize=size, color=colour)
        )

    def box(self, name: str, low: Point, high: Point, fill: str) -> None:
        self.drawing.add(elements.Rect(low, high).at((0, 0)).theta(0).fill(fill).zorder(0))
        self.text(name, ((low[0] + high[0]) / 2, high[1] - 0.5), "center", 15)

    def pin(self, words: str, y: float) -> None:
        self.text(words, (-0.3, y), "right")
        self.dot((0, y))

    def dot(self, at: Point) -> None:
        self.drawing.add(elements.Dot(radius=0.11).at(at).zorder(5))

    def wire(self, colour: str, *points: Point) -> None:
        for stroke, width, layer in ((INK, 4.5, 2), (colour, 3, 3)):
            for start, end in pairwise(points):
                self.drawing.add(elements.Line().endpoints(start, end).color(stroke).linewidth(width).zorder(layer))

    def part(self, element: elements.Element2Term, start: Point, end: Point) -> None:
        self.drawing.add(element.endpoints(start, end))

    def signal(self, gpio: int, y: float, *route: Point) -> None:
        self.pin(f"GPIO{gpio}, pin {HEADER_PINS[gpio]}", y)
        self.wire(COLOURS[colour_of(gpio)], (0, y), *route)
        self.text(colour_of(gpio), (0.3, y + 0.35), colour=FAINT)

    def ground(self, place: int, y: float, *route: Point) -> None:
        self.pin(f"Ground, pin {place}", y)
        self.wire(BLACK, (0, y), *route)
        self.text("black", (0.3, y + 0.35), colour=FAINT)

    def contact_input(self, gpio: int, y: float, end: float) -> None:
        """A pin with its two resistors, and a wire from them to `end`."""
        self.pin(f"GPIO{gpio}, pin {HEADER_PINS[gpio]}", y)
        self.part(elements.ResistorIEC(), (0, y), (3, y))
        self.text(f"{SERIES_OHMS} Ω", (1.5, y - 0.7), "center")
        self.pin(f"3.3 V, pin {PULL_UP_POWER}", y + 1.3)
        self.part(elements.ResistorIEC(), (0, y + 1.3), (3, y + 1.3))
        self.text(f"{PULL_UP_OHMS / 1000:g} kΩ", (1.5, y + 1.9), "center")
        self.line((3, y + 1.3), (3, y), (end, y))
        self.dot((3, y))

    def line(self, *points: Point) -> None:
        for start, end in pairwise(points):
            self.part(elements.Line(), start, end)

    def finish(self, *notes: str) -> str:
        for row, note in enumerate(notes):
            self.text(note, (-3.9, self._bottom - 0.8 - 0.6 * row))
        self.drawing.add(elements.Dot(radius=0).at((self._right, self._bottom)).linewidth(0))
        svg: str = self.drawing.get_imagedata("svg").decode()
        # schemdraw sets its background in CSS, which some viewers ignore.
        svg = svg.replace(">", '><rect x="-500" y="-1000" width="2000" height="2000" fill="#fbf1d8"/>', 1)
        # Round, as the last digits vary between machines.
        return re.sub(r"-?\d+\.\d{3,}(e-\d+)?", lambda number: f"{round(float(number[0]), 2) + 0:g}", svg) + "\n"


def circuits() -> Iterator[tuple[str, str]]:
    schemdraw.svgconfig.text = "text"
    drawings: dict[str, Callable[[], str]] = {
        "switch": _switch, "tilt": _tilt, "button": _button, "range": _range, "two-ranges": _two_ranges,
        "output": _output,
    }  # fmt: skip
    for name, draw in drawings.items():
        yield f"circuit-{name}.svg", draw()


def _cabled_input(title: str, name: str) -> Sheet:
    """An input of the built-in table, from its pin to the far end of its cable, at x = 8."""
    inputs = read_table(ready_table(BUILT_IN), BUILT_IN).nodes["castle"]
    spec = inputs[name]
    assert spec.pin is not None
    assert spec.cable is not None
    sheet = Sheet(f"{title} ({name})", 4, 0)
    sheet.box("Its cable", (3.8, -0.8), (7.6, 4.3), "#e3e0d8")
    sheet.contact_input(spec.pin, 2.5, 8)
    sheet.text(f"wire {spec.wire}", (5.7, 2.1), "center")
    sheet.pin(f"Ground, pin {cable_ground(inputs, spec.cable)}", 0)
    sheet.line((0, 0), (8, 0))
    sheet.text(f"wire {GROUND_WIRE}, shared", (5.7, 0.4), "center")
    return sheet


def _switch() -> str:
    sheet = _cabled_input("A target's switch", "tower-1")
    sheet.box("Lever switch", (8.4, -0.8), (14.8, 4.3), "#ffffff")
    sheet.line((8, 2.5), (9.4, 2.5))
    sheet.line((8, 0), (9.4, 0))
    sheet.part(elements.Switch(nc=True), (9.4, 0), (9.4, 2.5))
    sheet.text("NO", (9.8, 2.5))
    sheet.text("COM", (9.8, 0))
    sheet.text("Closed: the set target\nholds its lever down", (10.3, 1.25), colour=FAINT)
    sheet.text("NC: no wire", (11.8, 2.5))
    return sheet.finish(
        "Target set: the switch is closed, and the pin reads low.",
        "Target sprung, or cable unplugged: the circuit is open, and the pin reads high.",
    )


def _tilt() -> str:
    sheet = _cabled_input("A walker's tilt switches", "blue-walker-1")
    sheet.box("In the walker's base", (11, -0.8), (19.4, 4.3), "#ffffff")
    for y in (0, 2.5):
        sheet.box("", (8, y - 0.25), (8.8, y + 0.25), FAINT)
        sheet.line((8.8, y), (9.1, y))
        sheet.box("", (9.1, y - 0.25), (9.9, y + 0.25), FAINT)
    sheet.text("Plug that\npulls apart", (9.2, 1.25), "center")
    sheet.line((9.9, 2.5), (11.4, 2.5))
    sheet.line((9.9, 0), (18.6, 0), (18.6, 2.5))
    for x in (11.4, 13.8, 16.2):
        sheet.part(elements.Switch(nc=True), (x, 2.5), (x + 2.4, 2.5))
        sheet.text("SW-520D,\nclosed", (x + 1.2, 1.7), "center")
    sheet.text("In series, either way round", (15, 0.6), "center", colour=FAINT)
    return sheet.finish(
        "Standing, as drawn: all three are closed, and the pin reads low.",
        "Fallen in any direction, or unplugged: at least one is open, and the pin reads high.",
    )


def _button() -> str:
    sheet = Sheet("A weapon's switch, and a Roll, Miss or power button", 7, 0)
    weapon, button = SPARE_PINS
    sheet.contact_input(weapon, 5.4, 4)
    sheet.part(elements.Switch(), (4, 5.4), (7, 5.4))
    sheet.text("NO", (4.5, 4.9), "center")
    sheet.text("COM", (6.5, 4.9), "center")
    sheet.text("Lever switch, brushed by\nthe weapon as it fires", (8.5, 5.4))
    sheet.contact_input(button, 2, 4)
    sheet.part(elements.Button(), (4, 2), (7, 2))
    sheet.text("Push button,\neither way round", (8.5, 2))
    sheet.pin(f"Ground, pin {ground_for(button)}", 0)
    sheet.line((0, 0), (8, 0), (8, 5.4), (7, 5.4))
    sheet.line((7, 2), (8, 2))
    sheet.dot((8, 2))
    return sheet.finish(
        'Both are open at rest, as drawn, so each needs set_level = "high".',
        "A power button is an input like any other. It is not in the power lead.",
    )


def _output() -> str:
    sheet, buzzer_pin = Sheet("Two outputs: an LED and a buzzer", 11, 0), SPARE_PINS[0]
    for gpio, y, series in ((LAMP_PIN, 10.5, "330 Ω"), (buzzer_pin, 2.5, "1 kΩ")):
        sheet.pin(f"GPIO{gpio}, pin {HEADER_PINS[gpio]}", y)
        sheet.line((0, y), (1.5, y))
        sheet.part(elements.ResistorIEC(), (1.5, y), (1.5, y - 2.5))
        sheet.text("10 kΩ\npull-down", (2, y - 1.25))
        sheet.part(elements.ResistorIEC(), (1.5, y), (6, y))
        sheet.text(series, (3.75, y + 0.6), "center")
        sheet.pin(f"Ground, pin {ground_for(gpio)}", y - 2.5)
        sheet.line((0, y - 2.5), (7, y - 2.5))
        sheet.dot((1.5, y))
        sheet.dot((1.5, y - 2.5))
    sheet.line((6, 10.5), (7, 10.5))
    sheet.part(elements.LED(), (7, 10.5), (7, 8))
    sheet.text("Red LED, about 4 mA.\nIts long leg goes to the resistor", (8.4, 9.25))

    sheet.line((6, 2.5), (6.25, 2.5))
    transistor = sheet.drawing.add(elements.BjtNpn(circle=True).theta(0).anchor("base").at((6.25, 2.5)))
    x = transistor.collector.x
    sheet.line((7, 0), (x, 0), tuple(transistor.emitter))
    sheet.text("NPN transistor, such as a PN2222A.\nIts emitter, with the arrow, goes to ground", (8.4, 2.2))
    sheet.pin(f"3.3 V, pin {PULL_UP_POWER}", 6.5)
    sheet.line((0, 6.5), (x, 6.5), (x, 5.9))
    sheet.box("", (x - 0.55, 4.6), (x + 0.55, 5.9), "#ffffff")
    sheet.text("+", (x, 5.6), "center")
    sheet.line((x, 4.6), tuple(transistor.collector))
    sheet.text("Active buzzer for 3 V,\nof 30 mA at most", (8.4, 5.25))
    sheet.line((x, 4), (5.4, 4))
    sheet.part(elements.Diode(), (5.4, 4), (5.4, 6.5))
    sheet.text("1N4148, with its\nband to 3.3 V", (4.8, 5.25), "right")
    sheet.dot((x, 4))
    sheet.dot((5.4, 6.5))
    return sheet.finish(
        "Each pull-down keeps its output off while the Pi starts, and after the node stops.",
        "No mains, no heat, and nothing that launches anything.",
    )


def _bus(sheet: Sheet, end: float, stagger: float = 0) -> dict[str, tuple[float, str]]:
    """The four wires that every range sensor shares: each one's height and colour."""
    sheet.pin(f"3.3 V, pin {RANGE_POWER}", 3.6)
    sheet.wire(RED, (0, 3.6), (end, 3.6))
    sheet.text("red", (0.3, 3.95), colour=FAINT)
    sheet.signal(2, 2.4, (end + stagger, 2.4))
    sheet.signal(3, 1.2, (end + 2 * stagger, 1.2))
    sheet.ground(RANGE_GROUND, 0, (end + 3 * stagger, 0))
    return {
        "VIN": (3.6, RED),
        "SDA": (2.4, COLOURS[colour_of(2)]),
        "SCL": (1.2, COLOURS[colour_of(3)]),
        "GND": (0, BLACK),
    }


def _range() -> str:
    sheet = Sheet("One range sensor", 3.6, 0)
    sheet.box("VL53L0X board", (6, -0.8), (11, 4.9), "#cfe0fa")
    for name, (y, _) in _bus(sheet, 6).items():
        sheet.dot((6, y))
        sheet.text(name, (6.3, y))
    sheet.text("Its other pins:\nno wire", (8.1, 1.8), colour=FAINT)
    return sheet.finish(
        "These are the colours of a STEMMA QT cable. On the board, go by the printed names.",
        "Power it from 3.3 V, never from 5 V.",
    )


def _two_ranges() -> str:
    sheet = Sheet("Two range sensors on one Pi", 3.6, -5.4)
    bus = _bus(sheet, 9.6, stagger=1.2)
    for left, gpio, y in zip((2.4, 8.8), SPARE_PINS, (-4.2, -5.4), strict=True):
        sheet.box("", (left, -3.4), (left + 5.2, -1), "#cfe0fa")
        sheet.text("VL53L0X board", (left + 2.6, -2.2), "center", 15)
        for column, (name, (height, colour)) in enumerate(bus.items()):
            x = left + 0.8 + 1.2 * column
            sheet.wire(colour, (x, height), (x, -1))
            sheet.dot((x, height))
            sheet.text(name, (x, -1.4), "center")
        sheet.signal(gpio, y, (left + 2.6, y), (left + 2.6, -3.4))
        sheet.text("XSHUT", (left + 2.6, -3), "center")
    return sheet.finish(
        "Wires join only at a dot. XSHUT is marked SHDN on some boards.",
        f"In the table file, give one xshut_pin = {SPARE_PINS[0]} and the other xshut_pin = {SPARE_PINS[1]}.",
    )
