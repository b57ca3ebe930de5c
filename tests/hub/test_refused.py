"""The Sensors page lists the last few messages that were refused."""

from contextlib import closing

from battlekeep_hub.nodes.refused import KEPT_FOR_S, MOST_KEPT, RefusedMessages
from support.board import hub_with_board
from support.machine_clock import MachineClock
from support.mqtt import PlainClient
from support.waiting import until

GOOD = {"boot": "b", "seq": 1, "input": "gate", "kind": "hit"}


def refused(hub):
    return hub.get("/api/sensors")["mistakes"]


def test_each_is_listed_with_the_decoders_error_and_raises_no_banner(hub):
    castle = hub.simple_node("castle", heartbeat=False)
    for wrong in [{"seq": "1"}, {"seq": "2"}, {"kind": "HIT"}, {"age_ms": -3}, {}]:
        castle.publish(f"{castle.prefix}/event", GOOD | wrong)
    until(lambda: castle.received("ack"))

    seq, kind, age = refused(hub)
    assert (seq["node"], seq["count"], '"seq": "2"' in seq["message"]) == ("castle", 2, True)
    assert ("`$.seq`" in seq["text"], "'HIT'" in kind["text"], "negative" in age["text"]) == (True, True, True)
    assert (hub.get("/api/sensors")["dropped"], hub.problems()) == (4, {})


def test_a_boards_other_topics_are_ignored(hub):
    castle = hub.simple_node("castle", heartbeat=False)
    for topic in ("tele/tasmota/LWT", "wled/status", f"{castle.prefix}/SENSOR"):
        castle.publish(topic, b"Online")
    castle.set("gate")

    assert (refused(hub), hub.get("/api/sensors")["dropped"], hub.problems()) == ([], 0, {})


def test_a_retained_event_is_listed_and_not_scored(tmp_path, mosquitto):
    with closing(PlainClient(mosquitto.url)) as pico:
        pico.publish("battlekeep/v1/table/pico/event", GOOD, retain=True).wait_for_publish()
    with closing(hub_with_board(tmp_path / "data", broker=mosquitto.url).start()) as hub:
        assert "`retain` off" in until(lambda: refused(hub))[0]["text"]
        assert hub.get("/api/sensors")["events"] == []


def test_only_the_last_few_are_kept_and_not_for_long():
    clock = MachineClock()
    kept = RefusedMessages(clock)
    for number in range(1000):
        kept.add("flood", str(number), bytes(10_000))
    assert [int(each["text"]) for each in kept.view()] == list(range(1000 - MOST_KEPT, 1000))
    assert len(kept.view()[0]["message"]) == 200

    clock.advance(KEPT_FOR_S)
    assert kept.view() == []
