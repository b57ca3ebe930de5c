"""Whatever arrives by MQTT or HTTP: no traceback, and no change to a game."""

import json
import logging
import socket
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.waiting import until

scalars = st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=12)
values = st.recursive(
    scalars, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=6), inner, max_size=3)
)


def payloads(**likely):
    """Bytes, any JSON, and objects with the right keys, whose values are partly right."""
    near_misses = st.fixed_dictionaries(
        {}, optional={key: st.sampled_from(good) | values for key, good in likely.items()}
    )
    return st.binary(max_size=60) | (values | near_misses).map(lambda value: json.dumps(value).encode())


@pytest.fixture
def unharmed(hub, caplog):
    before = hub.red_to_fire()["game"]
    yield
    for key in ("id", "phase", "turn", "points", "figures", "questions", "undo"):
        assert hub.game()[key] == before[key]
    assert [record for record in caplog.get_records("call") if record.levelno >= logging.ERROR] == []


@pytest.mark.usefixtures("unharmed")
@pytest.mark.slow
def test_mqtt(hub):
    castle = hub.simple_node("castle", heartbeat=False)
    events = payloads(boot=["b"], seq=[1, 2], input=["moat"], kind=["hit", "set"], age_ms=[0, 1e300], sent_ms=[5])
    statuses = payloads(
        online=[True, False], boot=["b", "c"], inputs=[{"gate": "set"}], pending=[0], config=["x"], seq=[1]
    )

    @settings(max_examples=300)
    @given(events, statuses)
    def send(event, status):
        castle.publish(f"{castle.prefix}/event", event)
        castle.publish(f"{castle.prefix}/status", status).wait_for_publish(30)

    send()
    castle.set("gate")

    assert until(lambda: hub.get("/api/sensors")["dropped"]) > 300


@pytest.mark.usefixtures("unharmed")
@pytest.mark.parametrize(
    ("path", "bodies"),
    [
        (
            "/api/actions",
            payloads(
                type=["hit", "step", "answer", "place", "restore"],
                id=["a"],
                game=[1],
                figure=["x"],
                figures=[["x"]],
                question=[99],
            ),
        ),
        ("/api/games", payloads(kind=["chess"], players=[{}], options=[{}], id=["a"])),
        ("/api/table", payloads(node=["castle"], input=["gate"], set=[{"pin": 99}], board=[{"spaces": 0}])),
        ("/api/pair", payloads(code=["x"])),
    ],
)
def test_posts(hub, path, bodies):
    @settings(max_examples=150)
    @given(bodies)
    def send(body):
        status, answer = hub.post(path, body)
        assert status in (400, 401, 409, 429) or (path, status) == ("/api/table", 200), answer
        assert status == 200 or answer["error"]["message"]

    send()


@pytest.mark.usefixtures("unharmed")
def test_paths_and_raw_bytes(hub):
    starts = ["/", "/static/", "/api/games/", "/api/games?before=", "/api/games?limit=", "/pair?token=", "/api/nodes/"]

    @settings(max_examples=150)
    @given(st.sampled_from(starts), st.binary(max_size=12) | st.integers().map(str), st.binary(max_size=40))
    def send(start, rest, noise):
        assert hub.request("GET", start + quote(rest))[0] < 500
        with socket.create_connection(("127.0.0.1", hub.settings.port), timeout=30) as raw:
            raw.sendall(
                b"GET / HTTP/1.1\r\nConnection: close\r\nHost: " + noise + b"\r\nCookie: " + noise + b"\r\n\r\n"
            )
            assert raw.recv(12)[-3:] in (b"200", b"400")
        for port in (hub.settings.port, hub.settings.mqtt_port):
            with socket.create_connection(("127.0.0.1", port)) as hangs_up:
                hangs_up.sendall(b"\x10" + noise + b"\r\n\r\n")

    send()
    hub.simple_node("castle").set("gate")
