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
    for name in ("gate", *RED_TARGETS):
        one_pi.wait(2)
        one_pi.trip(name)
    assert (one_pi.view["winner"], one_pi.asked) == (None, [])
    one_pi.wait(2)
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


def test_one_who_would_be_asked_about_is_only_unsure(free):
    free.trip("gate")
    free.put_back("gate", after=30)

    assert (free.down, free.unsure, free.asked) == ({"blue-gate"}, {"blue-gate"}, [])


def test_a_bump_that_reaches_the_goal_brings_a_roll_call(table):
    table.start(free_fire=True, goal=3)
    table.trip("shield-1", "shield-2", "shield-3", "gate")
    table.wait(600)

    assert (table.view["winner"], table.asked) == (None, [("roll-call", {f"red-shield-{n}" for n in (1, 2, 3)})])


def test_a_result_that_rests_on_an_old_doubtful_fall_brings_a_roll_call(table):
    table.start(free_fire=True, goal=2)
    table.trip("castle-guard", "gate")
    table.set("castle-guard")
    table.wait(600)
    table.trip("tower-1")

    assert table.asked == [("roll-call", {"blue-gate", "blue-tower-1"})]


@pytest.mark.parametrize("options", [{"goal": 1}, {"minutes": 0.5}])
def test_setting_the_last_target_again_leaves_the_result(table, options):
    table.start(free_fire=True, **options)
    table.wait(28)
    table.trip("gate")
    table.put_back("gate", after=5)
    table.wait(60)

    assert (table.view["winner"], table.down) == ("red", {"blue-gate"})


def test_if_the_last_casualty_is_put_back_undo_is_offered_and_play_goes_on(table):
    table.start(free_fire=True, goal=1)
    table.trip("gate")
    table.wait(5)
    assert not table.view["offer_undo"]
    table.set("gate")
    assert table.view["offer_undo"]

    table.tap("undo")
    table.wait(60)
    assert (table.view["phase"], table.down, table.unsure, table.asked) == ("playing", set(), set(), [])


@pytest.mark.parametrize("heard_first", ["gate", "shield-1"])
def test_of_two_last_falls_the_earlier_loses_whichever_is_heard_first(table, heard_first):
    table.start(free_fire=True, goal=1)
    table.wait(20)
    for name, ago in sorted({"gate": 10, "shield-1": 5}.items(), key=lambda each: each[0] != heard_first):
        table.trip(name, ago=ago)

    assert table.view["winner"] == "red"


def test_with_a_first_switch_alone_everybody_plays_and_the_rest_are_tapped(table):
    table.wiring = {"gate": table.wiring["gate"]}
    table.start(free_fire=True, goal=2)
    table.trip("gate")
    table.hit("blue-tower-1")
    table.wait(2)

    assert (table.view["sitting_out"], table.view["winner"]) == ([], "red")
