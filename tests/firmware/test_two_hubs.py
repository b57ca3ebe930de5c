"""Two hubs with one table name: the node's `ConfigChoice` against the hubs' `ConfigSender`, on a virtual clock.

The first release is imitated at both ends. Its hub answers every status that names another digest, and its node takes
every config.
"""

import itertools

import pytest
from msgspec import UNSET

from battlekeep_common.protocol.messages import STATUS_EVERY_S, Config, Status, decode, encode
from battlekeep_firmware.config_choice import GONE_AFTER_S, ConfigChoice
from battlekeep_firmware.hardware.virtual import VirtualHardware
from battlekeep_firmware.node import Node
from battlekeep_hub.nodes.configs import GIVE_WAY_S, ConfigSender
from support.hub import RunningHub
from support.mqtt import PlainClient
from support.waiting import until

STEP_S = 0.01


class Hub:
    def __init__(self, pin, released=False, delay_s=STEP_S):
        self.pin, self.watch, self.delay_s = pin, False, delay_s
        self.sender = None if released else ConfigSender()

    def answer(self, status, now):
        digest = f"pin-{self.pin}" + "w" * self.watch
        config = {"inputs": {"gate": {"sensor": "switch", "pin": self.pin}}, "watch": self.watch}
        if self.sender:
            return self.sender.due(status, digest, config, now)
        return None if status.config == digest else encode({"digest": digest} | config)


class Broker:
    def __init__(self, first, released_node=False):
        self.hubs, self.released_node = [first], released_node
        self.choice, self.config = ConfigChoice(), None
        self.now = self._status_at = 0.0
        self._on_the_way, self._reported = [], None
        self.run(5)

    def run(self, seconds):
        """Returns the pins that the node used, in turn. `configs` is how many it was sent."""
        self.configs, used = 0, []
        for _ in range(round(seconds / STEP_S)):
            self.now += STEP_S
            self._step()
            used += [self.config.inputs["gate"].pin] if self.config else []
        return [pin for pin, _ in itertools.groupby(used)]

    def edit(self, hub, **changes):
        vars(hub).update(changes)
        self._tell(hub)

    def names_the_cause(self, hub):
        return bool(self.choice.problems() or (hub.sender and hub.sender.has_rival(self.now)))

    def _step(self):
        arrived = [payload for at, payload in self._on_the_way if at <= self.now]
        self._on_the_way = [(at, payload) for at, payload in self._on_the_way if at > self.now]
        self.configs += len(arrived)
        if self.released_node:
            self.config = decode(arrived[-1], Config) if arrived else self.config
            report, asking = (self.config and self.config.digest, 0), UNSET
        else:
            for payload in arrived:
                self.choice.offer(decode(payload, Config), self.now)
            self.choice.poll(self.now)
            self.config = self.choice.in_use
            report, asking = (self.choice.digest(self.now), self.choice.questions), self.choice.asking(self.now)
        if report != self._reported or self.now >= self._status_at + STATUS_EVERY_S:
            self._reported, self._status_at = report, self.now
            self._status = Status(True, "boot", config=report[0], asking=asking)
            for hub in self.hubs:
                self._tell(hub)

    def _tell(self, hub):
        if payload := hub.answer(self._status, self.now):
            self._on_the_way.append((self.now + hub.delay_s, payload))


either_hub = pytest.mark.parametrize("released", [False, True])


@pytest.fixture(params=[(False, False), (False, True), (True, False), (True, True)])
def contested(request):
    broker = Broker(Hub(4, request.param[0]))
    broker.hubs.append(Hub(5, request.param[1]))
    assert broker.run(5) == [4]
    return broker


def test_the_node_keeps_one_wiring_and_both_hubs_name_the_cause(contested):
    for _ in range(6):
        assert contested.run(10) == [4]
        assert contested.configs <= 14
        assert all(map(contested.names_the_cause, contested.hubs))


def test_its_own_hubs_edits_and_watching_are_followed_and_the_others_are_not(contested):
    own, other = contested.hubs
    contested.edit(other, pin=6, watch=True)
    assert contested.run(15) == [4]
    contested.edit(own, watch=True)
    assert (contested.run(0.05), contested.config.watch) == ([4], True)
    contested.edit(own, pin=7)
    assert contested.run(0.6 if own.sender is None else 0.05)[-1] == 7
    contested.edit(own, watch=False)
    assert (contested.run(30), contested.config.watch) == ([7], False)


@pytest.mark.parametrize("pin", [4, 7])
def test_its_own_hub_may_restart_with_or_without_an_edit(contested, pin):
    own = contested.hubs.pop(0)
    assert contested.run(2) == [4]
    contested.hubs.append(Hub(pin, released=own.sender is None))
    assert contested.run(30) == list(dict.fromkeys([4, pin]))


