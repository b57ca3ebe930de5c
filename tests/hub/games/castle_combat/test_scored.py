"""What is plain is scored at once."""

import pytest

from battlekeep_common.protocol.wiring import InputSpec


def test_a_hit_on_the_army_under_fire_is_a_casualty_and_costs_a_point(firing):
    firing.trip("keep-doors")

    assert (firing.down, firing.points, firing.asked) == ({"blue-general"}, 4, [])
    assert firing.ruling == "Blue's General is down. It cost Red 1 point."
    assert (firing.spoken[-1], firing.view["calls"][-1]["sound"]) == (
        "Blue's General is down! What a shot, Red!",
        "general",
    )


def test_more_who_fall_within_a_second_and_a_half_of_the_first_are_the_same_ball(firing):
    firing.trip("gate")
    firing.wait(1.4)
    firing.trip("blue-walker-1")
    assert (len(firing.down), firing.points) == (2, 4)

    firing.wait(0.2)
    firing.trip("tower-1")
    assert (len(firing.down), firing.points) == (3, 3)


@pytest.mark.parametrize("seconds", [0, 0.05, 0.2, 1])
def test_a_tapped_hit_is_a_shot_of_its_own_however_soon_it_follows_a_sensors(firing, seconds):
    firing.trip("gate")
    firing.wait(seconds)
    firing.hit("blue-tower-1")

    assert firing.points == 3


def test_a_hit_that_seems_a_moment_older_than_the_weapon_switch_is_its_shot(firing):
    firing.trip("gate", ago=0.05)
    firing.trip("cannon")

    assert firing.points == 4


def test_the_last_point_pays_for_all_that_its_ball_fells(firing):
    for _ in range(4):
        firing.tap("miss")
    firing.trip("gate", "tower-1")

    assert (len(firing.down), firing.points, firing.asked) == (2, 0, [])


def test_a_figure_whose_trigger_and_tilt_both_report_is_one_casualty(table):
    table.wiring["gate-tilt"] = ("castle", InputSpec(sensor="tilt", figures=("blue-gate",)))
    table.start()
    table.red_rolls(2, 3)
    table.trip("gate")
    table.wait(2)
    table.trip("gate-tilt")

    assert (table.down, table.points) == ({"blue-gate"}, 4)
    assert table.ruling == "Only logged: Blue's gate soldier is already down."


def test_a_trigger_fells_whichever_of_its_figures_still_stand(firing):
    firing.hit("blue-ledge-1")
    firing.wait(5)
    firing.trip("keep-ledge")

    assert (firing.down, firing.points) == ({"blue-ledge-1", "blue-ledge-2"}, 3)


def test_an_input_is_known_by_its_figures_and_not_by_its_name(table):
    table.wiring["gate"] = ("shed", InputSpec(sensor="range", figures=("blue-tower-2", "blue-general")))
    table.start()
    table.red_rolls(2, 3)
    table.trip("gate")

    assert table.down == {"blue-tower-2", "blue-general"}


def test_misses_are_unknown_until_one_is_tapped(firing):
    assert not firing.view["counting"]
    firing.tap("miss")

    assert (firing.view["counting"], firing.points) == (True, 4)


def test_a_weapon_switch_costs_a_point_and_a_hit_within_three_seconds_is_that_shot(firing):
    firing.trip("cannon")
    assert (firing.points, firing.view["counting"]) == (4, True)

    firing.wait(2.9)
    firing.trip("gate")
    assert (firing.down, firing.points) == ({"blue-gate"}, 4)


def test_a_hit_over_three_seconds_after_a_weapon_switch_is_another_shot(firing):
    firing.trip("cannon")
    firing.wait(3.1)
    firing.trip("gate")

    assert firing.points == 3


