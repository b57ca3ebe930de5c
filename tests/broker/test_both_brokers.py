"""What a board may count on, from the embedded broker and from the installer's Mosquitto alike.

A number in brackets is a rule of the MQTT 3.1.1 specification.
"""

import json

import pytest
from paho.mqtt.client import Client, MQTTv5, MQTTv31, MQTTv311
from paho.mqtt.enums import CallbackAPIVersion

from battlekeep_common.protocol.broker_url import BrokerUrl
from battlekeep_common.protocol.messages import MAX_PAYLOAD_BYTES
from support.raw_mqtt import (
    CONNACK,
    DISCONNECT,
    PING,
    PINGRESP,
    PUBCOMP,
    PUBREL,
    connect_packet,
    field,
    packet,
)
from support.waiting import until

CASTLE, SIEGE, NEWS = (f"battlekeep/v1/table/{last}" for last in ("castle", "siege", "news"))
VERSIONS = pytest.mark.parametrize("version", [3, 4, 5])


def heard(client, sender, topic):
    """What this test has sent the client, up to a last message on `topic`. Whatever has not come was refused."""
    sender.publish(topic, b"last")
    messages = iter(lambda: client.next_message()[2:], (topic, b"last"))
    return [topic for topic, payload in messages if payload == b"test"]


# Connecting


@pytest.mark.parametrize("protocol", [MQTTv31, MQTTv311, MQTTv5])
def test_a_real_client_of_each_version_scores(table, protocol):
    url, acks = table.url(), []
    table.hub.red_to_fire()
    client = Client(CallbackAPIVersion.VERSION2, "paho", protocol=protocol, reconnect_on_failure=False)
    client.username_pw_set(url.user, url.password)
    client.will_set(f"{CASTLE}/status", json.dumps({"online": False, "boot": table.boot}), retain=True)
    client.on_message = lambda _client, _data, message: acks.append(json.loads(message.payload))
    client.connect(url.host, url.port)
    client.subscribe(f"{CASTLE}/ack", 2)
    client.publish(f"{CASTLE}/event", json.dumps(table.event() | {"input": "tower-1", "kind": "hit"}), qos=2)

    until(lambda: client.loop(0.05) or acks)
    client.disconnect()

    assert acks == [{"boot": table.boot, "seq": 1}]
    assert table.hub.fallen() == {"blue-tower-1"}


def test_an_unknown_version_is_refused_with_code_1(table):
    """[3.1.2-2]"""
    board = table.open(version=6).connect("board")

    assert (board.code, board.until_closed()) == (1, [])


@VERSIONS
def test_only_a_logins_own_password_lets_it_in(table, version):
    wrong = [{"user": None, "password": None}, {"password": "guess"}, {"password": None}]
    wrong += [{"user": user} for user in ("table/siege", "table", NEWS, "é/x", "attic/castle")]

    for login in wrong:
        board = table.open(table.url(**login), version).connect("board")
        assert (board.code, board.until_closed()) == (0x87 if version == 5 else 5, []), login


def test_a_refused_client_is_not_heard_and_cuts_nobody_off(table):
    """[3.1.4-5]"""
    hub, board, stranger = table.client("table", "#"), table.board(client_id="board"), table.open()

    stranger.send(
        connect_packet(table.url(password="guess"), "board", will=(f"{CASTLE}/status", b"test"))
        + stranger.publish_packet(f"{CASTLE}/event", b"test")
    )
    stranger.until_closed()

    assert heard(hub, board, f"{CASTLE}/event") == []


def test_boards_with_an_empty_client_id_do_not_share_it(table):
    """[3.1.3-6]"""
    boards = [table.board(node, client_id="") for node in ("castle", "siege")]

    assert all(table.is_acknowledged(board) for board in boards)


def test_an_empty_client_id_cannot_keep_a_session(table):
    """[3.1.3-8]"""
    assert table.open().connect("", clean=False).code == 2


def test_packets_may_come_a_byte_at_a_time_or_all_at_once(table):
    """umqtt and mqtt_as write each field by itself."""
    other, board, events = table.board("siege"), table.open(), [table.event() for _ in range(3)]

    for byte in connect_packet(board.url, "board") + packet(0x82, b"\0\1" + field(f"{CASTLE}/ack") + b"\0"):
        board.send(bytes([byte]))
        other.ping()
    board.send(b"".join(board.publish_packet(f"{CASTLE}/event", event, qos=0) for event in events))

    assert board.expect(CONNACK) == b"\0\0"
    assert all(table.is_acknowledged(board, event) for event in events)


# Client ids


