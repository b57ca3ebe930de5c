"""A table grows one switch at a time: an input is no part of any game until it has read set."""

import pytest

from support.waiting import until


def inputs(hub):
    return hub.get("/api/sensors")["nodes"]["castle"]["inputs"]


def built(hub):
    return {name for name, spec in inputs(hub).items() if spec["built"]}


def watched(hub):
    return {row["input"] for row in hub.game()["checklist"]}


def report(castle, **fields):
    """Sends a status, and waits until the hub has dealt with it."""
    castle.status(**fields)
    castle.set("no-such-input")


@pytest.fixture
def castle(hub):
    """A Pi with a switch on the gate. Every other pin is open, and so reads hit."""
    node = hub.simple_node("castle", heartbeat=False)
    node.levels = dict.fromkeys(node.levels, "hit")
    report(node, inputs={"gate": "set", "castle-guard": "fault"})
    return node


def test_one_switch_scores_and_the_other_figures_are_tapped_with_no_warning(hub, castle):
    hub.new_game()
    assert built(hub) == watched(hub) == {"gate"}
    state = hub.red_to_fire()
    assert (state["game"]["by_tap"], state["game"]["questions"], state["problems"]) == ([], [], [])

    castle.hit("gate")
    hub.act(type="hit", figures=["blue-tower-1"])

    assert hub.fallen() == {"blue-gate", "blue-tower-1"}


def test_an_input_joins_the_game_when_it_first_reads_set_or_sends_an_event(hub, castle):
    hub.new_game()
    report(castle, inputs={"tower-1": "set"})
    assert watched(hub) == {"gate", "tower-1"}

    hub.red_to_fire()
    castle.hit("tower-2")
    report(castle)

    assert built(hub) == {"gate", "tower-1", "tower-2"}
    assert hub.fallen() == {"blue-tower-2"}


def test_it_outlasts_a_restart_with_no_game_played(hub, castle):
    hub.restart()
    assert built(hub) == {"gate"}


def test_an_input_that_moves_to_another_pin_must_read_set_there(hub, castle):
    report(castle, config=None)
    (old,) = until(lambda: castle.received("config"))
    report(castle, config=old["digest"])

    assert hub.post("/api/table", {"node": "castle", "input": "gate", "set": {"pin": 26}})[0] == 200
    new = until(lambda: castle.received("config")[1:])[0]
    report(castle, config=old["digest"])
    assert built(hub) == set()

    report(castle, config=new["digest"])
    assert built(hub) == {"gate"}


def test_each_input_is_given_its_pulses(hub, castle):
    pulses = {"ignored": 3, "longest_ignored_ms": 4, "briefest_hit_ms": 35}
    report(castle, pulses={"gate": pulses})

    assert (inputs(hub)["gate"]["pulses"], inputs(hub)["tower-1"]["pulses"]) == (pulses, None)
