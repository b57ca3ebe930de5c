"""The page at /demo, and the route through which it reads and moves the toy."""

from urllib.parse import urlsplit

import msgspec
from flask import Blueprint, redirect, render_template, request
from werkzeug.wrappers import Response

from battlekeep.demo.toy import Toy
from battlekeep.hub_address import is_loopback
from battlekeep_dashboard.pairing import Pairing
from battlekeep_dashboard.replies import body, reply
from battlekeep_hub.access.secrets import Secrets, matches
from battlekeep_hub.feed import Feed
from battlekeep_hub.games.contract import Json, Malformed
from battlekeep_hub.games.playset.pieces import ARMIES


def create_page(toy: Toy, feed: Feed, pairing: Pairing, secrets: Secrets, autoplay: bool) -> Blueprint:
    page = Blueprint(
        "demo", __name__, static_folder="static", static_url_path="/demo/files", template_folder="templates"
    )

    @page.get("/demo/", strict_slashes=False)
    def index() -> Response:
        if (token := request.args.get("token")) is not None:
            without_token = redirect("/demo", 303)
            return pairing.grant(without_token) if matches(token, secrets.token) else without_token
        html = Response(render_template("demo.html"), headers={"Cache-Control": "no-store"}, mimetype="text/html")
        return pairing.grant(html) if _from_this_machine() else html

    @page.after_app_request
    def rewire_after_table_change(response: Response) -> Response:
        if request.endpoint == "api.change_table":
            toy.update_pins()
        return response

    @page.route("/demo/playset", methods=["GET", "POST"])
    def playset() -> Response:
        if request.method == "POST":
            _play(toy, body())
        # The hub's state is sent too, so that this page needs no stream: a browser allows only six connections.
        state = msgspec.Raw(feed.latest()[1])
        return reply({"toy": toy.view(), "state": state, "paired": pairing.is_paired(), "autoplay": autoplay})

    return page


def _from_this_machine() -> bool:
    # Behind a proxy every visitor comes from loopback, but asks for another name.
    return is_loopback(request.remote_addr or "") and is_loopback(urlsplit(request.host_url).hostname or "")


def _play(toy: Toy, move: Json) -> None:
    match move:
        case {"type": "knock", "figure": str(figure)} if figure in toy.army_of:
            toy.knock([figure])
        case {"type": "stand", "figure": str(figure)} if figure in toy.army_of:
            toy.stand([figure])
        case {"type": "reach", "army": army} if army in (*ARMIES, None):
            toy.reach(army)
        case {"type": "press", "node": str(node), "input": str(name)}:
            toy.press(node, name)
        case {"type": "bump"}:
            toy.bump()
        case {"type": "set-up"}:
            toy.set_up()
        case _:
            raise Malformed(
                "The playset can knock or stand a figure, reach to an army, press an input, bump or set-up."
            )