@VERSIONS
def test_of_two_nodes_with_one_client_id_the_older_is_cut_off(table, version):
    """[3.1.4-2]. Most sketches call themselves ESP32Client."""
    older = table.board("castle", client_id="ESP32Client", version=version)
    newer = table.board("siege", client_id="ESP32Client", version=version)

    assert older.until_closed() in ([], [(DISCONNECT, b"\x8e")], [(DISCONNECT, b"\x8e\0")])
    assert table.is_acknowledged(newer)


def test_of_boards_with_one_login_and_one_client_id_the_newest_stays(table):
    boards = [table.board(client_id="umqtt_client") for _ in range(4)]

    assert [board.until_closed() for board in boards[:-1]] == [[]] * 3
    assert table.is_acknowledged(boards[-1])


def test_a_board_that_never_closes_its_sockets_shuts_nobody_out(table):
    before = table.board("siege")

    boards = [table.board() for _ in range(70)]

    assert all(table.is_acknowledged(board) for board in (boards[-1], before, table.board("siege")))


def test_connections_that_never_log_in_shut_nobody_out(table):
    before = table.board("siege")

    for number in range(100):
        table.open().send(b"\x10\x7f\0" * (number % 2))

    assert all(table.is_acknowledged(board) for board in (before, table.board()))


# Sessions and keep-alive


@VERSIONS
def test_a_session_that_is_not_clean_keeps_its_subscriptions(table, version):
    """[3.1.2-4]. umqtt.robust reconnects in this way, and does not subscribe again."""
    keep = {"client_id": table.boot, "version": version, "clean": False, "properties": b"\x11\0\0\1\0"}
    first = table.board(**keep)
    first.close()

    again = table.client(**keep)

    assert not first.has_session
    assert again.has_session or version == 3
    assert table.is_acknowledged(again)


def test_a_clean_session_forgets_the_one_before(table):
    """[3.1.2-6]"""
    table.board(client_id=table.boot, clean=False).close()
    table.client(client_id=table.boot).close()

    again = table.client("table/castle", f"{CASTLE}/config", client_id=table.boot, clean=False)
    hub = table.client("table")
    hub.publish(f"{CASTLE}/ack", b"test")

    assert not again.has_session
    assert heard(again, hub, f"{CASTLE}/config") == []


def test_another_login_gets_nothing_from_a_session_with_its_client_id(table):
    table.board("castle", client_id=table.boot, clean=False).close()
    hub = table.client("table")
    hub.publish(f"{CASTLE}/ack", b"test")

    siege = table.board("siege", client_id=table.boot, clean=False)
    hub.publish(f"{CASTLE}/ack", b"test")

    assert heard(siege, hub, f"{SIEGE}/ack") == []


@pytest.mark.slow
def test_a_silent_board_is_cut_off_with_its_will_unless_its_keep_alive_is_0(table):
    """[3.1.2-24]. umqtt's keep-alive is 0 unless it is told otherwise."""
    hub, for_ever = table.client("table", f"{CASTLE}/status"), table.board("siege", keep_alive=0)

    table.client(keep_alive=1, will=(f"{CASTLE}/status", b"gone")).until_closed()

    assert hub.next_message()[3] == b"gone"
    assert table.is_acknowledged(for_ever)


# Last wills, and retained messages


@VERSIONS
def test_a_will_is_sent_when_a_board_drops_off_and_not_when_it_says_goodbye(table, version):
    """[3.1.2-8], [3.1.2-10]"""
    hub = table.client("table", f"{CASTLE}/status")
    polite = table.client(version=version, will=(f"{CASTLE}/status", b"polite"))
    polite.send(packet(DISCONNECT, b""))
    polite.until_closed()

    table.client(version=version, will=(f"{CASTLE}/status", b"dropped")).close()

    assert hub.next_message()[3] == b"dropped"


def test_a_retained_status_and_will_count_as_they_are_sent(table):
    """Most examples retain both."""
    status = {"online": True, "boot": table.boot}
    board = table.board(will=(f"{CASTLE}/status", status | {"online": False}), will_retain=True)

    board.publish(f"{CASTLE}/status", status, retain=True)
    until(lambda: table.hub.state()["nodes"]["castle"]["online"])
    table.hub.clock.freeze()
    board.close()

    until(lambda: not table.hub.state()["nodes"]["castle"]["online"])
    table.client().publish(f"{CASTLE}/status", b"", retain=True)


# Publishing and subscribing


@VERSIONS
def test_qos_0_is_served(table, version):
    """PubSubClient can publish at no other."""
    board, event = table.board(version=version), table.event()

    board.publish(f"{CASTLE}/event", event, qos=0)

    assert table.is_acknowledged(board, event)


