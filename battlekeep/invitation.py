"""What a tablet needs to pair: the link, its QR code and the short code, on a terminal or on a card."""

import io
import sys
from html import escape
from pathlib import Path

import segno

from battlekeep.whereabouts import Whereabouts
from battlekeep_hub.access.secrets import Secrets


def for_terminal(data: Path, where: Whereabouts) -> str:
    first, *fallbacks = where.hosts()
    picture = io.StringIO()
    # Half blocks make a smaller picture, but not every output has them.
    compact = "▀".encode(sys.stdout.encoding or "ascii", "ignore") != b""
    segno.make(where.link(data, first), error="l").terminal(picture, compact=compact, border=2)
    lines = [
        picture.getvalue(),
        f"Scan this with the tablet, or open  {where.link(data, first)}",
        *(f"If the tablet cannot find that name  {where.link(data, host)}" for host in fallbacks),
        f"Or open {where.url(first)} and enter the code {Secrets(data).code}",
    ]
    return "\n".join(lines)


def card(data: Path, where: Whereabouts) -> bytes:
    """An A6 page in SVG, to print and keep in the box."""
    first, *fallbacks = where.hosts()
    code = Secrets(data).code
    rows = segno.make(where.link(data, first), error="m").matrix
    squares = "".join(f"M{x} {y}h1v1h-1z" for y, row in enumerate(rows) for x, dark in enumerate(row) if dark)
    lines = [
        (18, 10, "Battlekeep"),
        (26, 4, "Scan to open the scoreboard"),
        (106, 4, f"or open {where.url(first)}"),
        (112, 4, "and enter the code"),
        (124, 11, f"{code[:3]} {code[3:]}"),
        *((134, 3, f"If that name is not found, try {where.url(host)}") for host in fallbacks),
        (139, 3, "Whoever has this card can change the score."),
    ]
    texts = "".join(f'<text x="52.5" y="{y}" font-size="{size}">{escape(text)}</text>' for y, size, text in lines)
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" width="105mm" height="148mm" viewBox="0 0 105 148">'
        '<rect width="105" height="148" fill="#fff"/>'
        '<rect x="4" y="4" width="97" height="140" rx="4" fill="none" stroke="#1b2340" stroke-width=".8"/>'
        f'<path transform="translate(21.5 34) scale({62 / len(rows):.4f})" shape-rendering="crispEdges" d="{squares}"/>'
        f'<g font-family="Georgia, serif" text-anchor="middle" fill="#1b2340">{texts}</g></svg>\n'
    ).encode()
