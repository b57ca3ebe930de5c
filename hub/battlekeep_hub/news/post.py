"""One HTTP POST with one deadline for all of it: the name's look-up, the connection, the request and the reply.

urllib's time-out is for each read alone, and leaves out the look-up. It also follows redirects, and takes a proxy from
the environment. Here http.client only writes the request and parses the reply, on a socket that is made below.
"""

import base64
import http.client
import io
import os
import socket
import ssl
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from typing import Any
from urllib.parse import unquote_to_bytes, urlsplit

MAX_REPLY_BYTES = 16 * 1024


class PostFailed(Exception):
    """Its text is a sentence that holds nothing of the URL or of the reply."""


class Poster:
    """Posts to one URL, from one thread at a time."""

    def __init__(self, url: str, timeout_s: float) -> None:
        self._url = url
        self._timeout_s = timeout_s
        self._deadline = 0.0
        self._look_up: Future[list[Any]] | None = None
        self._tls: ssl.SSLContext | None = None

    def post(self, body: bytes) -> int:
        """Returns the reply's status. A library's error may quote the URL, so only PostFailed is ever raised."""
        try:
            with ExitStack() as sockets:
                return self._exchange(body, sockets)
        except PostFailed as error:
            why = str(error)
        except TimeoutError:
            why = f"No answer within {self._timeout_s:g} s."
        except socket.gaierror:
            why = "Its host's name was not found. Try its IP address."
        except ssl.SSLCertVerificationError:
            why = "Its certificate is not trusted."
        except ssl.SSLError:
            why = "It does not speak HTTPS. Try http://."
        except http.client.RemoteDisconnected:
            why = "It hung up without an answer."
        except http.client.HTTPException:
            why = "Its answer was not HTTP."
        except OSError as error:
            why = f"It could not be reached: {os.strerror(error.errno) if error.errno else 'network error'}."
        except Exception as error:
            why = f"It could not be sent ({type(error).__name__}). Check its `url` in the table file."
        raise PostFailed(why)

    def _exchange(self, body: bytes, sockets: ExitStack) -> int:
        url = urlsplit(self._url)
        host, default_port = url.hostname or "", 443 if url.scheme == "https" else 80
        port = url.port or default_port
        if url.scheme == "https" and not self._tls:
            self._tls = ssl.create_default_context()
        self._deadline = time.monotonic() + self._timeout_s
        sock = sockets.enter_context(self._connect(self._addresses(host, port)))
        if self._tls:
            sock.settimeout(self._seconds_left())
            sock = sockets.enter_context(self._tls.wrap_socket(sock, server_hostname=host))
        headers = {"Content-Type": "application/json", "Connection": "close", "User-Agent": "Battlekeep"}
        if url.username or url.password:
            login = unquote_to_bytes(f"{url.username or ''}:{url.password or ''}")
            headers["Authorization"] = f"Basic {base64.b64encode(login).decode()}"
        target = (url.path or "/") + (f"?{url.query}" if url.query else "")
        connection = http.client.HTTPConnection(host, port)
        connection.default_port, connection.sock = default_port, _Wire(sock, self._seconds_left)
        connection.request("POST", target, body, headers)
        with connection.getresponse() as reply:
            # Nothing in the body is needed, but hanging up before a short one is sent fills the server's log.
            with suppress(OSError, http.client.HTTPException, PostFailed):
                reply.read(MAX_REPLY_BYTES)
            return reply.status

    def _addresses(self, host: str, port: int) -> list[Any]:
        """A look-up cannot be interrupted, so it has a thread of its own. The next post waits for the same one."""
        if not self._look_up or self._look_up.done():
            found: Future[list[Any]] = Future()
            self._look_up = found

            def look_up() -> None:
                try:
                    found.set_result(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
                except Exception as error:
                    found.set_exception(error)

            threading.Thread(target=look_up, name="webhook-look-up", daemon=True).start()
        try:
            return self._look_up.result(self._seconds_left())
        except TimeoutError:
            raise PostFailed("Looking up its host's name took too long. Try its IP address.") from None

    def _connect(self, addresses: list[Any]) -> socket.socket:
        """Each address gets a share of the time, so that a dead one does not hide one that works."""
        failure: OSError = socket.gaierror()
        for tried, (family, kind, protocol, _, address) in enumerate(addresses):
            with ExitStack() as on_failure:
                try:
                    sock = on_failure.enter_context(socket.socket(family, kind, protocol))
                    sock.settimeout(self._seconds_left() / (len(addresses) - tried))
                    sock.connect(address)
                    sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                except OSError as error:
                    failure = error
                else:
                    on_failure.pop_all()
                    return sock
        raise failure

    def _seconds_left(self) -> float:
        if (left := self._deadline - time.monotonic()) <= 0:
            raise TimeoutError
        return left


class _Wire:
    """The socket as http.client sees it. Every write and read ends by the deadline, and only so much can be read."""

    def __init__(self, sock: socket.socket, seconds_left: Callable[[], float]) -> None:
        self._sock, self._seconds_left = sock, seconds_left
        self._bytes_left = MAX_REPLY_BYTES

    def sendall(self, data: bytes) -> None:
        self._sock.settimeout(self._seconds_left())
        self._sock.sendall(data)

    def recv_into(self, buffer: memoryview) -> int:
        if not self._bytes_left:
            raise PostFailed("Its answer was too long.")
        self._sock.settimeout(self._seconds_left())
        count = self._sock.recv_into(buffer, min(len(buffer), self._bytes_left))
        self._bytes_left -= count
        return count

    def makefile(self, _mode: str) -> io.BufferedReader:
        return io.BufferedReader(_Reader(self))

    def close(self) -> None:
        """http.client calls this before it has read the reply. `Poster.post` closes the real socket."""


class _Reader(io.RawIOBase):
    def __init__(self, wire: _Wire) -> None:
        self._wire = wire

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        return self._wire.recv_into(buffer)
