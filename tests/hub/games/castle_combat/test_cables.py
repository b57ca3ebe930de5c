"""A cable that is pulled out, and a table that is packed away, decide nothing."""

import pytest

from battlekeep_hub.games.playset.pieces import ARMY_OF, TARGETS

SIEGE = [name for name, figures in TARGETS.items() if ARMY_OF[figures[0]] == "red"]
SCORE = ("phase", "winner", "turn", "points", "figures", "undo", "questions", "pulled_cables", "last_casualty")


@pytest.fixture
def table(table):
    table.wiring = {name: table.wiring[name] for name in TARGETS}
    table.on_cable("siege", *SIEGE)
    return table


def score(table):
    return {key: table.view[key] for key in SCORE}


def cables(table):
    return [cable["cable"] for cable in table.view["pulled_cables"]]


@pytest.mark.parametrize("out_for", [0.02, 0.5, 30, 900])
def test_pulling_the_plug_on_the_last_two_gives_no_result_and_then_all_is_as_before(table, out_for):
    table.start(left_out=[f"red-walker-{n}" for n in range(1, 7)])
    table.red_rolls(1, 1)
    table.blue_rolls(3, 3)
    for name in SIEGE[:-2]:
        table.wait(5)
        table.trip(name)
    table.wait(5)
    before, spoken = score(table), table.spoken

    table.trip(*SIEGE[-2:])
    table.wait(out_for)
    assert (table.view["winner"], table.points, cables(table)) == (None, 1, ["siege"])
    assert table.question["unplugged"] == ["red-shield-3", "red-shield-4"]
    assert set(table.spoken) - set(spoken) == {"Is anybody still standing?"}

    table.set(*SIEGE[-2:])
    assert score(table) == before


def test_in_free_fire_a_plug_that_is_loose_for_half_a_second_changes_nothing(table):
    table.start(free_fire=True)
    before = score(table)
    table.trip(*SIEGE)
    table.wait(0.5)
    table.set(*SIEGE)
    table.wait(60)

    assert score(table) == before


def test_unplugging_in_a_pause_fells_nobody(table):
    table.start(free_fire=True)
    table.tap("pause")
    table.trip(*SIEGE)
    table.tap("resume")
    table.survey()
    table.wait(60)
    assert (table.down, cables(table), len(table.view["set_again"])) == (set(), ["siege"], 7)

    table.set(*SIEGE)
    assert (cables(table), table.view["set_again"]) == ([], [])


@pytest.mark.parametrize("free_fire", [False, True])
def test_a_table_that_is_found_packed_away_plays_on_however_slowly_it_is_set_up(table, free_fire):
    table.start(free_fire=free_fire, left_out=[figure for figure in ARMY_OF if "walker" in figure])
    table.wait(5)
    table.trip("gate")
    table.wait(5)
    table.survey(dict.fromkeys(TARGETS, "hit"))
    assert (table.view["winner"], cables(table)) == (None, [])
    for name in TARGETS.keys() - {"gate"}:
        table.wait(40)
        table.set(name)

    assert (table.view["phase"], table.down, table.unsure, table.asked) == ("playing", {"blue-gate"}, set(), [])


def test_targets_that_the_last_game_left_sprung_are_no_sign_of_a_cable(table):
    table.levels = dict.fromkeys(TARGETS, "hit")
    table.new_game()

    assert (cables(table), {row["level"] for row in table.view["checklist"]}) == ([], {"hit"})


def test_a_lucky_shot_that_looks_like_a_cable_wins_by_its_roll_call(table):
    table.start(free_fire=True)
    for name in SIEGE[:-2]:
        table.wait(5)
        table.trip(name)
    table.wait(5)
    table.trip(*SIEGE[-2:])
    table.answer("count")

    assert (table.view["winner"], cables(table)) == ("blue", [])


@pytest.mark.parametrize("found_first", ["castle", "siege"])
def test_which_node_is_back_first_picks_no_winner_from_a_table_that_was_packed_away(table, found_first):
    table.start(free_fire=True)
    table.falls_silent("castle", "siege")
    table.levels = dict.fromkeys(TARGETS, "hit")
    for node in sorted(["castle", "siege"], key=lambda node: node != found_first):
        table.wait(3)
        table.returns(node)
    for question in table.view["questions"]:
        assert question["unplugged"] == question["figures"]
        table.tap("answer", question=question["id"], answer="count")

    assert (table.view["phase"], table.view["winner"]) == ("over", None)


def test_if_a_pulled_cable_was_taken_for_a_win_then_plugging_in_and_undo_mend_it(table):
    table.start(free_fire=True)
    table.trip(*SIEGE)
    table.answer("count")
    table.set(*SIEGE)
    table.tap("undo")

    assert (table.view["phase"], table.down, table.asked) == ("playing", set(), [])


def test_a_loose_plug_with_only_the_wall_left_on_it_is_no_target_springing_back(table):
    wall = ("wall-left", "wall-middle", "wall-right")
    table.on_cable("wall", "gate", *wall)
    table.start(free_fire=True, goal=4)
    table.trip("gate")
    table.wait(30)
    table.trip(*wall)
    table.put_back(*wall, after=0.5)

    assert (table.view["winner"], table.down) == (None, {"blue-gate"})
