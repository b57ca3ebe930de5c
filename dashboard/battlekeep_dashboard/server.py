"""waitress, set up for long streams on a small machine."""

import contextlib
import logging
import socket
import threading
import time
from typing import Any

from flask import Flask
from waitress import wasyncore
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import create_server
from waitress.task import ErrorTask, ThreadedTaskDispatcher

from battlekeep_dashboard.replies import MAX_BODY_BYTES, TOO_LARGE, error_body
from battlekeep_dashboard.stream import MAX_STREAMS

# Each stream holds a thread, so taps need some of their own.
THREADS = MAX_STREAMS + 8
KIB = 1024
# A tablet that went to sleep acknowledges nothing. After this long its stream's place is freed.
UNANSWERED_MS = 20_000
DRAIN_S = 5


class JsonErrorTask(ErrorTask):
    """What waitress refuses by itself gets the API's error shape too."""

    def execute(self: Any) -> None:
        error = self.request.error
        too_large = error.code == 413
        body = error_body("too-large" if too_large else "malformed", TOO_LARGE if too_large else f"{error.reason}.")
        self.status = f"{error.code} {error.reason}"
        self.response_headers.append(("Content-Type", "application/json"))
        self.set_close_on_finish()
        self.channel.refused = True
        self.content_length = len(body)
        self.write(body)


class Drain(wasyncore.dispatcher):
    """Throws the rest of a refused request away. Closing on it would reset the connection, and lose the refusal."""

    def __init__(self, sock: socket.socket, channels: Any) -> None:
        super().__init__(sock, channels)
        self._until = time.monotonic() + DRAIN_S

    def writable(self) -> bool:
        return time.monotonic() > self._until

    def handle_read(self) -> None:
        self.recv(256 * KIB)

    def handle_close(self) -> None:
        self.close()

    handle_write = handle_error = handle_close


class Parser(HTTPRequestParser):
    # waitress logs the path when a client hangs up, and a request too malformed to have one would crash that.
    path = ""


class Channel(HTTPChannel):
    parser_class = Parser
    error_task_class = JsonErrorTask
    refused = False

    def handle_close(self: Any) -> None:
        if self.refused and self.connected:
            with contextlib.suppress(OSError):
                self.socket.shutdown(socket.SHUT_WR)
                Drain(self.socket.dup(), self._map)
        HTTPChannel.handle_close(self)


class Threads(ThreadedTaskDispatcher):
    """Starts a thread only when all are busy. Most tables need a handful, and starting them all takes time."""

    _growing = threading.Lock()

    def add_task(self: Any, task: Any) -> None:
        with self._growing:
            ThreadedTaskDispatcher.add_task(self, task)
            with self.lock:
                short = self.active_count + len(self.queue) > len(self.threads)
            if short:
                self.set_thread_count(min(len(self.threads) + 1, THREADS))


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
            _dispatcher=Threads(),
            ident="Battlekeep",
            # Reading ahead is how a stream learns that its page has closed.
            channel_request_lookahead=1,
            connection_limit=400,
            channel_timeout=30,
            log_socket_errors=False,
            # With room for the framing of a chunked body. Flask holds the limit itself to the byte.
            max_request_body_size=2 * MAX_BODY_BYTES,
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
