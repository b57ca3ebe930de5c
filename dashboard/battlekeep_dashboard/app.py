"""The Flask app: the page, its static files and the API, all guarded by `Pairing`."""

import gzip
import re

from flask import Flask, Response, render_template, request
from werkzeug.wrappers import Response as BaseResponse

from battlekeep_dashboard.api import create_api
from battlekeep_dashboard.pairing import Pairing
from battlekeep_dashboard.replies import explain_errors, reply
from battlekeep_hub.games.playset.pieces import GENERALS, NAMES, PIECES
from battlekeep_hub.hub import Hub

# Set here because Windows often reports these types as text/plain, and a browser then refuses the files.
TEXT_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
# A line's indentation, and a comment that begins the line. So no multi-line string in a script may depend on either.
NOT_FOR_BROWSERS = re.compile(rb"^ *(?://.*|/\*(?s:.*?)\*/)?", re.MULTILINE)

# Every page's template carries this as JSON, and static/playset/pieces.js reads it there.
PIECES_FOR_PAGES = [
    {
        "id": one.id,
        "army": one.army,
        "name": NAMES[one.id],
        "target": one.target,
        "general": one.id in GENERALS.values(),
    }
    for one in PIECES
]


def create_app(hub: Hub, pairing: Pairing) -> Flask:
    app = Flask("battlekeep_dashboard")
    app.jinja_env.globals["pieces"] = PIECES_FOR_PAGES
    explain_errors(app)
    pairing.guard(app)
    app.register_blueprint(create_api(hub))
    app.after_request(_compressed)

    @app.get("/")
    def scoreboard() -> BaseResponse:
        without_indentation = NOT_FOR_BROWSERS.sub(b"", render_template("index.html").encode())
        page = Response(without_indentation, headers={"Cache-Control": "no-cache"})
        # Setting the cookie again replaces the SameSite one that a tablet may hold from an older hub.
        return pairing.grant(page) if pairing.is_paired() else page

    @app.get("/api/session")
    def session() -> Response:
        return reply({"paired": pairing.is_paired()})

    return app


def _compressed(response: Response) -> Response:
    """Send the page's text files gzipped and without comments, because a small Pi's Wi-Fi is slow."""
    if response.status_code != 200 or not (mimetype := TEXT_TYPES.get(request.path[request.path.rfind(".") :])):
        return response
    response.mimetype = mimetype
    response.vary.add("Accept-Encoding")
    response.direct_passthrough = False
    if mimetype != TEXT_TYPES[".svg"]:
        response.set_data(NOT_FOR_BROWSERS.sub(_line_breaks_only, response.get_data()))
    if request.accept_encodings["gzip"]:
        response.set_data(gzip.compress(response.get_data(), 5, mtime=0))
        response.content_encoding = "gzip"
    return response


def _line_breaks_only(dropped: re.Match[bytes]) -> bytes:
    """So that the line numbers in a browser's errors are still those of the source."""
    return b"\n" * dropped[0].count(b"\n")
