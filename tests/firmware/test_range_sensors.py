"""Adafruit's real driver over fake register files, with the real range thread."""

import math
import sys

import pytest

from battlekeep_common.protocol.wiring import InputSpec
from battlekeep_firmware.hardware import vl53l0x
from battlekeep_firmware.hardware.pi import PiHardware
from battlekeep_firmware.sensing import range_input
from battlekeep_firmware.sensing.inputs import Inputs
from battlekeep_firmware.traces.recorder import Recorder
from support.firmware_clock import FirmwareClock
from support.i2c_bus import NO_TARGET, Bus, Chip
from support.pin_libraries import run_as_service
from support.waiting import until

GUARD = InputSpec(sensor="range")


class Bench:
    def __init__(self, bus, wiring):
        self.bus, self.happened = bus, []
        self.hardware = PiHardware(bus.pin_factory(), "test")
        self.inputs = Inputs(self.hardware, lambda: None, Recorder(None))
        self.inputs.rewire(wiring, watch=False)

    def until(self, condition):
        def polled():
            self.happened += [(change.input, change.kind) for change in self.inputs.poll()]
            return condition()

        until(polled)

    def reads(self, **levels):
        self.until(lambda: self.inputs.levels() == levels)


@pytest.fixture
def clock(monkeypatch):
    return FirmwareClock(monkeypatch)


@pytest.fixture
def start(monkeypatch, clock):
    monkeypatch.setattr(range_input, "RETRY_S", 0.05)
    monkeypatch.setattr(range_input, "READ_EVERY_S", 0.005)
    benches = []

    def start(*chips, **wiring):
        benches.append(Bench(Bus(monkeypatch, *chips), wiring))
        return benches[-1]

    yield start
    for bench in benches:
        bench.bus.free.set()
        bench.inputs.close()


def test_a_guard_is_hit_while_a_hand_is_near(start):
    bench = start(chip := Chip(), guard=GUARD)
    bench.reads(guard="set")
    assert bench.inputs.ranges() == {"guard": None}
    chip.mm = 180
    bench.reads(guard="hit")
    assert bench.inputs.ranges() == {"guard": 180}
    chip.mm = 600
    bench.reads(guard="set")
    assert (bench.happened, chip.address) == ([("guard", "hit"), ("guard", "set")], 0x29)


def test_a_contactless_target_is_hit_when_its_part_falls_away(start):
    bench = start(chip := Chip(mm=40), gate=InputSpec(sensor="range", set_level="near", near_mm=80))
    bench.reads(gate="set")
    chip.mm = NO_TARGET
    bench.reads(gate="hit")
    assert bench.happened == [("gate", "hit")]


@pytest.mark.parametrize(
    ("statuses", "mm", "read"),
    [
        ([11], 4, 4),
        ([11], NO_TARGET, math.inf),
        ([8, 10], NO_TARGET, 0),
        ([0, 4, 5, 6, 7, 9, *range(12, 16)], 4, math.inf),
    ],
)
def test_the_range_status_says_what_a_reading_means(monkeypatch, statuses, mm, read):
    Bus(monkeypatch, chip := Chip(mm=mm))
    sensor = vl53l0x.Vl53l0x(vl53l0x.open_bus(), xshut_pin=23, alone=False)
    for chip.status in statuses:
        assert sensor.read() == read


def test_empty_air_that_reads_as_4_mm_is_no_hand_and_a_very_near_one_is(start):
    bench = start(chip := Chip(mm=4, status=4), guard=GUARD)
    bench.reads(guard="set")
    assert bench.inputs.ranges() == {"guard": None}
    chip.status = 8
    bench.reads(guard="hit")
    assert bench.happened == [("guard", "hit")]


@pytest.mark.parametrize("status", [1, 2, 3])
def test_a_hardware_status_is_a_fault_and_never_a_hit(start, status):
    bench = start(chip := Chip(mm=40), gate=InputSpec(sensor="range", set_level="near"))
    bench.reads(gate="set")
    chip.status = status
    bench.reads(gate="fault")
    assert f"hardware fault (status {status})" in bench.inputs.faults()["gate"]
    chip.status = None
    bench.reads(gate="set")
    assert bench.happened == []


def test_several_share_a_bus_and_are_found_again_after_a_restart(start):
    chips = Chip(23, mm=300), Chip(24, mm=400), Chip(mm=500)
    wiring = {"a": InputSpec(sensor="range", xshut_pin=23), "b": InputSpec(sensor="range", xshut_pin=24), "c": GUARD}
    for _ in range(2):
        bench = start(*chips, **wiring)
        bench.reads(a="set", b="set", c="set")
        assert bench.inputs.ranges() == {"a": 300, "b": 400, "c": 500}
        bench.inputs.close()


