"""What is doubtful becomes a question."""

import pytest

from support.castle import all_but

FOUR = ("tower-1", "tower-2", "gate", "keep-doors")


def test_a_hit_after_the_first_step_is_asked_about_and_count_charges_it(firing):
    firing.step("red-walker-1")
    firing.wait(2.1)
    firing.trip("gate")
    assert (firing.down, firing.question["text"]) == (set(), "Blue's gate soldier fell. Did a ball hit him?")
    assert firing.question["answers"] == ["count", "ignore"]

    firing.answer("count")
    assert (firing.down, firing.points, firing.asked) == ({"blue-gate"}, 3, [])


def test_a_hit_with_no_points_left_is_asked_about_and_never_takes_points_below_zero(firing):
    for _ in range(5):
        firing.tap("miss")
    firing.trip("gate", "tower-1")
    assert firing.asked == [("shot", {"blue-gate", "blue-tower-1"})]

    firing.answer("count")
    assert (len(firing.down), firing.points) == (2, 0)


def test_a_hit_before_the_first_roll_is_asked_about_and_that_roll_pays_for_it(table):
    table.start()
    table.trip("gate")
    assert table.asked == [("shot", {"blue-gate"})]

    table.red_rolls(1, 1)
    table.answer("count")
    assert (table.down, table.points) == ({"blue-gate"}, 1)


@pytest.mark.parametrize(("seconds", "asked"), [(179, []), (181, [("shot", {"blue-gate"})])])
def test_a_hit_after_three_minutes_of_nothing_is_asked_about(firing, seconds, asked):
    firing.wait(100)
    firing.trip("tower-1")
    firing.wait(seconds)
    firing.trip("gate")

    assert firing.asked == asked


@pytest.mark.parametrize(("gone_for", "asked"), [(None, True), (0.9, True), (1.1, False)])
def test_a_hit_while_a_hand_is_near_or_just_after_is_asked_about(firing, gone_for, asked):
    firing.trip("castle-guard")
    firing.wait(4)
    if gone_for:
        firing.set("castle-guard")
        firing.wait(gone_for)
    firing.trip("gate")

    assert (firing.asked, firing.down) == (([("hand", {"blue-gate"})], set()) if asked else ([], {"blue-gate"}))


def test_a_hand_at_the_other_armys_targets_casts_no_doubt(firing):
    firing.trip("siege-guard", "gate")

    assert firing.down == {"blue-gate"}


def test_a_guard_with_a_fault_casts_no_doubt(firing):
    firing.trip("castle-guard")
    firing.survey({"castle-guard": "fault"})
    firing.trip("gate")

    assert firing.down == {"blue-gate"}


def test_a_hand_still_casts_doubt_when_a_status_leaves_its_guard_out(firing):
    firing.trip("castle-guard")
    firing.survey({"castle-guard": "missing"})
    firing.trip("gate")

    assert firing.asked == [("hand", {"blue-gate"})]


def test_a_hand_that_only_a_status_shows_still_casts_doubt(firing):
    firing.survey({"castle-guard": "hit"})
    firing.trip("gate")

    assert firing.asked == [("hand", {"blue-gate"})]


def test_an_armys_own_trigger_is_asked_about_and_its_later_hits_join_the_question(firing):
    firing.trip("shield-1")
    firing.wait(20)
    firing.trip("shield-2")

    assert firing.asked == [("own", {"red-shield-1", "red-shield-2"})]
    assert firing.question["answers"] == ["count", "ignore", "their-turn"]
    assert firing.question["roll"] == {"army": "blue", "totals": [2, 3, 4, 5, 6]}


@pytest.mark.parametrize(
    ("roll", "total", "points"), [({"dice": [2, 2]}, 4, 2), ({"total": 3}, 3, 1), ({}, None, 4)], ids=str
)
def test_their_turn_begins_the_forgotten_turn_and_scores_the_hits_there(firing, roll, total, points):
    firing.trip("shield-1")
    firing.wait(20)
    firing.trip("shield-2", "red-walker-1")
    firing.answer("their-turn", **roll)

    assert (firing.view["turn"], firing.view["roll"]["total"], firing.points) == ("blue", total, points)
    assert (firing.down, firing.asked) == ({"red-shield-1", "red-shield-2", "red-walker-1"}, [])


def test_their_turn_is_no_longer_offered_once_the_other_army_has_rolled(firing):
    firing.trip("shield-1")
    firing.blue_rolls(1, 1)

    assert firing.question["answers"] == ["count", "ignore"]
    assert firing.refusal("answer", question=firing.question["id"], answer="their-turn").code == "wrong-answer"


def test_counting_an_armys_own_accident_costs_it_no_point(firing):
    firing.trip("shield-1")
    firing.answer("count")

    assert (firing.down, firing.points) == ({"red-shield-1"}, 5)


def test_a_walker_who_tilts_in_his_own_turn_is_being_moved(firing):
    undo = firing.view["undo"]
    firing.trip("red-walker-1")
    firing.wait(4.9)
    assert (firing.asked, firing.view["set_again"]) == ([], [])
    firing.set("red-walker-1")
    firing.wait(60)

    assert (firing.down, firing.asked, firing.view["undo"]) == (set(), [], undo)


def test_a_walker_still_down_after_five_seconds_is_asked_about_until_he_stands(firing):
    firing.trip("red-walker-1")
    firing.wait(5.1)
    assert firing.asked == [("walker", {"red-walker-1"})]
    assert "their-turn" in firing.question["answers"]

    firing.set("red-walker-1")
    firing.wait(2.5)
    assert (firing.asked, firing.down, firing.points) == ([], set(), 5)
    assert firing.spoken == ["Red rolled 5.", "Red's walker 1 is back up. No hit!"]


