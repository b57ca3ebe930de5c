"""Each refusal is a plain sentence. `table.refusal` also checks that it changed nothing."""

import msgspec
import pytest

from battlekeep_hub.games.castle_combat import GAME
from battlekeep_hub.games.contract import Malformed
from battlekeep_hub.games.sensors.times import Times
from support.castle import TABLE_FILE, all_but


def step(figure, direction="forward"):
    return {"type": "step", "figure": figure, "direction": direction}


def place(figure, space):
    return {"type": "place", "figure": figure, "space": space}


@pytest.mark.parametrize(
    ("action", "sentence"),
    [
        ({"type": "start"}, "The game is already going."),
        ({"type": "resume"}, "The game is already going."),
        ({"type": "roll", "army": "red"}, "Red has just rolled. Now Blue rolls."),
        ({"type": "roll", "army": "blue", "dice": [1, 2]}, "Blue has no General, and rolls only one die."),
        ({"type": "roll", "army": "red", "again": True, "dice": []}, "Red rolls two dice."),
        ({"type": "roll", "army": "blue", "dice": [4]}, "A die in this game can only show 1, 2 or 3."),
        ({"type": "roll", "army": "blue", "total": 4}, "Blue can only roll 1, 2 or 3."),
        ({"type": "hit", "figures": ["red-general"]}, "It is Red's turn, and an army cannot hit its own figures."),
        ({"type": "hit", "figures": ["blue-gate", "blue-general"]}, "Blue's General is already down."),
        ({"type": "hit", "figures": ["blue-tower-2"]}, "Blue's tower soldier 2 is not in this game."),
        (step("red-general"), "Red's General never moves. Only the walkers do."),
        (step("blue-walker-1"), "It is Red's turn, so Blue's walker 1 must wait."),
        (step("red-walker-2"), "Red's walker 1 is in the way."),
        (step("red-walker-2", "back"), "Red's walker 2 is on his circle, and cannot go further back."),
        (step("red-walker-3"), "Red's walker 3 is down, and cannot move."),
        (place("red-walker-2", 1), "Red's walker 1 is in the way."),
        (place("red-walker-2", 12), "Nobody may go past the end of the Woods."),
        (place("red-walker-2", 0), "The path has only the spaces 1 to 17."),
        ({"type": "remove", "figure": "blue-general"}, "Blue's General is already down."),
        ({"type": "restore", "figure": "blue-gate"}, "Blue's gate soldier is already standing."),
        ({"type": "answer", "question": 1, "answer": "count"}, "That question has already been settled."),
        ({"type": "undo", "target": 1}, "Something else has happened since. Look at Undo again."),
        ({"type": "bypass", "node": "castle", "input": "moat"}, "That sensor watches no figure in this game."),
        ({"type": "bypass", "node": "castle", "input": "gate"}, "That sensor is working: it reads set."),
    ],
)
def test_an_action_against_the_rules(table, action, sentence):
    table.start(general_is_dead=True, left_out=["blue-tower-2"])
    table.red_rolls(2, 3)
    table.hit("blue-general")
    table.tap("remove", figure="red-walker-3")
    table.tap(**place("red-walker-1", 1))

    refusal = table.refusal(**action)

    assert refusal.message == sentence
    assert not isinstance(refusal, Malformed)


def test_a_shot_at_the_wrong_moment(table):
    table.new_game()
    assert table.refusal("miss").message == "The game has not started yet. Tap Start first."
    table.tap("start")
    assert table.refusal("miss").message == "Roll the dice first. Red begins."
    table.red_rolls(1, 1)
    table.tap("pause")
    assert table.refusal("miss").message == "The game is paused. Tap Resume first."
    table.tap("resume")
    table.step("red-walker-1")
    assert table.refusal("miss").message == "Red has started moving, and cannot fire again this turn."
    table.step("red-walker-1")
    refusal = table.refusal("miss")
    assert (refusal.code, refusal.message) == ("no-points", "Red has no Battle Points left.")
    table.blue_rolls(1, 1)
    table.hit(*all_but("red"))
    assert table.refusal("miss").message == "The game is over."


@pytest.mark.parametrize(
    "action",
    [
        {"type": "charge"},
        {"type": ["roll"]},
        {"type": "roll"},
        {"type": "roll", "army": "green"},
        {"type": "roll", "army": "blue", "total": True},
        {"type": "roll", "army": "blue", "total": 2.0},
        {"type": "roll", "army": "blue", "dice": ["1", "2"]},
        {"type": "roll", "army": "blue", "dice": [1, 2], "total": 3},
        {"type": "roll", "army": "blue", "dices": [1, 2]},
        {"type": "hit", "figures": []},
        {"type": "hit", "figures": "blue-gate"},
        {"type": "hit", "figures": ["blue-dragon"]},
        {"type": "remove", "figure": ""},
        {"type": "restore"},
        {"type": "place", "figure": "red-walker-1"},
        {"type": "answer", "question": 1, "answer": "maybe"},
        {"type": "miss", "\ud800": 1},
        step("red-walker-1", "up"),
    ],
    ids=ascii,
)
def test_an_action_of_the_wrong_shape_is_malformed(firing, action):
    assert isinstance(firing.refusal(**action), Malformed)


@pytest.mark.parametrize(
    ("players", "options", "named"),
    [
        (["Ada"], None, "the players"),
        ({"green": "Ada"}, None, "green"),
        ({"red": "A" * 41}, None, "40 letters"),
        (None, [], "the options"),
        (None, {"generals_dead": True}, "generals_dead"),
        (None, {"general_is_dead": 1}, "general_is_dead"),
        (None, {"left_out": ["blue-dragon"]}, "blue-dragon"),
        (None, {"left_out": all_but("red")}, "Red needs at least one figure"),
        (None, {"dice": []}, "A die needs"),
        (None, {"board": {"spaces": 9}}, "The Woods"),
        (None, {"goal": "castle"}, "goal"),
        (None, {"goal": True}, "goal"),
        (None, {"goal": 0}, "at least 1"),
        (None, {"goal": 3, "left_out": all_but("blue", "blue-gate")}, "Blue has only 1"),
        (None, {"goal": "general", "left_out": ["red-general"]}, "Red's is left out"),
        (None, {"minutes": 0}, "more than 0"),
        (None, {"minutes": float("nan")}, "more than 0"),
        (None, {"bonus": {"green": 1}}, "green"),
        (None, {"bonus": {"red": -1}}, "from 0 to 20"),
        (None, {"free_fire": True, "bonus": {"red": 1}}, "no bonus"),
        (None, {"free_fire": True, "general_is_dead": True}, "no dice"),
    ],
)
def test_a_bad_new_game_is_malformed_and_says_why(players, options, named):
    with pytest.raises(Malformed, match=named):
        GAME.setup(players, options, TABLE_FILE)


def test_a_new_game_takes_its_defaults_from_the_table_file_and_can_be_asked_for_again():
    table_file = {"board": {"spaces": 19, "woods": [8, 12]}, "dice": {"faces": [1, 2]}}

    printed_rules = {"free_fire": False, "goal": "army", "minutes": None, "bonus": {}}

    setup = GAME.setup({"red": " Ada "}, None, table_file)

    assert setup == {
        "players": {"red": "Ada", "blue": "Blue"},
        "options": {"general_is_dead": False, "left_out": [], **table_file, **printed_rules},
        "referee": msgspec.to_builtins(Times()),
        "playset": None,
    }
    assert GAME.setup(setup["players"], setup["options"], TABLE_FILE) == setup