def test_a_sensor_that_is_switched_off_is_kept_off_the_bus(start):
    off = InputSpec(sensor="range", xshut_pin=23, enabled=False)
    bench = start(Chip(23, mm=30), Chip(mm=500), off=off, guard=GUARD)
    bench.reads(guard="set")
    assert bench.inputs.ranges() == {"guard": 500}


def test_a_rewiring_that_adds_a_sensor_keeps_the_others_state(start):
    first, second = Chip(), Chip(23, mm=700)
    second.plugged = False
    bench = start(first, second, guard=GUARD)
    bench.reads(guard="set")
    first.mm = 100
    bench.reads(guard="hit")
    bench.inputs.rewire({"guard": GUARD, "other": InputSpec(sensor="range", xshut_pin=23)}, watch=False)
    second.plugged = True
    assert bench.inputs.levels()["guard"] == "hit"
    bench.reads(guard="hit", other="set")
    assert bench.happened == [("guard", "hit")]


def test_an_absent_sensor_is_a_fault_until_it_is_plugged_in(start):
    chip = Chip(mm=100)
    chip.plugged = False
    bench = start(chip, guard=GUARD)
    bench.reads(guard="fault")
    assert "Check its wires" in bench.inputs.faults()["guard"]
    chip.plugged = True
    bench.reads(guard="hit")
    assert (bench.happened, bench.inputs.faults()) == ([], {})


@pytest.mark.parametrize("xshut_pin", [None, 23])
@pytest.mark.parametrize("trouble", ["unplugged", "stuck", "bus errors"])
def test_a_target_whose_sensor_fails_is_a_fault_and_never_a_hit(start, clock, trouble, xshut_pin):
    chip = Chip(xshut_pin, mm=40)
    bench = start(chip, gate=InputSpec(sensor="range", set_level="near", xshut_pin=xshut_pin))
    bench.reads(gate="set")
    chip.plugged, chip.stuck = trouble != "unplugged", trouble == "stuck"
    bench.bus.errors = 10**9 * (trouble == "bus errors")
    clock.advance(range_input.SILENT_AFTER_S)
    bench.reads(gate="fault")
    if trouble == "stuck":
        bench.until(lambda: "Timeout" in bench.inputs.faults()["gate"])
    chip.reset()
    chip.plugged, chip.stuck, bench.bus.errors = True, False, 0
    bench.reads(gate="set")
    assert bench.happened == []


def test_a_stuck_bus_is_a_fault_and_holds_up_neither_a_switch_nor_a_rewiring(start, clock):
    bench = start(Chip(), guard=GUARD)
    bench.reads(guard="set")
    bench.bus.free.clear()
    until(bench.bus.waited.is_set)
    bench.inputs.rewire({"guard": GUARD, "bow": InputSpec(sensor="switch", pin=4, set_level="high")}, watch=False)
    bench.hardware.factory.pin(4).drive_low()
    clock.advance(range_input.BUS_STUCK_AFTER_S)
    bench.reads(guard="fault", bow="hit")
    assert "I²C bus does not answer" in bench.inputs.faults()["guard"]
    bench.bus.free.set()
    bench.reads(guard="set", bow="hit")
    assert bench.happened == [("bow", "hit")]


def test_any_exception_in_the_range_thread_is_a_fault_and_then_heals(start):
    bench = start(chip := Chip(), guard=GUARD)
    bench.reads(guard="set")
    chip.mm = None
    bench.reads(guard="fault")
    chip.mm = 900
    bench.reads(guard="set")


@pytest.mark.parametrize(
    ("error", "remedy"), [(FileNotFoundError, "do_i2c 0"), (PermissionError, "adduser battlekeep i2c")]
)
def test_a_bus_that_cannot_be_opened_gives_the_remedy(start, monkeypatch, error, remedy):
    def refuse(number):
        raise error

    run_as_service(monkeypatch)
    bench = start()
    monkeypatch.setattr("Adafruit_PureIO.smbus.SMBus", refuse)
    bench.inputs.rewire({"guard": GUARD}, watch=False)
    bench.reads(guard="fault")
    assert remedy in bench.inputs.faults()["guard"]


def test_a_missing_driver_gives_the_remedy(start, monkeypatch):
    monkeypatch.setitem(sys.modules, "adafruit_vl53l0x", None)
    bench = start(Chip(), guard=GUARD)
    bench.reads(guard="fault")
    assert "pip install adafruit-circuitpython-vl53l0x" in bench.inputs.faults()["guard"]
