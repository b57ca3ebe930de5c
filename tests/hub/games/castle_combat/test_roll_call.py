"""Rule 4: no result rests on a guess."""

import pytest

from battlekeep_hub.games.contract import Malformed
from support.castle import all_but

FEW = ("blue-gate", "blue-tower-1", "blue-tower-2", "blue-general")


@pytest.fixture
def four_left(table):
    table.start(left_out=all_but("blue", *FEW))
    table.red_rolls(3, 3)
    return table


def fell(table, *names, every=30):
    for name in names:
        table.wait(every)
        table.trip(name)


@pytest.fixture
def called(four_left):
    """The gate's and the General's falls are recent, and so are marked."""
    fell(four_left, "tower-1", "tower-2", "gate")
    fell(four_left, "keep-doors", every=10)
    return four_left


def test_until_the_roll_call_is_answered_there_is_no_result(called):
    called.wait(3600)
    question = called.question

    assert (question["kind"], question["army"], question["answers"]) == ("roll-call", "blue", ["count", "ignore"])
    assert question["figures"] == ["blue-general", "blue-gate"]
    assert (called.view["phase"], called.view["winner"], called.view["settled"]) == ("playing", None, False)
    assert called.spoken[-1] == "Is anybody still standing?"
    assert not any(player.won for player in called.summary.players)
    assert "win" not in [news.event for news in called.news]


@pytest.mark.parametrize(
    ("answer", "standing"),
    [
        ({"answer": "count"}, set()),
        ({"answer": "count", "standing": []}, set()),
        ({"answer": "count", "standing": ["blue-gate"]}, {"blue-gate"}),
        ({"answer": "count", "standing": ["blue-tower-1"]}, {"blue-tower-1"}),
        ({"answer": "ignore"}, {"blue-gate", "blue-general"}),
    ],
)
def test_the_answer_says_who_is_still_in_the_game(called, answer, standing):
    called.answer(**answer)
    called.wait(60)

    assert ({*FEW} - called.down, called.asked) == (standing, [])
    assert (called.view["winner"], called.view["settled"]) == (None if standing else "red", True)


@pytest.mark.parametrize(
    "answer",
    [
        {"answer": "count", "standing": ["red-general"]},
        {"answer": "count", "standing": ["nobody"]},
        {"answer": "ignore", "standing": []},
    ],
)
def test_an_answer_that_names_the_wrong_figures_is_refused(called, answer):
    assert isinstance(called.refusal("answer", question=called.question["id"], **answer), Malformed)


def test_a_game_won_by_taps_alone_has_none(four_left):
    four_left.hit(*FEW)

    assert (four_left.view["winner"], four_left.asked) == ("red", [])


def test_a_figure_who_was_put_back_late_is_asked_about_and_then_marked(four_left):
    fell(four_left, "gate")
    four_left.put_back("gate", after=30)
    assert four_left.asked == [("put-back", {"blue-gate"})]
    fell(four_left, "tower-1", "tower-2", "keep-doors", every=300)

    assert four_left.asked == [("roll-call", {"blue-gate", "blue-general"})]


def test_it_is_held_when_only_an_unsure_figure_stands(four_left):
    fell(four_left, "gate")
    four_left.put_back("gate", after=5)
    fell(four_left, "tower-1", "tower-2", "keep-doors")
    assert (four_left.asked, "blue-gate" in four_left.down) == ([("roll-call", {"blue-gate", "blue-general"})], False)

    four_left.answer("count")
    assert four_left.view["winner"] == "red"


@pytest.mark.parametrize(("seconds", "is_marked"), [(199, True), (201, False)])
def test_a_doubtful_fall_is_marked_for_longer(four_left, seconds, is_marked):
    four_left.hit("blue-tower-1", "blue-tower-2")
    four_left.trip("castle-guard", "gate")
    four_left.set("castle-guard")
    fell(four_left, "keep-doors", every=seconds)

    assert ("blue-gate" in four_left.question["figures"]) == is_marked


def test_it_closes_by_itself_when_somebody_surely_stands(four_left):
    four_left.hit(*FEW[1:])
    four_left.trip("castle-guard", "gate")
    assert four_left.asked
    four_left.put_back("gate", after=10)

    assert (four_left.asked, four_left.view["winner"]) == ([], None)


def test_tidying_up_changes_no_result_and_undo_holds_the_roll_call_again(called):
    asked = called.asked
    called.answer("count")
    called.put_back("keep-doors", "gate", after=2)
    called.trip("shield-1", "shield-2", "red-walker-1")
    called.wait(60)
    assert (called.view["winner"], called.down, called.asked) == ("red", {*FEW}, [])

    called.tap("undo")
    called.wait(60)
    assert (called.view["winner"], called.down, called.asked) == (None, {*FEW}, asked)


def test_each_army_has_its_own(table):
    table.start(left_out=all_but("blue", "blue-gate") + all_but("red", "red-general"))
    table.trip("gate", "barrier-centre")
    blue, red = table.view["questions"]
    assert (blue["army"], red["army"]) == ("blue", "red")

    table.tap("answer", question=blue["id"], answer="ignore")
    table.tap("answer", question=red["id"], answer="count")
    assert table.view["winner"] == "blue"


@pytest.mark.parametrize("goal", ["general", 1])
def test_a_goal_ends_the_same_way(table, goal):
    table.start(goal=goal)
    table.trip("keep-doors")
    assert (table.view["winner"], table.asked) == (None, [("roll-call", {"blue-general"})])

    table.answer("count")
    assert table.view["winner"] == "red"
