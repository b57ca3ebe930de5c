"""Putting the toy right puts the score right."""

import pytest

from battlekeep_common.protocol.wiring import InputSpec
from support.castle import all_but


def put_back(table, *names, after=5):
    table.wait(after)
    table.set(*names)
    table.wait(2.5)


def test_a_casualty_who_is_put_back_is_asked_about_and_stays_down_until_the_answer(firing):
    firing.trip("gate")
    firing.wait(5)
    firing.set("gate")
    firing.wait(1.9)
    assert firing.asked == []

    firing.wait(0.5)
    assert (firing.asked, firing.down, firing.points) == ([("put-back", {"blue-gate"})], {"blue-gate"}, 4)
    assert firing.spoken[-1] == "Did a ball hit Blue's gate soldier?"


@pytest.mark.parametrize(("answer", "down", "points"), [("count", {"blue-gate"}, 4), ("ignore", set(), 5)])
def test_the_answer_about_him_is_final(firing, answer, down, points):
    firing.trip("gate")
    put_back(firing, "gate")
    firing.answer(answer)
    firing.wait(30)

    assert (firing.down, firing.points, firing.asked) == (down, points, [])


def hand_seen_a_moment_late(table):
    table.trip("gate")
    table.wait(0.4)
    table.trip("castle-guard")


def hand_that_had_just_gone(table):
    table.trip("castle-guard")
    table.set("castle-guard")
    table.wait(2)
    table.trip("gate")


def step_that_nobody_taps(table):
    table.trip("red-walker-1")
    table.wait(1)
    table.trip("gate")
    table.set("red-walker-1")


@pytest.mark.parametrize("accident", [hand_seen_a_moment_late, hand_that_had_just_gone, step_that_nobody_taps])
def test_with_another_sign_of_an_accident_the_referee_takes_the_hit_back_and_says_so(firing, accident):
    accident(firing)
    assert firing.down == {"blue-gate"}

    put_back(firing, "gate")
    assert (firing.down, firing.points, firing.asked) == (set(), 5, [])
    assert firing.spoken == ["Red rolled 5.", "Blue's gate soldier is back up. No hit!"]
    assert (firing.view["spared"]["figures"], firing.view["spared"]["by"]) == (["blue-gate"], "referee")


@pytest.mark.parametrize(("seconds", "asked"), [(40, [("put-back", {"blue-gate"})]), (46, [])])
def test_such_a_figure_who_is_put_back_slowly_is_still_asked_about(firing, seconds, asked):
    hand_seen_a_moment_late(firing)
    put_back(firing, "gate", after=seconds)

    assert (firing.down, firing.asked) == ({"blue-gate"}, asked)


def test_undo_overrules_the_referee_for_good(firing):
    hand_seen_a_moment_late(firing)
    put_back(firing, "gate")
    firing.tap("undo")
    firing.wait(30)

    assert (firing.down, firing.points, firing.asked) == ({"blue-gate"}, 4, [])


def test_the_hand_that_puts_him_back_is_no_sign_of_an_accident(firing):
    firing.trip("gate")
    firing.wait(3)
    firing.trip("castle-guard")
    put_back(firing, "gate", after=1)

    assert firing.asked == [("put-back", {"blue-gate"})]


def test_a_walker_who_is_only_lifted_in_the_enemys_turn_is_not_a_casualty(firing):
    firing.trip("blue-walker-1")
    put_back(firing, "blue-walker-1", after=0.8)

    assert (firing.down, firing.points, firing.asked) == (set(), 5, [])


def test_a_question_closes_once_all_its_figures_are_put_back_and_undo_asks_it_again(firing):
    firing.trip("castle-guard", "gate", "tower-1")
    put_back(firing, "gate")
    assert firing.asked == [("hand", {"blue-tower-1"})]
    put_back(firing, "tower-1")
    assert (firing.asked, firing.down, firing.points) == ([], set(), 5)

    firing.tap("undo")
    firing.wait(30)
    assert firing.asked == [("hand", {"blue-tower-1"})]


def test_a_bump_that_is_tidied_up_leaves_only_the_fair_hit_to_ask_about(firing):
    firing.trip("gate")
    firing.wait(1)
    firing.trip("shield-1")
    put_back(firing, "shield-1")
    firing.answer("count")

    assert (firing.down, firing.points) == ({"blue-gate"}, 4)


