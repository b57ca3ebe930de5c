"""The parts that the drawings share. They have no `style`, which the page's security policy would block."""

from collections.abc import Iterable
from html import escape

from battlekeep_common.protocol.wiring import HEADER_PINS
from battlekeep_hub.table.wires import COLOURS

INK, FAINT, WARNING, PAPER = "#2b1d12", "#6f655a", "#a81e14", "#fbf1d8"
_WIRE_COLOURS = COLOURS | {"red": "#d8281c", "black": "#161616"}
# A generous guess at the mean width of a letter, as a share of the font's size.
_LETTER_WIDTH = 0.62


def document(
    title: str, description: str, size: tuple[int, int], parts: Iterable[str], paper: str = PAPER, unit: str = ""
) -> str:
    width, height = size
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}{unit}" '
            f'height="{height}{unit}" role="img" font-family="Helvetica, Arial, sans-serif">',
            f"<title>{escape(title)}</title>",
            f"<desc>{escape(description)}</desc>",
            f'<rect width="{width}" height="{height}" fill="{paper}"/>',
            *parts,
            "</svg>\n",
        ]
    )


def text(
    x: float,
    y: float,
    words: str,
    size: float,
    fill: str = INK,
    anchor: str = "middle",
    *,
    bold: bool = False,
    room: float | None = None,
) -> str:
    """Give `room` for words from the table file. If they might be wider than that, they are squeezed into it."""
    weight = ' font-weight="bold"' if bold else ""
    widths = (1 if letter in "mw" else _LETTER_WIDTH for letter in words)
    squeezed = room is not None and sum(widths) * size > room
    length = f' textLength="{room:g}" lengthAdjust="spacingAndGlyphs"' if squeezed else ""
    return (
        f'<text x="{x:g}" y="{y:g}" font-size="{size:g}" fill="{fill}" text-anchor="{anchor}"{weight}{length}>'
        f"{escape(words)}</text>"
    )


def pin_name(gpio: int | None) -> str:
    """`gpio` is None on a board with firmware of its own."""
    return "Its board's pin" if gpio is None else f"GPIO{gpio}, pin {HEADER_PINS[gpio]}"


def box(x: float, y: float, width: float, height: float, fill: str, line: float = 0, corner: float = 0) -> str:
    outline = f' stroke="{INK}" stroke-width="{line:g}"' if line else ""
    return f'<rect x="{x:g}" y="{y:g}" width="{width:g}" height="{height:g}" rx="{corner:g}" fill="{fill}"{outline}/>'


def wire(path: str, colour: str) -> str:
    """A wire of one colour, or a striped one such as "white-orange"."""
    first, *stripes = (_WIRE_COLOURS[name] for name in colour.split("-"))
    start = f'<path d="{path}" fill="none" stroke='
    return "".join(
        [
            f'{start}"{INK}" stroke-width="8" stroke-linecap="round"/>',
            f'{start}"{first}" stroke-width="6" stroke-linecap="round"/>',
            *(f'{start}"{stripe}" stroke-width="6" stroke-dasharray="6 8"/>' for stripe in stripes),
        ]
    )
