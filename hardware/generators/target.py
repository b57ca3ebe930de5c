"""A switch under a target, from the side, set and sprung. The toy's parts are inferred from the rulebook."""

from collections.abc import Iterator

from battlekeep_hub.table.cables import GROUND_WIRE
from battlekeep_hub.table.drawings.svg import FAINT, INK, WARNING, box, document, text, wire

WIDTH, HEIGHT, PANEL_WIDTH = 960, 530, 456
TOY, FIGURE = "#c9c4b8", "#1f5fc4"
# Where the ledge and the switch's lever turn, in a panel's own coordinates.
LEDGE_HINGE, LEVER_HINGE = "60 217", "214 248"


def switch_under_a_target() -> str:
    parts = [
        text(WIDTH / 2, 36, "A switch under a target, from the side", 24, bold=True),
        text(
            WIDTH / 2,
            60,
            "Inferred from the rulebook, and not to scale. Spring yours, and see what moves.",
            15,
            WARNING,
        ),
        f'<g transform="translate(16 76)">{"".join(_panel(is_set=True))}</g>',
        f'<g transform="translate({PANEL_WIDTH + 32} 76)">{"".join(_panel(is_set=False))}</g>',
    ]
    description = (
        "Set: the latch holds the ledge down, the ledge presses the lever, and the switch is closed. "
        "Sprung: the ledge flies up and throws the figure, the lever lifts, and the switch is open."
    )
    return document("A switch under a target, set and sprung", description, (WIDTH, HEIGHT), parts)


def _panel(*, is_set: bool) -> Iterator[str]:
    yield box(0, 0, PANEL_WIDTH, 440, "#fffaf0", 1, 10)
    yield text(16, 30, "Set" if is_set else "Sprung", 22, anchor="start", bold=True)
    yield from _toy(is_set)
    yield from _switch(is_set)
    result = "The lever is held down: COM joins NO." if is_set else "The lever lifts: the switch opens."
    yield text(PANEL_WIDTH / 2, 424, result, 15, bold=True)


def _toy(is_set: bool) -> Iterator[str]:
    yield box(24, 340, 408, 12, TOY, 1.5)
    yield box(36, 90, 24, 250, TOY, 1.5)
    yield _stroke("M60 104L150 210" if is_set else "M60 104Q92 170 141 177", "#b5651d", 4)
    yield text(66, 92, "rubber band", 13, FAINT, "start")
    ledge = box(60, 210, 296, 14, TOY, 1.5)
    yield _turned(0 if is_set else -22, LEDGE_HINGE, ledge)
    yield f'<circle cx="60" cy="217" r="5" fill="{INK}"/>'
    yield text(70, 244, "the part that flies", 13, FAINT, "start") if is_set else ""
    latch = f'<path d="M360 340V208H344V198H374V340Z" fill="{TOY}" stroke="{INK}" stroke-width="1.5"/>'
    yield _turned(0 if is_set else 10, "367 340", latch)
    yield text(384, 186, "latch", 13, FAINT) if is_set else text(400, 186, "let go by a hit", 13, FAINT)
    figure = f'<circle cx="280" cy="150" r="11" fill="{FIGURE}"/>' + _stroke(
        "M280 160V188M268 207L280 188L292 207M264 176H296", FIGURE, 6
    )
    yield figure if is_set else f'<g transform="translate(-40 -112) rotate(-50 280 180)">{figure}</g>'


def _switch(is_set: bool) -> Iterator[str]:
    yield box(196, 268, 120, 72, "#eadfc4", 1)
    yield text(188, 312, "bracket or brick", 13, FAINT, "end")
    yield box(202, 250, 108, 38, "#3a3f47", 1, 3)
    for x, terminal in ((220, "COM"), (256, "NO"), (292, "NC")):
        yield box(x - 3, 288, 6, 16, "#c9a227", 1)
        yield text(x, 282, terminal, 12, "#ffffff")
    yield box(238, 243 if is_set else 236, 10, 7 if is_set else 14, WARNING)
    yield _turned(-12 if is_set else -26, LEVER_HINGE, _stroke("M214 248h108", "#5b616b", 4))
    yield text(322, 246, "lever", 13, FAINT, "start") if is_set else ""
    yield wire("M220 304V378H196", "black")
    yield text(186, 383, f"to ground: terminal {GROUND_WIRE}", 13, anchor="end")
    yield wire("M256 304V378H280", "yellow")
    yield text(290, 383, "to its own terminal", 13, anchor="start")


def _turned(degrees: int, centre: str, part: str) -> str:
    return f'<g transform="rotate({degrees} {centre})">{part}</g>'


def _stroke(path: str, colour: str, width: int) -> str:
    return f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="{width}" stroke-linecap="round"/>'