def test_a_target_that_is_fumbled_is_put_back_when_it_finally_stays(firing):
    firing.trip("gate")
    firing.wait(4)
    firing.set("gate")
    firing.wait(1)
    firing.trip("gate")
    put_back(firing, "gate", after=3)

    assert firing.asked == [("put-back", {"blue-gate"})]


@pytest.mark.parametrize(
    ("name", "first_try", "second_try", "asked"),
    [
        ("gate", 15, 10, [("put-back", {"blue-gate"})]),
        ("gate", 15, 31, []),
        ("gate", 21, 10, []),
        ("gate", 0.5, 25, []),
        ("blue-walker-1", 15, 10, []),
    ],
    ids=["tried in time", "stays too late", "tried too late", "sprang back", "a walker who is carried off"],
)
def test_a_target_whose_first_put_back_slipped_is_given_longer(firing, name, first_try, second_try, asked):
    firing.trip(name)
    (fallen,) = firing.down
    firing.wait(first_try)
    firing.set(name)
    firing.wait(1)
    firing.trip(name)
    put_back(firing, name, after=second_try)

    assert (firing.down, firing.asked) == ({fallen}, asked)


def seen_only_in_a_status(table):
    table.trip("gate")
    table.wait(5)
    table.survey({"gate": "set"})


def struck_and_not_held(table):
    table.wiring["gate"] = ("castle", InputSpec(sensor="switch", set_level="high", hold_ms=1, figures=("blue-gate",)))
    table.trip("gate")
    put_back(table, "gate")


def sprang_back(table):
    table.trip("gate")
    put_back(table, "gate", after=0.9)


def carried_off(table):
    table.trip("blue-walker-1")
    table.wait(4)
    table.set("blue-walker-1")
    table.wait(1.5)
    table.trip("blue-walker-1")


def set_much_later(table):
    table.trip("gate")
    put_back(table, "gate", after=21)


def tapped_by_a_player(table):
    table.hit("blue-gate")
    table.trip("gate")
    put_back(table, "gate")


def still_lying_beside_his_target(table):
    table.wiring["gate-tilt"] = ("castle", InputSpec(sensor="tilt", figures=("blue-gate",)))
    table.trip("gate", "gate-tilt")
    put_back(table, "gate")


@pytest.mark.parametrize(
    "story",
    [
        seen_only_in_a_status,
        struck_and_not_held,
        sprang_back,
        carried_off,
        set_much_later,
        tapped_by_a_player,
        still_lying_beside_his_target,
    ],
)
def test_what_is_no_evidence(firing, story):
    story(firing)
    firing.wait(30)

    assert (len(firing.down), firing.points, firing.asked) == (1, 4, [])


def test_a_question_about_a_walker_outlasts_his_being_carried_off(firing):
    firing.trip("red-walker-1")
    firing.wait(6)
    firing.set("red-walker-1")
    firing.wait(1)
    assert firing.asked == [("walker", {"red-walker-1"})]

    firing.trip("red-walker-1")
    firing.wait(30)
    assert firing.asked == [("walker", {"red-walker-1"})]


@pytest.mark.parametrize("upright_after", [1, 4])
def test_late_news_that_he_was_upright_only_for_a_moment_fells_him_again(firing, upright_after):
    firing.trip("blue-walker-1")
    put_back(firing, "blue-walker-1", after=upright_after)
    firing.trip("blue-walker-1", ago=1.5)
    firing.wait(30)

    assert (firing.down, firing.points, firing.asked) == ({"blue-walker-1"}, 4, [])


def test_a_real_shot_at_a_figure_who_was_put_back_answers_the_question_and_is_paid_for_once(firing):
    firing.trip("gate")
    put_back(firing, "gate")
    firing.wait(10)
    firing.trip("gate")
    firing.wait(30)

    assert (firing.down, firing.points, firing.asked) == ({"blue-gate"}, 4, [])


def test_the_refunded_point_pays_for_a_hit_that_lacked_one(firing):
    for _ in range(4):
        firing.tap("miss")
    hand_that_had_just_gone(firing)
    firing.wait(5)
    firing.trip("tower-1")
    assert firing.asked == [("shot", {"blue-tower-1"})]

    put_back(firing, "gate")
    assert (firing.down, firing.points, firing.asked) == ({"blue-tower-1"}, 0, [])


