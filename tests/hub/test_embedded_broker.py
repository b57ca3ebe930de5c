"""No stranger scores through the embedded broker."""

import gc
import json
import socket
import threading
from dataclasses import replace

import pytest
from amqtt.session import Session

from battlekeep_common.protocol.broker_url import BrokerUrl
from support.mqtt import PlainClient
from support.waiting import until

HIT = {"boot": "x", "seq": 1, "input": "gate", "kind": "hit"}
CASTLE = "battlekeep/v1/table/castle"


@pytest.mark.parametrize(
    "login",
    [
        {"user": None},
        {"password": "guess"},
        {"password": ""},
        {"user": "table/siege"},
        {"user": "table"},
        {"user": "é/x"},
    ],
)
def test_only_a_nodes_own_password_lets_it_in(hub, login):
    client = PlainClient(replace(hub.broker_url("castle"), **login))
    client.close()

    assert client.refused


def test_a_node_cannot_speak_or_listen_as_another_or_as_the_hub(hub):
    castle = hub.simple_node("castle")
    hub.red_to_fire()
    siege = PlainClient(hub.broker_url("siege"), ["#"], will=(f"{CASTLE}/event", json.dumps(HIT)))

    siege.publish(f"{CASTLE}/event", HIT, retain=True)
    siege.publish(f"{CASTLE}/ack", HIT).wait_for_publish(30)
    castle.set("tower-1")
    siege.client.loop_stop()
    siege.client.socket().close()
    hub.simple_node("siege", heartbeat=False).set("shield-1")
    castle.set("tower-2")

    assert hub.fallen() == set()
    assert [ack["boot"] for ack in castle.received("ack")] == [castle.boot] * 2
    assert siege.messages == []


def test_refused_logins_leave_nothing_behind(hub):
    """Fails if amqtt stops freeing the sessions that we mark as disconnected."""

    def sessions():
        gc.collect()
        return sum(type(one) is Session and one.password == "stale" for one in gc.get_objects())

    for _ in range(5):
        PlainClient(replace(hub.broker_url("castle"), password="stale")).close()

    until(lambda: sessions() <= 1)


def test_nothing_is_retained(hub):
    """Fails if amqtt stops retaining through `retain_message`, which we override."""
    castle = hub.simple_node("castle", heartbeat=False)
    castle.publish(f"{CASTLE}/status", {"online": True, "boot": "x"}, retain=True)
    castle.set("gate")

    late = PlainClient(hub.broker_url("castle"), [f"{CASTLE}/#"])
    castle.set("gate")
    until(lambda: late.received("ack"))
    late.close()

    assert late.received("status") == []


def test_reset_cuts_a_connected_node_off(hub, battlekeep):
    old = hub.broker_url("castle")
    castle = hub.simple_node("castle")

    assert battlekeep("pair", "--reset", "--data", hub.data).returncode == 0

    until(lambda: castle.refused)
    assert hub.broker_url("castle") != old
    hub.simple_node("castle").set("gate")


def test_a_huge_packet_is_cut_off_and_idle_sockets_crowd_nobody_out(hub):
    address = ("127.0.0.1", hub.broker_url("castle").port)
    idle = [socket.create_connection(address) for _ in range(80)]
    castle = hub.simple_node("castle", heartbeat=False)

    cut_off = threading.Event()
    castle.client.on_disconnect = lambda *_: cut_off.set()
    castle.publish(f"{CASTLE}/event", bytes(1_000_000))
    assert cut_off.wait(30)
    hub.simple_node("siege").set("shield-1")

    assert hub.get("/api/sensors")["dropped"] == 0
    for one in idle:
        one.close()


def test_a_listener_hears_the_news(hub, battlekeep):
    listener = PlainClient(BrokerUrl.parse(battlekeep("pair", "--listener", "--data", hub.data).stdout), ["#"])
    hub.simple_node("castle").set("gate")

    hub.server.hub._link.connection.publish("battlekeep/v1/table/news", b"{}")

    assert until(lambda: listener.messages) == [("battlekeep/v1/table/news", b"{}")]
    listener.close()
