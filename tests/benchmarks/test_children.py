"""The simulated children must report sensors as a node does, and count every kind of mistake."""

from dataclasses import replace
from random import Random

import pytest

from battlekeep_hub.games.playset.pieces import ARMY_OF, FIGURES
from benchmarks.children.play import play
from benchmarks.children.rates import RATE_SETS, scaled
from benchmarks.children.room import WIRINGS, Nodes, Room
from benchmarks.children.score import Score

TIDY = replace(scaled(0), fetches=0, moves=0, carried_off=0)
BLUE = [figure for figure in FIGURES if ARMY_OF[figure] == "blue"]


@pytest.mark.parametrize("wiring", WIRINGS)
def test_a_tidy_game_is_played_to_its_win_with_no_mistake(wiring):
    score = play(1, wiring, lambda luck: TIDY)
    assert score.winner
    assert score.room.screen["winner"] == score.winner
    assert score.room.down == score.casualties
    assert not score.wrong_unasked + score.wrong_answered + score.false_wins + score.wins_missed


def test_a_seed_always_tells_the_same_story():
    first, again, other = (play(seed, "all", RATE_SETS["random"]).room.story for seed in (1, 1, 2))
    assert first == again != other
    assert {"truth", "tap", "sensor", "referee"} <= {who for _, who, _ in first}


def test_a_referee_that_hears_no_sensor_is_found_out(monkeypatch):
    monkeypatch.setattr(Room, "event_at", lambda *_: None)
    score = play(1, "all", lambda luck: TIDY)
    assert len(score.wrong_unasked) == len(score.casualties) >= 13
    assert score.wins_missed == ["not shown"]


@pytest.mark.parametrize(
    ("lengths_s", "events"),
    [([0.2], []), ([0.4], ["hit", "set"]), ([1, 0.2, 1], ["hit", "set"]), ([1, 0.4, 1], ["hit", "set"] * 2)],
)
def test_a_tilt_is_reported_only_after_its_hold(lengths_s, events):
    room = Room("all")
    nodes = Nodes(room, TIDY, Random(1))

    def rock():
        for index, seconds in enumerate([*lengths_s, 0]):
            nodes.feel("red-walker-1", "set" if index % 2 else "hit")
            yield seconds

    room.begin(rock())
    room.run()
    assert [text.split()[1].rstrip(",") for _, who, text in room.story if who == "sensor"] == events


def test_a_mistake_is_unasked_unless_an_answer_followed_it():
    room = Room("targets")
    score = Score(room)
    score.answered({"kind": "put-back", "figures": ["blue-gate"]})
    for figure in ("blue-gate", "blue-general"):
        score.befell([figure], f"sleeve on {figure}")
        room.tap("remove", figure=figure)
    score.answered({"kind": "put-back", "figures": ["blue-general"]})
    score.finish()
    assert score.wrong_unasked == ["target shown down: sleeve on blue-gate"]
    assert score.wrong_answered == ["target shown down: sleeve on blue-general"]


@pytest.mark.parametrize(("seconds", "wrong"), [(10, 0), (40, 1)])
def test_a_later_true_hit_does_not_hide_a_lasting_mistake(seconds, wrong):
    room = Room("targets")
    score = Score(room)
    room.tap("remove", figure="blue-gate")
    room.wait(seconds)
    score.ball_hit(["blue-gate"], "ball")
    score.finish()
    assert len(score.wrong_unasked) == wrong


@pytest.mark.parametrize("taken_back", [False, True])
def test_a_false_win_counts_even_if_it_is_taken_back(taken_back):
    room = Room("targets")
    score = Score(room)
    score.ball_hit(BLUE[1:], "ball")
    for figure in BLUE:
        room.tap("remove", figure=figure)
    room.wait(60)
    if taken_back:
        room.tap("undo")
    score.finish()
    assert (len(score.false_wins), len(score.false_wins_kept)) == (1, 0 if taken_back else 1)


def test_the_time_in_a_wrong_turn_is_measured():
    room = Room("targets")
    score = Score(room)
    score.turn_begins("red")
    room.wait(10)
    room.tap("roll", army="red")
    room.wait(30)
    score.turn_begins(None)
    assert score.turn_ms == {"wrong": 10_001, "right": 30_000}