def test_a_tap_describes_the_weapons_shot_even_on_the_last_point_but_only_for_three_seconds(table):
    table.start()
    table.red_rolls(1, 1)
    table.trip("cannon")
    table.tap("miss")
    assert table.points == 1
    table.wait(5)
    table.trip("cannon")
    table.wait(2.9)
    table.hit("blue-gate")
    assert (table.down, table.points) == ({"blue-gate"}, 0)

    table.tap("undo")
    assert table.view["can"]["miss"]
    table.tap("miss")
    assert not table.view["can"]["miss"]


def test_a_weapon_switch_is_only_logged_with_no_point_left_out_of_turn_or_after_a_step(table):
    table.start()
    table.red_rolls(1, 1)
    table.trip("crossbow")
    assert (table.points, table.ruling) == (2, "Only logged: it was not Blue's turn.")
    table.trip("cannon", "cannon", "cannon")
    assert (table.points, table.ruling) == (0, "Only logged: Red had no Battle Points left.")
    table.blue_rolls(1, 1)
    table.step("blue-walker-1")
    table.trip("crossbow")
    assert (table.points, table.ruling) == (1, "Only logged: Blue had started moving.")


def test_a_hit_after_a_step_or_a_lull_is_simply_a_hit(firing):
    firing.step("red-walker-1")
    firing.wait(900)
    firing.trip("gate")

    assert (firing.down, firing.points, firing.asked) == ({"blue-gate"}, 3, [])


def test_a_trigger_within_two_seconds_of_its_own_armys_roll_counts_for_the_turn_before(firing):
    firing.blue_rolls(2, 2)
    firing.wait(1.9)
    firing.trip("gate")

    assert (firing.down, firing.points, firing.asked) == ({"blue-gate"}, 4, [])
    assert firing.ruling.endswith("It cost Red 1 point of turn 1.")


def test_the_grace_after_a_roll_holds_though_the_turn_before_had_moved(firing):
    firing.step("red-walker-1")
    firing.wait(10)
    firing.blue_rolls(2, 2)
    firing.trip("gate")

    assert (firing.down, firing.points, firing.asked) == ({"blue-gate"}, 4, [])


def test_tilts_and_taps_get_no_such_grace(firing):
    firing.step("red-walker-1")
    assert firing.refusal("hit", figures=["blue-gate"]).code == "already-moved"

    firing.blue_rolls(1, 1)
    firing.trip("blue-walker-2")
    assert firing.down == set()
    assert firing.refusal("hit", figures=["blue-gate"]).code == "own-army"


def test_the_roll_button_rolls_for_the_army_that_is_next(table):
    table.start()
    table.trip("roll-button")
    assert table.view["turn"] == "red"
    table.wait(4)
    table.trip("roll-button")

    assert (table.view["turn"], table.points) == ("blue", sum(table.view["roll"]["dice"]))


def test_the_roll_button_does_nothing_in_set_up(table):
    table.new_game()
    table.trip("roll-button")

    assert (table.view["phase"], table.ruling) == ("setup", "Only logged: nobody was playing then.")


def test_a_double_press_passes_one_turn_and_costs_one_miss(firing):
    for button in ("roll-button", "miss-button"):
        firing.trip(button)
        firing.wait(0.5)
        firing.trip(button)
        assert firing.ruling == "The button did nothing. It was pressed twice."

    assert (firing.view["turn"], firing.points) == ("blue", firing.view["roll"]["total"] - 1)


def test_a_stale_press_does_nothing(firing):
    for ago in (5, None):
        firing.trip("roll-button", "miss-button", ago=ago)

    assert (firing.view["turn"], firing.points) == ("red", 5)


def test_the_miss_button_obeys_the_rules(firing):
    firing.step("red-walker-1")
    firing.trip("miss-button")

    assert firing.points == 4
    assert firing.ruling == "The button did nothing. Red has started moving, and cannot fire again this turn."


def test_a_hit_with_no_point_left_is_simply_a_hit(table):
    table.start()
    table.red_rolls(1, 1)
    for name in ("gate", "tower-1", "tower-2"):
        table.wait(5)
        table.trip(name)

    assert (len(table.down), table.points, table.asked) == (3, 0, [])
