"""Each event is applied once and judged by when it happened, through a real broker."""

import logging
import threading

import pytest

from battlekeep_common.protocol.broker_url import BrokerUrl
from battlekeep_hub import loop
from battlekeep_hub.games import game_of
from support.hub import RunningHub
from support.waiting import until


@pytest.fixture
def castle(hub):
    hub.clock.freeze()
    node = hub.simple_node("castle")
    hub.red_to_fire()
    return node


def test_a_hit_is_scored_and_then_acknowledged(hub, castle):
    castle.hit("gate")

    assert hub.fallen() == {"blue-gate"}
    assert hub.game()["points"] == 4
    assert hub.state()["nodes"]["castle"]["inputs"]["gate"] == "hit"


def test_every_copy_is_acknowledged_and_only_the_first_applied_across_a_restart_too(hub, castle):
    castle.hit("gate")
    castle.set("gate")
    hub.act(type="restore", figure="blue-gate", refund=True)

    castle.hit("gate", seq=1)
    hub.restart()
    castle.hit("gate", seq=1)

    assert (hub.fallen(), hub.game()["points"], hub.game()["questions"]) == (set(), 5, [])
    assert len(hub.get("/api/sensors")["events"]) == 2


@pytest.mark.parametrize("hub_restarts", [False, True])
def test_an_inputs_level_is_that_of_its_highest_seq(hub, hub_restarts):
    castle = hub.simple_node("castle", heartbeat=False)
    castle.set("gate", seq=2)
    if hub_restarts:
        hub.restart()
        until(lambda: castle.status() or hub.state()["nodes"]["castle"]["online"])
    castle.hit("gate", seq=1)

    assert hub.state()["nodes"]["castle"]["inputs"]["gate"] == "set"


@pytest.mark.parametrize(("node", "name"), [("castle", "moat"), ("stranger", "gate")])
def test_an_unknown_input_is_acknowledged_and_explained(hub, castle, node, name):
    hub.simple_node(node, heartbeat=False).hit(name)

    assert hub.fallen() == set()
    assert f"no input {name} on {node}" in hub.get("/api/sensors")["events"][0]["ruling"]


def test_a_late_hit_is_charged_to_the_turn_that_fired_it(hub, castle):
    hub.clock.advance(20)
    hub.act(type="roll", army="blue", dice=[1, 2])
    hub.clock.advance(20)

    castle.hit("gate", age_ms=30_000)

    assert (hub.fallen(), hub.game()["points"], hub.game()["questions"]) == ({"blue-gate"}, 3, [])


@pytest.mark.parametrize("hub_restarts", [False, True])
def test_time_spent_in_a_stalled_link_is_added_to_the_age(hub, castle, hub_restarts):
    castle.status(sent_ms=5_000)
    castle.set("tower-1")
    hub.clock.advance(20)
    hub.act(type="roll", army="blue", dice=[1, 2])
    hub.clock.advance(20)
    if hub_restarts:
        hub.restart()

    castle.hit("gate", age_ms=3, sent_ms=15_000)

    assert (hub.fallen(), hub.game()["points"], hub.game()["questions"]) == ({"blue-gate"}, 3, [])


def test_an_event_of_unknown_time_is_a_fall_that_costs_no_point(hub, castle):
    castle.hit("gate", age_ms=None)

    assert (hub.fallen(), hub.game()["points"]) == ({"blue-gate"}, 5)


def test_a_node_is_sent_its_wiring_only_when_it_asks_and_has_another(hub):
    castle = hub.simple_node("castle")
    castle.set("gate")
    assert castle.received("config") == []

    castle.status(config=None)
    (config,) = until(lambda: castle.received("config"))
    castle.status(config=config["digest"])
    castle.set("gate")

    assert config["inputs"]["tower-1"]["pin"] == 4
    assert config["watch"] is False
    assert len(castle.received("config")) == 1


