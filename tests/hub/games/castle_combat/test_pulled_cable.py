"""A cable that is pulled out in mid-play is named, and is one mishap."""

import pytest

from battlekeep_hub.games.playset.pieces import TARGETS
from battlekeep_hub.table.cables import cables_of
from battlekeep_hub.table.reader import read_table, ready_table
from support.castle import Table

INPUTS = read_table(ready_table("all-on-one-pi"), "").nodes["castle"]
CABLES = cables_of(INPUTS)


@pytest.fixture
def cabled():
    """Red has rolled 5."""
    table = Table()
    table.wiring = {name: ("castle", spec) for name, spec in INPUTS.items()}
    table.start()
    table.red_rolls(2, 3)
    return table


def pulled(table):
    return {entry["cable"] for entry in table.view["pulled_cables"]}


def fallen(table):
    return {name for name, figure in table.view["figures"].items() if not figure["standing"]}


@pytest.mark.parametrize("cable", ["keep", "siege", "blue-walkers"])
def test_a_cable_of_four_places_is_one_question_and_no_undoes_it(cabled, cable):
    cabled.trip(*CABLES[cable])
    cabled.wait(10)

    assert cabled.asked == [("bump", {figure for spec in CABLES[cable].values() for figure in spec.figures})]
    assert pulled(cabled) == {cable}
    cabled.answer("ignore")
    assert fallen(cabled) == set()
    assert pulled(cabled) == {cable}


@pytest.mark.parametrize("cable", ["keep", "siege", "blue-walkers"])
def test_plugging_it_back_in_ends_the_matter(cabled, cable):
    cabled.trip(*CABLES[cable])
    cabled.wait(8)
    for name in CABLES[cable]:
        cabled.event(name, "set")
    cabled.wait(10)

    assert (cabled.asked, fallen(cabled), pulled(cabled)) == ([], set(), set())


def test_a_cable_that_one_ball_could_clear_is_one_shot_and_is_named(cabled):
    cabled.trip(*CABLES["wall"])

    assert (cabled.asked, pulled(cabled)) == ([], {"wall"})
    assert set(cabled.view["last_casualty"]["figures"]) == fallen(cabled)
    assert len(fallen(cabled)) == 4


@pytest.mark.parametrize(
    "shots",
    [
        [["gate"], ["wall-left", "wall-middle", "wall-right"]],
        [["wall-left", "wall-middle", "wall-right"], ["gate"]],
        [["tower-1", "tower-2"]],
    ],
)
def test_real_shots_are_still_scored(cabled, shots):
    for names in shots:
        cabled.trip(*names)
        cabled.wait(0.3)

    assert (cabled.asked, pulled(cabled)) == ([], set())
    assert fallen(cabled) == {figure for names in shots for name in names for figure in TARGETS[name]}


def test_one_ball_may_topple_the_last_two_walkers(cabled):
    for names in (["blue-walker-1"], ["blue-walker-2"], ["blue-walker-3", "blue-walker-4"]):
        cabled.trip(*names)
        cabled.wait(5)

    assert (cabled.asked, pulled(cabled), fallen(cabled)) == ([], set(), set(CABLES["blue-walkers"]))


def test_a_cable_that_came_out_while_the_table_was_off_is_named(cabled):
    cabled.falls_silent("castle")
    cabled.wait(3600)
    cabled.returns("castle", levels=dict.fromkeys([*CABLES["siege"], "tower-1"], "hit"))
    cabled.wait(10)

    assert (pulled(cabled), fallen(cabled)) == ({"siege"}, set())
    cabled.set("shield-1")
    assert pulled(cabled) == set()
