"""The rules of each mode, and the players' actions."""

from itertools import pairwise

import pytest

from battlekeep_hub.games.contract import Malformed
from battlekeep_hub.games.playset.pieces import FIGURES, TARGETS
from battlekeep_hub.games.target_practice import GAME
from support.practice import THREE_TARGETS, PracticeTable

TWO = ["Ann", "Bo"]

WALL = {figure for figure in FIGURES if "-wall-" in figure}


def test_the_quickest_wins(table):
    table.start(TWO)
    table.fell(*THREE_TARGETS, every=10)
    assert (table.phase, table.view["player"], table.down) == ("setup", "p2", set())
    assert table.spoken[-2:] == ["Ann did it in 30 seconds!", "Set them up for Bo!"]
    assert table.summary.phase == "playing"
    assert {entry["level"] for entry in table.view["checklist"]} == {"hit"}
    table.next_go()
    table.fell(*THREE_TARGETS, every=7.5)
    assert (table.phase, table.view["winner"], table.scores) == ("over", "p2", [30_000, 22_500])
    assert table.spoken[-2:] == ["Bo did it in 22.5 seconds!", "Bo wins!"]
    assert [player.won for player in table.summary.players] == [False, True]
    assert table.summary.scores.by_side == {"p1": 30_000, "p2": 22_500}


def test_times_that_look_the_same_are_a_tie(table):
    table.start(TWO)
    table.fell(*THREE_TARGETS, every=10)
    table.next_go()
    table.fell(*THREE_TARGETS, every=10.01)
    assert (table.phase, table.view["winner"], table.spoken[-1]) == ("over", None, "A tie! Well done, Ann and Bo!")


def test_a_player_alone_wins_but_has_beaten_nobody(table):
    table.start(["Ann"])
    table.fell(*THREE_TARGETS, every=21)
    assert (table.view["winner"], table.spoken[-1]) == ("p1", "Ann did it in 1 minute 3 seconds!")
    assert not table.summary.players[0].won


def test_the_called_figure_is_worth_three_and_any_other_one(table):
    table.start(TWO, mode="called", seconds=60)
    first = table.view["called"]
    assert table.spoken[-1].startswith("Hit Blue's ")
    table.fell(table.input_of(min(set(table.view["figures"]) - {first})))
    assert (table.scores, table.view["called"]) == ([1], first)
    table.fell(table.input_of(first))
    assert table.scores == [4]
    assert {table.view["called"]} == set(table.view["figures"]) - table.down
    table.wait(41)
    assert table.spoken[-1] == "Ten seconds left!"
    table.wait(9)
    assert (table.phase, table.view["called"], table.spoken[-2]) == ("setup", None, "Time! Ann scored 4 points!")
    table.next_go()
    assert table.view["called"] == first
    for _ in range(3):
        table.fell(table.input_of(table.view["called"]))
    assert (table.phase, table.view["winner"], table.scores) == ("over", "p2", [4, 9])


def test_a_wall_that_comes_down_whole_holds_only_one_called_figure():
    for seed in range(12):
        table = PracticeTable()
        table.luck.seed(seed)
        table.wire("wall-left", "wall-middle", "wall-right", "gate")
        table.start(mode="called")
        if table.view["called"] in WALL:
            table.fell(*map(table.input_of, sorted(WALL, key=lambda one: one != table.view["called"])), every=0.05)
            assert table.scores == [5]


def test_games_call_in_different_orders_and_undo_cannot_draw_again(table):
    table.wire()
    firsts = set()
    for _ in range(8):
        table.start(mode="called")
        firsts.add(first := table.view["called"])
        table.hit(first)
        second = table.view["called"]
        table.tap("undo")
        assert (table.view["called"], table.scores) == (first, [0])
        table.tap("undo")
        table.tap("start")
        table.hit(first)
        assert (table.view["called"], table.scores) == (second, [3])
    assert len(firsts) > 3


@pytest.mark.parametrize(("army", "count"), [("blue", 13), ("red", 13), ("both", 26)])
def test_with_no_sensor_on_everybody_plays_by_tap(table, army, count):
    table.offline = {"castle"}
    table.start(army=army)
    assert (len(table.view["figures"]), table.view["sitting_out"]) == (count, [])
    table.wait(12)
    table.hit(*table.view["can"]["hit"])
    assert (table.phase, table.scores) == ("over", [12_000])


def test_the_first_start_settles_who_sits_out_for_every_player(table):
    table.levels = {"tower-1": "fault", "keep-doors": "hit"}
    table.new_game(TWO)
    assert set(table.view["figures"]) == {"blue-gate", "blue-general"}
    table.tap("start")
    assert (list(table.view["figures"]), len(table.view["sitting_out"])) == (["blue-gate"], 12)
    assert table.refusal("hit", figures=["blue-general"]).code == "left-out"
    table.set("keep-doors")
    table.fell("keep-doors")
    assert "sitting out" in table.ruling
    table.fell("gate")
    table.survey({"tower-1": "set"})
    table.falls_silent("castle")
    table.tap("start")
    assert list(table.view["figures"]) == table.view["by_tap"] == ["blue-gate"]


def test_a_target_that_is_said_to_be_set_plays_by_tap(table):
    table.levels = {"gate": "hit"}
    table.new_game()
    table.tap("bypass", node="castle", input="gate")
    table.tap("start")
    assert (len(table.view["figures"]), table.view["by_tap"], table.view["set_again"]) == (3, ["blue-gate"], [])


