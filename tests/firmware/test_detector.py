import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from battlekeep_common.protocol.wiring import InputSpec
from battlekeep_firmware.sensing.detector import Detector
from battlekeep_firmware.sensing.range_input import Nearness


def run(lengths_ms, sensor="switch", hold_ms=None, start=0.0, looks=()):
    """Away, back, away… each for its length, and the last for ever. `looks` are moments at which the loop wakes."""
    detector = Detector("x", InputSpec(sensor=sensor, hold_ms=hold_ms), away=False)
    changes, at = [], start
    for turn, ms in enumerate([*lengths_ms, math.inf]):
        changes += detector.edge(turn % 2 == 0, at)
        for share in looks:
            changes += detector.advance(at + share * min(ms, 1e4) / 1000)
        at += ms / 1000
    return changes + detector.advance(math.inf), detector


def kinds(lengths_ms, **settings):
    return [change.kind for change in run(lengths_ms, **settings)[0]]


# Within the limits: no gap long enough to set the input again, and over before it would count as chatter.
bounces = st.lists(st.tuples(st.floats(0.001, 299), st.floats(0.001, 299)), max_size=30).map(
    lambda pairs: [ms for count, pair in enumerate(pairs, 1) if sum(map(sum, pairs[:count])) < 1990 for ms in pair]
)


@given(
    st.lists(st.tuples(bounces, st.floats(300, 5000)), min_size=1, max_size=6),
    st.sampled_from([("switch", 1), ("switch", 10), ("tilt", 250)]),
    st.floats(0, 1e7),
    st.lists(st.floats(0.01, 0.99), max_size=3).map(sorted),
)
def test_any_bounce_within_the_limits_gives_one_event_a_transition(transitions, sensor, start, looks):
    lengths = [ms for bounce, rest in transitions for ms in (*bounce, rest)][:-1]
    happened = kinds(lengths, sensor=sensor[0], hold_ms=sensor[1], start=start, looks=looks)
    assert happened == (["hit", "set"] * 3)[: len(transitions)]


@given(st.lists(st.tuples(st.floats(0.001, 9.99), st.floats(0.001, 2000)), min_size=1, max_size=300))
def test_pulses_shorter_than_the_hold_never_add_up_to_a_hit(pulses):
    assert kinds([ms for pulse in pulses for ms in pulse][:-1]) == []


@pytest.mark.parametrize("start", [0, 0.1, 1.0, 123456.789])
def test_a_pulse_of_exactly_the_hold_counts(start):
    assert kinds([10], start=start) == ["hit", "set"]
    assert kinds([9.999], start=start) == []


def test_an_input_is_set_once_it_has_been_back_for_300_ms():
    assert kinds([50, 299]) == ["hit"]
    assert kinds([50, 300]) == ["hit", "set", "hit"]


def test_a_weapon_fired_as_fast_as_it_can_be_told_apart_is_no_fault():
    assert kinds([0.2, 0.3, 3, 301] * 40, hold_ms=1) == ["hit", "set"] * 40 + ["hit"]


def test_chatter_gives_at_most_its_first_hit_and_the_set_that_ends_it():
    assert kinds([20] * 501) == ["hit", "set"]


def test_what_falls_while_it_chatters_is_a_level_and_not_a_hit():
    changes, detector = run([2, 18] * 150)
    assert (changes, detector.level) == ([], "hit")


def test_a_walker_may_rattle_for_longer_than_a_switch():
    assert kinds([40, 60] * 40, sensor="tilt") == ["hit"]


def nears(*readings):
    nearness = Nearness(250)
    return [(at, nearness.near) for n, mm in enumerate(readings) if (at := nearness.reading(mm, n)) is not None]


def test_one_stray_reading_changes_nothing():
    assert nears(900, 900, 20, 900, 20, math.inf, 100, 100, 900, 100) == [(0, False), (6, True)]


def test_a_hand_at_the_threshold_does_not_flicker():
    assert nears(250, 250, 249, 249, 255, 260, 274, 248, 275, 275) == [(0, False), (2, True), (8, False)]
