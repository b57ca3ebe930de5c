"""Free fire: tap Start, and both armies shoot until one has won."""

import pytest

from battlekeep_hub.games.playset.pieces import ARMY_OF, TARGETS, WALKERS

RED_TARGETS = [name for name, figures in TARGETS.items() if ARMY_OF[figures[0]] == "red"]


@pytest.fixture
def one_pi(table):
    table.wiring = {name: table.wiring[name] for name in TARGETS}
    return table


@pytest.fixture
def free(table):
    table.start(free_fire=True)
    return table


def test_with_the_targets_alone_the_walkers_sit_out_and_a_game_is_won_with_no_further_tap(one_pi):
    one_pi.new_game(free_fire=True)
    assert {*one_pi.view["sitting_out"]} == {*WALKERS}

    one_pi.tap("start")
    one_pi.trip("gate", *RED_TARGETS)
    one_pi.wait(3)
    assert (one_pi.view["winner"], one_pi.view["settled"], one_pi.asked) == ("blue", True, [])
    assert {*one_pi.view["figures"]}.isdisjoint(WALKERS)
    assert one_pi.summary.strength["red"] == [7, 7, 6, 5, 4, 3, 2, 1, 0]


def test_with_nothing_wired_everybody_plays_by_tap(table):
    table.offline = {"castle", "siege"}
    table.start(free_fire=True, goal=2)
    table.hit("red-walker-1")
    table.hit("blue-gate")
    table.hit("red-general")

    assert (table.view["sitting_out"], table.view["winner"]) == ([], "blue")


def test_a_figure_who_sits_out_cannot_be_hit(table):
    table.levels["gate"] = "hit"
    table.start(free_fire=True)
    table.set("gate")
    table.trip("gate")

    assert (table.down, table.refusal("hit", figures=["blue-gate"]).code) == (set(), "left-out")


@pytest.mark.parametrize(
    ("levels", "options", "says"),
    [
        (dict.fromkeys(RED_TARGETS, "hit"), {}, "Set Red's targets"),
        ({"keep-doors": "fault"}, {"goal": "general"}, "Blue"),
    ],
)
def test_a_game_that_one_army_could_not_lose_does_not_start(one_pi, levels, options, says):
    one_pi.levels |= levels
    one_pi.new_game(free_fire=True, **options)

    assert not one_pi.view["can"]["start"]
    assert says in one_pi.refusal("start").message


def test_hands_bumps_lulls_and_hits_of_unknown_time_raise_no_question(free):
    free.wait(600)
    free.trip("castle-guard", "gate", "shield-1", "tower-1", "red-walker-1")
    free.trip("tower-2", ago=None)
    free.survey({"shield-2": "hit"})
    free.wait(30)

    assert (len(free.down), free.asked) == (6, [])


@pytest.mark.parametrize(("seconds", "down"), [(0.5, {"blue-gate"}), (5, set()), (25, {"blue-gate"})])
def test_a_figure_who_is_put_straight_back_stands_again(free, seconds, down):
    free.trip("gate")
    free.wait(seconds)
    free.set("gate")
    free.wait(10)

    assert (free.down, free.asked) == (down, [])


@pytest.mark.parametrize(
    ("seconds", "set_again", "winner"), [(4, ["gate"], None), (4, ["gate", "tower-1"], "red"), (12, ["gate"], "red")]
)
def test_putting_the_last_figure_straight_back_takes_back_the_win_but_tidying_does_not(
    table, seconds, set_again, winner
):
    table.start(free_fire=True, goal=2)
    table.trip("tower-1")
    table.wait(30)
    table.trip("gate")
    table.wait(seconds)
    for name in set_again:
        table.set(name)
        table.wait(3)
    table.wait(10)

    assert (table.view["winner"], table.view["settled"]) == (winner, True)


@pytest.mark.parametrize(
    "action",
    [
        {"type": "roll", "army": "red"},
        {"type": "miss"},
        {"type": "step", "figure": "red-walker-1", "direction": "forward"},
    ],
)
def test_there_are_no_dice_points_or_steps(free, action):
    free.trip("roll-button", "miss-button", "cannon")

    assert (free.refusal(**action).code, free.view["turn"]) == ("free-fire", None)


def test_pause_and_undo_work(free):
    free.trip("gate")
    free.tap("undo")
    free.tap("pause")
    free.trip("tower-1")
    free.set("tower-1")
    free.tap("resume")

    assert (free.down, free.view["set_again"]) == (set(), ["blue-gate"])


def test_tidying_up_after_finish_leaves_the_result(free):
    free.trip("gate")
    free.tap("finish")
    free.wait(5)
    free.set("gate")
    free.wait(10)

    assert free.view["winner"] == "red"


def test_a_hit_made_during_a_win_that_is_taken_back_counts(table):
    table.start(free_fire=True, goal="general")
    table.trip("keep-doors")
    table.wait(2)
    table.trip("barrier-centre")
    table.wait(1)
    table.set("keep-doors")
    table.wait(10)

    assert (table.view["winner"], table.down) == ("blue", {"red-general"})
