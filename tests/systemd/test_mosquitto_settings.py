"""A real Mosquitto with the settings and ACL that the installer ships, and passwords that a real hub wrote."""

import shutil
import signal
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path

import pytest

from battlekeep_common.protocol.broker_url import BrokerUrl
from battlekeep_common.protocol.messages import MAX_PAYLOAD_BYTES
from battlekeep_hub.access.secrets import Secrets
from battlekeep_hub.table.reader import ready_table
from support.hub import RunningHub
from support.mqtt import Mosquitto, PlainClient
from support.processes import run
from support.waiting import until

pytestmark = pytest.mark.skipif(not hasattr(signal, "SIGHUP"), reason="needs SIGHUP, which Windows lacks")

SHIPPED = Path(__file__).parents[2] / "systemd"
CASTLE, SIEGE = "battlekeep/v1/table/castle", "battlekeep/v1/table/siege"


class Installed:
    def __init__(self, folder, stack):
        self.folder, self.stack = folder, stack
        self.files = folder / "table" / "mosquitto"
        self.files.mkdir(parents=True)
        (self.files / "passwords").touch(0o600)
        shutil.copy(SHIPPED / "mosquitto.acl", self.files / "acl")
        # Only the places change: the paths, and a listener on loopback.
        settings = (SHIPPED / "mosquitto.conf").read_text().replace("listener 1883\n", "")
        for place in ("/var/lib/battlekeep/mosquitto", "/run/battlekeep-broker"):
            settings = settings.replace(place, str(self.files))
        self.broker = Mosquitto(folder, settings).start()
        stack.callback(self.broker.stop)
        self.hub = self._start_hub("table")
        until(lambda: not self.hub.problems(), what="the hub to log in")

    def _start_hub(self, name):
        data = self.folder / name
        (data / "mosquitto").mkdir(parents=True, exist_ok=True)
        (data / "table.toml").write_bytes(ready_table("two-pis").replace(b'"table"', f'"{name}"'.encode()))
        return self.stack.enter_context(closing(RunningHub(data, broker=self.broker.url).start()))

    def add_table(self, name):
        """As docs/installing.md says: copy its lines to the shared broker's password file, and reload."""
        guest = self._start_hub(name)
        with (self.files / "passwords").open("a") as passwords:
            passwords.write((guest.data / "mosquitto" / "passwords").read_text())
        self.broker.process.send_signal(signal.SIGHUP)
        until(lambda: not guest.problems(), what="the second hub to log in")
        return guest

    def login(self, user, hub=None):
        return replace(self.broker.url, user=user, password=Secrets((hub or self.hub).data).password(user))

    def connect(self, url, *subscribe, will=None):
        return self.stack.enter_context(closing(PlainClient(url, subscribe, will)))

    def client(self, user, *subscribe, will=None):
        client = self.connect(self.login(user), *subscribe, will=will)
        assert not client.refused
        return client


@pytest.fixture
def installed(tmp_path):
    with ExitStack() as stack:
        yield Installed(tmp_path, stack)


def publish(client, *topics):
    for topic in topics:
        client.publish(topic, b"{}").wait_for_publish(30)


def heard_by(listener, last):
    """The topics up to `last`, which is sent after the others: whatever has not come by then was refused."""
    until(lambda: last in dict(listener.messages), what=last)
    return [topic for topic, _ in listener.messages]


def test_nobody_gets_in_without_the_right_password(installed):
    castle = installed.login("table/castle")

    assert not installed.connect(castle).refused
    assert installed.connect(installed.broker.url).refused
    assert installed.connect(replace(castle, password="wrong")).refused
    assert installed.connect(replace(castle, password=None)).refused
    assert installed.connect(replace(castle, user="table/siege")).refused
    assert installed.connect(replace(castle, user="table")).refused


def test_a_node_cannot_publish_as_another_node(installed):
    hub = installed.client("table", "#")

    publish(installed.client("table/castle"), f"{SIEGE}/event", f"{SIEGE}/status", f"{CASTLE}/event")

    assert heard_by(hub, f"{CASTLE}/event") == [f"{CASTLE}/event"]


@pytest.mark.parametrize("victim", ["castle", "siege"])
def test_a_node_cannot_publish_as_the_hub(installed, victim):
    prefix = f"battlekeep/v1/table/{victim}"
    listener = installed.client(f"table/{victim}", "#")

    publish(installed.client("table/castle"), f"{prefix}/ack", f"{prefix}/config")
    publish(installed.client("table"), f"{prefix}/config")

    assert heard_by(listener, f"{prefix}/config") == [f"{prefix}/config"]


def test_a_node_reads_only_its_own_ack_and_config(installed):
    castle = installed.client("table/castle", "#", "$SYS/#", f"{SIEGE}/config")

    publish(installed.client("table/siege"), f"{SIEGE}/event", f"{SIEGE}/status")
    publish(installed.client("table"), f"{SIEGE}/config", f"{SIEGE}/ack", f"{CASTLE}/ack", f"{CASTLE}/config")

    assert heard_by(castle, f"{CASTLE}/config") == [f"{CASTLE}/ack", f"{CASTLE}/config"]


def test_a_last_will_speaks_only_for_its_own_node(installed):
    hub, siege = installed.client("table", "#"), installed.client("table/siege", "#")

    for topic in (f"{SIEGE}/status", f"{SIEGE}/event", f"{SIEGE}/config", f"{CASTLE}/status"):
        dying = installed.connect(installed.login("table/castle"), will=(topic, b"{}")).client
        dying.loop_stop()
        if link := dying.socket():
            link.close()

    assert heard_by(hub, f"{CASTLE}/status") == [f"{CASTLE}/status"]
    publish(hub, f"{SIEGE}/ack")
    assert heard_by(siege, f"{SIEGE}/ack") == [f"{SIEGE}/ack"]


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

    assert run("pair", "--reset", "--data", table.data).returncode == 0
    until(lambda: nodes[0].refused, what="the reset to take effect")
    assert not installed.connect(installed.login("attic/castle", attic)).refused


def test_a_listener_hears_the_news_and_a_node_does_not(installed):
    news = "battlekeep/v1/table/news"
    listener = installed.connect(BrokerUrl.parse(run("pair", "--listener", "--data", installed.hub.data).stdout), "#")
    castle = installed.client("table/castle", "#")

    publish(castle, news, f"{CASTLE}/news", f"{CASTLE}/event")
    publish(listener, news, f"battlekeep/v1/{news}/x/ack")
    publish(installed.client("table"), news, f"{CASTLE}/ack")

    assert heard_by(castle, f"{CASTLE}/ack") == [f"{CASTLE}/ack"]
    assert heard_by(listener, news) == [news]
