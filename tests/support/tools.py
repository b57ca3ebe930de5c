"""Programs that some tests need, and ports to run them on."""

import os
import shutil
import socket
import sys
from collections import deque

import pytest

MOST_RESERVED_PORTS = 100
_reservations = deque()


def unavailable(reason):
    """Skip the test, or fail it in CI, where everything should be installed."""
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


def program(*names):
    """The path of the first of these programs that is installed."""
    path = os.pathsep.join([os.environ["PATH"], "/usr/sbin", "/usr/local/sbin", "/opt/homebrew/sbin"])
    found = next(filter(None, (shutil.which(name, path=path) for name in names)), None)
    return found or unavailable(f"needs {names[0]} on the PATH")


def free_port():
    """A port that refuses connections until a server listens on it, and that no parallel test will be given.

    Linux lets a server share a port with a socket that is only bound, so such a socket keeps the port reserved,
    even while the server restarts. Other systems do not, and there another program may take the port first.
    """
    reservation = socket.socket()
    reservation.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    reservation.bind(("127.0.0.1", 0))
    port = reservation.getsockname()[1]
    _reservations.append(reservation)
    if sys.platform != "linux" or len(_reservations) > MOST_RESERVED_PORTS:
        _reservations.popleft().close()
    return port


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
