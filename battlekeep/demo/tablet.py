"""The HTTP calls that a player's tablet makes."""

import http.client
import json
import threading
import time
from collections.abc import Callable
from contextlib import closing
from urllib.parse import urlsplit

from battlekeep_common.system.errors import CannotRun
from battlekeep_hub.access.secrets import Secrets
from battlekeep_hub.games.contract import Json

KIND = "castle-combat"
POLL_S = 0.05
TIMEOUT_S = 60


class Stopped(Exception):
    """The demo was told to stop. Every wait raises it."""


class Tablet:
    def __init__(self, url: str, secrets: Secrets, stopping: threading.Event) -> None:
        self._address = urlsplit(url).netloc
        self._secrets = secrets
        self._stopping = stopping

    def state(self) -> Json:
        return self._request("GET", "/api/state")

    def new_game(self, **setup: object) -> None:
        self._request("POST", "/api/games", {"kind": KIND, **setup})

    def act(self, game: Json, **action: object) -> None:
        """An action that the rules refuse is dropped: somebody else has tapped since `game` was seen."""
        self._request("POST", "/api/actions", {"game": game["id"], **action})

    def wait(self, seconds: float) -> None:
        if self._stopping.wait(seconds):
            raise Stopped

    def until(self, holds: Callable[[Json], bool], within_s: float) -> Json:
        """Polls until `holds(state)` is true or the time is up, and returns the last state."""
        deadline = time.monotonic() + within_s
        while not holds(state := self.state()) and time.monotonic() < deadline:
            self.wait(POLL_S)
        return state

    def _request(self, method: str, path: str, body: Json | None = None) -> Json:
        headers = {"Authorization": f"Bearer {self._secrets.token}", "Content-Type": "application/json"}
        with closing(http.client.HTTPConnection(self._address, timeout=TIMEOUT_S)) as connection:
            connection.request(method, path, json.dumps(body) if body else None, headers)
            response = connection.getresponse()
            answer: Json = json.load(response)
        if response.status not in (200, 409):
            raise CannotRun(f"The demo cannot play on. {answer['error']['message']}")
        return answer
