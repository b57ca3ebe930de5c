"""waitress, set up for long streams on a small machine."""

import logging
import socket
import threading
from typing import Any

from flask import Flask
from waitress import wasyncore
from waitress.channel import HTTPChannel
from waitress.server import create_server
from waitress.task import ErrorTask

from battlekeep_dashboard.replies import TOO_LARGE, error_body
from battlekeep_dashboard.stream import MOST_STREAMS

# Each stream holds a thread, so taps need some of their own.
THREADS = MOST_STREAMS + 8
KIB = 1024
# A tablet that went to sleep acknowledges nothing. After this long its stream's place is freed.
UNANSWERED_MS = 20_000


class JsonErrorTask(ErrorTask):
    """What waitress refuses by itself gets the API's error shape too."""

    def execute(self: Any) -> None:
        error = self.request.error
        too_large = error.code == 413
        body = error_body("too-large" if too_large else "malformed", TOO_LARGE if too_large else f"{error.reason}.")
        self.status = f"{error.code} {error.reason}"
        self.response_headers.append(("Content-Type", "application/json"))
        self.set_close_on_finish()
        self.content_length = len(body)
        self.write(body)


class Channel(HTTPChannel):
    error_task_class = JsonErrorTask


class WebServer:
    """Serves a listening socket, on threads of its own."""

    def __init__(self, app: Flask, listener: socket.socket) -> None:
        logging.getLogger("waitress").setLevel(logging.ERROR)
        if hasattr(socket, "TCP_USER_TIMEOUT"):
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, UNANSWERED_MS)
        self._channels: dict[int, Any] = {}
        server: Any = create_server(
            app,
            map=self._channels,
            sockets=[listener],
            threads=THREADS,
            ident="Battlekeep",
            # Reading ahead is how a stream learns that its page has closed.
            channel_request_lookahead=1,
            connection_limit=400,
            channel_timeout=30,
            log_socket_errors=False,
            # Far above the API's limit: a client reads the refusal only if its request was read to the end.
            max_request_body_size=4096 * KIB,
            max_request_header_size=32 * KIB,
            # A stalled browser blocks only its own thread, holds this much memory, and spills nothing to disk.
            outbuf_high_watermark=128 * KIB,
            outbuf_overflow=64 * KIB * KIB,
        )
        server.channel_class = Channel
        self._server = server
        self._stopping = False
        self._thread = threading.Thread(target=self._run, name="web", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        """End the streams first."""
        self._server.task_dispatcher.shutdown(timeout=0.3)
        self._stopping = True
        self._server.pull_trigger()
        self._thread.join(0.3)
        for channel in list(self._server.active_channels.values()):
            channel.handle_close()
        wasyncore.close_all(self._channels)

    def _run(self) -> None:
        # waitress's own `run` can only be ended by an exception on the main thread.
        while not self._stopping:
            wasyncore.loop(timeout=1, use_poll=True, map=self._channels, count=1)
