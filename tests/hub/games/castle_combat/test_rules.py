"""The rulebook, played by tap."""

import pytest

from battlekeep_hub.games.playset.pieces import TARGETS
from support.castle import all_but


def test_each_army_has_thirteen_figures_and_ten_of_them_all_walk(table):
    table.start()
    figures = table.view["figures"]

    assert [sum(name.startswith(army) for name in figures) for army in ("red", "blue")] == [13, 13]
    assert sum("space" in figure for figure in figures.values()) == 10
    assert len(TARGETS) == 15


def test_red_goes_first_and_turns_alternate(table):
    table.start()
    assert (table.view["turn"], table.points) == (None, 0)
    assert table.refusal("roll", army="blue").message == "Red goes first."

    table.red_rolls(1, 1)
    assert table.refusal("roll", army="red").code == "not-your-turn"
    table.blue_rolls(1, 2)
    assert (table.view["turn"], table.view["turn_number"]) == ("blue", 2)


def test_an_army_rolls_again_only_when_it_says_that_the_other_turn_was_never_entered(firing):
    firing.tap("roll", army="red", total=3, again=True)

    assert (firing.view["turn"], firing.points) == ("red", 3)


def test_battle_points_are_the_sum_of_two_dice(firing):
    assert firing.points == 5
    assert firing.view["roll"] == {"dice": [2, 3], "total": 5, "bonus": 0}


@pytest.mark.parametrize(("shots", "steps"), [(5, 0), (3, 2), (2, 3), (0, 5)])
def test_the_four_ways_to_spend_a_two_and_a_three(firing, shots, steps):
    for _ in range(shots):
        firing.tap("miss")
    firing.step("red-walker-1", times=steps)

    assert firing.points == 0
    assert firing.space("red-walker-1") == (steps or None)
    assert firing.refusal("miss").code == "no-points"
    assert firing.refusal("step", figure="red-walker-1", direction="forward").code == "no-points"


def test_one_shot_costs_one_point_however_many_it_fells(firing):
    firing.hit("blue-ledge-1", "blue-ledge-2")

    assert (firing.down, firing.points) == ({"blue-ledge-1", "blue-ledge-2"}, 4)


def test_two_tapped_hits_are_two_shots_however_quick(firing):
    firing.hit("blue-gate")
    firing.hit("blue-tower-1")

    assert firing.points == 3


def test_no_shot_may_follow_the_first_step(firing):
    firing.step("red-walker-1")

    assert firing.refusal("miss").code == firing.refusal("hit", figures=["blue-gate"]).code == "already-moved"


def test_points_left_over_are_lost(firing):
    firing.blue_rolls(1, 1)
    firing.red_rolls(1, 1)

    assert firing.points == 2


def test_the_turn_passes_at_the_next_roll_and_not_at_zero_points(firing):
    firing.step("red-walker-1", times=5)

    assert firing.view["turn"] == "red"


def test_an_army_wins_when_all_thirteen_of_the_other_are_hit(firing):
    *twelve, last = all_but("blue")
    firing.hit(*twelve)
    assert firing.view["winner"] is None

    firing.hit(last)
    assert (firing.view["phase"], firing.view["winner"], firing.view["settled"]) == ("over", "red", True)
    assert firing.spoken[-1] == "Red wins!"


def test_a_leaderless_army_rolls_one_die(table):
    table.start(general_is_dead=True)
    table.red_rolls(2, 3)
    table.trip("keep-doors")

    assert table.dice("blue") == 1
    assert table.view["can"]["roll"] == {"army": "blue", "totals": [1, 2, 3]}
    table.tap("roll", army="blue")
    assert len(table.view["roll"]["dice"]) == 1


def test_the_general_is_dead_is_off_unless_chosen(firing):
    firing.hit("blue-general")

    assert firing.dice("blue") == 2


def test_the_die_is_lost_from_the_next_roll_and_comes_back_with_the_general(table):
    table.start(general_is_dead=True)
    table.red_rolls(3, 3)
    table.tap("remove", figure="red-general")
    assert (table.points, table.dice("red")) == (6, 1)

    table.tap("restore", figure="red-general")
    assert table.dice("red") == 2


def test_ordinary_dice_can_be_chosen(table):
    table.start(dice=[1, 2, 3, 4, 5, 6])
    table.red_rolls(6, 5)

    assert table.points == 11


def test_the_tablet_rolls_the_games_own_dice(table):
    table.start()
    seen = set()
    for _ in range(60):
        table.tap("roll", army=table.view["can"]["roll"]["army"])
        assert table.points == sum(table.view["roll"]["dice"])
        seen |= {*table.view["roll"]["dice"]}

    assert seen == {1, 2, 3}


