"""Late events, hands, bumps, figures who are put back, and a hub that was off."""

import itertools
import random

import pytest

from battlekeep_hub.games.contract import Refusal
from support.castle import WIRING
from support.practice import THREE_TARGETS, PracticeTable


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))))
def test_late_events_in_any_order_give_the_same_time(table, order):
    table.start()
    began_at = table.now
    table.wait(90)
    for number in order:
        table.event_at(THREE_TARGETS[number], "hit", began_at + 4000 * (number + 1))
    assert (table.scores, table.view["clock"]["elapsed_ms"]) == ([12_000], 12_000)
    assert len(table.spoken) == 2, "old hits are not cheered, but the result is spoken"


def test_a_hit_within_the_seconds_counts_for_its_own_go_however_late(table):
    table.start(["Ann", "Bo"], mode="called", seconds=20)
    began_at, called = table.now, table.input_of(table.view["called"])
    too_late = next(name for name in THREE_TARGETS if name != called)
    table.wait(30)
    table.tap("start")
    table.event_at(called, "hit", began_at + 19_900)
    table.event_at(too_late, "hit", began_at + 20_100)
    assert (table.scores, table.down) == ([3, 0], set())


def test_a_late_hit_changes_the_winner_and_the_voice_says_so(table):
    table.start(["Ann", "Bo"], mode="called", seconds=10)
    table.wait(11)
    table.tap("start")
    table.wait(11)
    assert (table.phase, table.view["winner"]) == ("over", None)
    table.trip("gate", ago=2)
    assert (table.view["winner"], table.spoken[-1]) == ("p2", "Bo wins!")


def test_a_figure_who_fell_before_he_was_called_is_worth_one(table):
    table.start(mode="called")
    table.fell(table.input_of(table.view["called"]))
    table.trip(table.input_of(table.view["called"]), ago=2)
    assert table.scores == [4]


def test_an_old_event_cannot_take_back_an_undo(table):
    table.start()
    table.wait(5)
    table.hit("blue-gate")
    table.tap("undo")
    table.trip("gate", ago=1)
    table.survey()
    assert (table.down, table.view["set_again"]) == (set(), ["blue-gate"])


@pytest.mark.parametrize("news", ["an untimed event", "a status"])
def test_a_hit_with_no_time_counts_when_it_is_heard_of(table, news):
    table.start()
    table.fell("gate", "tower-1")
    table.survey({"keep-doors": "hit"}, pending=True) if news == "a status" else None
    table.wait(10)
    assert (table.phase, table.view["set_again"]) == ("playing", [])
    table.survey() if news == "a status" else table.trip("keep-doors", ago=None)
    table.answer("count")
    assert table.scores == [20_000]


def test_setting_the_targets_between_goes_changes_no_score(table):
    table.start(["Ann", "Bo"])
    table.fell(*THREE_TARGETS, every=3)
    table.set(*THREE_TARGETS)
    assert table.view["calls"][-1]["sound"] == "chime"
    table.fell("gate")
    table.next_go()
    table.wait(30)
    assert (table.scores, table.view["player"], table.down) == ([9000, None], "p2", set())


def test_a_figure_who_is_put_straight_back_stands_again(table):
    table.start(mode="called")
    table.fell("gate")
    points = table.scores
    table.wait(4)
    table.set("gate")
    table.wait(3.5)
    assert (table.down, table.scores) == (set(), [0])
    assert "Blue's gate soldier is back up!" in table.spoken
    table.tap("undo")
    table.wait(10)
    assert (table.down, table.scores) == ({"blue-gate"}, points)


@pytest.mark.parametrize("set_after", [0.3, 25])
def test_one_who_springs_back_or_is_set_much_later_stays_down(table, set_after):
    table.start()
    table.fell("gate")
    table.wait(set_after)
    table.set("gate")
    table.wait(10)
    assert table.down == {"blue-gate"}


@pytest.mark.parametrize("gate_is_heard_last", [False, True])
def test_a_put_back_that_is_heard_of_late_gives_the_same_time(table, gate_is_heard_last):
    table.start()
    began_at = table.now
    events = [("gate", "hit", 2), ("gate", "set", 5), ("tower-1", "hit", 10), ("keep-doors", "hit", 15)]
    events = [*events, ("gate", "hit", 30)]
    table.wait(60)
    for name, kind, seconds in sorted(events, key=lambda event: gate_is_heard_last and event[0] == "gate"):
        table.event_at(name, kind, began_at + seconds * 1000)
    table.wait(5)
    assert table.scores == [30_000]


def test_a_bump_counts_unless_it_is_put_right_but_sets_no_best(table):
    inputs = (*THREE_TARGETS, "tower-2")
    table.wire(*inputs)
    table.bests = {"Ann": 50_000}
    table.start(["Ann"])
    table.fell(*inputs, every=0.1)
    table.answer("count")
    (go,) = table.view["goes"]
    assert (go["score"], go["bumped"], go["new_best"], table.summary.scores.not_for_bests) == (400, True, False, ["p1"])


