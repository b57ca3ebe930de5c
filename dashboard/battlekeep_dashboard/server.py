"""The web server: waitress, set up for long streams on a small machine."""

import logging
import socket
import threading
from typing import Any

from flask import Flask
from waitress import wasyncore
from waitress.channel import ClientDisconnected
from waitress.server import create_server

from battlekeep_dashboard.downloads import MAX_DOWNLOADS
from battlekeep_dashboard.stream import MAX_STREAMS

# Each stream and each download holds a thread, so taps need some of their own.
THREADS = MAX_STREAMS + MAX_DOWNLOADS + 8
MAX_CONNECTIONS = 400
IDLE_S = 30
KIB, MIB = 1024, 1024**2
# A sleeping tablet acknowledges no packets. After this long the kernel closes its stream.
UNANSWERED_MS = 20_000


def _is_worth_logging(record: logging.LogRecord) -> bool:
    """False for an error of waitress's own, when a client sends something other than HTTP and hangs up."""
    error = record.exc_info[1] if record.exc_info else None
    return not (isinstance(error, AttributeError) and isinstance(error.__context__, ClientDisconnected))


class WebServer:
    """Serves a listening socket, on threads of its own."""

    def __init__(self, app: Flask, listener: socket.socket) -> None:
        logging.getLogger("waitress").setLevel(logging.ERROR)
        logging.getLogger("waitress").addFilter(_is_worth_logging)
        if hasattr(socket, "TCP_USER_TIMEOUT"):
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, UNANSWERED_MS)
        self._connections: dict[int, Any] = {}
        self._server: Any = create_server(
            app,
            map=self._connections,
            sockets=[listener],
            threads=THREADS,
            ident="Battlekeep",
            asyncore_use_poll=True,
            # Reading ahead is how a stream learns that its page has closed.
            channel_request_lookahead=1,
            connection_limit=MAX_CONNECTIONS,
            channel_timeout=IDLE_S,
            cleanup_interval=5,
            log_socket_errors=False,
            # Flask applies the API's far smaller limit, and answers in JSON. A large body waits for that in a file.
            max_request_body_size=4 * MIB,
            inbuf_overflow=32 * KIB,
            max_request_header_size=32 * KIB,
            # A stalled browser blocks only its own thread, holds this much memory, and spills nothing to disk.
            outbuf_high_watermark=128 * KIB,
            outbuf_overflow=64 * MIB,
        )
        self._thread = threading.Thread(target=self._server.run, name="web", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        """Stop the hub before this: that ends the streams, which frees their threads.

        waitress documents no way to stop but Ctrl-C. Its `run` returns once every socket is closed.
        """
        self._server.task_dispatcher.shutdown(timeout=1)
        if self._thread.is_alive():
            self._server.trigger.pull_trigger(self._close_sockets)
            self._thread.join(1)
        else:
            self._close_sockets()

    def _close_sockets(self) -> None:
        for connection in list(self._server.active_channels.values()):
            connection.handle_close()
        wasyncore.close_all(self._connections)
