from battlekeep_hub.games.contract import Result
from support.castle import all_but


def test_strength_is_given_at_the_start_and_after_each_turn(firing):
    firing.hit("blue-ledge-1", "blue-ledge-2")
    firing.blue_rolls(1, 1)
    firing.red_rolls(1, 1)
    firing.hit("blue-gate")
    firing.blue_rolls(1, 1)
    firing.hit("red-general")

    assert firing.summary.turns == 4
    assert firing.summary.strength == {"red": [13, 13, 13, 13, 12], "blue": [13, 11, 11, 10, 10]}


def test_accuracy_is_reported_when_misses_were_counted_throughout(table):
    table.start({"red": "Ada"}, left_out=all_but("blue", "blue-gate", "blue-ledge-1", "blue-ledge-2"))
    table.red_rolls(1, 2)
    table.trip("keep-ledge")
    table.tap("miss")
    table.blue_rolls(1, 1)
    table.trip("crossbow")
    table.red_rolls(1, 1)
    table.hit("blue-gate")
    table.answer("count")

    assert table.summary.players == [Result("red", "Ada", True, 3, 2), Result("blue", "Blue", False, 1, 0)]
    assert table.spoken[-1] == "Ada wins!"


def test_accuracy_is_unknown_when_nobody_counted_misses(firing):
    firing.hit(*all_but("blue"))

    assert firing.summary.players[0] == Result("red", "Red", True)


def test_accuracy_is_unknown_when_a_turn_may_hide_misses(firing):
    firing.hit("blue-gate")
    firing.blue_rolls(1, 1)
    firing.tap("miss")

    assert [player.shots for player in firing.summary.players] == [None, None]
