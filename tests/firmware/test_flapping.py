"""An input that flaps for minutes is a fault, and play is not."""

import itertools
import math
import random

import pytest

from battlekeep_common.protocol.wiring import InputSpec
from battlekeep_firmware.sensing.detector import Detector
from battlekeep_firmware.sensing.range_input import RangeInput
from battlekeep_firmware.traces.analysis import analyse_trace
from support.node_rig import TOWER, WIRING
from support.waiting import until


def sense(sensor, lengths_s):
    """Away, back, away… each for its length. Returns the events, when it first was a fault, and the detector."""
    detector = Detector("x", InputSpec(sensor=sensor), away=False)
    events, at, fault_at = [], 0.0, math.inf
    for turn, length in enumerate(lengths_s):
        events += detector.edge(turn % 2 == 0, at)
        at += length
        events += detector.advance(at)
        if detector.level == "fault":
            fault_at = min(fault_at, at)
    return events, fault_at, detector


@pytest.mark.parametrize("sensor", ["switch", "tilt", "range"])
@pytest.mark.parametrize(("each_s", "minutes"), [(0.35, 2), (0.7, 2), (1, 5), (2, 15), (4.5, 120)])
def test_steady_flapping_becomes_a_fault_and_sends_nothing_more_until_it_rests(sensor, each_s, minutes):
    count = round(minutes * 60 / each_s) * 2
    events, fault_at, detector = sense(sensor, [each_s] * count)
    assert minutes * 60 <= fault_at <= minutes * 60 + 4 * each_s
    assert (events[-1].kind, detector.level) == ("set", "fault")
    assert events[-1].decided_at < fault_at
    rested_at = count * each_s + 41
    assert (detector.advance(rested_at), detector.level) == ([], "set")
    detector.edge(True, rested_at)
    assert [event.kind for event in detector.advance(rested_at + 1)] == ["hit"]


@pytest.mark.parametrize("seed", range(5))
def test_uneven_flapping_becomes_a_fault_too(seed):
    chance = random.Random(seed)
    assert sense("range", [0.05 + chance.expovariate(2) for _ in range(3000)])[1] < 20 * 60


def test_a_guard_that_flickers_too_fast_ever_to_be_set_is_a_fault():
    events, fault_at, _ = sense("range", [0.175] * 1000)
    assert (len(events), round(fault_at)) == (1, 120)


def test_what_is_found_sprung_when_flapping_ends_is_a_level_and_not_a_hit():
    _, _, detector = sense("switch", [0.35] * 1001)
    assert (detector.advance(1000), detector.level) == ([], "hit")


def bouts(chance, longest_s, away_s, back_s, rest_s):
    """Three hours of bouts of play, with rests between."""
    lengths, total = [], 0
    while total < 3 * 3600:
        end = total + chance.uniform(1, longest_s)
        while total < end:
            lengths += [chance.uniform(*away_s), chance.uniform(*back_s)]
            total += sum(lengths[-2:])
        lengths[-1] += (rest := chance.uniform(*rest_s))
        total += rest
    return lengths


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("sensor", "play"),
    [
        pytest.param("range", (90, (0.1, 2), (0.1, 2), (6, 60)), id="hands before a guard"),
        pytest.param("tilt", (240, (0.3, 2), (0.4, 2), (10, 120)), id="a walker marched about"),
        pytest.param("switch", (100, (0.1, 0.2), (0.31, 0.5), (6, 90)), id="a Roll button hammered"),
        pytest.param("switch", (600, (0.02, 0.05), (2, 5), (20, 90)), id="a weapon in free fire"),
    ],
)
def test_hours_of_play_are_no_fault(sensor, play, seed):
    assert sense(sensor, bouts(random.Random(seed), *play))[1] == math.inf


def test_a_guard_that_flaps_says_why_and_still_shows_its_distance():
    guard = RangeInput("guard", InputSpec(sensor="range"), None, lambda: None, 0)
    for step, mm in zip(range(4000), itertools.cycle([900] * 10 + [100] * 10), strict=False):
        guard.reading(mm, step * 0.035)
        guard.poll(step * 0.035, reread=False)
    assert (guard.level, guard.mm) == ("fault", 100)
    assert "near and far for minutes" in guard.fault


def test_the_node_and_detect_agree(rig):
    rig.wired()
    trace = [(n * 0.35, TOWER, 1 - n % 2) for n in range(600)]
    found = analyse_trace(trace, {"tower": InputSpec(**WIRING["tower"])})
    assert (len(found.events), found.stats["tower"].flaps, found.stats["tower"].pulses.ignored) == (344, 1, 0)
    rig.hardware.play([(at + 1, pin, level) for at, pin, level in trace])
    rig.clock.advance(trace[-1][0] + 1)
    # More flapping, far ahead, so that the fault lasts however slowly this test runs.
    rig.hardware.play([(2 + n, TOWER, 1 - n % 2) for n in range(100)])
    status = rig.hub.status(lambda status: "faults" in status)
    assert "GPIO4 has kept changing for minutes" in status["faults"]["tower"]
    rig.clock.advance(200)
    rig.hub.status(lambda status: (status["inputs"]["tower"], status["pending"]) == ("set", 0))
    until(lambda: len(rig.hub.events) == status["seq"])
    assert sorted(rig.hub.happened) == sorted((event.input, event.kind) for event in found.events)
