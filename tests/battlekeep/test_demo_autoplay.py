"""Autoplay's two simulated children: their tactics on a virtual clock, and the whole demo in real time."""

import re
import signal
import time
from random import Random

import pytest

from battlekeep.demo.autoplay import result
from battlekeep.demo.tactics import FLIGHT_S, Hit, Miss, Roll, Step, next_move, standing
from battlekeep_hub.games.playset.pieces import TARGETS
from battlekeep_hub.journal.archive import open_archive
from support.castle import Table, all_but
from support.demo import WITH_EXTRAS, demos
from support.waiting import until

__all__ = ["demos"]

INPUT_OF = {figure: name for name, thrown in TARGETS.items() for figure in thrown}
RESULT = re.compile(r"Game \d: (Red|Blue) wins after \d+ turns?, with \d+ figures? left\.")


def seconds_of_a_game(seed, **options):
    """The seconds until both armies had lost a figure, and the seconds until the roll call."""
    table, luck, both_hurt = Table(), Random(seed), None
    table.start(**options)
    while not (game := table.view)["questions"]:
        match move := next_move(game, luck):
            case Roll(army, dice):
                table.tap("roll", army=army, dice=dice)
            case Step(figure):
                table.step(figure)
            case Miss():
                table.wait(FLIGHT_S)
                table.tap("miss")
            case Hit(figures):
                table.wait(FLIGHT_S)
                table.trip(*{INPUT_OF.get(figure, figure) for figure in figures})
                assert table.down.issuperset(figures)
                assert table.points == game["points"] - 1, "each ball is one shot"
        seconds = (table.now - table.began) / 1000
        if not both_hurt and all(len(standing(table.view, army)) < 13 for army in ("red", "blue")):
            both_hurt = seconds
        table.wait(move.pause_s)
    assert [question["kind"] for question in game["questions"]] == ["roll-call"]
    assert not standing(game, game["questions"][0]["army"])
    return both_hurt, seconds


@pytest.mark.parametrize("options", [{}, {"dice": [1, 2, 3, 4, 5, 6], "general_is_dead": True}])
@pytest.mark.slow
def test_for_any_seed_both_armies_are_soon_hurt_and_the_only_question_is_the_roll_call(options):
    for seed in range(60):
        both_hurt, won = seconds_of_a_game(seed, **options)
        assert both_hurt < 25, seed
        assert won < 180, seed


@pytest.mark.parametrize(
    "options",
    [
        {"free_fire": True},
        {"free_fire": True, "minutes": 0.2},
        {"goal": "general"},
        {"goal": 3, "bonus": {"red": 4, "blue": 1}},
        {"minutes": 0.2},
    ],
    ids=str,
)
def test_they_play_every_option_to_its_end(options):
    table, luck = Table(), Random(1)
    table.start(**options)
    while (game := table.view)["phase"] != "over":
        if game["questions"]:
            table.tap("answer", question=game["questions"][0]["id"], answer="count")
            continue
        match move := next_move(game, luck):
            case Roll(army, dice):
                table.tap("roll", army=army, dice=dice)
            case Step(figure):
                table.step(figure)
            case Miss() if game["can"]["miss"]:
                table.tap("miss")
            case Hit(figures):
                table.trip(*{INPUT_OF.get(figure, figure) for figure in figures})
        table.wait(FLIGHT_S + move.pause_s)
    assert game["ended_by"] == ("time" if "minutes" in options else "goal")
    assert result(game).startswith(f"{game['winner'].title()} wins" if game["winner"] else "A draw")


@pytest.mark.slow
def test_they_win_a_free_fire_with_no_tap_after_start(demos, tmp_path):
    demo = demos("--games", 1, "--seed", 1, "--data", tmp_path / "kept").ready()
    game = demo.new_game(options={"free_fire": True, "goal": 2})["game"]
    demo.ends_well(within=120)
    with open_archive(demo.data / "journal.sqlite3") as archive:
        taps = [row["text"] for row in archive.log(game["id"]) if row["source"] == "tap"]
    assert taps == ["A new game of Castle Combat.", "The game started."]
    assert re.fullmatch(r"Game 1: (Red|Blue) wins in free fire, with 1[23] figures left\.", demo.results[0])


@pytest.mark.long
@pytest.mark.skipif(not hasattr(signal, "SIGSTOP"), reason="needs SIGSTOP, which Windows lacks")
def test_a_seed_plays_the_same_game_to_a_win_even_on_a_machine_that_stalls(demos):
    # A stall can only be tested in real time. This seed plays a short game, of about a minute.
    smooth, stalling = (demos("--games", 1, "--seed", 16) for _ in range(2))
    stalling.ready()
    deadline = time.monotonic() + 600
    while stalling.process.poll() is None and time.monotonic() < deadline:
        stalling.process.send_signal(signal.SIGSTOP)
        time.sleep(0.6)
        stalling.process.send_signal(signal.SIGCONT)
        time.sleep(3.1)
    for demo in (smooth, stalling):
        demo.ends_well(within=300)
    assert smooth.results == stalling.results
    assert [bool(RESULT.fullmatch(line)) for line in smooth.results] == [True]


@pytest.mark.long
def test_they_play_on_whatever_a_person_does_and_then_have_a_rematch(demos):
    demo = demos("--games", 2, "--seed", 1).ready()
    until(demo.fallen)
    demo.act(type="pause")
    demo.play("knock", figure="red-general")
    until(lambda: demo.level("siege", "barrier-centre") == "hit")
    demo.act(type="resume")
    demo.act(type="undo")
    demo.play("bump")
    turn = demo.game()["turn_number"]
    until(lambda: demo.game()["turn_number"] > turn, 60, "the next turn")

    demo.new_game(options={"left_out": all_but("blue", "blue-gate")})
    demo.ends_well(within=120)
    assert demo.results == [f"Game {number}: Red wins after 1 turn, with 13 figures left." for number in (1, 2)]


@pytest.mark.slow
def test_they_resume_a_paused_game_and_tap_what_has_no_sensor(demos, tmp_path):
    (tmp_path / "shed.toml").write_text(WITH_EXTRAS)
    flags = ["--table", tmp_path / "shed.toml", "--data", tmp_path / "kept"]
    before = demos(*flags).ready()
    before.red_to_fire(options={"left_out": all_but("blue", "blue-walker-1")})
    before.act(type="pause")
    before.process.terminate()
    before.ends_well()

    demo = demos(*flags, "--games", 1, "--seed", 1)
    demo.ends_well(within=120)
    assert demo.results[0].startswith("Game 1: Red wins")
