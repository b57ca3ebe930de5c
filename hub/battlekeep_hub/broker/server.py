"""The embedded broker's sockets and its one thread, which never waits for any one client."""

import contextlib
import logging
import selectors
import socket
import threading
import time
from collections import Counter

from battlekeep_hub.access import logins
from battlekeep_hub.access.secrets import Secrets
from battlekeep_hub.broker.client import Client
from battlekeep_hub.broker.packets import Reason
from battlekeep_hub.broker.router import Router
from battlekeep_hub.nodes.refused import RefusedMessages

log = logging.getLogger(__name__)

MOST_NOT_LOGGED_IN = 64
# Only a client that goes on sending, and never reads the replies, comes to this.
LARGEST_BACKLOG = 1024 * 1024
# Each client is read this much in its turn, so that a flood from one holds up no other for long.
READ_BYTES = 4096
# The system would otherwise hold megabytes of old news for a listener that has stopped reading.
SEND_BUFFER_BYTES = 64 * 1024
CHECK_EVERY_S = 1.0


class EmbeddedBroker:
    """Serves a listening socket."""

    def __init__(self, listener: socket.socket, table: str, secrets: Secrets, refused: RefusedMessages) -> None:
        self._listener = listener
        self._router = Router(table, secrets, refused)
        self._sockets: dict[Client, socket.socket] = {}
        self._selector = selectors.DefaultSelector()
        self._watched: dict[socket.socket, int] = {}
        self._stop_signal, self._stop_button = socket.socketpair()
        self._check_at = 0.0
        self._thread = threading.Thread(target=self._run, name="broker", daemon=True)

    def start(self) -> None:
        self._listener.setblocking(False)
        self._watch(self._listener, selectors.EVENT_READ)
        self._watch(self._stop_signal, selectors.EVENT_READ)
        self._thread.start()

    def stop(self) -> None:
        self._stop_button.close()
        self._thread.join(0.5)

    def _run(self) -> None:
        with self._selector, self._stop_signal:
            while True:
                ready = self._selector.select(max(0.0, self._check_at - time.monotonic()))
                if any(key.fileobj is self._stop_signal for key, _ in ready):
                    break
                for key, events in ready:
                    if key.data and events & selectors.EVENT_READ:
                        self._read(key.data)
                if any(key.fileobj is self._listener for key, _ in ready):
                    self._accept()
                if time.monotonic() >= self._check_at:
                    self._check()
                self._write()
        for link in self._sockets.values():
            link.close()

    def _accept(self) -> None:
        try:
            link, address = self._listener.accept()
        except (BlockingIOError, ConnectionError):
            return
        except OSError as error:
            # Probably too many open files. The next check listens again.
            log.warning("The broker cannot take a connection: %s", error)
            self._watch(self._listener, 0)
            return
        link.setblocking(False)
        with contextlib.suppress(OSError):
            link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            link.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SEND_BUFFER_BYTES)
            # In the end this finds a board that asked for no keep-alive, and lost its power.
            link.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        waiting = [client for client in self._sockets if not (client.is_logged_in or client.is_closed)]
        if len(waiting) >= MOST_NOT_LOGGED_IN:
            # The machine with the most gives up its oldest, and a login that has begun goes last.
            counts = Counter(client.address for client in waiting)
            self._router.close(min(waiting, key=lambda client: (-counts[client.address], bool(client.received))))
        self._sockets[Client(address[0].removeprefix("::ffff:"), time.monotonic())] = link

    def _read(self, client: Client) -> None:
        try:
            if data := self._sockets[client].recv(READ_BYTES):
                self._router.receive(client, data, time.monotonic())
                return
        except BlockingIOError:
            return
        except OSError:
            pass
        except Exception:
            log.exception("The broker failed on a packet, and has closed that connection")
        self._router.close(client)

    def _check(self) -> None:
        now = time.monotonic()
        self._check_at = now + CHECK_EVERY_S
        self._watch(self._listener, selectors.EVENT_READ)
        hub_is_behind = self._router.hub_is_behind
        for client in self._sockets:
            if hub_is_behind and logins.node_of(client.login.user):
                client.heard_at = now
            elif client.has_timed_out(now):
                self._router.close(client, Reason.KEEP_ALIVE_TIMEOUT)
        # A secret that cannot be read just now is no reason to cut anybody off.
        with contextlib.suppress(OSError):
            self._router.close_outdated_logins()

    def _write(self) -> None:
        for client, link in self._sockets.items():
            if client.unsent:
                # If the socket is broken, reading it will say so, after whatever the client had sent.
                try:
                    del client.unsent[: link.send(client.unsent)]
                except BlockingIOError:
                    pass
                except OSError:
                    client.unsent.clear()
                if client.backlog > LARGEST_BACKLOG:
                    self._router.close(client)
        hub_is_behind = self._router.hub_is_behind
        for client, link in list(self._sockets.items()):
            if client.is_closed:
                self._watch(link, 0)
                self._sockets.pop(client).close()
            else:
                must_wait = hub_is_behind and logins.node_of(client.login.user)
                events = selectors.EVENT_READ * (not must_wait) | selectors.EVENT_WRITE * bool(client.unsent)
                self._watch(link, events, client)

    def _watch(self, link: socket.socket, events: int, client: Client | None = None) -> None:
        if events != self._watched.get(link, 0):
            if self._watched.pop(link, 0):
                self._selector.unregister(link)
            if events:
                self._selector.register(link, events, client)
                self._watched[link] = events
