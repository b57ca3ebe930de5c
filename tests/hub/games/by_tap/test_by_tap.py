"""What all the games without sensors share, shown on Wrestling Challenge."""

import msgspec
import pytest

from battlekeep_common.protocol.wiring import InputSpec
from battlekeep_hub.games.contract import Malformed, SensorEvent, SensorLevels, Tick
from support.tap_games import Table

KIND = "wrestling-challenge"


@pytest.fixture
def table():
    return Table(KIND, ["Ann", "Ben"])


def test_undo_says_what_it_will_undo_and_takes_back_all_that_a_tap_led_to(table):
    table.tap("roll", player="p1", total=5)
    table.tap("roll", player="p2", total=2)
    assert table.view["undo"] == {"id": 2, "text": "Ben's roll of 2"}

    assert table.tap("undo").text == "Undid Ben's roll of 2."

    assert table.view["turn"] is None
    assert table.view["undo"] == {"id": 1, "text": "Ann's roll of 5"}


def test_an_undo_for_an_older_tap_is_refused(table):
    table.tap("roll", player="p1", total=5)
    table.tap("roll", player="p2", total=2)
    table.tap("undo", target=2)

    assert "Something else has happened" in table.refusal("undo", target=2)


def test_a_new_game_has_nothing_to_undo(table):
    assert table.view["undo"] is None
    assert table.refusal("undo") == "There is nothing to undo."


def test_an_undone_call_leaves_the_list(table):
    table.tap("roll", player="p1", total=5)
    table.tap("roll", player="p2", total=2)
    assert table.spoken == ["Ann rolled 5, and goes first!"]

    table.tap("undo")

    assert [(call["id"], call["sound"]) for call in table.view["calls"]] == [(1, "roll"), (3, "undo")]


def test_undo_never_buys_new_dice_even_across_a_restart(table):
    table.tap("roll")
    first = table.view["news"], table.state.match
    for _ in range(10):
        table.tap("undo")
        table.tap("roll", player="p1", total=1)
        table.tap("undo")
        table.state = table.fold(table.stored)
        table.tap("roll")

        assert (table.view["news"], table.state.match) == first


def test_a_paused_game_takes_no_moves_until_it_is_resumed(table):
    table.tap("pause")
    assert (table.view["phase"], table.view["can"]) == ("paused", {"pause": False, "resume": True})
    assert table.refusal("roll") == "The game is paused. Tap Resume to play on."

    table.tap("resume")

    assert table.view["phase"] == "playing"
    assert table.view["undo"] is None


@pytest.mark.parametrize("action", ["start", "resume"])
def test_starting_a_game_that_is_being_played_changes_nothing(table, action):
    assert not table.tap(action).facts


def test_sensors_are_ignored_with_a_ruling(table):
    spec = msgspec.convert({"sensor": "switch", "pin": 4, "set_level": "low", "hold_ms": 10}, InputSpec)

    decision = table.game.decide(table.state, SensorEvent(1, 0, 0, "castle", "gate", spec, "hit", 0, True))

    assert (decision.facts, decision.text) == ((), "Ignored gate: Wrestling Challenge uses no sensors.")
    assert not table.game.decide(table.state, SensorLevels(1, 0, 0, ())).facts
    assert not table.game.decide(table.state, Tick(1, 0, 0)).facts
    assert table.game.deadline(table.state) is None


@pytest.mark.parametrize(
    ("action", "named"),
    [
        ({}, "type"),
        ({"type": "fly"}, "fly"),
        ({"type": "roll", "player": "p1", "dise": [5]}, "dise"),
        ({"type": "roll", "player": "p1", "total": True}, "total"),
        ({"type": "roll", "player": "p9", "total": 1}, "p1, p2"),
        ({"type": "undo", "target": "1"}, "target"),
        ({"type": "\ud800"}, "cannot read"),
    ],
)
def test_a_malformed_action_is_named(table, action, named):
    with pytest.raises(Malformed, match=named):
        table.send(action)


def test_players_are_names_or_objects_and_get_default_names():
    table = Table(KIND, [" Ann\n", {"name": "Ben"}, "", None])

    assert [player["name"] for player in table.view["players"].values()] == ["Ann", "Ben", "Player 3", "Player 4"]


@pytest.mark.parametrize(
    ("players", "options", "says"),
    [
        (["Ann"], None, "2 to 4 players"),
        (list("ABCDE"), None, "2 to 4 players"),
        ({"red": "Ann", "blue": "Ben"}, None, "a list of"),
        (["Ann", "ann"], None, "Two players are called ann"),
        (["A" * 41, "Ben"], None, "40 letters"),
        (None, {"general_is_dead": True}, "general_is_dead"),
    ],
)
def test_a_bad_new_game_is_named(players, options, says):
    with pytest.raises(Malformed, match=says):
        Table(KIND, players, options)