@pytest.mark.parametrize("mode", ["clock", "called"])
def test_a_hub_that_was_off_takes_none_of_the_time(table, mode):
    table.start(mode=mode)
    table.fell("gate")
    table.hub_is_off(3600)
    table.fell("tower-1", "keep-doors")
    assert (table.phase, table.view["clock"]["elapsed_ms"] // 100) == ("over", 150)


def test_a_go_that_went_on_while_the_hub_was_off_is_timed_in_full(table):
    table.start()
    table.fell("gate")
    table.hub_is_off(60)
    table.trip("tower-1", ago=50)
    table.trip("keep-doors", ago=40)
    assert table.scores == [25_000]


def test_a_target_that_is_knocked_long_after_the_hub_went_off_is_no_hit(table):
    table.start()
    table.hub_is_off(3600)
    table.trip("gate", ago=60)
    assert (table.down, table.view["clock"]["elapsed_ms"], table.view["set_again"]) == (set(), 0, ["blue-gate"])


def test_levels_that_say_nothing_new_lead_to_no_facts(table):
    table.start()
    table.fell("gate")
    table.wait(3)
    assert not table.survey().facts


@pytest.mark.parametrize("seed", range(12))
def test_random_play_keeps_the_state_sound(seed):
    luck, table = random.Random(seed), PracticeTable()
    inputs = [*THREE_TARGETS, "keep-ledge", "blue-walker-1", "shield-1", "castle-guard"]
    table.wire(*inputs)
    table.new_game(["A", "B", "C"], army="both", **luck.choice([{}, {"mode": "called", "seconds": 40}]))
    for _ in range(300):
        table.wait(luck.choice([0, 0.2, 3]))
        name, action = luck.choice(inputs), luck.choice(["start"] * 3 + ["undo"] * 3 + ["pause", "resume", "resume"])
        try:
            match luck.randrange(12):
                case 0 | 1 | 2:
                    table.tap(luck.choice([action] * 12 + ["end-go", "finish"]))
                case 3:
                    table.hit(*WIRING[name][1].figures or ["blue-gate"])
                case 4:
                    table.survey({name: luck.choice(["set", "hit", "fault"])})
                case 5 if table.view["clock"]["running"]:
                    table.hub_is_off(luck.choice([1, 30]))
                case 6 if table.view["questions"]:
                    table.tap(
                        "answer", question=table.view["questions"][0]["id"], answer=luck.choice(["count", "ignore"])
                    )
                case _:
                    table.event(name, luck.choice(["hit", "hit", "set"]), luck.choice([0, 0, 0, 2, 30, None]))
        except Refusal:
            continue
        view = table.view
        all_down = table.down == set(view["figures"])
        assert view["questions"] or all_down or view["clock"]["running"] == (view["phase"] == "playing")
        assert all(go["ended"] for go in view["goes"][:-1])
        assert view["called"] is None or view["figures"][view["called"]]["standing"]
        assert not view["questions"] or view["phase"] in ("playing", "paused")
        assert table.summary.winner == view["winner"]
    assert table.folded() == table.state
    while table.view["undo"]:
        table.tap("undo")
    assert (table.phase, table.view["goes"]) == ("setup", [])


@pytest.mark.parametrize("guard_is_late", [False, True])
def test_a_go_that_rests_on_a_fall_near_a_hand_ends_only_with_a_roll_call(table, guard_is_late):
    table.start()
    table.fell("gate", "tower-1")
    table.wait(5)
    for name, ago in [("castle-guard", 0.5), ("keep-doors", 0)][:: -1 if guard_is_late else 1]:
        table.trip(name, ago=ago)
    table.wait(10)
    assert (table.phase, table.question["kind"], table.view["clock"]["running"]) == ("playing", "roll-call", False)

    table.answer("count", standing=["blue-general"])
    assert (table.view["set_again"], table.view["clock"]["running"]) == (["blue-general"], True)
    table.set("keep-doors", "castle-guard")
    table.fell("keep-doors")
    assert table.scores == [30_000]


def test_when_the_time_is_up_an_unsure_figure_is_settled_first(table):
    table.start(mode="called", seconds=60)
    table.fell("gate")
    table.put_back("gate", after=20)
    assert (table.unsure, table.asked) == ({"blue-gate"}, [])
    table.wait(60)
    assert (table.phase, table.asked) == ("playing", [("roll-call", {"blue-gate"})])

    table.answer("ignore")
    assert (table.phase, table.scores, table.view["clock"]["elapsed_ms"]) == ("over", [0], 60_000)


def test_pulling_a_cable_sets_no_best_whatever_the_roll_call_is_told(table):
    keep, wall = ("tower-1", "tower-2", "keep-doors", "keep-ledge"), ("wall-left", "wall-middle", "wall-right", "gate")
    table.wire(*keep, *wall)
    table.on_cable("wall", *wall)
    table.bests = {"Ann": 500_000}
    table.start(["Ann"])
    table.fell(*keep)
    table.wait(5)
    table.trip(*wall)
    table.wait(60)
    assert (table.phase, [cable["cable"] for cable in table.view["pulled_cables"]]) == ("playing", ["wall"])

    table.answer("count")
    assert (table.view["goes"][0]["new_best"], table.summary.scores.not_for_bests) == (False, ["p1"])


def test_a_go_with_a_tap_on_a_sensed_figure_sets_no_best(table):
    table.bests = {"Ann": 500_000}
    table.start(["Ann"])
    table.fell("gate", "tower-1")
    table.hit("blue-general")

    assert (table.phase, table.view["goes"][0]["new_best"], table.summary.scores.not_for_bests) == (
        "over",
        False,
        ["p1"],
    )


def test_setting_the_last_target_again_erases_nothing_and_offers_undo(table):
    table.start()
    table.fell(*THREE_TARGETS)
    table.put_back(THREE_TARGETS[-1], after=3)

    assert (table.phase, table.scores, table.view["offer_undo"]) == ("over", [15_000], "blue-general")
