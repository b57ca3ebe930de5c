"""A listener to the news, and a web server for webhooks to call. Both stay on loopback."""

import threading
from contextlib import suppress
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from battlekeep_hub.access.logins import listener_of
from battlekeep_hub.access.secrets import Secrets
from support.mqtt import PlainClient
from support.waiting import until


class Listener(PlainClient):
    """Logs in to a hub's broker as `battlekeep pair --listener` says."""

    def __init__(self, hub, table="table"):
        topic, url = listener_of(table), hub.broker_url("castle")
        login = {"user": topic, "password": Secrets(hub.data).password(topic)} if url.user else {}
        super().__init__(replace(url, **login), [topic])
        self._taken = 0

    def take(self, last):
        """The news since the last call, up to the event `last`. News keeps its order, so no earlier can follow."""

        def untaken():
            return self.received("news")[self._taken :]

        until(lambda: last in [news["event"] for news in untaken()], what=f"the news {last}")
        found = untaken()
        self._taken += len(found)
        return found

    def events(self, last):
        return [news["event"] for news in self.take(last)]


class Request(NamedTuple):
    method: str
    path: str
    headers: dict
    body: bytes


class WebServer:
    """`answer(handler)` replies to each request. With `hang`, no reply comes until `release` is set."""

    def __init__(self, answer=None, hang=False, tls=None):
        self.requests = []
        self.release = threading.Event()
        if not hang:
            self.release.set()
        owner = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                owner.requests.append(Request(self.command, self.path, dict(self.headers), body))
                owner.release.wait()
                with suppress(OSError):
                    (answer or replying(200))(self)

            do_GET = do_POST

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.port = self._server.server_port
        self.url = f"http{'s' if tls else ''}://127.0.0.1:{self.port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    @property
    def bodies(self):
        return [request.body for request in self.requests]

    def close(self):
        self.release.set()
        self._server.shutdown()
        self._server.server_close()


def replying(status, **headers):
    def answer(handler):
        handler.send_response(status)
        for name, value in {"Content-Length": "2", **headers}.items():
            handler.send_header(name, value)
        handler.end_headers()
        handler.wfile.write(b"{}")

    return answer
