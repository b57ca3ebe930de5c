"""The tablet names a node of another version, and a second hub with this table's name."""

import pytest

from battlekeep_common.protocol.messages import Status
from battlekeep_common.system.version import VERSION
from battlekeep_hub.nodes.configs import PAUSE_WITH_TWO_HUBS_S, QUICK_COPIES, ConfigSender
from support.waiting import until


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"version": "9.0.0"}, "castle runs Battlekeep 9.0.0"),
        ({"config": None, "clock": "a"}, "castle runs an older Battlekeep"),
    ],
)
def test_another_version_is_named_until_it_is_the_hubs(hub, fields, words):
    hub.clock.freeze()
    castle = hub.simple_node("castle", heartbeat=False)
    castle.status(**fields)
    text = until(lambda: hub.problems().get("version"))
    assert (words in text, VERSION in text, "Install the same version" in text) == (True, True, True)

    castle.status(**fields | {"version": VERSION})
    until(lambda: not hub.problems())


def test_a_hub_whose_config_is_replaced_says_so(hub):
    hub.clock.freeze()
    castle = hub.simple_node("castle", heartbeat=False)
    castle.status(config="theirs")
    castle.status(config=until(lambda: castle.received("config"))[0]["digest"])
    castle.set("gate")
    assert hub.problems() == {}

    castle.status(config="theirs")

    assert "Two hubs have this table's name" in until(lambda: hub.problems().get("node"))


def test_two_hubs_seldom_change_a_nodes_wiring_and_the_last_one_left_wins():
    hubs, config, changes = {"a": ConfigSender("boot"), "b": ConfigSender("boot")}, None, 0

    def heartbeat(now):
        """The node takes each config, and at once sends a status that names it."""
        nonlocal config, changes
        waiting = [config]
        while waiting:
            status = Status(True, "boot", config=(config := waiting.pop(0)))
            sent = [digest for digest, sender in hubs.items() if sender.is_due(status, digest, now)]
            waiting += sent
            changes += len(sent)

    for now in range(0, 300, 2):
        heartbeat(now)
        assert all(sender.sees_two_hubs(now) for sender in hubs.values())
    assert changes <= 2 * (QUICK_COPIES + 300 / PAUSE_WITH_TWO_HUBS_S)

    del hubs[config]
    for now in range(300, 340, 2):
        heartbeat(now)
    assert (list(hubs), hubs[config].sees_two_hubs(now)) == ([config], False)


def test_a_hubs_own_changes_are_no_second_hub():
    sender = ConfigSender("boot")
    for reported, wanted in [("from before", "a"), ("a", "a"), ("a", "b"), ("a", "c"), ("b", "c"), (None, "c")]:
        assert sender.is_due(Status(True, "boot", config=reported), wanted, 0) == (reported != wanted)
    assert not sender.sees_two_hubs(0)
