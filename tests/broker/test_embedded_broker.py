"""What only the embedded broker does: its limits, and what it lists on the Sensors page."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from battlekeep_common.protocol.broker_url import BrokerUrl
from battlekeep_hub.access import logins
from battlekeep_hub.access.secrets import Secrets
from battlekeep_hub.broker.client import LOGIN_WITHIN_S, Client
from battlekeep_hub.broker.router import FULL_BACKLOG, MOST_CONNECTIONS_OF_A_NODE, Router
from battlekeep_hub.broker.server import MOST_NOT_LOGGED_IN
from battlekeep_hub.nodes.refused import RefusedMessages
from support.machine_clock import MachineClock
from support.raw_mqtt import connect_packet, field, packet

CASTLE, NEWS = "battlekeep/v1/table/castle", "battlekeep/v1/table/news"


def test_a_login_over_its_limit_loses_its_quietest_connection_but_stays_online(embedded):
    will = (f"{CASTLE}/status", b"gone")
    hub = embedded.client("table", f"{CASTLE}/status")
    busy, quietest, *_ = (embedded.client(will=will) for _ in range(MOST_CONNECTIONS_OF_A_NODE))
    busy.ping()

    embedded.client(will=will)

    assert quietest.until_closed() == []
    busy.publish(f"{CASTLE}/status", b"here")
    assert hub.next_message()[3] == b"here"


def test_an_idle_connection_makes_way_before_a_login_that_has_begun(embedded):
    slow, login = embedded.open(), connect_packet(embedded.url(), "slow")
    slow.send(login[:5])
    embedded.client().ping()

    idle = [embedded.open() for _ in range(MOST_NOT_LOGGED_IN)]

    assert idle[0].until_closed() == []
    slow.send(login[5:])
    assert slow.read() == (0x20, b"\0\0")


def test_a_flood_from_one_board_loses_nothing_and_does_not_cut_the_hub_off(embedded):
    flood, board = embedded.client("table/siege"), embedded.board()
    before = embedded.hub.get("/api/sensors")["dropped"]

    flood.send(flood.publish_packet("battlekeep/v1/table/siege/event", bytes(4000), qos=0) * 1500)
    flood.ping()

    assert embedded.is_acknowledged(board)
    assert embedded.hub.get("/api/sensors")["dropped"] == before + 1500


def test_nothing_is_retained(embedded):
    hub = embedded.client("table")
    hub.publish(NEWS, b"old", retain=True)

    listener = embedded.client(NEWS, NEWS)
    hub.publish(NEWS, b"new")

    assert b"old" not in iter(lambda: listener.next_message()[3], b"new")


def test_sensors_lists_a_refused_login_a_wrong_topic_and_a_broken_packet(embedded):
    embedded.open(embedded.url(user="rude words", password="outdated")).connect("rude words")
    board = embedded.client()
    board.publish("battlekeep/v1/table/siege/event", {})
    board.send(packet(0x36, field(f"{CASTLE}/event") + b"\0\1{}"))
    board.until_closed()

    login, topic, broken = listed = embedded.hub.get("/api/sensors")["mistakes"]
    assert (login["node"], "battlekeep pair" in login["text"]) == ("127.0.0.1", True)
    assert (topic["node"], topic["message"]) == ("castle", "battlekeep/v1/table/siege/event")
    assert (broken["node"], "a QoS of 3" in broken["text"]) == ("castle", True)
    assert not any(word in json.dumps(listed) for word in ("rude", "outdated"))
    assert embedded.hub.problems() == {}


@pytest.mark.parametrize("name", ["news", "listener", "battlekeep", "v1"])
def test_no_name_makes_a_node_or_a_hub_a_listener(name):
    news = logins.listener_of(name)

    assert logins.table_of(news) == logins.table_of(f"{name}/{name}") == name
    assert not logins.may_read(f"{name}/{name}", news)
    assert not logins.may_publish(f"{name}/{name}", news)
    assert not logins.may_read(news, f"{logins.ROOT}/{name}/{name}/+")


class Bench:
    """The router with no sockets, so that a test chooses the time and who reads."""

    def __init__(self, folder):
        self.secrets = Secrets(folder)
        self.secrets.create_missing()
        self.restart()

    def restart(self):
        self.router = Router("table", self.secrets, RefusedMessages(MachineClock()))

    def login(self, user, client_id, **settings):
        return connect_packet(self.secrets.with_login(BrokerUrl("127.0.0.1"), user), client_id, **settings)

    def client(self, user, client_id, now=0, version=4, **settings):
        client = Client("127.0.0.1", now)
        everything = packet(0x82, b"\0\1" + b"\0" * (version == 5) + field("#") + b"\1")
        self.router.receive(client, self.login(user, client_id, version=version, **settings) + everything, now)
        return client

    def publish(self, client, topic, times):
        for _ in range(times):
            self.router.receive(client, packet(0x32, field(topic) + b"\0\1" + bytes(200)), 0)


@pytest.fixture(scope="module")
def shared_bench(tmp_path_factory):
    return Bench(tmp_path_factory.mktemp("bench"))


@pytest.fixture
def bench(shared_bench):
    shared_bench.restart()
    return shared_bench


@pytest.mark.parametrize("settings", [{}, {"version": 5, "properties": b"\x21\0\1"}])
def test_little_is_kept_for_a_listener_that_stops_reading(bench, settings):
    listener = bench.client(NEWS, "lamp", **settings)

    bench.publish(bench.client("table", "hub"), NEWS, 2000)

    assert FULL_BACKLOG < listener.backlog < FULL_BACKLOG + 300
    assert not bench.router.hub_is_behind


def test_nodes_wait_for_the_hub_but_not_for_a_second_client_with_its_login(bench):
    hub, _stalled = bench.client("table", "hub"), bench.client("table", "stalled")

    bench.publish(bench.client("table/castle", "board"), f"{CASTLE}/event", 400)
    assert bench.router.hub_is_behind
    hub.unsent.clear()

    assert not bench.router.hub_is_behind


def test_the_properties_of_a_message_are_skipped_unread(bench):
    """To read the 50,000 that fit in one packet would hold every client up for seconds."""
    hub, board = bench.client("table", "hub"), bench.client("table/castle", "board", version=5)
    length_and_nonsense = packet(0, b"\xff" * 200_000)[1:]

    bench.router.receive(board, packet(0x30, field(f"{CASTLE}/event") + length_and_nonsense + b"hit"), 0)

    assert hub.unsent.endswith(packet(0x30, field(f"{CASTLE}/event") + b"hit"))


def test_only_a_message_may_be_very_large(bench):
    board = bench.client("table/castle", "board")

    bench.router.receive(board, packet(0x82, b"\0\1" + (field("#") + b"\0") * 6000), 0)

    assert board.is_closed


def test_time_outs(bench):
    silent, board = Client("127.0.0.1", 0), bench.client("table/castle", "board", keep_alive=60)
    bench.router.receive(silent, b"\x10\x7f", LOGIN_WITHIN_S)

    assert [silent.has_timed_out(LOGIN_WITHIN_S + extra) for extra in (-1, 1)] == [False, True]
    assert [board.has_timed_out(now) for now in (89, 92)] == [False, True]
    assert not bench.client("table/castle", "other", keep_alive=0).has_timed_out(1e9)


def test_few_sessions_are_kept_for_one_login(bench):
    def has_session(client_id):
        return bench.client("table/castle", client_id, clean=False).unsent[2]

    for number in range(MOST_CONNECTIONS_OF_A_NODE + 1):
        has_session(str(number))

    assert (has_session("1"), has_session("0")) == (1, 0)


@settings(max_examples=300)
@given(
    version=st.sampled_from([3, 4, 5]),
    damage=st.none() | st.tuples(st.integers(0, 60), st.integers(0, 255)),
    packets=st.lists(
        st.tuples(st.integers(0, 255), st.sampled_from([b"", b"\0\1", field("a")]), st.binary(max_size=20))
    ),
)
def test_no_bytes_make_the_router_fail_or_reach_the_hub(shared_bench, version, damage, packets):
    shared_bench.restart()
    hub, login = (
        shared_bench.client("table", "hub"),
        bytearray(shared_bench.login("table/castle", "x" * 9, version=version)),
    )
    hub.unsent.clear()
    if damage:
        login[damage[0]] = damage[1]

    sent = bytes(login) + b"".join(packet(first, start + rest) for first, start, rest in packets)
    shared_bench.router.receive(Client("127.0.0.1", 0), sent, 0)

    assert (hub.is_closed, hub.unsent) == (False, b"")
