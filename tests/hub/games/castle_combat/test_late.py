"""Events are judged by when they happened."""

from battlekeep_hub.games.contract import SensorEvent
from support.castle import all_but


def test_a_late_hit_counts_for_the_turn_in_which_it_happened_and_is_not_spoken(firing):
    firing.wait(10)
    firing.blue_rolls(1, 1)
    firing.wait(10)
    firing.trip("gate", ago=15)

    assert (firing.down, firing.points, firing.asked) == ({"blue-gate"}, 2, [])
    assert firing.view["calls"][-1]["late"]


def test_a_tilt_that_arrives_after_the_step_that_followed_it_is_scored(firing):
    firing.step("red-walker-1")
    firing.trip("blue-walker-1", ago=0.25)

    assert (firing.down, firing.points, firing.asked) == ({"blue-walker-1"}, 3, [])


def test_balls_are_told_apart_by_when_they_hit(firing):
    firing.trip("gate", ago=1)
    firing.trip("tower-1")
    assert firing.points == 4

    firing.trip("tower-2", ago=2)
    assert firing.points == 3


def test_a_late_weapon_switch_is_the_shot_that_made_a_hit_already_scored(firing):
    firing.trip("gate")
    firing.trip("cannon", ago=1)

    assert firing.points == 4


def test_a_hit_whose_time_is_unknown_is_a_question(firing):
    firing.trip("gate", "tower-1", ago=None)
    firing.survey()
    assert (firing.down, firing.asked) == (set(), [("late", {"blue-gate", "blue-tower-1"})])

    firing.answer("count")
    assert (len(firing.down), firing.points) == (2, 4)


def test_a_target_set_again_and_hit_before_its_node_rebooted_is_a_question(firing):
    firing.trip("gate")
    firing.tap("undo")
    firing.falls_silent("castle")
    firing.wait(60)
    firing.returns("castle", pending=True)
    firing.give(SensorEvent, "castle", "gate", firing.wiring["gate"][1], "set", None, False)
    firing.trip("gate", ago=None)

    assert firing.asked == [("late", {"blue-gate"})]


def test_a_setting_whose_time_is_unknown_does_not_end_a_fault(firing):
    firing.survey({"gate": "fault"})
    firing.give(SensorEvent, "castle", "gate", firing.wiring["gate"][1], "set", None, False)
    firing.trip("gate")

    assert (firing.down, firing.asked) == (set(), [])


def test_a_hit_older_than_a_correction_of_that_figure_is_only_logged(firing):
    firing.hit("blue-gate")
    firing.tap("restore", figure="blue-gate")
    firing.trip("gate", ago=5)

    assert (firing.down, firing.asked) == (set(), [])
    assert firing.ruling == "Only logged: it happened before a player corrected Blue's gate soldier."


def test_a_late_hand_casts_doubt_on_a_hit_already_scored(firing):
    firing.trip("gate")
    firing.trip("castle-guard", ago=0.2)
    assert (firing.down, firing.asked) == ({"blue-gate"}, [("hand", {"blue-gate"})])

    firing.answer("ignore")
    assert (firing.down, firing.points) == (set(), 5)


def test_a_late_hand_casts_no_doubt_on_a_players_own_word(firing):
    firing.hit("blue-gate")
    firing.trip("castle-guard", ago=1)

    assert firing.asked == []


def test_late_word_that_the_hand_had_gone_clears_the_hit(firing):
    firing.trip("castle-guard", ago=8)
    firing.trip("gate")
    firing.set("castle-guard", ago=5)

    assert (firing.down, firing.points, firing.asked) == ({"blue-gate"}, 4, [])


def test_a_late_shot_that_took_the_last_point_casts_doubt_on_the_hit_after_it(firing):
    for _ in range(4):
        firing.tap("miss")
    firing.wait(10)
    firing.trip("gate")
    firing.trip("tower-1", ago=5)

    assert (len(firing.down), firing.asked) == (2, [("shot", {"blue-gate"})])


def test_a_late_trigger_can_show_that_a_scored_hit_was_a_bump(firing):
    firing.trip("gate")
    firing.wait(30)
    firing.blue_rolls(1, 1)
    firing.trip("shield-1", ago=30)

    assert firing.asked == [("bump", {"blue-gate", "red-shield-1"})]


def test_a_hit_that_overtakes_the_set_before_it_is_not_lost(firing):
    firing.trip("gate")
    firing.tap("undo")
    firing.wait(20)
    firing.trip("gate")
    assert firing.down == set()

    firing.set("gate", ago=10)
    assert firing.down == {"blue-gate"}


def test_a_walker_moved_during_an_outage_raises_no_question(firing):
    firing.wait(30)
    firing.blue_rolls(1, 1)
    firing.trip("red-walker-1", ago=20)
    firing.set("red-walker-1", ago=18)
    firing.wait(10)

    assert (firing.down, firing.asked) == (set(), [])


def test_a_restart_disturbs_nothing_and_the_hits_of_the_outage_count(firing):
    firing.trip("tower-1")
    firing.wait(30)
    before = firing.view
    firing.state = firing.folded()
    firing.falls_silent("castle", "siege")
    assert firing.view == before | {"by_tap": firing.view["by_tap"], "set_again": []}

    firing.trip("gate", ago=20)
    firing.returns("castle", "siege")
    assert (firing.down, firing.points, firing.asked) == ({"blue-tower-1", "blue-gate"}, 3, [])


def test_a_hit_from_before_a_pause_counts_and_one_from_within_it_does_not(firing):
    firing.tap("pause")
    firing.wait(5)
    firing.trip("gate", ago=8)
    firing.tap("resume")
    firing.trip("tower-1", ago=2)

    assert (firing.down, firing.ruling) == ({"blue-gate"}, "Only logged: the game was paused.")


def test_the_army_that_fell_first_has_lost_whichever_is_heard_of_first(table):
    table.start(left_out=all_but("blue", "blue-gate") + all_but("red", "red-general"))
    table.red_rolls(1, 1)
    table.wait(10)
    table.blue_rolls(1, 1)
    table.wait(10)
    table.trip("barrier-centre")
    table.trip("gate", ago=15)

    assert table.view["winner"] == "red"


def test_a_hit_that_lacked_a_point_is_scored_once_an_earlier_one_proves_doubtful(table):
    table.start()
    table.red_rolls(1, 1)
    table.tap("miss")
    table.wait(10)
    table.trip("gate")
    table.wait(10)
    table.trip("tower-1")
    assert table.asked == [("shot", {"blue-tower-1"})]

    table.trip("shield-1", ago=10)
    assert table.asked == [("bump", {"blue-gate", "red-shield-1"})]
    table.answer("ignore")
    assert (table.down, table.points) == ({"blue-tower-1"}, 0)


def test_old_news_of_a_target_does_not_shorten_the_time_in_which_it_may_slip(firing):
    firing.trip("gate")
    firing.set("gate")
    firing.set("gate", ago=9)
    firing.tap("undo")
    firing.trip("gate")

    assert firing.asked == [("slip", {"blue-gate"})]


def test_old_news_of_a_target_does_not_pass_for_its_being_set_again(firing):
    firing.trip("gate")
    firing.trip("gate", ago=9)
    firing.tap("undo")
    firing.set("gate", ago=8)
    firing.wait(10)
    firing.trip("gate")

    assert (firing.down, firing.asked) == (set(), [])
