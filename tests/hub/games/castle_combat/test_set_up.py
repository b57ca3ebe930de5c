"""The checklist, sensors that cannot be trusted, and what is only logged."""

import pytest

from support.castle import all_but


def checklist(table):
    return {row["input"]: row["level"] for row in table.view["checklist"]}


def test_a_new_game_lists_every_sensor_and_chimes_as_each_is_set(table):
    table.levels = {"gate": "hit", "tower-1": "missing"}
    table.new_game()
    assert (table.view["phase"], len(checklist(table))) == ("setup", 25)
    assert (checklist(table)["gate"], checklist(table)["tower-1"]) == ("hit", "missing")

    table.set("gate")
    assert (checklist(table)["gate"], [call["sound"] for call in table.view["calls"]]) == ("set", ["chime"])


def test_a_survey_that_tells_nothing_new_decides_nothing(firing):
    firing.trip("gate", "castle-guard")

    assert not firing.survey().facts


def test_a_target_unset_at_start_is_named_and_scored_by_tap_until_it_reads_set(table):
    table.levels = {"gate": "hit"}
    table.start()
    assert "castle.gate" in table.ruling
    table.red_rolls(2, 3)
    table.survey()
    assert table.view["by_tap"] == ["blue-gate"]
    table.trip("gate")
    assert (table.down, table.asked) == (set(), [])

    table.set("gate")
    assert table.view["by_tap"] == []
    table.trip("gate")
    assert table.down == {"blue-gate"}


@pytest.mark.parametrize("status_first", [False, True])
def test_a_sensor_silent_at_start_shows_by_its_hit_that_it_was_set(table, status_first):
    table.offline = {"castle"}
    table.start()
    table.red_rolls(2, 3)
    if status_first:
        table.returns("castle", levels={"gate": "hit"})
    table.trip("gate")

    assert (table.down, table.points, table.asked) == ({"blue-gate"}, 4, [])


def test_a_sensor_silent_at_start_that_turns_out_to_read_hit_was_never_set(table):
    table.offline = {"castle"}
    table.start()
    table.returns("castle", levels={"gate": "hit"})

    assert (table.asked, table.view["by_tap"]) == ([], ["blue-gate"])


def test_but_it_is_set_moves_an_input_to_tap_scoring_until_it_reads_set(table):
    table.levels = {"gate": "hit"}
    table.new_game()
    table.tap("bypass", node="castle", input="gate")
    assert [row["input"] for row in table.view["checklist"] if row["bypassed"]] == ["gate"]
    table.tap("start")
    assert (table.view["by_tap"], table.view["set_again"]) == (["blue-gate"], [])

    table.set("gate")
    assert table.view["by_tap"] == []


def test_a_fault_moves_an_input_to_tap_scoring_until_it_calms(firing):
    firing.survey({"gate": "fault"})
    firing.trip("gate")
    assert (firing.down, firing.asked, firing.view["by_tap"]) == (set(), [], ["blue-gate"])

    firing.survey({"gate": "set"})
    firing.trip("gate")
    assert firing.down == {"blue-gate"}


def test_an_input_taken_out_of_the_table_file_is_forgotten(firing):
    firing.trip("red-walker-1")
    del firing.wiring["red-walker-1"]
    firing.survey()
    firing.wait(10)
    firing.tap("pause")

    assert (firing.asked, "red-walker-1" in checklist(firing)) == ([], False)


def test_with_no_sensor_at_all_it_is_a_tap_scorekeeper(table):
    table.wiring = {}
    table.start()
    table.red_rolls(1, 1)
    table.hit(*all_but("blue"))

    assert (table.view["winner"], table.view["by_tap"]) == ("red", [])


def test_hits_in_set_up_or_from_before_this_game_are_only_logged(table):
    table.new_game()
    table.wait(5)
    table.tap("start")
    table.red_rolls(1, 1)
    table.trip("gate", ago=3)
    assert table.ruling == "Only logged: nobody was playing then."
    table.trip("tower-1", ago=60)
    assert table.ruling == "Only logged: nobody was playing then."
    table.set("tower-1", ago=50)
    table.survey()

    assert (table.down, table.asked, table.view["set_again"]) == (set(), [], ["blue-gate"])


def test_hits_after_the_win_are_only_logged(firing):
    firing.hit(*all_but("blue"))
    firing.wait(1.6)
    firing.trip("shield-1", "gate")

    assert (firing.asked, firing.ruling) == ([], "Only logged: nobody was playing then.")


def test_a_target_that_was_set_just_before_the_game_began_is_believed_when_that_is_heard_of(table):
    table.levels = {"gate": "hit"}
    table.start()
    table.set("gate", ago=0.3)
    table.trip("gate")

    assert table.down == {"blue-gate"}
