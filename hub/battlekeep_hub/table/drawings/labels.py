"""A sheet of labels for a node's cables, in millimetres. Up to six cables fit on A4 or Letter paper."""

from collections.abc import Iterator

from battlekeep_hub.table.cables import cables_of
from battlekeep_hub.table.drawings.svg import FAINT, WARNING, box, document, text
from battlekeep_hub.table.model import Inputs, Table

WIDTH, TOP, LABEL_WIDTH, LABEL_HEIGHT, GAP = 190, 22, 45, 34, 2
LETTERS_IN_A_LINE = 12
PLACES = ("Socket at the Pi", "Plug", "Plug", "Socket at the toy")
ARMY_COLOURS = {"blue": "#1f5fc4", "red": "#c62a1e"}


def labels_svg(table: Table, node: str) -> str:
    cables = cables_of(table.nodes[node])
    how = "Print at full size. Tape a plug's label to its cable like a flag, close to the plug."
    parts = [
        text(WIDTH / 2, 9, f"Labels for {node}", 6, bold=True, room=WIDTH - 8),
        text(WIDTH / 2, 16, how if cables else "The table file gives no input here a cable.", 3.6),
    ]
    for row, (cable, carried) in enumerate(cables.items()):
        for column, place in enumerate(PLACES):
            x, y = GAP + column * (LABEL_WIDTH + GAP), TOP + row * (LABEL_HEIGHT + GAP)
            parts += _label(x, y, cable, _colour(table, carried), place)
    size = (WIDTH, TOP + len(cables) * (LABEL_HEIGHT + GAP))
    return document(f"Labels for the cables of {node}", ", ".join(cables), size, parts, "#ffffff", "mm")


def _colour(table: Table, carried: Inputs) -> str:
    """The checklist's picture of a plug has this colour too, and the same letter."""
    armies = (table.playset.army_of[figure] for spec in carried.values() for figure in spec.figures)
    return next((ARMY_COLOURS[army] for army in armies), FAINT)


def _halves(name: str) -> tuple[str, str]:
    """It is cut after the dash that is nearest to its middle, if there is one in its middle third."""
    middle = len(name) // 2
    dashes = (at + 1 for at, letter in enumerate(name) if letter in "-_" and abs(at + 1 - middle) <= len(name) / 6)
    cut = min(dashes, key=lambda at: abs(at - middle), default=middle)
    return name[:cut], name[cut:]


def _label(x: int, y: int, cable: str, colour: str, place: str) -> Iterator[str]:
    yield box(x, y, LABEL_WIDTH, LABEL_HEIGHT, "#ffffff", 0.2)
    yield box(x + 2, y + 2, 13, 13, colour, corner=2)
    yield text(x + 8.5, y + 12.2, cable[0].upper(), 10.5, "#ffffff", bold=True)
    if len(cable) <= LETTERS_IN_A_LINE:
        yield text(x + 17, y + 8, cable, 4.6, anchor="start", bold=True, room=LABEL_WIDTH - 19)
    else:
        for row, half in enumerate(_halves(cable)):
            yield text(x + 17, y + 5.2 + row * 4, half, 3.4, anchor="start", bold=True, room=LABEL_WIDTH - 19)
    yield text(x + 17, y + 13.4, place, 3, FAINT, "start")
    yield box(x + 2, y + 17, LABEL_WIDTH - 4, 15, "#ffe45c", 0.3, 1)
    middle = x + LABEL_WIDTH / 2
    yield text(middle, y + 22, "NOT A NETWORK", 3.9, WARNING, bold=True)
    yield text(middle, y + 26.3, "Never join it to a router:", 3.1)
    yield text(middle, y + 30, "that can destroy the Pi.", 3.1)