def test_each_army_steps_from_its_circles_onto_its_own_end_of_the_path(firing):
    firing.step("red-walker-1")
    firing.blue_rolls(1, 1)
    firing.step("blue-walker-1")

    assert (firing.space("red-walker-1"), firing.space("blue-walker-1")) == (1, 17)


def test_points_can_be_split_among_walkers_going_either_way(firing):
    firing.step("red-walker-1", times=3)
    firing.step("red-walker-2")
    firing.step("red-walker-1", "back")

    assert (firing.space("red-walker-1"), firing.space("red-walker-2"), firing.points) == (2, 1, 0)


def test_a_walker_may_step_back_onto_his_circle(firing):
    firing.step("red-walker-1")
    firing.step("red-walker-1", "back")

    assert (firing.space("red-walker-1"), firing.points) == (None, 3)


@pytest.mark.parametrize("blocker", ["red-walker-2", "blue-walker-1"])
def test_nobody_shares_a_space_or_jumps(firing, blocker):
    firing.tap("place", figure="red-walker-1", space=8)
    firing.tap("place", figure=blocker, space=9)

    assert firing.refusal("step", figure="red-walker-1", direction="forward").code == "space-taken"
    assert firing.view["can"]["step"]["red-walker-1"] == {"back": 7}


@pytest.mark.parametrize(
    ("board", "army", "furthest"),
    [(None, "red", 11), (None, "blue", 7), ({"spaces": 9, "woods": [4, 6]}, "red", 6)],
)
def test_nobody_passes_the_furthest_space_of_the_woods(table, board, army, furthest):
    table.start(board=board)
    table.red_rolls(1, 1)
    if army == "blue":
        table.blue_rolls(1, 1)
    table.tap("place", figure=f"{army}-walker-1", space=furthest)

    assert table.refusal("step", figure=f"{army}-walker-1", direction="forward").code == "past-the-woods"


def test_a_hit_walker_frees_his_space_and_returns_to_it_when_restored(firing):
    firing.tap("place", figure="blue-walker-1", space=9)
    firing.hit("blue-walker-1")
    assert firing.space("blue-walker-1") is None
    assert 9 in firing.view["can"]["place"]["red"]

    firing.tap("restore", figure="blue-walker-1")
    assert firing.space("blue-walker-1") == 9


def test_a_restored_walker_whose_space_is_taken_returns_to_his_circle(firing):
    firing.tap("place", figure="blue-walker-1", space=9)
    firing.hit("blue-walker-1")
    firing.tap("place", figure="red-walker-1", space=9)
    firing.tap("restore", figure="blue-walker-1")

    assert (firing.space("blue-walker-1"), firing.space("red-walker-1")) == (None, 9)


def test_two_walkers_who_fell_on_one_space_do_not_both_return_to_it(firing):
    for walker in ("blue-walker-1", "blue-walker-2"):
        firing.tap("place", figure=walker, space=9)
        firing.hit(walker)
    firing.tap("restore", figures=["blue-walker-1", "blue-walker-2"])

    assert (firing.space("blue-walker-1"), firing.space("blue-walker-2")) == (9, None)


def test_the_firing_line_is_at_the_foremost_standing_walker_and_falls_back_with_him(firing):
    firing.tap("place", figure="blue-walker-1", space=9)
    firing.tap("place", figure="blue-walker-2", space=14)
    lines = [firing.view["armies"]["blue"]["firing_line"]]
    for walker in ("blue-walker-1", "blue-walker-2"):
        firing.hit(walker)
        lines.append(firing.view["armies"]["blue"]["firing_line"])

    assert lines == [9, 14, None]


def test_placing_a_walker_is_free_and_is_not_a_step(firing):
    firing.tap("place", figure="red-walker-1", space=11)
    assert (firing.space("red-walker-1"), firing.points, firing.view["can"]["miss"]) == (11, 5, True)

    firing.tap("place", figure="red-walker-1", space=None)
    assert firing.space("red-walker-1") is None


def test_figures_left_out_are_absent_and_need_not_be_hit(table):
    table.start(left_out=all_but("blue", "blue-ledge-1"))
    table.red_rolls(1, 1)
    table.trip("gate")
    assert table.ruling == "Only logged: it watches no figure in this game."

    table.trip("keep-ledge")
    table.answer("count")
    assert (table.down, table.view["winner"], len(table.view["figures"])) == ({"blue-ledge-1"}, "red", 14)