def test_each_copy_at_qos_1_gets_one_puback_with_its_own_id(table):
    """mqtt_as repeats with DUP, and drops its connection at a PUBACK that it does not expect."""
    board = table.client()

    for packet_id, dup in [(65535, False), (65535, True), (1, True), (1, False)]:
        assert board.publish(f"{CASTLE}/event", table.event(), packet_id=packet_id, dup=dup) == packet_id.to_bytes(2)
    board.ping()


def test_a_repeat_at_qos_2_is_passed_on_once(table):
    """[4.3.3-2]"""
    hub, board = table.client("table", "#"), table.client()

    for _ in range(2):
        for dup in (False, True):
            assert board.publish(f"{CASTLE}/event", b"test", qos=2, packet_id=7, dup=dup) == b"\0\7"
        board.send(packet(PUBREL, b"\0\7"))
        assert board.expect(PUBCOMP) == b"\0\7"

    assert heard(hub, board, f"{CASTLE}/status") == [f"{CASTLE}/event"] * 2


@pytest.mark.parametrize(("asked", "first_byte"), [(0, 0x30), (1, 0x32), (2, 0x32)])
def test_acks_come_at_no_more_than_the_qos_asked_for_and_never_at_2(table, asked, first_byte):
    """umqtt and mqtt_as fail at a message of QoS 2."""
    board = table.client()
    granted = board.subscribe(f"{CASTLE}/ack", qos=asked)[2]

    for _ in range(3):
        board.publish(f"{CASTLE}/event", table.event())
    acks = [board.next_message() for _ in range(3)]

    assert min(asked, 1) <= granted <= asked
    assert {ack[0] for ack in acks} == {first_byte}
    assert not asked or len({ack[1] for ack in acks} - {b"\0\0"}) == 3


def test_replies_are_in_order_and_of_the_sizes_that_small_clients_read_blindly(table):
    board = table.open()

    board.send(
        connect_packet(board.url, "board")
        + packet(0x82, b"\1\2" + field(f"{CASTLE}/command") + b"\1" + field(f"{CASTLE}/config") + b"\0")
        + packet(0xA2, b"\1\3" + field("never/subscribed"))
        + PING
    )

    replies = [board.read() for _ in range(4)]
    assert replies == [(CONNACK, b"\0\0"), (0x90, b"\1\2\1\0"), (0xB0, b"\1\3"), (PINGRESP, b"")]


@VERSIONS
def test_subscribing_twice_gives_one_copy_and_unsubscribing_none(table, version):
    """[3.8.4-3], [3.10.4-2]"""
    hub, board = table.client("table"), table.board(version=version)
    board.subscribe(f"{CASTLE}/ack", f"{CASTLE}/config")

    hub.publish(f"{CASTLE}/ack", b"test")
    assert board.unsubscribe(f"{CASTLE}/ack") == b"\0\2" + b"\0\0" * (version == 5)
    hub.publish(f"{CASTLE}/ack", b"test")

    assert heard(board, hub, f"{CASTLE}/config") == [f"{CASTLE}/ack"]


def test_mqtt_5_is_sent_no_more_and_no_larger_messages_than_it_asks_for(table):
    receive_maximum_1, largest_100 = b"\x21\0\1", b"\x27\0\0\0\x64"
    hub, board = table.client("table"), table.board(version=5, properties=receive_maximum_1 + largest_100)

    for payload in (b"1", b"2", bytes(200), b"3"):
        hub.publish(f"{CASTLE}/ack", payload)
    board.ping()

    assert len(board.messages) == 1
    assert [board.next_payload() for _ in range(2)] == [1, 2]


def test_the_largest_payload_passes(table):
    hub = table.client("table", f"{CASTLE}/event")

    table.client().publish(f"{CASTLE}/event", bytes(MAX_PAYLOAD_BYTES))

    assert hub.next_message()[3] == bytes(MAX_PAYLOAD_BYTES)


@pytest.mark.parametrize(
    "sent",
    [
        pytest.param(b"\x30\xff\xff\x7f", id="too large"),
        pytest.param(packet(0x32, field(f"{CASTLE}/event") + b"\0\0{}"), id="packet id 0"),
        pytest.param(packet(0x36, field(f"{CASTLE}/event") + b"\0\1{}"), id="QoS 3"),
        pytest.param(packet(0x30, field(f"{CASTLE}/#") + b"{}"), id="wildcard in a topic"),
        pytest.param(packet(0x30, field(b"\xff") + b"{}"), id="not UTF-8"),
        pytest.param(packet(0x30, b"\0\x7fshort"), id="cut short"),
        pytest.param(packet(0x82, b"\0\1" + field("a/#/b") + b"\0"), id="misplaced wildcard"),
        pytest.param(packet(0x00, b""), id="no such packet"),
    ],
)
def test_a_broken_packet_ends_only_its_own_connection(table, sent):
    """[4.8.0-1]"""
    other, board = table.board("siege"), table.client()

    board.send(sent)

    assert board.until_closed() == []
    assert table.is_acknowledged(other)