def test_if_no_target_was_set_the_wired_ones_play_once_they_are(table):
    table.levels = dict.fromkeys(THREE_TARGETS, "hit")
    table.start()
    table.survey()
    assert (len(table.view["set_again"]), table.down) == (3, set())
    table.set(*THREE_TARGETS)
    table.fell(*THREE_TARGETS)
    assert table.phase == "over"


def test_a_pause_takes_no_time_and_scores_no_hit(table):
    table.start(mode="called", seconds=30)
    table.wait(5)
    table.tap("pause")
    table.fell("gate", every=500)
    assert table.refusal("hit", figures=["blue-gate"]).code == "paused"
    table.tap("resume")
    table.survey()
    assert (table.down, table.view["set_again"]) == (set(), ["blue-gate"])
    table.wait(24)
    assert table.phase == "playing"
    table.wait(1)
    assert (table.phase, table.view["winner"], table.spoken[-1]) == ("over", None, "Time! Good try, Player 1!")


def test_a_go_that_nobody_plays_pauses_itself(table):
    table.start()
    table.fell("gate", every=500)
    table.wait(599)
    assert table.phase == "playing"
    table.wait(2)
    assert (table.phase, GAME.deadline(table.state)) == ("paused", None)


def test_undo_goes_back_across_goes_and_the_time_between_does_not_count(table):
    table.start(TWO)
    table.fell(*THREE_TARGETS)
    table.next_go()
    table.fell("gate")
    table.tap("undo")
    table.tap("undo")
    assert (table.phase, table.view["player"], table.scores) == ("setup", "p2", [15_000])
    table.tap("undo")
    table.wait(4)
    assert (table.phase, table.view["player"], table.down) == ("playing", "p1", {"blue-gate", "blue-tower-1"})
    table.fell("keep-doors", every=1)
    assert table.scores == [20_000]


def test_undoing_a_hit_after_the_time_is_up_gives_no_more_time(table):
    table.start(mode="called", seconds=10)
    table.fell("gate")
    table.wait(20)
    table.tap("undo")
    assert (table.phase, table.scores) == ("over", [0])


def test_a_go_can_be_ended_early_and_ranks_by_how_many_fell(table):
    table.start(TWO)
    table.fell("gate")
    table.tap("end-go")
    assert table.spoken[-2] == "Ann got 1 down!"
    table.tap("undo")
    assert (table.phase, table.view["player"]) == ("playing", "p1")
    table.tap("end-go")
    table.next_go()
    table.fell("gate", "tower-1", every=60)
    table.tap("end-go")
    assert (table.view["winner"], table.scores, table.summary.scores.by_side) == ("p2", [None, None], {})


@pytest.mark.parametrize("before", [(), ("start",), ("start", "pause")])
def test_finish_gives_a_result_and_can_be_undone(table, before):
    table.new_game([*TWO, "Cy"])
    assert table.refusal("finish").code == "not-started"
    table.tap("start")
    table.fell(*THREE_TARGETS)
    for action in before:
        table.tap(action)
    phase, running = table.phase, table.view["clock"]["running"]
    table.tap("finish")
    assert (table.phase, table.view["winner"], table.spoken[-1]) == ("over", "p1", "Ann wins!")
    had_a_go = [("Ann", True), ("Bo", False)] if before else [("Ann", False)]
    assert [(player.name, player.won) for player in table.summary.players] == had_a_go
    assert table.refusal("start").code == "game-over"
    table.tap("undo")
    assert (table.phase, table.view["player"], table.view["clock"]["running"]) == (phase, "p2", running)


@pytest.mark.parametrize(("earlier", "fanfare"), [(None, False), (15_000, False), (15_100, True)])
def test_only_a_better_score_gets_a_fanfare(table, earlier, fanfare):
    table.bests = {"Ann": earlier}
    table.start(TWO)
    table.fell(*THREE_TARGETS)
    result = table.view["calls"][-2]
    assert (result["sound"] == "win", "A new best!" in result["text"]) == (fanfare, fanfare)


def test_only_goes_with_the_same_mode_seconds_and_figures_are_compared(table):
    def key(**options):
        table.start(**options)
        return table.summary.scores.contest.key

    keys = [key(), key(mode="called"), key(mode="called", seconds=60), key(left_out=["blue-gate"]), key(army="red")]
    assert len(set(keys)) == len(keys)
    assert key(army="both") == keys[0]


def test_the_voice_is_short_varied_and_uses_the_name(table):
    table.wire()
    table.start(["Ann"])
    said = []
    for figure in table.view["can"]["hit"]:
        table.hit(figure)
        said.append(table.spoken[-1])
    assert all(one != following for one, following in pairwise(said))
    assert max(len(text.split()) for text in said) <= 6
    assert {"First hit, Ann!", "One more, Ann!"} <= set(said)


@pytest.mark.parametrize(
    ("players", "options"),
    [
        ([], {}),
        (list("ABCDE"), {}),
        (["Ann", "ann"], {}),
        (None, {"mode": "quick"}),
        (None, {"army": "green"}),
        (None, {"seconds": 30}),
        (None, {"mode": "called", "seconds": 0}),
        (None, {"left_out": ["nobody"]}),
        (None, {"left_out": list(FIGURES)}),
        (None, {"minutes": 2}),
    ],
)
def test_a_game_that_makes_no_sense_is_refused(players, options):
    with pytest.raises(Malformed):
        GAME.setup(players, options, {})


@pytest.mark.parametrize("mode", ["clock", "called"])
def test_a_setup_can_be_sent_again(table, mode):
    table.new_game(TWO, mode=mode, left_out=list(TARGETS["gate"]))
    assert table.setup["options"]["seconds"] == (120 if mode == "called" else None)
    setup = table.setup
    table.new_game(setup["players"], **setup["options"])
    assert table.setup == setup
