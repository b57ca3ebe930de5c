"""A circuit for each kind of sensor. Pins and colours come from the same code as the header pictures."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise

import schemdraw
from schemdraw import elements

from battlekeep_common.protocol.wiring import HEADER_PINS
from battlekeep_hub.table.reader import BUILT_IN, read_table, ready_table
from battlekeep_hub.table.wires import (
    COLOURS,
    RANGE_GROUND,
    RANGE_POWER,
    colour_of,
    ground_for,
)

INK, FAINT, RED, BLACK = "#2b1d12", "#6f655a", "#d8281c", "#161616"
# The ready tables leave these free, for a weapon, a button or XSHUT.
SPARE_PINS = (20, 21)
Point = tuple[float, float]


class Sheet:
    """A drawing with the Pi's pins down its left side, at x = 0."""

    def __init__(self, title: str, top: float, bottom: float) -> None:
        self.drawing = schemdraw.Drawing(canvas="svg", show=False)
        self.drawing.config(color=INK, font="Helvetica, Arial, sans-serif", fontsize=13, margin=0.5)
        self._bottom = bottom - 0.8
        self.box("Raspberry Pi", (-3.9, self._bottom), (0, top + 1.3), "#cfe6c8")
        self.text(title, (-3.9, top + 2.1), size=20)

    def text(self, words: str, at: Point, align: str = "left", size: int = 13, colour: str = INK) -> None:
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

    def finish(self, *notes: str) -> str:
        for row, note in enumerate(notes):
            self.text(note, (-3.9, self._bottom - 0.8 - 0.6 * row))
        svg: str = self.drawing.get_imagedata("svg").decode()
        # schemdraw sets its background in CSS, which some viewers ignore.
        svg = svg.replace(">", '><rect x="-500" y="-1000" width="2000" height="2000" fill="#fbf1d8"/>', 1)
        # Round, as the last digits vary between machines.
        return re.sub(r"-?\d+\.\d{3,}(e-\d+)?", lambda number: f"{round(float(number[0]), 2) + 0:g}", svg) + "\n"


def circuits() -> Iterator[tuple[str, str]]:
    schemdraw.svgconfig.text = "text"
    drawings: dict[str, Callable[[], str]] = {
        "switch": _switch, "tilt": _tilt, "button": _button, "range": _range, "two-ranges": _two_ranges,
    }  # fmt: skip
    for name, draw in drawings.items():
        yield f"circuit-{name}.svg", draw()


def _pin_of(name: str) -> int:
    pin = read_table(ready_table(BUILT_IN), BUILT_IN).nodes["castle"][name].pin
    assert pin is not None
    return pin


def _switch() -> str:
    sheet, gpio = Sheet("A target's switch (tower-1)", 5, 0), _pin_of("tower-1")
    sheet.box("Lever switch", (8, -0.8), (14, 4.3), "#ffffff")
    sheet.signal(gpio, 2.5, (9, 2.5))
    sheet.ground(ground_for(gpio), 0, (9, 0))
    sheet.part(elements.Switch(nc=True), (9, 0), (9, 2.5))
    sheet.text("NO", (9.4, 2.5))
    sheet.text("COM", (9.4, 0))
    sheet.text("Closed: the set target\nholds its lever down", (9.9, 1.25), colour=FAINT)
    sheet.text("NC: no wire", (11.4, 2.5))
    sheet.text("Twist these two together", (4.6, 1.25), "center", colour=FAINT)
    sheet.pin(f"3.3 V, pin {RANGE_POWER}", 5)
    sheet.part(elements.Line().linestyle("--"), (0, 5), (2.6, 5))
    sheet.part(elements.ResistorIEC().linestyle("--"), (2.6, 5), (2.6, 2.5))
    sheet.dot((2.6, 2.5))
    sheet.text("3.3 kΩ, only if a long\nwire picks up noise", (3.1, 3.9))
    return sheet.finish(
        "Target set: the switch is closed, and the pin reads low.",
        "Target sprung, or a wire broken: it is open, and the Pi's own pull-up takes the pin high.",
    )


def _tilt() -> str:
    sheet, gpio = Sheet("A walker's tilt switches (blue-walker-1)", 2.5, 0), _pin_of("blue-walker-1")
    sheet.box("In the walker's base", (6.5, -0.8), (15, 3.8), "#ffffff")
    sheet.signal(gpio, 2.5, (3.5, 2.5))
    sheet.ground(ground_for(gpio), 0, (3.5, 0))
    for y in (0, 2.5):
        sheet.box("", (3.5, y - 0.25), (4.3, y + 0.25), FAINT)
        sheet.part(elements.Line(), (4.3, y), (4.6, y))
        sheet.box("", (4.6, y - 0.25), (5.4, y + 0.25), FAINT)
    sheet.text("Plug that\npulls apart", (4.45, 1.25), "center")
    sheet.wire(COLOURS[colour_of(gpio)], (5.4, 2.5), (7, 2.5))
    sheet.wire(BLACK, (5.4, 0), (14.2, 0), (14.2, 2.5))
    for x in (7, 9.4, 11.8):
        sheet.part(elements.Switch(nc=True), (x, 2.5), (x + 2.4, 2.5))
        sheet.text("SW-520D,\nclosed", (x + 1.2, 1.7), "center")
    sheet.text("In series, either way round", (10.6, 0.6), "center", colour=FAINT)
    return sheet.finish(
        "Standing, as drawn: all three are closed, and the pin reads low.",
        "Fallen in any direction, or unplugged: at least one is open, and the pin reads high.",
    )


def _button() -> str:
    sheet = Sheet("A weapon's switch, and a Roll or Miss button", 5, 0)
    weapon, button = SPARE_PINS
    sheet.signal(weapon, 5, (4, 5))
    sheet.part(elements.Switch(), (4, 5), (7, 5))
    sheet.text("NO", (4.5, 4.5), "center")
    sheet.text("COM", (6.5, 4.5), "center")
    sheet.text("Lever switch, brushed by\nthe weapon as it fires", (8.5, 5))
    sheet.signal(button, 2.5, (4, 2.5))
    sheet.part(elements.Button(), (4, 2.5), (7, 2.5))
    sheet.text("Push button,\neither way round", (8.5, 2.5))
    sheet.ground(ground_for(button), 0, (8, 0), (8, 5), (7, 5))
    sheet.wire(BLACK, (7, 2.5), (8, 2.5))
    sheet.dot((8, 2.5))
    return sheet.finish('Both are open at rest, as drawn, so each needs set_level = "high" in the table file.')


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
