"""A picture of the stripboard that holds a node's resistors, hole by hole. Each contact has one copper strip."""

from collections.abc import Iterator
from string import ascii_uppercase

from battlekeep_common.protocol.wiring import InputSpec
from battlekeep_hub.table.cables import GROUND_WIRE, WIRE_COLOURS
from battlekeep_hub.table.drawings.svg import FAINT, INK, WARNING, box, document, pin_name, text, wire
from battlekeep_hub.table.model import Table
from battlekeep_hub.table.wires import PULL_UP_OHMS, PULL_UP_POWER, SERIES_OHMS, colour_of

# The parts list's board, 5 by 7 cm, has at least 18 holes each way.
STRIPS_ON_A_BOARD = 15
COLUMNS = ascii_uppercase[:16]
# Two cuts make three pieces of each strip: the Pi's pin, then the switch, then 3.3 V. A resistor bridges each cut.
TO_PIN, TO_SWITCH, LINK, TO_POWER = "A", "H", "O", "P"
SERIES, PULL_UP, CUTS = ("B", "F"), ("J", "N"), ("D", "L")

WIDTH, LEFT, PITCH = 980, 196, 32
BOARD, COPPER, SOLDER = "#e6c98f", "#dba56b", "#8d949c"
SERIES_NAME, PULL_UP_NAME = f"{SERIES_OHMS} Ω", f"{PULL_UP_OHMS / 1000:g} kΩ"
STEPS = (
    "Seen from the plain side. The copper strips are underneath, and run from left to right.",
    f"1. Cut each strip at holes {CUTS[0]} and {CUTS[1]}: push a pin through to find the hole, and twist a 3 mm drill"
    " bit there by hand.",
    f"2. Solder the {SERIES_NAME} from {SERIES[0]} to {SERIES[1]}, and the {PULL_UP_NAME} from {PULL_UP[0]} to"
    f" {PULL_UP[1]}. Either way round will do.",
    f"3. Underneath, lay one bare wire along column {LINK}, and solder it to every strip. Then add the other wires.",
    f"4. With nothing plugged in, measure each strip: {SERIES_NAME} from {TO_PIN} to {TO_SWITCH}, and {PULL_UP_NAME}"
    f" from {TO_SWITCH} to {TO_POWER}.",
    f"Ground does not touch this board: each cable's terminal {GROUND_WIRE} goes straight to the Pi.",
)


def stripboard_svg(table: Table, node: str) -> str:
    contacts = [(name, spec) for name, spec in table.nodes[node].items() if spec.enabled and spec.sensor != "range"]
    parts = [text(WIDTH / 2, 36, f"The stripboard of {node}", 24, bold=True, room=WIDTH - 40)]
    y = 70
    for first in range(0, len(contacts), STRIPS_ON_A_BOARD):
        on_board = contacts[first : first + STRIPS_ON_A_BOARD]
        parts += _board(y + 60, on_board)
        y += 70 + len(on_board) * PITCH
    lines = STEPS if contacts else ("The table file gives this node no switch.",)
    parts += (text(40, y + 10 + row * 24, line, 15, anchor="start") for row, line in enumerate(lines))
    description = " ".join([*lines, *(f"{name}: {pin_name(spec.pin)}." for name, spec in contacts)])
    return document(f"The stripboard of the Pi named {node}", description, (WIDTH, y + 10 + len(lines) * 24), parts)


def _board(top: int, contacts: list[tuple[str, InputSpec]]) -> Iterator[str]:
    """`top` is the height of its first strip."""
    rows = [top + row * PITCH for row in range(len(contacts))]
    yield box(LEFT - PITCH * 0.7, top - PITCH * 0.7, (len(COLUMNS) + 0.4) * PITCH, (len(rows) + 0.4) * PITCH, BOARD, 1)
    yield from (text(_x(column), top - 30, column, 13, FAINT) for column in COLUMNS)
    for y in rows:
        yield _line("strip", (LEFT - PITCH // 2, y), (_x(COLUMNS[-1]) + PITCH // 2, y), COPPER, 22)
        yield from (_dot(column, y, 3, FAINT) for column in COLUMNS)
    yield _line("link", (_x(LINK), top), (_x(LINK), rows[-1]), SOLDER, 6)
    for y, (name, spec) in zip(rows, contacts, strict=True):
        yield _dot(LINK, y, 7, SOLDER)
        yield from (_cut(column, y) for column in CUTS)
        yield _resistor(SERIES, y, SERIES_NAME, "#ffffff")
        yield _resistor(PULL_UP, y, PULL_UP_NAME, "#f6c344")
        yield from _wires(y, name, spec)
    power = text(_x(TO_POWER) + 52, top - 41, f"3.3 V, pin {PULL_UP_POWER}", 14, WARNING, "start", bold=True)
    yield _lead(TO_POWER, top, "l14 -14v-32h28", "red", power)


def _wires(y: int, name: str, spec: InputSpec) -> Iterator[str]:
    colour = WIRE_COLOURS[spec.wire] if spec.wire else "grey" if spec.pin is None else colour_of(spec.pin)
    yield _lead(TO_PIN, y, "h-44", colour, text(LEFT - 56, y + 5, pin_name(spec.pin), 14, anchor="end"))
    right = _x(COLUMNS[-1]) + 42
    place = f"{spec.cable}, terminal {spec.wire}" if spec.wire else spec.cable or "straight to its switch"
    labels = (
        text(right + 10, y + 14, name, 14, anchor="start", bold=True, room=WIDTH - right - 24),
        text(right + 10, y + 27, place, 12, FAINT, "start", room=WIDTH - right - 24),
    )
    yield _lead(TO_SWITCH, y, f"l16 16H{right}", colour, *labels)


def _lead(column: str, y: int, route: str, colour: str, *labels: str) -> str:
    """An insulated wire that is soldered into that hole."""
    return f'<g class="lead">{wire(f"M{_x(column)} {y}{route}", colour)}{_dot(column, y, 6)}{"".join(labels)}</g>'


def _resistor(columns: tuple[str, str], y: int, name: str, fill: str) -> str:
    """Its body is drawn off centre, so that the cut beneath it shows."""
    left, right = map(_x, columns)
    parts = [_line("legs", (left, y), (right, y), INK, 2), *(_dot(column, y, 5) for column in columns)]
    parts += [box(left + 8, y - 8, 44, 16, fill, 1, 5), text(left + 30, y + 4, name, 11)]
    return f'<g class="resistor">{"".join(parts)}</g>'


def _cut(column: str, y: int) -> str:
    x = _x(column)
    cross = f'<path d="M{x - 7} {y - 7}l14 14m0 -14l-14 14" stroke="{WARNING}" stroke-width="3"/>'
    return f'<g class="cut">{_dot(column, y, 12, BOARD)}{cross}</g>'


def _x(column: str) -> int:
    return LEFT + COLUMNS.index(column) * PITCH


def _dot(column: str, y: int, radius: int, fill: str = INK) -> str:
    return f'<circle cx="{_x(column)}" cy="{y}" r="{radius}" fill="{fill}"/>'


def _line(kind: str, start: tuple[int, int], end: tuple[int, int], colour: str, width: int) -> str:
    ends = f'x1="{start[0]}" y1="{start[1]}" x2="{end[0]}" y2="{end[1]}"'
    return f'<line class="{kind}" {ends} stroke="{colour}" stroke-width="{width}"/>'
