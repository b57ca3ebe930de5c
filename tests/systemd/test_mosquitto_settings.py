"""What only the installer's Mosquitto does. tests/broker has what it shares with the embedded broker."""

import signal
from contextlib import ExitStack

import pytest

from battlekeep_common.protocol.broker_url import BrokerUrl
from battlekeep_common.protocol.messages import MAX_PAYLOAD_BYTES
from support.installed import Installed
from support.processes import run
from support.waiting import until

pytestmark = pytest.mark.skipif(not hasattr(signal, "SIGHUP"), reason="needs SIGHUP, which Windows lacks")

CASTLE = "battlekeep/v1/table/castle"


@pytest.fixture
def installed(tmp_path):
    with ExitStack() as stack:
        yield Installed(tmp_path, stack)


def heard_by(listener, last):
    """The topics up to `last`, which is sent after the others: whatever has not come by then was refused."""
    until(lambda: last in dict(listener.messages), what=last)
    return [topic for topic, _ in listener.messages]


def test_the_largest_payload_passes_and_a_far_larger_one_ends_the_connection(installed):
    hub, castle = installed.client("table", "#"), installed.client("table/castle")
    cut = []
    castle.client.on_disconnect = lambda *_: cut.append(True)

    castle.publish(f"{CASTLE}/event", bytes(MAX_PAYLOAD_BYTES))
    until(lambda: hub.messages)
    castle.publish(f"{CASTLE}/event", bytes(2 * MAX_PAYLOAD_BYTES))
    until(lambda: cut)

    assert [len(payload) for _, payload in hub.messages] == [MAX_PAYLOAD_BYTES]


def test_reset_cuts_a_connected_node_off_until_it_has_its_new_url(installed):
    hub, old = installed.hub, installed.login("table/castle")
    node = installed.connect(old)
    assert not node.refused

    paired = run("pair", "castle", "--reset", "--data", hub.data)

    until(lambda: node.refused, what="the node to be thrown out, and refused when it comes back")
    assert hub.get("/api/sensors")["nodes"]["castle"]["must_pair_again"]
    assert not installed.connect(BrokerUrl.parse(paired.stdout)).refused
    hub.red_to_fire()
    hub.simple_node("castle").hit("tower-1")
    assert not hub.game()["figures"]["blue-tower-1"]["standing"]


def test_an_earlier_releases_rules_and_log_reader_are_replaced(installed):
    acl, passwords = installed.files / "acl", installed.files / "passwords"
    rules, logins = acl.read_text(), passwords.read_text()
    acl.write_text("pattern write battlekeep/v1/%u/event\nuser $log\ntopic read $SYS/broker/log/#\n")
    passwords.write_text(logins + "$log:$7$101$c2FsdA==$aGFzaA==\n")

    installed.hub.restart()

    assert (acl.read_text(), passwords.read_text()) == (rules, logins)
    # Mosquitto 2.1 would apply no pattern to a node, whose login holds a slash.
    assert "pattern" not in rules
    assert f"topic write {CASTLE}/event" in rules.split("user table/castle\n")[1].partition("\n\n")[0]


def test_two_tables_on_one_broker_do_not_cross(installed):
    table, attic = installed.hub, installed.add_table("attic")
    attic_hub = installed.connect(installed.login("attic", attic), "#")
    nodes = table.simple_node("castle"), attic.simple_node("castle")
    for hub in (table, attic):
        hub.red_to_fire()

    trespass = {"boot": "abcdef", "seq": 1, "input": "gate", "kind": "hit"}
    nodes[0].publish("battlekeep/v1/attic/castle/event", trespass).wait_for_publish(30)
    installed.client("table").publish("battlekeep/v1/attic/castle/ack", trespass).wait_for_publish(30)
    nodes[0].hit("tower-1")
    nodes[1].hit("tower-2")

    def fallen(hub):
        return [name for name, figure in hub.game()["figures"].items() if not figure["standing"]]

    assert (fallen(table), fallen(attic)) == (["blue-tower-1"], ["blue-tower-2"])
    assert all(topic.split("/")[2] == "attic" for topic in heard_by(attic_hub, "battlekeep/v1/attic/castle/event"))
    assert trespass not in nodes[1].received("ack")
    assert installed.connect(installed.login("attic/castle", table)).refused
    attic_listener = installed.connect(installed.login("battlekeep/v1/attic/news", attic), "#")
    installed.client("table").publish("battlekeep/v1/table/news", {}).wait_for_publish(30)
    attic_hub.publish("battlekeep/v1/attic/news", b"last")
    until(lambda: ("battlekeep/v1/attic/news", b"last") in attic_listener.messages)
    assert {topic for topic, _ in attic_listener.messages} == {"battlekeep/v1/attic/news"}

    assert run("pair", "--reset", "--data", table.data).returncode == 0
    until(lambda: nodes[0].refused, what="the reset to take effect")
    assert not installed.connect(installed.login("attic/castle", attic)).refused
    assert not installed.connect(installed.login("battlekeep/v1/attic/news", attic)).refused
