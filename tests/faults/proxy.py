"""A TCP proxy on loopback that can cut, stall and half-open its connections."""

import contextlib
import socket
import threading
import time


class Proxy:
    def __init__(self, target_port):
        self._target = ("127.0.0.1", target_port)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self._pairs = set()
        self._deaf = set()
        self._refusing_until = self._stalled_until = 0.0
        threading.Thread(target=self._accept, daemon=True).start()

    def cut(self, seconds):
        """Both ends see the connection close, and new ones fail for a while."""
        self._refusing_until = time.monotonic() + seconds
        for pair in list(self._pairs):
            _shut(*pair)

    def stall(self, seconds):
        """Bytes are held, and then delivered late."""
        self._stalled_until = time.monotonic() + seconds

    def half_open(self, side):
        """One end sees the connection close. The other is told nothing, and what it sends vanishes."""
        for pair in list(self._pairs):
            self._deaf.add(pair)
            _shut(pair[side])

    def close(self):
        _shut(self._listener)
        self._listener.close()
        self.cut(0)

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                threading.Thread(target=self._relay, args=(client,), daemon=True).start()

    def _relay(self, client):
        with client, contextlib.suppress(OSError):
            if time.monotonic() < self._refusing_until:
                return
            with socket.create_connection(self._target) as server:
                pair = (client, server)
                for end in pair:
                    end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                self._pairs.add(pair)
                back = threading.Thread(target=self._pump, args=(pair, server, client), daemon=True)
                back.start()
                self._pump(pair, client, server)
                back.join()
                self._pairs.discard(pair)
                self._deaf.discard(pair)

    def _pump(self, pair, source, sink):
        with contextlib.suppress(OSError):
            while data := source.recv(65536):
                while time.monotonic() < self._stalled_until:
                    time.sleep(0.01)
                if pair not in self._deaf:
                    sink.sendall(data)
        if pair not in self._deaf:
            _shut(*pair)


def _shut(*ends):
    for end in ends:
        with contextlib.suppress(OSError):
            end.shutdown(socket.SHUT_RDWR)
