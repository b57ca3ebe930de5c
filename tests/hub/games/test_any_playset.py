"""No rule knows a figure by name: every game with sensors plays on a playset of a family's own."""

import msgspec
import pytest

from battlekeep_common.protocol.wiring import InputSpec
from battlekeep_hub.games.playset.pieces import Figure, Playset
from support.castle import Table
from support.practice import PracticeTable

HARBOUR = Playset(
    "Harbour",
    {"red": "Pirates", "blue": "Navy"},
    {"captain": Figure("red", "the Captain", leader=True), "cook": Figure("red", "Cook"), "tar": Figure("blue", "Tar")},
)


def with_harbour(table):
    table.table_file["playset"] = msgspec.to_builtins(HARBOUR)
    table.wiring |= {figure: ("castle", InputSpec(sensor="switch", figures=(figure,))) for figure in HARBOUR.figures}
    return table


def test_a_game_with_turns_is_played_to_its_roll_call_with_no_path():
    table = with_harbour(Table())
    table.start(general_is_dead=True)
    table.red_rolls(1, 1)
    table.blue_rolls(1, 1)
    assert (table.view["can"]["step"], table.view["can"]["place"]) == ({}, {"red": [], "blue": []})
    table.wait(5)
    table.trip("captain")
    assert (table.dice("red"), table.dice("blue")) == (1, 2)
    assert [(news.event, news.text) for news in table.news[-1:]] == [("general", "the Captain is down.")]

    table.wait(5)
    table.trip("cook")
    table.answer("count")
    assert (table.spoken[-1], table.view["playset"]["name"]) == ("Navy wins!", "Harbour")


def test_a_game_keeps_its_playset_and_ignores_inputs_of_another():
    table = with_harbour(Table())
    table.start(free_fire=True)
    del table.table_file["playset"]
    table.trip("gate")

    assert (table.down, set(table.folded().playset.figures)) == (set(), set(HARBOUR.figures))


def test_the_general_cannot_be_the_goal_if_a_side_has_no_leader():
    with pytest.raises(Exception, match="Navy has no leader"):
        with_harbour(Table()).new_game(goal="general")


def test_target_practice_is_timed():
    table = with_harbour(PracticeTable())
    table.start(army="red")
    table.fell("captain", "cook")

    assert table.scores == [10_000]