# Who may do what


def test_a_node_publishes_only_its_own_event_and_status(table):
    readers = {user: table.client(user, "#") for user in ("table", "table/castle", "table/siege", NEWS)}
    castle, hub = table.client(), table.client("table")

    for topic in (f"{node}/{leaf}" for node in (CASTLE, SIEGE) for leaf in ("event", "ack", "config", "command")):
        assert castle.publish(topic, b"test") == b"\0\3"
    castle.publish(NEWS, b"test")

    assert heard(readers["table"], castle, f"{CASTLE}/status") == [f"{CASTLE}/event"]
    for user, last in (("table/castle", f"{CASTLE}/ack"), ("table/siege", f"{SIEGE}/ack"), (NEWS, NEWS)):
        assert heard(readers[user], hub, last) == []


def test_a_node_reads_only_what_the_hub_sends_it(table):
    castle, hub = table.client("table/castle", "#", "$SYS/#", f"{SIEGE}/config"), table.client("table")
    own = [f"{CASTLE}/{leaf}" for leaf in ("ack", "config", "command")]

    table.client("table/siege").publish(f"{SIEGE}/status", b"test")
    for topic in (f"{SIEGE}/config", NEWS, *own):
        hub.publish(topic, b"test")
    hub.publish(f"{CASTLE}/ack", b"last")

    assert [castle.next_message()[2] for _ in own] == own


def test_a_will_speaks_only_for_its_own_node(table):
    hub, siege, listener = (table.client(user, "#") for user in ("table", "table/siege", NEWS))
    wills = [("table/castle", topic) for topic in (f"{SIEGE}/status", f"{SIEGE}/config", NEWS)]

    for user, topic in (*wills, (NEWS, NEWS), (NEWS, f"{CASTLE}/event")):
        dying = table.client(user, will=(topic, b"test"))
        dying.send(b"\0\0")
        dying.until_closed()

    assert heard(hub, table.client(), f"{CASTLE}/status") == []
    assert heard(siege, hub, f"{SIEGE}/ack") == heard(listener, hub, NEWS) == []


def test_a_topic_that_is_not_the_nodes_is_refused_in_mqtt_5(table):
    board = table.board(version=5)

    for topic in (f"{CASTLE}/events", f"{CASTLE}/news", NEWS):
        assert board.publish(topic, b"test")[:3] == b"\0\3\x87"
    assert table.is_acknowledged(board)


def test_a_subscription_that_can_bring_nothing_is_granted(table):
    """umqtt raises at a refusal, and PubSubClient never looks."""
    assert table.client().subscribe("battlekeep/table/castle/ack") == b"\0\1\1"


def test_a_listener_reads_the_news_and_does_nothing_else(table, battlekeep):
    url = BrokerUrl.parse(battlekeep("pair", "--listener", "--data", table.hub.data).stdout)
    listener, hub = table.open(url, version=5).connect("lamp"), table.client("table")
    listener.subscribe("#", "$SYS/#", f"{CASTLE}/+")

    for topic in (NEWS, f"{CASTLE}/event", f"{NEWS}/event", f"battlekeep/v1/{url.user}/event", "wled/status"):
        assert listener.publish(topic, b"test")[2] == 0x87
    table.client().publish(f"{CASTLE}/status", b"test")
    for topic in (f"{CASTLE}/config", f"{NEWS}/ack", NEWS):
        hub.publish(topic, b"test")

    assert listener.next_message()[::2] == (0x32, NEWS)


def test_a_listener_that_stops_reading_holds_up_nothing(table):
    table.client(NEWS).subscribe(NEWS, qos=0)
    hub, board = table.client("table"), table.board()

    for _ in range(600):
        hub.publish(NEWS, bytes(MAX_PAYLOAD_BYTES))

    assert table.is_acknowledged(board)


@pytest.mark.slow
def test_a_reset_cuts_nodes_and_listeners_off_and_changes_their_passwords(table, battlekeep):
    clients = table.board(), table.client(NEWS, NEWS)

    assert battlekeep("pair", "--reset", "--data", table.hub.data).returncode == 0

    for client in clients:
        assert client.until_closed() == []
        assert table.open(client.url).connect("again").code == 5
    assert table.is_acknowledged(table.board())
    table.client(NEWS).ping()
