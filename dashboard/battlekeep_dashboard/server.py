"""The web server: waitress, set up for long streams on a small machine.

Only this file uses parts of waitress that it does not document, each because no setting does the job.
tests/dashboard/test_server.py fails when one of those parts changes.
"""

import contextlib
import logging
import socket
import threading
import time
from collections import Counter
from collections.abc import Iterable
from typing import Any

from flask import Flask
from waitress import wasyncore
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import create_server
from waitress.task import ErrorTask
from werkzeug.wsgi import ClosingIterator

from battlekeep_dashboard.downloads import MAX_DOWNLOADS
from battlekeep_dashboard.replies import MAX_BODY_BYTES, TOO_LARGE, error_body
from battlekeep_dashboard.stream import MAX_STREAMS

# Each stream and each download holds a thread, so taps need some of their own.
MAX_THREADS = MAX_STREAMS + MAX_DOWNLOADS + 8
MAX_CONNECTIONS = 400
KIB = 1024
# A sleeping tablet acknowledges no packets. After this long the kernel closes its stream.
UNANSWERED_MS = 20_000
DRAIN_S = 5


class JsonErrorTask(ErrorTask):
    """Gives the API's JSON error, in place of plain text, when waitress itself refuses a request."""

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
    """Discards the rest of a refused request. Closing with it unread would reset the connection and lose our reply."""

    def __init__(self, sock: socket.socket, channels: Any) -> None:
        super().__init__(sock, channels)
        self._give_up_at = time.monotonic() + DRAIN_S

    def writable(self) -> bool:
        return time.monotonic() > self._give_up_at

    def handle_read(self) -> None:
        self.recv(256 * KIB)

    handle_write = handle_error = handle_close = wasyncore.dispatcher.close


class Parser(HTTPRequestParser):
    # waitress logs the path when a client hangs up, and fails there if the request was too malformed to have one.
    path = ""


class Channel(HTTPChannel):
    parser_class = Parser
    error_task_class = JsonErrorTask
    refused = False

    def __init__(self, *arguments: Any, **named: Any) -> None:
        # Unlike waitress's `last_activity`, this is not put off by a request that comes a byte at a time.
        self.idle_since = time.monotonic()
        super().__init__(*arguments, **named)

    def service(self) -> None:
        super().service()
        self.idle_since = time.monotonic()

    def handle_close(self: Any) -> None:
        if self.refused and self.connected:
            with contextlib.suppress(OSError):
                self.socket.shutdown(socket.SHUT_WR)
                Drain(self.socket.dup(), self._map)
        HTTPChannel.handle_close(self)


class WebServer:
    """Serves a listening socket, on threads of its own."""

    def __init__(self, app: Flask, listener: socket.socket) -> None:
        logging.getLogger("waitress").setLevel(logging.ERROR)
        if hasattr(socket, "TCP_USER_TIMEOUT"):
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, UNANSWERED_MS)
        self._app = app
        self._open_requests, self._threads, self._count_lock = 0, 1, threading.Lock()
        self._channels: dict[int, Any] = {}
        server: Any = create_server(
            self._serve,
            map=self._channels,
            sockets=[listener],
            threads=self._threads,
            ident="Battlekeep",
            # Reading ahead is how a stream learns that its page has closed.
            channel_request_lookahead=1,
            connection_limit=MAX_CONNECTIONS,
            channel_timeout=30,
            log_socket_errors=False,
            # This leaves room for the framing of a chunked body. Flask applies the exact limit.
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
        """Stop the hub before this: that ends the streams, which frees their threads."""
        self._server.task_dispatcher.shutdown(timeout=0.3)
        self._stopping = True
        self._server.pull_trigger()
        self._thread.join(0.3)
        for channel in list(self._server.active_channels.values()):
            channel.handle_close()
        wasyncore.close_all(self._channels)

    def _serve(self, environ: Any, start_response: Any) -> Iterable[bytes]:
        self._count_requests(+1)
        return ClosingIterator(self._app(environ, start_response), lambda: self._count_requests(-1))

    def _count_requests(self, change: int) -> None:
        """Keeps one thread spare. waitress's `threads` setting would start them all at once, for 1.3 MiB more."""
        with self._count_lock:
            self._open_requests += change
            if self._threads <= self._open_requests < MAX_THREADS:
                self._threads += 1
                self._server.task_dispatcher.set_thread_count(self._threads)

    def _run(self) -> None:
        # waitress's own `run` can only be ended by an exception on the main thread.
        while not self._stopping:
            wasyncore.loop(timeout=1, use_poll=True, map=self._channels, count=1)
            if len(self._channels) >= MAX_CONNECTIONS:
                self._make_room()

    def _make_room(self) -> None:
        """Closes one connection that is not being served. waitress would only stop accepting, for up to a minute."""
        idle = [each for each in self._server.active_channels.values() if not each.requests]
        held_by = Counter(each.addr[0] for each in idle)
        if drain := next((each for each in self._channels.values() if isinstance(each, Drain)), None):
            drain.close()
        elif idle:
            # First those with nothing left to send, then those of the machine that holds most, then the longest idle.
            min(
                idle, key=lambda each: (each.total_outbufs_len > 0, -held_by[each.addr[0]], each.idle_since)
            ).handle_close()
