"""Every question has a true answer, and the Sensors page tells how each hit ended."""

import pytest

from battlekeep_hub.games.contract import Reading, SensorLevels

FOUR = ("tower-1", "tower-2", "keep-doors", "shield-1")


@pytest.mark.parametrize(
    "events", [("castle-guard", "gate"), ("shield-1",), ("gate", "shield-1"), [f"shield-{n}" for n in range(1, 5)]]
)
def test_yes_always_fells_the_figures_that_were_asked_about(firing, events):
    firing.trip(*events)
    question = firing.question
    assert "Did a ball hit" in question["text"]
    assert firing.spoken[-1].startswith("Did a ball hit")

    firing.answer(question["yes"])
    assert firing.down == {*question["at_stake"]} != set()


def test_yes_begins_a_forgotten_turn_and_names_the_child(table):
    table.start({"red": "Ada", "blue": "Ben"})
    table.red_rolls(2, 3)
    table.trip("shield-1")

    assert (table.question["yes"], table.question["labels"]["their-turn"]) == ("their-turn", "Yes! It's Ben's turn")


def test_a_questions_call_asks_about_the_figures_that_are_at_stake_now(firing):
    firing.trip("shield-1")
    firing.trip("shield-2")

    asked = [call["text"] for call in firing.view["calls"] if call["sound"] == "question"]
    assert asked == [firing.question["spoken"]] == ["Did a ball hit Red's shield soldier 1 and shield soldier 2?"]


def test_hits_fired_before_a_late_roll_are_paid_for_by_that_roll(firing):
    firing.trip("shield-1")
    firing.wait(8)
    firing.trip("shield-2")
    firing.blue_rolls(1, 2)
    firing.answer("count")

    assert (len(firing.down), firing.points) == (2, 1)


def test_a_fall_that_its_own_army_played_on_after_is_not_charged_to_the_next_roll(firing):
    firing.trip("shield-1")
    firing.step("red-walker-1")
    firing.blue_rolls(1, 2)
    firing.answer("count")

    assert firing.points == 3


def test_a_lying_walker_and_a_later_shot_are_two_questions(firing):
    firing.trip("red-walker-1")
    firing.wait(6)
    firing.trip("shield-1")
    assert firing.asked == [("walker", {"red-walker-1"}), ("own", {"red-shield-1"})]

    firing.tap("answer", question=firing.view["questions"][1]["id"], answer="their-turn")
    assert (firing.down, firing.asked) == ({"red-shield-1"}, [("walker", {"red-walker-1"})])


def test_their_turn_also_answers_the_questions_that_followed(firing):
    firing.trip("shield-1")
    firing.wait(8)
    firing.trip("red-walker-1")
    firing.wait(6)
    firing.tap("answer", question=firing.view["questions"][0]["id"], answer="their-turn", total=3)

    assert (len(firing.down), firing.points, firing.asked) == (2, 1, [])


def test_a_bump_is_one_question_though_it_shook_the_moving_armys_walkers_too(firing):
    firing.trip("red-walker-1", *FOUR, "red-walker-2")
    firing.wait(10)

    assert [(kind, len(figures)) for kind, figures in firing.asked] == [("bump", 6)]


def test_a_fair_hit_a_second_before_a_bump_is_kept(firing):
    firing.trip("gate")
    firing.wait(1)
    firing.trip(*FOUR)
    firing.answer("ignore")

    assert (firing.down, firing.points) == ({"blue-gate"}, 4)


def test_after_no_the_tablet_shows_who_was_spared_and_offers_no_other_casualty(table):
    table.start()
    table.red_rolls(1, 1)
    for name in ("gate", "tower-1", "tower-2"):
        table.wait(5)
        table.trip(name)
    table.answer("ignore")

    assert (table.view["spared"]["figures"], table.view["last_casualty"]) == (["blue-tower-2"], None)


def test_the_view_says_why_a_hit_cannot_be_tapped(table):
    table.start()
    assert table.view["can"]["why_not_fire"]["code"] == "no-roll"
    table.red_rolls(1, 1)
    assert table.view["can"]["why_not_fire"] is None
    table.hit("blue-gate")
    table.hit("blue-tower-1")
    assert table.view["can"]["why_not_fire"] == {"code": "no-points", "text": "Red has no Battle Points left."}


def test_a_hits_row_follows_it_through_undo(firing):
    firing.trip("gate")
    firing.tap("restore", figure="blue-gate", refund=True)
    assert firing.rows["gate"] == "Not counted. No hit on Blue's gate soldier. A player said that it was not a shot."

    firing.tap("undo")
    assert firing.rows["gate"].startswith("Counted: Blue's gate soldier is down.")
    firing.tap("undo")
    assert firing.rows["gate"] == "Not counted. A player undid the hit on Blue's gate soldier."


def test_each_row_of_a_bump_shows_the_question_and_then_its_own_end(firing):
    firing.trip("gate", "shield-1")
    assert all("Asked" in firing.rows[name] for name in ("gate", "shield-1"))

    firing.answer("count")
    assert [firing.rows[name].split()[0] for name in ("gate", "shield-1")] == ["Counted:", "Not"]


def test_the_row_of_a_sensor_that_read_hit_at_start_says_that_it_is_scored_by_tap(table):
    table.new_game()
    table.trip("gate")
    table.tap("start")

    assert "scored by tap" in table.rows["gate"]


def test_the_figure_of_a_sensor_that_is_switched_off_is_scored_by_tap(table):
    table.new_game()
    node, spec = table.wiring["gate"]
    table.give(SensorLevels, (Reading(node, "gate", spec, "off", False),))

    assert (table.view["by_tap"], table.view["checklist"][0]["level"]) == (["blue-gate"], "off")


@pytest.mark.parametrize(("blue", "owner", "payer"), [("Ben", "Ben", "Ada"), ("ada", "Blue", "Red")])
def test_the_log_names_the_players_unless_they_share_a_name(table, blue, owner, payer):
    table.start({"red": "Ada", "blue": blue})
    table.red_rolls(2, 3)
    table.trip("gate")

    assert table.ruling == f"{owner}'s gate soldier is down. It cost {payer} 1 point."


def test_a_fall_that_its_own_army_played_on_after_is_no_forgotten_roll(firing):
    firing.trip("shield-1")
    firing.wait(5)
    firing.trip("gate")
    firing.wait(30)
    firing.trip("shield-2")

    assert [question["yes"] for question in firing.view["questions"]] == ["count", "their-turn"]


def test_a_fair_hit_is_kept_when_three_more_fall_together_a_second_later(firing):
    firing.trip("gate")
    firing.wait(1)
    firing.trip(*FOUR[:3])
    firing.answer("ignore")

    assert (firing.down, firing.points) == ({"blue-gate"}, 4)


def test_placing_a_walker_answers_the_question_about_him(firing):
    firing.trip("red-walker-1")
    firing.wait(6)
    firing.tap("place", figure="red-walker-1", space=3)

    assert firing.asked == []


def test_the_rows_of_hits_of_unknown_time_show_the_answer(firing):
    for name in ("gate", "tower-1"):
        firing.trip(name, ago=None)
        firing.wait(1)
    firing.answer("count")

    assert [firing.rows[name].split()[0] for name in ("gate", "tower-1")] == ["Counted:", "Counted:"]