def test_the_times_are_those_that_the_game_began_with(table):
    table.table_file["referee"] = {"put_back_ms": 60_000}
    table.start()
    table.red_rolls(2, 3)
    table.trip("gate")
    put_back(table, "gate", after=45)

    assert table.asked == [("put-back", {"blue-gate"})]


@pytest.fixture
def last_figure(table):
    """Blue has only his gate soldier left."""
    table.start(left_out=all_but("blue", "blue-gate", "blue-tower-1"))
    table.red_rolls(2, 3)
    table.trip("tower-1")
    table.wait(30)
    return table


def test_a_win_is_unsettled_from_the_moment_that_its_last_casualty_is_put_back(last_figure):
    last_figure.trip("gate")
    last_figure.wait(5)
    last_figure.set("gate")
    assert not last_figure.view["settled"]

    last_figure.wait(30)
    assert not last_figure.view["settled"]
    last_figure.answer("ignore")
    assert last_figure.view["phase"] == "playing"


def test_the_fanfare_waits_longer_for_a_win_that_looks_like_an_accident(last_figure):
    hand_seen_a_moment_late(last_figure)
    last_figure.wait(19)
    assert not last_figure.view["settled"]

    last_figure.wait(2)
    assert last_figure.spoken[-1] == "Red wins!"


def test_a_guard_adds_no_facts_long_after_the_win_and_counts_again_if_that_is_undone(last_figure):
    last_figure.trip("gate")
    last_figure.wait(30)
    last_figure.trip("castle-guard")
    assert last_figure.journal[-1] == b"[]"

    last_figure.tap("undo")
    last_figure.set("gate")
    last_figure.survey()
    last_figure.wait(10)
    last_figure.trip("gate")
    assert last_figure.asked == [("hand", {"blue-gate"})]


def test_only_a_player_takes_back_a_win(last_figure):
    hand_seen_a_moment_late(last_figure)
    put_back(last_figure, "gate")

    assert (last_figure.view["winner"], last_figure.asked) == ("red", [("put-back", {"blue-gate"})])


@pytest.mark.parametrize("order", [("gate", "tower-1"), ("tower-1", "gate")])
def test_setting_the_castle_up_again_after_a_win_leaves_the_win_alone(last_figure, order):
    last_figure.trip("gate")
    for name in order:
        put_back(last_figure, name, after=4)

    assert (last_figure.view["winner"], last_figure.view["settled"], last_figure.asked) == ("red", True, [])


def test_a_walker_who_may_have_been_carried_off_and_stood_beside_the_board_is_left_to_the_players(firing):
    firing.trip("castle-guard", "blue-walker-1")
    for kind in ("set", "hit"):
        firing.wait(1.5)
        firing.event("blue-walker-1", kind)
    put_back(firing, "blue-walker-1")

    assert firing.asked == [("hand", {"blue-walker-1"})]


def test_a_walker_whom_their_turn_scored_unseen_can_still_be_put_back(firing):
    firing.trip("shield-1")
    firing.wait(8)
    firing.trip("red-walker-1")
    firing.answer("their-turn")
    put_back(firing, "red-walker-1", after=4)

    assert firing.asked == [("put-back", {"red-walker-1"})]


def test_two_accidents_that_end_the_game_and_are_both_put_back_are_not_tidying(table):
    table.start(goal=2)
    table.red_rolls(3, 3)
    for name in ("gate", "tower-1"):
        table.wait(2)
        table.trip(name)
    put_back(table, "gate", "tower-1", after=3)
    table.wait(30)

    assert (table.view["settled"], len(table.asked)) == (False, 2)


def test_a_question_about_a_walker_outlasts_any_number_of_his_steps(firing):
    firing.trip("blue-walker-1")
    put_back(firing, "blue-walker-1")
    firing.blue_rolls(3, 3)
    for _ in range(6):
        firing.trip("blue-walker-1")
        put_back(firing, "blue-walker-1", after=1)

    assert firing.asked == [("put-back", {"blue-walker-1"})]


def test_a_late_hit_is_seen_as_part_of_a_bump_whose_other_figure_has_fallen_again_since(firing):
    firing.trip("shield-1")
    put_back(firing, "shield-1", after=2)
    firing.trip("shield-1")
    firing.trip("gate", ago=4.5)

    assert (firing.down, firing.asked) == (set(), [("slip", {"red-shield-1"}), ("bump", {"blue-gate"})])
