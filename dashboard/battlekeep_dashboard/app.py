"""The Flask app: the page, its static files and the API, all guarded by `Pairing`."""

import gzip
import json

from flask import Flask, Response, g, render_template, request
from markupsafe import Markup, escape

from battlekeep_dashboard.api import create_api
from battlekeep_dashboard.pairing import Pairing
from battlekeep_dashboard.replies import explain_errors, reply
from battlekeep_hub.games.playset.pieces import CASTLE_COMBAT, TARGETS
from battlekeep_hub.hub import Hub
from battlekeep_hub.language.text import Text, filled

# Set here because Windows often reports these types as text/plain, and a browser then refuses the files.
TEXT_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}

# Every page's template carries this as JSON, and static/playset/pieces.js reads it there.
PIECES_FOR_PAGES = [
    {
        "id": figure,
        "army": one.side,
        "name": one.name,
        "target": next((target for target, thrown in TARGETS.items() if figure in thrown), None),
        "general": one.leader,
    }
    for figure, one in CASTLE_COMBAT.figures.items()
]


def create_app(hub: Hub, pairing: Pairing) -> Flask:
    app = Flask("battlekeep_dashboard")
    app.jinja_env.globals["pieces"] = PIECES_FOR_PAGES

    @app.before_request
    def choose_language() -> None:
        g.language = hub.language

    @app.template_global("tr")
    def translated(message: str, **values: str) -> Markup:
        """The values are escaped, unless the template marks one as `safe`."""
        words = escape(g.language.translate(Text(message)))
        return Markup(filled(words, {name: escape(value) for name, value in values.items()}))

    app.jinja_env.filters["translated"] = lambda value: json.loads(g.language.encode(value))
    explain_errors(app)
    pairing.guard(app)
    app.register_blueprint(create_api(hub, pairing))
    app.after_request(_compressed)

    @app.get("/")
    def scoreboard() -> Response:
        return Response(render_template("index.html"), headers={"Cache-Control": "no-cache"})

    @app.get("/catalogue.js")
    def catalogue() -> Response:
        """The table's language, for static/lib/language.js."""
        language = g.language
        fields = language.encode({"code": language.code, "messages": language.messages}).decode()
        script = (
            f"window.catalogue = {fields};\ncatalogue.formFor = function (n) {{ return +({language.plural_rule}); }};\n"
        )
        response = Response(script, headers={"Cache-Control": "no-cache"})
        response.add_etag()
        response.make_conditional(request)
        return response

    @app.get("/api/session")
    def session() -> Response:
        return reply({"paired": pairing.is_paired()})

    return app


def _compressed(response: Response) -> Response:
    """Send the page's text files gzipped, because a small Pi's Wi-Fi is slow."""
    if response.status_code != 200 or not (mimetype := TEXT_TYPES.get(request.path[request.path.rfind(".") :])):
        return response
    response.mimetype = mimetype
    response.vary.add("Accept-Encoding")
    response.direct_passthrough = False
    if request.accept_encodings["gzip"]:
        response.set_data(gzip.compress(response.get_data(), 5, mtime=0))
        response.content_encoding = "gzip"
    return response