def test_the_others_wiring_is_taken_once_its_own_hub_is_gone(contested):
    del contested.hubs[0]
    assert contested.run(GONE_AFTER_S + 2 * STATUS_EVERY_S) == [4, 5]
    assert not contested.names_the_cause(contested.hubs[0])


def test_all_is_quiet_once_the_other_hub_is_gone(contested):
    del contested.hubs[1]
    assert contested.run(10) == [4]
    assert (contested.run(10), contested.configs, contested.names_the_cause(contested.hubs[0])) == ([4], 0, False)


@either_hub
@pytest.mark.parametrize("delay_s", [0.7, 1.8])
def test_a_slow_hub_gets_its_node_back_and_then_keeps_it(released, delay_s):
    broker = Broker(Hub(4, released, delay_s))
    broker.hubs.append(Hub(5))
    assert broker.run(20)[-1] == 4
    assert broker.run(60) == [4]


@either_hub
def test_two_hubs_that_differ_only_in_watching_do_not_fight(released):
    broker = Broker(Hub(4, released))
    broker.hubs.append(Hub(4, released))
    broker.edit(broker.hubs[1], watch=True)
    broker.run(10)
    assert (broker.config.watch, broker.configs < 20) == (True, True)


@either_hub
@pytest.mark.parametrize("released_node", [False, True])
@pytest.mark.parametrize("pause_s", [0.05, 1, 5])
def test_one_hub_that_changes_its_mind_is_followed_and_is_no_rival_to_itself(released, released_node, pause_s):
    broker = Broker(hub := Hub(4, released), released_node)
    for change in ({"pin": 5}, {"pin": 4}, {"pin": 5}, {"watch": True}, {"pin": 4}, {"watch": False}, {"pin": 5}):
        broker.edit(hub, **change)
        broker.run(pause_s)
        assert broker.config.inputs["gate"].pin == hub.pin or (released and pause_s < 5)
        assert not broker.names_the_cause(hub) or (released and pause_s < 1)
    broker.run(15)
    assert (broker.config.digest, broker.names_the_cause(hub)) == ("pin-5", False)


def test_the_second_hub_gives_way_to_the_first_for_a_released_node():
    broker = Broker(Hub(4), released_node=True)
    broker.hubs.append(Hub(5))
    assert (broker.run(10), broker.configs) == ([4, 5, 4], 2)
    for _ in range(10):
        assert (broker.run(10)[-1], broker.configs <= 2) == (4, True)
        assert all(map(broker.names_the_cause, broker.hubs))
    del broker.hubs[0]
    assert broker.run(GIVE_WAY_S + 2 * STATUS_EVERY_S) == [4, 5]


def test_a_hub_gives_way_to_a_released_hub_for_a_released_node():
    broker = Broker(Hub(4), released_node=True)
    broker.hubs.append(Hub(5, released=True))
    assert (broker.run(60)[-1], broker.configs < 10, broker.names_the_cause(broker.hubs[0])) == (5, True, True)


def test_a_wiring_that_the_released_node_saved_is_asked_for_again_since_it_has_no_outputs():
    choice = ConfigChoice()
    choice.resume(Config("pin-4", {}), is_named=True, is_complete=False)
    assert Hub(4).answer(Status(True, "boot", config=choice.digest(0), asking=choice.asking(0)), 0)


@pytest.mark.slow
def test_two_real_hubs_and_a_real_node(mosquitto, tmp_path, request):
    def start_hub(pin):
        (data := tmp_path / f"hub-{pin}").mkdir()
        wiring = f'[nodes.castle.inputs]\ngate = {{ sensor = "switch", pin = {pin}, figures = "blue-gate" }}\n'
        (data / "table.toml").write_text(wiring)
        hub = RunningHub(data, broker=mosquitto.url).start()
        request.addfinalizer(hub.close)
        return hub

    listener = PlainClient(mosquitto.url, ["battlekeep/v1/table/castle/#"])
    request.addfinalizer(listener.close)
    node = Node(name="castle", table="table", broker=mosquitto.url, folder=tmp_path / "n", hardware=VirtualHardware())
    node.start()
    request.addfinalizer(node.stop)
    first = start_hub(4)
    until(lambda: node.wiring)
    for hub in (start_hub(5), first):
        until(lambda hub=hub: "Two hubs with the same table name" in hub.problems().get("node", ""))
    assert node.wiring["gate"].pin == 4
    assert len(listener.received("config")) <= 2 * len(listener.received("status")) < 100
