"""What a tablet needs to pair: the links, their QR codes and the short code, on a terminal or on a card."""

import os
import sys
from html import escape
from itertools import zip_longest
from pathlib import Path

import segno
from segno.helpers import make_wifi_data

from battlekeep.hub_address import HubAddress
from battlekeep.own_wifi import HUB_ADDRESS
from battlekeep_hub.access.secrets import Secrets

# Terminal colours 231 and 16 are pure white and black in every theme. Many cameras cannot read an inverted QR code.
WHITE_ON_BLACK, BLACK_ON_WHITE, RESET = "\x1b[38;5;231;48;5;16m", "\x1b[38;5;16;48;5;231m", "\x1b[0m"
CARD_WIDTH_MM = 105
# So that both fit between the margins of A4 or Letter paper.
TWO_CARDS_SCALE = 0.88


def for_terminal(data: Path, address: HubAddress) -> str:
    """Print it with its colours kept. The best QR code comes last, so that it stays in view in a short window."""
    first, *fallbacks = address.hosts()
    lines = []
    for host in fallbacks:
        link = address.link(data, host)
        lines += [_terminal_qr(link), f"If the tablet cannot find {first}, scan the code above, or open", link, ""]
    link = address.link(data, first)
    lines += [_terminal_qr(link), f"Scan this with the tablet, or open  {link}"]
    return "\n".join([*lines, f"Or open {address.url(first)} and enter the code {Secrets(data).code}"])


def _terminal_qr(link: str) -> str:
    rows = list(segno.make(link, error="l").matrix_iter(border=2))
    # Half blocks fit two rows of squares in one line of text, but not every output can encode them.
    if "▀".encode(sys.stdout.encoding or "ascii", "ignore"):
        pairs = zip_longest(rows[::2], rows[1::2], fillvalue=[0] * len(rows))
        lines = ["".join("█▀▄ "[2 * top + bottom] for top, bottom in zip(*pair, strict=True)) for pair in pairs]
    else:
        lines = ["".join(f"{WHITE_ON_BLACK if dark else BLACK_ON_WHITE}  " for dark in row) for row in rows]
    return "\n".join(WHITE_ON_BLACK + line + RESET for line in lines)


def card(data: Path, address: HubAddress) -> bytes:
    """An SVG page to print and keep in the box: an A6 card, and beside it a second if the table has its own Wi-Fi."""
    sides = [_home_side(data, address)]
    # An installed Pi's `battlekeep` sets these. They are not flags, since every user can see a command line.
    name, password = os.environ.get("BATTLEKEEP_WIFI_NAME"), os.environ.get("BATTLEKEEP_WIFI_PASSWORD")
    if name and password:
        sides.append(_away_side(data, address, name, password))
    width, scale = CARD_WIDTH_MM * len(sides), 1 if len(sides) == 1 else TWO_CARDS_SCALE
    frame = '<rect x="4" y="4" width="97" height="140" rx="4" fill="none" stroke="#1b2340" stroke-width=".8"/>'
    drawn = "".join(
        f'<g transform="translate({CARD_WIDTH_MM * place})">{frame}{"".join(side)}</g>'
        for place, side in enumerate(sides)
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width * scale:g}mm" height="{148 * scale:g}mm" '
        f'viewBox="0 0 {width} 148"><rect width="{width}" height="148" fill="#fff"/>'
        f'<g font-family="Georgia, serif" text-anchor="middle" fill="#1b2340">{drawn}</g></svg>\n'
    ).encode()


def _home_side(data: Path, address: HubAddress) -> list[str]:
    first, *fallbacks = address.hosts()
    code = Secrets(data).code
    parts = [
        _svg_text(52.5, 17, 10, "Battlekeep"),
        _svg_text(52.5, 24, 4, "Scan to open the scoreboard"),
        _svg_qr(30.5, 30, 44, address.link(data, first)),
        _svg_text(52.5, 83, 4, f"or open {address.url(first)}"),
        _svg_text(52.5, 88, 4, "and enter the code"),
        _svg_text(52.5, 98, 10, f"{code[:3]} {code[3:]}"),
        _svg_text(52.5, 141, 3, "Whoever has this card can change the score."),
    ]
    for host in fallbacks:
        parts += [
            _svg_qr(11, 106, 28, address.link(data, host)),
            _svg_text(70, 115, 3.6, "If the tablet cannot find that"),
            _svg_text(70, 120, 3.6, "name, scan this one, or open"),
            _svg_text(70, 126, 3.6, address.url(host)),
        ]
    return parts


def _away_side(data: Path, address: HubAddress, name: str, password: str) -> list[str]:
    return [
        _svg_text(52.5, 17, 8, "In another house"),
        _svg_text(52.5, 24, 4, "Plug the table in, and wait two minutes"),
        _svg_qr(11, 35, 36, make_wifi_data(name, password, "WPA")),
        _svg_text(75, 41, 5, "1. Join its Wi-Fi"),
        _svg_typed_text(75, 51, name),
        _svg_text(75, 60, 3.6, "with the password"),
        _svg_typed_text(75, 67, password),
        _svg_qr(58, 88, 36, address.link(data, HUB_ADDRESS)),
        _svg_text(30, 96, 5, "2. Open the"),
        _svg_text(30, 103, 5, "scoreboard"),
        _svg_text(30, 114, 3.6, address.url(HUB_ADDRESS)),
        _svg_text(52.5, 136, 3, "This Wi-Fi has no internet."),
        _svg_text(52.5, 141, 3, "If the tablet asks, tell it to stay connected."),
    ]


def _svg_typed_text(x: float, y: float, text: str) -> str:
    """Text to copy letter by letter. A long one shrinks to fit beside a QR code."""
    return f'<g font-family="monospace">{_svg_text(x, y, min(4.6, round(76 / len(text), 2)), text)}</g>'


def _svg_text(x: float, y: float, size: float, text: str) -> str:
    return f'<text x="{x}" y="{y}" font-size="{size}">{escape(text)}</text>'


def _svg_qr(left: float, top: float, width: float, content: str) -> str:
    rows = segno.make(content, error="m").matrix
    squares = "".join(f"M{x} {y}h1v1h-1z" for y, row in enumerate(rows) for x, dark in enumerate(row) if dark)
    place = f"translate({left} {top}) scale({width / len(rows):.4f})"
    return f'<path transform="{place}" fill="#000" shape-rendering="crispEdges" d="{squares}"/>'
