"""The knocks and hits that a node measures, so that a builder can choose `hold_ms`."""

import math

import pytest

from battlekeep_common.protocol.messages import Pulses
from battlekeep_common.protocol.wiring import InputSpec
from battlekeep_firmware.sensing.detector import Detector
from support.node_rig import GATE, TOWER, WIRING


def measure(lengths_ms, away=False):
    """The switch changes, stays so for the first length, changes again, and so on. Its hold is 10 ms."""
    detector, at = Detector("x", InputSpec(sensor="switch"), away), 1000.0
    for ms in [*lengths_ms, 0]:
        detector.edge(not detector.away, at)
        at += ms / 1000
    detector.advance(math.inf)
    return detector.meter.pulses


@pytest.mark.parametrize(
    ("lengths_ms", "pulses"),
    [
        pytest.param([2, 500, 4, 50, 3], Pulses(3, 4, None), id="knocks"),
        pytest.param([80, 500, 35, 500, 9.9, 500, 60], Pulses(1, 9.9, 35), id="hits and a knock"),
        pytest.param([10], Pulses(0, None, 10), id="exactly the hold"),
        pytest.param([1, 1, 8, 1, 4000, 2, 9, 1, 12], Pulses(0, None, 4000), id="bounce as it springs and is set"),
        pytest.param([1, 1, 8, 1], Pulses(), id="a hit that has not ended"),
        pytest.param([50, 299, 4], Pulses(0, None, 50), id="a knock before it is set"),
        pytest.param([50, 300, 4], Pulses(1, 4, 50), id="a knock once it is set"),
        pytest.param([2, 18] * 150 + [40], Pulses(0, None, 40), id="chatter never makes a knock of a long pulse"),
    ],
)
def test_knocks_and_hits_are_told_apart(lengths_ms, pulses):
    assert measure(lengths_ms) == pulses


def test_setting_a_target_that_was_sprung_at_the_start_is_neither():
    assert measure([1, 3, 1, 20], away=True) == Pulses()
    assert measure([1, 3, 500, 2], away=True) == Pulses(1, 2, None)


def test_a_node_reports_them_until_that_inputs_hold_changes(rig):
    assert "pulses" not in rig.wired()
    rig.hub.wire(WIRING, watch=True)
    knock_and_hit = [(0, TOWER, 1), (0.004, TOWER, 0), (0.4, TOWER, 1), (0.435, TOWER, 0)]
    rig.hardware.play([*knock_and_hit, (0.5, GATE, 0), (0.502, GATE, 1)])
    tower = {"ignored": 1, "longest_ignored_ms": 4, "briefest_hit_ms": 35}
    gate = {"ignored": 0, "longest_ignored_ms": None, "briefest_hit_ms": 2}
    rig.hub.status(lambda status: status.get("pulses") == {"tower": tower, "gate": gate})

    status = rig.hub.wire(WIRING | {"tower": WIRING["tower"] | {"hold_ms": 15}})

    assert status["pulses"] == {"gate": gate}