def test_a_walker_still_down_at_the_next_roll_is_asked_about(firing):
    firing.trip("red-walker-1")
    firing.blue_rolls(1, 1)

    assert firing.asked == [("walker", {"red-walker-1"})]


def test_a_walker_just_moved_can_be_shot_at_once(firing):
    firing.trip("red-walker-1")
    firing.set("red-walker-1")
    firing.blue_rolls(1, 1)
    firing.trip("red-walker-1")

    assert firing.down == {"red-walker-1"}


def test_four_inputs_together_are_one_question_and_ignore_takes_back_their_point(firing):
    firing.trip(*FOUR, "blue-walker-1")
    assert [(kind, len(figures)) for kind, figures in firing.asked] == [("bump", 5)]

    firing.answer("ignore")
    assert (firing.down, firing.points, firing.spoken) == (set(), 5, ["Red rolled 5."])
    assert len(firing.view["set_again"]) == 5


def test_four_inputs_over_more_than_a_second_and_a_half_are_no_bump(firing):
    for name in FOUR:
        firing.trip(name)
        firing.wait(0.51)

    assert (len(firing.down), firing.asked) == (4, [])


def test_both_armies_triggers_together_are_a_bump_and_count_fells_only_the_army_under_fire(firing):
    firing.trip("shield-1", "gate")
    assert firing.asked == [("bump", {"red-shield-1", "blue-gate"})]

    firing.answer("count")
    assert (firing.down, firing.points, firing.view["set_again"]) == ({"blue-gate"}, 4, ["red-shield-1"])


def test_guards_weapons_buttons_and_the_moving_armys_tilts_never_join_a_bump(firing):
    firing.trip("siege-guard", "cannon", "miss-button", "red-walker-1", "red-walker-2", *FOUR[:3])

    assert (len(firing.down), firing.asked) == (3, [])


def test_the_walls_three_pieces_count_as_one(firing):
    firing.trip("wall-left", "wall-middle", "wall-right", "gate", "tower-1")

    assert (len(firing.down), firing.points, firing.asked) == (5, 4, [])


def test_the_fanfare_waits_until_a_bump_is_ruled_out(table):
    table.start(left_out=all_but("blue", "blue-gate"))
    table.red_rolls(1, 1)
    table.trip("gate")
    table.wait(1.5)
    assert (table.view["winner"], table.view["settled"], "Red wins!" in table.spoken) == ("red", False, False)

    table.wait(0.5)
    assert (table.view["settled"], table.spoken[-1]) == (True, "Red wins!")


def test_ignoring_a_bump_takes_back_a_win(table):
    table.start(left_out=all_but("blue", "blue-gate"))
    table.red_rolls(1, 1)
    table.trip("gate", "shield-1")
    table.wait(60)
    assert (table.view["phase"], table.view["settled"]) == ("over", False)

    table.answer("ignore")
    assert (table.view["phase"], table.view["winner"], table.points) == ("playing", None, 2)


def test_figures_that_read_hit_when_play_resumes_are_one_question(firing):
    firing.tap("pause")
    firing.trip("gate", "shield-1", "tower-1")
    firing.set("tower-1")
    firing.tap("resume")

    assert firing.asked == [("unexplained", {"blue-gate", "red-shield-1"})]


def test_a_hit_in_a_pause_is_asked_about_though_its_node_has_since_fallen_silent(firing):
    firing.tap("pause")
    firing.trip("gate")
    firing.falls_silent("castle")
    firing.tap("resume")

    assert firing.asked == [("unexplained", {"blue-gate"})]


def test_a_hit_in_a_pause_is_asked_about_though_its_node_was_silent_at_start(table):
    table.offline = {"castle"}
    table.start()
    table.tap("pause")
    table.trip("gate")
    table.tap("resume")

    assert table.asked == [("unexplained", {"blue-gate"})]


def test_figures_that_read_hit_when_a_silent_node_returns_with_nothing_pending_are_one_question(firing):
    firing.falls_silent("castle")
    firing.returns("castle", levels={"gate": "hit", "tower-1": "hit"}, pending=True)
    assert firing.asked == []

    firing.survey()
    assert firing.asked == [("unexplained", {"blue-gate", "blue-tower-1"})]
    firing.answer("ignore")
    assert not firing.survey().facts


def test_a_status_that_shows_a_hit_just_before_its_event_does_no_harm(firing):
    firing.survey({"gate": "hit"})
    firing.trip("gate", ago=0.1)

    assert (firing.down, firing.points, firing.asked) == ({"blue-gate"}, 4, [])
    firing.tap("undo")
    firing.survey()
    assert (firing.down, firing.asked) == (set(), [])


def test_an_open_question_never_blocks_play_and_count_charges_the_turn_in_which_it_happened(firing):
    firing.trip("castle-guard", "gate")
    firing.blue_rolls(1, 1)
    firing.red_rolls(3, 3)
    firing.answer("count")

    assert (firing.down, firing.points) == ({"blue-gate"}, 6)
    assert firing.ruling.endswith("It cost Red 1 point of turn 1.")


def test_a_question_closes_when_its_figures_are_all_down(firing):
    firing.trip("castle-guard", "keep-ledge")
    firing.hit("blue-ledge-1")
    assert firing.asked == [("hand", {"blue-ledge-2"})]

    firing.tap("remove", figure="blue-ledge-2")
    assert firing.asked == []
