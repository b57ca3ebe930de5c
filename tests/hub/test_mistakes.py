"""The Sensors page is told of each distinct mistake in a node's messages."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from battlekeep_common.protocol.messages import Event, Status
from battlekeep_firmware.hardware.virtual import VirtualHardware
from battlekeep_firmware.node import Node
from battlekeep_hub.nodes.malformed import explain
from battlekeep_hub.nodes.mistakes import FORGOTTEN_AFTER_S, MOST_FOR_A_NODE, MOST_NODES, Mistake, Mistakes
from support.board import hub_with_board
from support.machine_clock import MachineClock
from support.mqtt import PlainClient
from support.waiting import until

GOOD = {"boot": "b", "seq": 1, "input": "gate", "kind": "hit"}


@pytest.fixture
def hub(tmp_path):
    running = hub_with_board(tmp_path / "data").start()
    yield running
    running.close()


def mistakes(hub):
    return hub.get("/api/sensors")["mistakes"]


def test_each_mistake_is_named_once_with_its_node_and_field(hub):
    pico = hub.simple_node("pico", heartbeat=False)
    for wrong in [{"seq": "1"}, {"seq": "2"}, {"boot": 4711}, {"kind": "HIT"}, {"age_ms": -3}, {"input": "Gate"}]:
        pico.publish(f"{pico.prefix}/event", GOOD | wrong)
    until(lambda: pico.received("ack"))

    assert [(each["node"], each["field"], each["count"], each["text"].split(". ")[0]) for each in mistakes(hub)] == [
        ("pico", "seq", 2, 'An event has `"seq": "2"`'),
        ("pico", "boot", 1, 'An event has `"boot": 4711`'),
        ("pico", "kind", 1, 'An event has `"kind": "HIT"`'),
        ("pico", "age_ms", 1, 'An event has `"age_ms": -3`'),
        ("pico", "input", 1, "An event names the input `Gate`"),
    ]
    assert hub.get("/api/sensors")["dropped"] == 5


@pytest.mark.parametrize(
    ("status", "words"),
    [
        ({"inputs": {"gate": "set", "moat": "set"}}, "`moat`. For this node, the table file has: gate, tower-1"),
        ({}, "Hits still count"),
    ],
)
def test_a_status_that_does_not_fit_the_table_file_is_explained(hub, status, words):
    pico = hub.simple_node("pico", heartbeat=False)
    pico.publish(f"{pico.prefix}/status", {"online": True, "boot": "b"} | status)

    (mistake,) = until(lambda: mistakes(hub))
    assert words in mistake["text"]


def test_battlekeeps_own_node_under_an_external_name_is_explained(hub, tmp_path):
    pins = VirtualHardware()
    node = Node(name="pico", table="table", broker=hub.broker_url("pico"), folder=tmp_path / "pi", hardware=pins)
    node.start()
    try:
        assert "`external = true`" in until(lambda: mistakes(hub))[0]["text"]
    finally:
        node.stop()
        pins.close()


def test_a_retained_event_is_named_and_not_scored(tmp_path, mosquitto):
    pico = PlainClient(mosquitto.url)
    pico.publish("battlekeep/v1/table/pico/event", GOOD, retain=True).wait_for_publish()
    pico.close()
    hub = hub_with_board(tmp_path / "data", broker=mosquitto.url).start()
    try:
        assert "`retain` off" in until(lambda: mistakes(hub))[0]["text"]
        assert hub.get("/api/sensors")["events"] == []
    finally:
        hub.close()


@pytest.mark.parametrize(
    ("shape", "payload", "words"),
    [
        (Event, b"", "is empty"),
        (Event, b"hit", "is not JSON: `hit`"),
        (Event, b"{boot: 1}", "is not JSON"),
        (Event, b"1", "must be fields between"),
        (Event, str(GOOD).encode(), "single quotes"),
        (Event, json.dumps(GOOD).encode()[:40], "stops short after 40 bytes"),
        (Event, json.dumps(GOOD).encode() + b"\0", "zero byte"),
        (Event, b" " * 20_000, "The limit is 16384"),
        (Event, b'{"boot": "b", "Seq": 1, "input": "gate", "kind": "hit"}', 'has no `"seq"`, only `"Seq"`'),
        (Event, json.dumps(GOOD | {"seq": 0}).encode(), "the first event's is 1"),
        (Event, b'{"online": true, "boot": "b"}', "Send it to `/status`"),
        (Status, json.dumps(GOOD).encode(), "Send it to `/event`"),
        (Status, b'{"online": false}', 'has no `"boot"`'),
        (Status, b'{"online": 1, "boot": "b"}', "`true` or `false`"),
        (Status, b'{"online": true, "boot": "b", "inputs": {"a": "set", "b": 0}}', '`"inputs": {"b": 0}`'),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_words(shape, payload, words):
    (mistake,) = explain(payload, shape, "")
    assert words in mistake.text


def test_all_of_one_messages_mistakes_are_named_together():
    payload = json.dumps({"boot": 4711, "seq": "1", "kind": "HIT"}).encode()
    assert [mistake.field for mistake in explain(payload, Event, "")] == ["boot", "seq", "input", "kind"]


values = st.recursive(
    st.none() | st.integers() | st.floats() | st.text(),
    lambda v: st.lists(v) | st.dictionaries(st.text(), v),
    max_leaves=4,
)
objects = st.dictionaries(st.sampled_from([*Event.__struct_fields__, *Status.__struct_fields__]), values, max_size=4)


@given(st.sampled_from([Event, Status]), st.binary() | objects.map(lambda fields: json.dumps(fields).encode()))
def test_anything_is_explained_in_one_short_line(shape, payload):
    for mistake in explain(payload, shape, "why"):
        assert mistake.text.isprintable()
        assert len(mistake.text) < 250
        assert mistake.text.count("`") % 2 == 0


def test_a_flood_is_bounded_and_leaves_other_nodes_mistakes_and_a_mended_one_is_forgotten():
    clock = MachineClock()
    kept = Mistakes(clock)
    kept.add("pico", Mistake("seq", "seq", ""))
    for number in range(1000):
        kept.add("flood", Mistake(str(number), None, ""))
    assert [each["node"] for each in kept.view()] == ["pico", *["flood"] * MOST_FOR_A_NODE]

    for number in range(1000):
        kept.add(str(number), Mistake("seq", "seq", ""))
    assert len(kept.view()) == MOST_NODES

    clock.advance(FORGOTTEN_AFTER_S)
    assert kept.view() == []
