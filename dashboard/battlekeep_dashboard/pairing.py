"""Anyone may watch the game. Only a paired screen or program may read the rest, or change anything.

No other site's page may change anything, even on a paired screen.
"""

import math
import threading
from collections import deque
from collections.abc import Callable, Sequence
from urllib.parse import urlsplit

from flask import Flask, Response, redirect, render_template, request
from werkzeug.wrappers import Response as BaseResponse

from battlekeep_common.system.clock import Clock
from battlekeep_dashboard.addresses import is_own_host
from battlekeep_dashboard.replies import Denied, body, reply
from battlekeep_hub.access.secrets import Secrets, matches
from battlekeep_hub.games.contract import Malformed
from battlekeep_hub.language.text import tr

YEAR_S = 365 * 24 * 3600
MAX_WRONG_CODES, WRONG_CODES_WITHIN_S = 5, 60
SECURITY_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'self'",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "SAMEORIGIN",
    "Referrer-Policy": "same-origin",
}
# Every other route under /api needs pairing, so a new one is private until it is listed here.
OPEN_TO_SPECTATORS = ("/api/state", "/api/stream", "/api/time", "/api/kinds", "/api/session")
UNKNOWN_HOST_POLICY = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'self'"


class Pairing:
    def __init__(
        self, secrets: Secrets, allowed_hosts: Sequence[str], clock: Clock, direct_url: Callable[[], str]
    ) -> None:
        self._direct_url = direct_url
        self._secrets = secrets
        self._allowed_hosts = [_host_name(host) for typed in allowed_hosts for host in typed.replace(",", " ").split()]
        self._clock = clock
        self._wrong_codes_at: deque[float] = deque(maxlen=MAX_WRONG_CODES)
        self._code_lock = threading.Lock()

    def guard(self, app: Flask) -> None:
        app.before_request(self._check)
        app.after_request(_with_headers)
        app.add_url_rule("/pair", "pair_by_link", self._by_link)
        app.add_url_rule("/api/pair", "pair_by_code", self._by_code, methods=["POST"])

    def is_paired(self) -> bool:
        bearer = _bearer_token()
        offered = request.cookies.get(_cookie_name(), "") if bearer is None else bearer
        return matches(offered, self._secrets.token)

    def grant(self, response: BaseResponse) -> BaseResponse:
        # No SameSite: for a name such as castle.local, iOS 12 would send the cookie with page loads but not with taps.
        response.set_cookie(_cookie_name(), self._secrets.token, max_age=YEAR_S, httponly=True)
        response.headers["Cache-Control"] = "no-store"
        return response

    def _check(self) -> Response | None:
        host = request.headers.get("Host", "localhost").lower()
        name = _host_name(host)
        if not (name and is_own_host(name, self._allowed_hosts)):
            if "text/html" in request.accept_mimetypes.values():
                page = render_template("unknown-host.html", name=name, url=self._direct_url())
                return Response(page, 400, {"Content-Security-Policy": UNKNOWN_HOST_POLICY})
            raise Denied(400, "unknown-host", "The hub does not go by that name. Start it with --allow-host NAME.")
        if request.url_rule is None:
            return None
        if request.method in ("GET", "HEAD", "OPTIONS"):
            route = request.url_rule.rule
            if route.startswith("/api/") and route not in OPEN_TO_SPECTATORS and not self.is_paired():
                raise Denied(
                    401, "not-paired", tr("Only a paired screen can see that. Tap Pair, and type the short code.")
                )
            return None
        if _from_another_site(host):
            raise Denied(403, "other-site", tr("Only the scoreboard's own page can do that."))
        if request.endpoint != "pair_by_code" and not self.is_paired():
            raise Denied(
                401,
                "not-paired",
                tr("This screen can only watch. To keep the score, tap Pair and type the hub's short code."),
            )
        return None

    def _by_link(self) -> BaseResponse:
        token = request.args.get("token", "")
        if matches(token, self._secrets.token):
            return self.grant(redirect("/", 303))
        # With an old link the screen still gets the scoreboard, which says so and offers the short code.
        return redirect("/#/expired" if token else "/", 303)

    def _by_code(self) -> BaseResponse:
        code = body().get("code")
        if not isinstance(code, str):
            raise Malformed("Send the short code as text.")
        with self._code_lock:
            now = self._clock.now()
            at_limit = len(self._wrong_codes_at) == MAX_WRONG_CODES
            if at_limit and (wait_s := math.ceil(self._wrong_codes_at[0] + WRONG_CODES_WITHIN_S - now)) > 0:
                raise Denied(429, "too-many-codes", tr("Too many wrong codes. Wait a minute, or use the link."), wait_s)
            if not matches("".join(code.replace("-", " ").split()), self._secrets.code):
                self._wrong_codes_at.append(now)
                raise Denied(401, "wrong-code", tr("That is not the code. `battlekeep pair` on the hub prints it."))
        return self.grant(reply({"paired": True}))


def _host_name(host: str) -> str:
    """The host's name alone: "http://keep.lan:8080/" gives "keep.lan"."""
    try:
        return (urlsplit(host if "//" in host else f"//{host}").hostname or "").rstrip(".")
    except ValueError:
        return ""


def _bearer_token() -> str | None:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


def _cookie_name() -> str:
    # Browsers share cookies between ports, and two hubs on one machine must not unpair each other.
    return f"battlekeep-{request.environ['SERVER_PORT']}"


def _from_another_site(host: str) -> bool:
    if (origin := request.headers.get("Origin")) is not None:
        return origin.lower() not in (f"http://{host}", f"https://{host}")
    if request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site"):
        return True
    # An old browser sends another site's form with our cookie and no Origin. A form is a POST, and never JSON.
    return request.method == "POST" and bool(request.cookies) and _bearer_token() is None and not request.is_json


def _with_headers(response: Response) -> Response:
    for name, value in SECURITY_HEADERS.items():
        response.headers.setdefault(name, value)
    return response
