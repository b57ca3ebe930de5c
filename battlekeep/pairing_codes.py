"""What a tablet needs to pair: the links, their QR codes and the short code, on a terminal or on a card."""

import sys
from html import escape
from itertools import zip_longest
from pathlib import Path

import segno

from battlekeep.hub_address import HubAddress
from battlekeep_hub.access.secrets import Secrets

# Terminal colours 231 and 16 are pure white and black in every theme. Many cameras cannot read an inverted QR code.
WHITE_ON_BLACK, BLACK_ON_WHITE, RESET = "\x1b[38;5;231;48;5;16m", "\x1b[38;5;16;48;5;231m", "\x1b[0m"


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
    """An A6 page in SVG, to print and keep in the box. Its units are millimetres."""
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
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" width="105mm" height="148mm" viewBox="0 0 105 148">'
        '<rect width="105" height="148" fill="#fff"/>'
        '<rect x="4" y="4" width="97" height="140" rx="4" fill="none" stroke="#1b2340" stroke-width=".8"/>'
        f'<g font-family="Georgia, serif" text-anchor="middle" fill="#1b2340">{"".join(parts)}</g></svg>\n'
    ).encode()


def _svg_text(x: float, y: float, size: float, text: str) -> str:
    return f'<text x="{x}" y="{y}" font-size="{size}">{escape(text)}</text>'


def _svg_qr(left: float, top: float, width: float, link: str) -> str:
    rows = segno.make(link, error="m").matrix
    squares = "".join(f"M{x} {y}h1v1h-1z" for y, row in enumerate(rows) for x, dark in enumerate(row) if dark)
    place = f"translate({left} {top}) scale({width / len(rows):.4f})"
    return f'<path transform="{place}" fill="#000" shape-rendering="crispEdges" d="{squares}"/>'
