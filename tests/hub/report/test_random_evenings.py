"""Any game, judged again from its report with the same times, comes out exactly as it did."""

import random
from contextlib import suppress

import pytest
from msgspec.structs import replace

from battlekeep_hub.games.contract import Refusal
from battlekeep_hub.games.sensors.times import Times
from battlekeep_hub.report.format import read_report
from battlekeep_hub.report.replaying import Replay
from support.evening import Evening

OWN_PLAYSET = """
[playset.figures]
captain = { side = "red", leader = true }
deckhand = { side = "red", walks = true }
mia = { side = "red", name = "Mia's parrot", part_of = "mias-ship" }
admiral = { side = "blue", leader = true }
mia-doll = { side = "blue" }
[nodes.mias-pi.inputs]
mast = { sensor = "switch", pin = 4, figures = "captain" }
deck = { sensor = "tilt", pin = 5, figures = "deckhand" }
mias-perch = { sensor = "switch", pin = 6, figures = "mia" }
fort = { sensor = "switch", pin = 7, figures = "admiral" }
pram = { sensor = "switch", pin = 8, figures = "mia-doll" }
cannon = { sensor = "switch", pin = 9, weapon = "red" }
dice = { sensor = "switch", pin = 10, button = "roll" }
hands = { sensor = "range", guards = "blue" }
"""
WAYS = {
    "turns": ("castle-combat", {}),
    "timed": ("castle-combat", {"goal": 2, "minutes": 3}),
    "free-fire": ("castle-combat", {"free_fire": True, "goal": 2, "minutes": 4}),
    "clock": ("target-practice", {}),
    "called": ("target-practice", {"mode": "called", "army": "both", "seconds": 60}),
}


def a_tap(view, luck):
    figure = luck.choice(list(view["figures"]))
    if view["questions"] and luck.random() < 0.7:
        question = luck.choice(view["questions"])
        answer = {"type": "answer", "question": question["id"], "answer": luck.choice(["count", "ignore"])}
        return answer | luck.choice([{}, {"standing": question["figures"][:1]}])
    if view["phase"] != "playing":
        return {"type": {"setup": "start", "paused": "resume", "over": "undo"}[view["phase"]]}
    return luck.choice(
        [{"type": "roll", "army": army} for army in ("red", "blue")]
        + [{"type": name} for name in ("miss", "pause", "end-go", "undo")]
        + [{"type": name, "figure": figure} for name in ("restore", "remove")]
        + [{"type": "hit", "figures": [figure]}, {"type": "undo", "target": (view["undo"] or {}).get("id")}]
    )


def make_a_move(evening, luck):
    name = luck.choice(list(evening.wiring)[:8])
    node, spec = evening.wiring[name]
    match luck.choice(["tap"] * 8 + ["event"] * 12 + ["wait"] * 8 + ["survey", "rewire", "bypass", "away", "restart"]):
        case "tap":
            evening.tap(**a_tap(evening.view, luck))
        case "event":
            kind = "hit" if evening.levels[name] == "set" else "set"
            evening.event(name, kind, luck.choice([0, 0, 0, 0.25, 4, None]), latest=luck.random() < 0.9)
        case "wait":
            evening.wait(luck.choice([0.3, 2, 4, 6, 15]))
        case "survey":
            evening.levels[name] = luck.choice(["set", "hit", "fault", "offline"])
            evening.survey(settled=luck.random() < 0.8)
        case "rewire":
            evening.wiring[name] = node, replace(spec, sensor=luck.choice(["switch", "tilt"]))
            evening.survey()
        case "bypass":
            evening.tap("bypass", node=node, input=name)
        case "away" if evening.view["phase"] != "over":
            evening.new_game("lucha-wars", players=["Mia", "Tom"])
            evening.wait(20)
            with suppress(Refusal):
                evening.history(type="reopen", game=1)
        case "restart":
            evening.restart(luck.choice([1, 30]), reboot=luck.random() < 0.5)


def play(evening, way, seed, moves=150):
    luck, (kind, options) = random.Random(seed), WAYS[way]
    evening.new_game(kind, options=options, players=[None, None] if kind == "target-practice" else None)
    for _ in range(moves):
        if evening.view["id"] == 1:
            with suppress(Refusal):
                make_a_move(evening, luck)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("way", WAYS)
def test_every_ruling_and_sentence_comes_again(tmp_path, way, seed):
    with Evening(tmp_path) as evening:
        play(evening, way, seed)
        report, said = read_report(evening.report(1)), evening.texts()

    assert Replay(report).differences == []
    # A new game and a Reopen are told of in the hub's words, and not the game's.
    steps = [step for step in report.steps if not said[step.id].startswith(("A new game", "Reopened"))]
    assert [step.text for step in steps] == [said[step.id] for step in steps]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("way", WAYS)
def test_so_does_a_familys_own_playset_whose_labels_hold_a_name(tmp_path, way, seed):
    with Evening(tmp_path, OWN_PLAYSET) as evening:
        play(evening, way, seed)
        evening.new_game(players={"red": "Mia"})
        path = evening.report(1)

    assert Replay(read_report(path)).differences == []
    assert b"mia" not in path.read_bytes().lower()
    assert b"captain" in path.read_bytes()


@pytest.mark.parametrize("way", WAYS)
def test_other_times_never_break_a_replay(tmp_path, way):
    with Evening(tmp_path) as evening:
        play(evening, way, seed=9, moves=300)
        report = read_report(evening.report(1))

    for ms in (0, 700, 3_600_000):
        differences = Replay(report, Times(**dict.fromkeys(Times.__struct_fields__, ms))).differences
        assert differences
        assert not [line for line in differences if "went wrong" in line]
