"""The players have the last word."""

import pytest

from support.castle import all_but

SCORE = ("phase", "turn", "points", "winner", "armies", "figures", "undo", "counting", "last_casualty")


def score(table):
    return {key: table.view[key] for key in SCORE} | {"asked": table.asked}


def test_undo_takes_back_taps_and_sensors_alike_from_a_win_to_the_first_roll(table):
    table.start(left_out=all_but("red", "red-general", "red-walker-1"))
    plays = [
        lambda: table.red_rolls(2, 3),
        lambda: table.trip("gate"),
        lambda: table.tap("miss"),
        lambda: table.step("red-walker-1"),
        lambda: table.blue_rolls(1, 1),
        lambda: table.hit("red-walker-1"),
        lambda: table.trip("barrier-centre"),
        lambda: table.answer("count"),
    ]
    scores = []
    for play in plays:
        scores.append(score(table))
        play()
        table.wait(5)
    assert table.view["winner"] == "blue"

    for before in reversed(scores):
        table.tap("undo", target=table.view["undo"]["id"])
        assert score(table) == before
    assert table.refusal("undo").message == "There is nothing to undo."


def test_undo_says_what_it_will_undo_and_an_undone_call_is_withdrawn(firing):
    firing.trip("keep-doors")
    assert firing.view["undo"]["text"] == "the hit on Blue's General"

    firing.tap("undo")
    assert (firing.view["undo"]["text"], firing.spoken) == ("Red's roll of 5", ["Red rolled 5."])


@pytest.mark.parametrize("answer", ["count", "ignore"])
def test_undoing_an_answer_asks_again(firing, answer):
    firing.trip("gate")
    firing.put_back("gate", after=20)
    before = score(firing)
    firing.answer(answer)
    firing.tap("undo")

    assert score(firing) == before


def test_undo_leaves_a_later_question_open(firing):
    firing.trip("gate")
    firing.wait(5)
    firing.tap("miss")
    firing.put_back("gate", after=20)
    firing.tap("undo")

    assert (firing.points, firing.asked) == (4, [("put-back", {"blue-gate"})])


def test_undoing_the_tablets_rolls_never_buys_new_dice(table):
    table.start(dice=list(range(1, 21)))

    def roll_four_turns():
        return [table.tap("roll", army=army) or table.view["roll"] for army in ("red", "blue", "red", "blue")]

    first = roll_four_turns()
    for _ in first:
        table.tap("undo")
    table.red_rolls(1, 1)
    table.tap("undo")

    assert roll_four_turns() == first
    assert roll_four_turns() != first


def test_any_casualty_can_be_restored_without_undoing_what_followed(firing):
    firing.trip("gate")
    firing.wait(5)
    firing.trip("tower-1")
    firing.tap("restore", figure="blue-gate")

    assert (firing.down, firing.points) == ({"blue-tower-1"}, 3)
    assert not any("gate soldier" in words for words in firing.spoken)


def test_not_a_shot_restores_the_whole_ball_and_refunds_its_point(firing):
    firing.trip("keep-ledge", "gate")
    last = firing.view["last_casualty"]
    assert (last["figures"], last["refund"]) == (["blue-ledge-1", "blue-ledge-2", "blue-gate"], True)

    firing.tap("restore", figures=last["figures"], refund=True)
    assert (firing.down, firing.points, firing.view["last_casualty"]) == (set(), 5, None)


@pytest.mark.parametrize(
    ("refunds", "points"),
    [((True, True), [4, 4]), ((True, False), [4, 4]), ((False, True), [3, 4]), ((False, False), [3, 3])],
)
@pytest.mark.parametrize(
    ("triggers", "figures"),
    [(["keep-ledge"], ["blue-ledge-2", "blue-ledge-1"]), (["gate", "tower-1"], ["blue-gate", "blue-tower-1"])],
)
def test_not_a_shot_refunds_a_balls_point_at_once_and_only_once(firing, triggers, figures, refunds, points):
    firing.tap("miss")
    firing.trip(*triggers)
    for figure, refund, left in zip(figures, refunds, points, strict=True):
        firing.tap("restore", figure=figure, refund=refund)
        assert firing.points == left


def test_a_balls_later_casualty_cost_no_point_and_so_refunds_none(firing):
    firing.trip("gate", "tower-1")
    firing.tap("restore", figure="blue-tower-1", refund=True)

    assert (firing.down, firing.points) == ({"blue-gate"}, 4)


def test_a_weapons_shot_is_refunded_on_request_but_the_tablet_does_not_ask_for_it(firing):
    firing.trip("cannon", "gate")
    assert not firing.view["last_casualty"]["refund"]

    firing.tap("restore", figure="blue-gate", refund=True)
    assert firing.points == 5


def test_the_answer_no_leaves_the_weapons_shot_paid(firing):
    firing.trip("cannon", "gate")
    firing.put_back("gate", after=20)
    firing.answer("ignore")

    assert (firing.down, firing.points) == (set(), 4)


def test_a_refund_goes_to_the_turn_that_paid(firing):
    firing.trip("gate")
    firing.blue_rolls(1, 1)
    assert firing.view["last_casualty"] is None
    firing.tap("restore", figure="blue-gate", refund=True)

    assert firing.points == 2


def test_removing_a_figure_is_free_and_so_refunds_nothing(firing):
    firing.tap("miss")
    firing.tap("remove", figure="blue-gate")
    assert (firing.down, firing.points, firing.view["last_casualty"]["refund"]) == ({"blue-gate"}, 4, False)

    firing.tap("restore", figure="blue-gate", refund=True)
    assert firing.points == 4


def test_restoring_a_figure_takes_back_a_win(firing):
    firing.hit(*all_but("blue"))
    firing.tap("restore", figure="blue-gate")

    assert (firing.view["phase"], firing.view["winner"], "Red wins!" in firing.spoken) == ("playing", None, False)


@pytest.fixture(params=["undone", "restored"])
def taken_back(request, firing):
    firing.trip("gate")
    firing.tap("undo") if request.param == "undone" else firing.tap("restore", figure="blue-gate")
    firing.wait(10)
    return firing


def test_a_hit_taken_back_stays_explained_until_its_input_reads_set(taken_back):
    table = taken_back
    table.tap("pause")
    table.tap("resume")
    table.falls_silent("castle")
    table.returns("castle")
    assert (table.down, table.asked, table.view["set_again"]) == (set(), [], ["blue-gate"])

    table.set("gate")
    assert table.view["set_again"] == []


def test_a_restored_figure_is_not_asked_about_though_no_event_in_play_sprang_his_target(firing):
    firing.tap("pause")
    firing.trip("gate")
    firing.tap("remove", figure="blue-gate")
    firing.tap("resume")
    firing.tap("restore", figure="blue-gate")
    firing.survey()

    assert (firing.asked, firing.view["set_again"]) == ([], ["blue-gate"])


def test_undoing_a_put_back_makes_him_a_casualty_for_good(firing):
    firing.trip("gate")
    firing.put_back("gate", after=5)
    firing.tap("undo")
    firing.trip("gate")
    firing.put_back("gate", after=5)

    assert (firing.down, firing.unsure, firing.points) == ({"blue-gate"}, set(), 4)
