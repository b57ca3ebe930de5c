"""The undocumented parts of waitress that server.py uses. If one of these fails after an upgrade, read that file."""

import http.client
import json
import socket
import threading
from contextlib import ExitStack, closing, suppress

import pytest
from waitress.adjustments import Adjustments
from waitress.parser import HTTPRequestParser

from battlekeep_dashboard import server
from support.stream import Stream
from support.waiting import until


def workers():
    return {thread for thread in threading.enumerate() if thread.name.startswith("waitress-")}


@pytest.mark.parametrize(
    ("sent", "status", "code"),
    [
        (b"nonsense\r\n\r\n", 400, "malformed"),
        # The client is still sending when the refusal comes, and must be able to finish and read it.
        (b"POST /api/games HTTP/1.1\r\nContent-Length: 20000000\r\n\r\n".ljust(20_000_000), 413, "too-large"),
    ],
    ids=["nonsense", "huge"],
)
def test_what_waitress_itself_refuses_gets_a_json_error(hub, sent, status, code):
    with socket.create_connection(("127.0.0.1", hub.settings.port), timeout=30) as client:
        client.sendall(sent)
        response = http.client.HTTPResponse(client)
        response.begin()

        assert (response.status, json.load(response)["error"]["code"]) == (status, code)


def test_waitress_still_gives_a_malformed_request_no_path():
    """Once it does give one, delete server.Parser."""
    parser = HTTPRequestParser(Adjustments())
    parser.received(b"nonsense\r\n\r\n")

    assert parser.error
    assert not hasattr(parser, "path")


def test_threads_start_as_they_are_needed_and_stopping_ends_them_and_every_connection(hub):
    hub.stop()
    others = workers()
    hub.start()
    assert len(workers() - others) == 1

    streams = [Stream(hub.url) for _ in range(3)]
    assert len(workers() - others) == 4

    with socket.create_connection(("127.0.0.1", hub.settings.port), timeout=30) as idle:
        hub.state()
        hub.stop()
        assert idle.recv(1) == b""
    until(lambda: not workers() - others)
    for stream in streams:
        stream.close()


@pytest.mark.parametrize(
    "sent", [b"", b"POST /api/actions HTTP/1.1\r\nContent-Length: 99\r\n\r\n{"], ids=["idle", "slow"]
)
def test_idle_connections_make_way_for_a_tap_and_a_stream_is_kept(hub, sent, monkeypatch):
    monkeypatch.setattr(server, "MAX_CONNECTIONS", 40)
    hub.restart()
    with ExitStack() as stack:
        stream = stack.enter_context(closing(Stream(hub.url)))
        crowd = [stack.enter_context(socket.create_connection(("127.0.0.1", hub.settings.port), 20)) for _ in range(35)]
        for client in crowd:
            client.sendall(sent)
        crowd += [stack.enter_context(socket.create_connection(("127.0.0.1", hub.settings.port))) for _ in range(30)]

        # Less than the 30 s after which waitress drops an idle connection by itself.
        hub.timeout_s = 25
        version = hub.red_to_fire()["version"]

        until(lambda: stream.state()["version"] >= version)
        with suppress(ConnectionResetError):
            assert crowd[0].recv(1) == b""
