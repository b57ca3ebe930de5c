"""Fair games, and games that end: `goal`, `bonus`, `minutes` and `finish`."""

import pytest

from battlekeep_hub.games.contract import HubStarted


def result(table):
    return table.view["phase"], table.view["winner"], table.view["ended_by"]


@pytest.mark.parametrize(("goal", "hits"), [("general", 3), (2, 2)])
def test_the_goal_can_be_the_general_or_a_number_of_figures(table, goal, hits):
    table.start(goal=goal)
    table.red_rolls(2, 3)
    for figure in ("blue-gate", "blue-tower-1", "blue-general")[:hits]:
        assert table.view["phase"] == "playing"
        table.hit(figure)

    assert result(table) == ("over", "red", "goal")


def test_a_bonus_is_added_to_every_roll_even_with_one_die(table):
    table.start(bonus={"blue": 2}, general_is_dead=True)
    table.red_rolls(2, 3)
    assert table.points == 5
    table.hit("blue-general")
    table.blue_rolls(3)

    assert (table.points, table.view["roll"]) == (5, {"dice": [3], "total": 3, "bonus": 2})
    assert table.ruling == "Blue rolled 3, and a bonus of 2 makes 5."


def test_a_forgotten_turn_has_its_bonus_too(table):
    table.start(bonus={"blue": 2})
    table.red_rolls(2, 3)
    table.trip("shield-1")
    table.blue_rolls(1, 1)

    assert table.points == 3


@pytest.mark.parametrize(("removed", "winner"), [([], None), (["blue-gate"], "red"), (["red-general"], "blue")])
def test_finish_gives_the_game_to_the_army_that_has_lost_fewer_and_can_be_undone(firing, removed, winner):
    for figure in removed:
        firing.tap("remove", figure=figure)
    firing.tap("pause")
    firing.tap("finish")
    assert result(firing) == ("over", winner, "finish")
    assert [player.won for player in firing.summary.players] == [winner == "red", winner == "blue"]

    firing.tap("undo")
    assert result(firing) == ("paused", None, None)


def test_a_finished_game_has_no_result_while_a_roll_call_could_change_it(firing):
    firing.trip("castle-guard", "gate")
    firing.tap("finish")
    assert (firing.view["winner"], firing.view["settled"]) == (None, False)
    assert firing.refusal("miss").code == "roll-call"

    firing.answer("count")
    assert (firing.view["winner"], firing.view["settled"]) == ("red", True)


def test_after_finish_only_a_hit_from_before_it_counts(firing):
    firing.tap("finish")
    firing.trip("tower-1")
    firing.trip("gate", ago=2)
    firing.answer("count")

    assert (firing.down, firing.view["winner"]) == ({"blue-gate"}, "red")


def test_when_the_time_is_up_blue_still_has_his_turn_and_reds_roll_ends_the_game(table):
    table.start(minutes=3)
    table.red_rolls(1, 1)
    table.wait(121)
    assert table.spoken[-1] == "One minute left!"
    table.wait(60)
    assert table.spoken[-1] == "Time is up! This is the last round."

    table.blue_rolls(1, 1)
    table.hit("red-general")
    assert table.view["can"]["roll_ends_game"]
    table.tap("roll", army="red")
    assert (*result(table), table.summary.turns) == ("over", "blue", "time", 2)


def test_red_cannot_gain_a_turn_after_the_last_round_by_forgetting_to_roll(table):
    table.start(minutes=1)
    table.red_rolls(1, 1)
    table.blue_rolls(1, 1)
    table.wait(61)

    assert table.refusal("hit", figures=["blue-gate"], new_turn=True).code == "time-up"


def test_free_fire_ends_at_once_and_a_hit_still_on_its_way_counts(table):
    table.start(free_fire=True, minutes=0.5)
    table.wait(30.1)
    assert result(table) == ("over", None, "time")

    table.trip("gate", ago=0.3)
    table.wait(2)
    table.trip("shield-1")
    table.wait(3)
    assert (*result(table), table.spoken[-1]) == ("over", "red", "time", "Red wins!")


def test_the_clock_stops_in_a_pause_and_while_the_hub_is_off(table):
    table.start(free_fire=True, minutes=1)
    table.wait(20)
    table.tap("pause")
    table.wait(600)
    table.tap("resume")
    table.wait(20)
    off_since = table.now
    table.now += 3_600_000
    table._decide(HubStarted, off_since)
    table.wait(19)
    assert table.view["phase"] == "playing"

    table.wait(2)
    assert (table.view["phase"], table.view["clock"]["elapsed_ms"]) == ("over", 60_000)


def test_the_clock_runs_on_when_finish_is_undone(table):
    table.start(free_fire=True, minutes=1)
    table.wait(30)
    table.tap("finish")
    table.wait(600)
    table.tap("undo")
    table.wait(29)

    assert (table.view["phase"], table.view["clock"]["running"]) == ("playing", True)


def test_finish_needs_no_roll_call_if_the_marked_figures_could_not_change_the_result(firing):
    firing.hit("blue-tower-1", "blue-tower-2")
    firing.wait(5)
    firing.trip("gate")
    firing.tap("finish")

    assert result(firing) == ("over", "red", "finish")
