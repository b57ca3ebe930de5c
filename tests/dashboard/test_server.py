import socket
import threading
from contextlib import ExitStack, closing

from support.stream import Stream
from support.waiting import until


def test_stopping_ends_every_thread_and_connection(hub):
    hub.stop()
    others = set(threading.enumerate())
    hub.start()
    own = {one for one in set(threading.enumerate()) - others if one.name.startswith(("waitress-", "web"))}
    assert own

    with closing(Stream(hub.url)), socket.create_connection(("127.0.0.1", hub.settings.port), timeout=30) as idle:
        hub.state()
        hub.stop()
        assert idle.recv(1) == b""
    until(lambda: not own & set(threading.enumerate()))


def test_idle_and_slow_connections_hold_up_no_tap(hub):
    with ExitStack() as stack:
        for sent in (b"", b"POST /api/actions HTTP/1.1\r\nContent-Length: 99\r\n\r\n{") * 50:
            stack.enter_context(socket.create_connection(("127.0.0.1", hub.settings.port))).sendall(sent)

        assert hub.red_to_fire()["game"]["points"] == 5
