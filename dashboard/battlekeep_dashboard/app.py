"""The Flask app: the page, its files, and the API behind pairing."""

import gzip
import mimetypes

from flask import Flask, Response, render_template, request

from battlekeep_dashboard.api import create_api
from battlekeep_dashboard.pairing import Pairing
from battlekeep_dashboard.replies import explain_errors, reply
from battlekeep_hub.hub import Hub


def create_app(hub: Hub, pairing: Pairing) -> Flask:
    # Windows' registry often calls these text/plain, and a browser then refuses the module or the styles.
    for mimetype, suffix in (("text/javascript", ".js"), ("text/css", ".css"), ("image/svg+xml", ".svg")):
        mimetypes.add_type(mimetype, suffix)
    app = Flask("battlekeep_dashboard")
    explain_errors(app)
    pairing.guard(app)
    app.register_blueprint(create_api(hub))
    app.after_request(_compressed)

    @app.get("/")
    def scoreboard() -> Response:
        return Response(render_template("index.html"), headers={"Cache-Control": "no-cache"})

    @app.get("/api/session")
    def session() -> Response:
        return reply({"paired": pairing.is_paired()})

    return app


def _compressed(response: Response) -> Response:
    """The page's files travel over a small Pi's Wi-Fi, and shrink to a third."""
    if request.endpoint != "static" or response.status_code != 200:
        return response
    response.vary.add("Accept-Encoding")
    if request.accept_encodings["gzip"] and (response.mimetype or "").startswith(("text/", "image/svg")):
        response.direct_passthrough = False
        response.set_data(gzip.compress(response.get_data(), 5, mtime=0))
        response.content_encoding = "gzip"
    return response
