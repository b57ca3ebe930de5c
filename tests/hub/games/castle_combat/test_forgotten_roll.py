"""A forgotten roll is no question: a clean casualty of the army whose turn it is begins the other army's turn."""

import pytest


def turn(table):
    return table.view["turn"], table.view["turn_number"]


def test_the_turn_passes_by_itself_and_a_roll_entered_late_pays_for_the_shot(firing):
    firing.trip("shield-1")
    assert (turn(firing), firing.asked, firing.view["roll"]["total"]) == (("blue", 2), [], None)
    assert (firing.view["can"]["late_roll"]["army"], firing.view["can"]["roll"]["army"]) == ("blue", "red")

    firing.blue_rolls(1, 2)
    assert (turn(firing), firing.points, firing.view["can"]["late_roll"]) == (("blue", 2), 2, None)


def test_the_roll_need_never_be_entered(firing):
    firing.trip("shield-1")
    firing.wait(20)
    firing.red_rolls(1, 1)

    assert (turn(firing), firing.points) == (("red", 3), 2)


def test_the_first_roll_can_be_forgotten_too(table):
    table.start()
    table.trip("gate")

    assert turn(table) == ("red", 1)


@pytest.mark.parametrize("after", [5, 30])
def test_if_he_is_put_back_the_turn_goes_back_with_him(firing, after):
    firing.trip("shield-1")
    firing.put_back("shield-1", after=after)

    assert (turn(firing), firing.points) == (("red", 1), 5)


def test_it_passes_again_if_the_players_say_that_a_ball_hit_him(firing):
    firing.trip("shield-1")
    firing.put_back("shield-1", after=30)
    firing.answer("count")

    assert turn(firing) == ("blue", 2)


def test_red_shooting_on_after_an_accident_ends_up_in_one_turn(firing):
    firing.trip("shield-1")
    firing.wait(3)
    firing.trip("gate")
    firing.put_back("shield-1", after=3)

    assert (turn(firing), firing.points) == (("red", 1), 4)


def test_a_walker_who_was_moved_in_a_turn_that_goes_back_was_only_being_moved(firing):
    firing.trip("shield-1")
    firing.wait(2)
    firing.trip("red-walker-1")
    firing.put_back("red-walker-1", after=1)
    assert firing.unsure == {"red-walker-1"}
    firing.put_back("shield-1", after=1)

    assert firing.unsure == {"red-shield-1"}


@pytest.mark.parametrize("inputs", [("siege-guard", "shield-1"), ("shield-1", "gate"), ("red-walker-1",)])
def test_a_doubtful_fall_begins_no_turn(firing, inputs):
    firing.trip(*inputs)
    firing.wait(10)

    assert turn(firing) == ("red", 1)


def test_one_tap_mends_it_where_there_are_no_sensors(firing):
    assert "red-walker-1" in firing.view["can"]["hit_in_new_turn"]
    firing.tap("hit", figures=["red-walker-1"], new_turn=True)
    assert (turn(firing), firing.down) == (("blue", 2), {"red-walker-1"})

    firing.tap("undo")
    assert (turn(firing), firing.down) == (("red", 1), set())


def test_a_late_hit_is_charged_to_its_own_turn(firing):
    firing.blue_rolls(1, 1)
    firing.wait(10)
    firing.trip("gate", ago=15)

    assert (turn(firing), firing.points) == (("blue", 2), 2)
    assert firing.ruling.endswith("It cost Red 1 point of turn 1.")
    assert not any("gate" in words for words in firing.spoken)