def test_watch_is_on_while_the_sensors_page_is_open(hub):
    castle = hub.simple_node("castle", heartbeat=False)
    castle.status(config="old")
    (plain,) = until(lambda: castle.received("config"))

    hub.get("/api/sensors")
    (watched,) = until(lambda: castle.received("config")[1:])
    castle.status(config=watched["digest"], pins={"22": 0})
    until(lambda: hub.get("/api/sensors")["nodes"]["castle"]["pins"] == {"22": 0})
    hub.clock.advance(5.5)
    until(lambda: castle.status(config=watched["digest"]) or castle.received("config")[-1] == plain)

    assert watched["watch"] is True


def test_six_seconds_of_silence_mean_offline(hub):
    hub.simple_node("castle", heartbeat=False).status()
    until(lambda: hub.state()["nodes"]["castle"]["online"])

    hub.clock.advance(6)

    until(lambda: hub.state()["nodes"]["castle"] == {"online": False, "inputs": {}})


def test_two_nodes_with_one_name_are_reported(hub):
    first, second = (hub.simple_node("castle", heartbeat=False) for _ in range(2))
    for node in (first, second, first):
        node.status()
        node.set("gate")

    assert "both called castle" in until(lambda: hub.problems().get("same-name"))


def test_a_node_that_the_table_file_lacks_is_reported(hub):
    hub.simple_node("catsle")

    assert "castle, siege" in until(lambda: hub.problems().get("unknown-node"))


def test_malformed_messages_are_counted_with_a_bounded_log(hub, castle, caplog):
    oversized = {"boot": "b", "seq": 1, "input": "gate", "kind": "hit", "padding": "x" * 16 * 1024}
    with caplog.at_level(logging.WARNING):
        for payload in [oversized, *[b"{"] * 99]:
            castle.publish(f"{castle.prefix}/event", payload)
        until(lambda: hub.get("/api/sensors")["dropped"] == 100)

    assert hub.fallen() == set()
    assert len(caplog.records) == 7


def test_an_event_that_does_not_fit_the_queue_is_left_unacknowledged(hub, monkeypatch):
    monkeypatch.setattr(loop, "QUEUE_LIMIT", 3)
    castle = hub.simple_node("castle", heartbeat=False)
    busy, release = threading.Event(), threading.Event()
    hub.server.hub._loop.offer(lambda: (busy.set(), release.wait()))
    busy.wait()

    for _ in range(10):
        castle.send("gate", "set")
    castle.publish(f"{castle.prefix}/event", b"the end")
    until(lambda: hub.server.hub._link.dropped)
    release.set()
    until(lambda: len(castle.received("ack")) == 3)
    castle.set("gate")

    assert [ack["seq"] for ack in castle.received("ack")] == [1, 2, 3, 11]


def test_an_event_that_breaks_the_referee_is_shown_and_holds_nothing_up(hub, monkeypatch):
    castle = hub.simple_node("castle", heartbeat=False)
    hub.red_to_fire()
    with monkeypatch.context() as broken:
        broken.setattr(type(game_of("castle-combat")), "decide", lambda *_: 1 / 0)
        castle.hit("gate")
    castle.hit("tower-1")

    assert "judging gate" in hub.problems()["fault"]
    assert hub.fallen() == {"blue-tower-1"}
    assert hub.act(type="hit", figures=["blue-gate"])["problems"] == []


@pytest.mark.slow
def test_a_port_that_is_not_a_broker_is_named(hub, tmp_path):
    misled = RunningHub(tmp_path / "other", broker=BrokerUrl("127.0.0.1", hub.settings.port)).start()
    try:
        assert "does not answer as an MQTT broker" in until(lambda: misled.problems().get("no-broker"))
    finally:
        misled.close()


def test_the_hub_scores_by_tap_until_its_broker_comes(tmp_path, mosquitto):
    mosquitto.stop()
    hub = RunningHub(tmp_path / "data", broker=mosquitto.url).start()
    try:
        hub.red_to_fire()
        hub.act(type="hit", figures=["blue-tower-1"])
        assert "score by tap" in until(lambda: hub.problems().get("no-broker"))

        mosquitto.start()
        hub.simple_node("castle").hit("gate")

        assert hub.fallen() == {"blue-tower-1", "blue-gate"}
        assert hub.problems() == {}
    finally:
        hub.close()
