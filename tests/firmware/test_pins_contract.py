"""One suite for the three pin back ends: gpiozero's real factories, on a virtual clock."""

import os
import sys

import pytest
from gpiozero import InputDevice

from battlekeep_common.protocol.wiring import FREE_PINS, InputSpec, OutputSpec
from battlekeep_common.system.errors import CannotRun
from battlekeep_firmware.hardware import pi
from battlekeep_firmware.hardware.virtual import VirtualHardware
from battlekeep_firmware.outputs import REOPEN_EVERY_S, Outputs
from battlekeep_firmware.sensing.contact import MAX_EDGES
from battlekeep_firmware.sensing.inputs import Inputs
from battlekeep_firmware.traces.analysis import analyse_trace
from battlekeep_firmware.traces.recorder import Recorder
from support.firmware_clock import FirmwareClock
from support.pin_libraries import install_lgpio, install_rpigpio, run_as_service

TOWER, GATE, WALKER, FREE = 4, 11, 12, 22
WIRING = {
    "tower": InputSpec(sensor="switch", pin=TOWER),
    "gate": InputSpec(sensor="switch", pin=GATE, set_level="high", hold_ms=1),
    "walker": InputSpec(sensor="tilt", pin=WALKER),
}
PI_5_CHIPS = {0: "gpio-brcmstb@107d508500", 4: "pinctrl-rp1"}
real_pins = pytest.mark.parametrize("bench", ["lgpio", "rpigpio"], indirect=True)
lgpio_only = pytest.mark.parametrize("bench", ["lgpio"], indirect=True)


class Bench:
    """Plays the node's loop: it polls when it is woken, and when the inputs ask to be."""

    def __init__(self, library, monkeypatch, root):
        self.now = 1000.0
        clock = FirmwareClock(monkeypatch, lambda: self.now, self.idle)
        monkeypatch.setattr("gpiozero.pins.local.monotonic", clock.monotonic)
        match library:
            case "mock":
                self.wires = self.hardware = VirtualHardware()
            case "lgpio":
                self.wires = install_lgpio(monkeypatch, root, PI_5_CHIPS, clock.monotonic)
                self.hardware = pi.open_lgpio(root)
            case "rpigpio":
                self.wires = install_rpigpio(monkeypatch)
                self.hardware = pi.open_rpigpio()
        self.events, self.broken, self.polling = [], False, True
        self.recorded = []
        recorder = Recorder(None)
        recorder.edge = lambda *edge: self.recorded.append(edge)
        self.inputs = Inputs(self.hardware, self._wake, recorder)
        self.wires.drive(TOWER, 0)
        self.wires.drive(WALKER, 0)
        self.inputs.rewire(WIRING, watch=False)
        self.wait(1000)

    def _wake(self):
        if self.broken:
            raise MemoryError("a broken callback")

    def idle(self, seconds):
        self.now += seconds

    def wait(self, ms):
        end = self.now + ms / 1000
        while self.polling:
            self.events += self.inputs.poll()
            if self.inputs.due_at > end:
                break
            self.now = max(self.now, self.inputs.due_at)
        self.now = end

    def pulses(self, pin, first, *lengths_ms):
        """Alternate levels, beginning with `first`, each for its length."""
        for turn, ms in enumerate(lengths_ms):
            self.wires.drive(pin, first ^ turn % 2)
            self.wait(ms)

    @property
    def happened(self):
        return [(change.input, change.kind) for change in self.events]


@pytest.fixture(params=["mock", "lgpio", "rpigpio"])
def bench(request, monkeypatch, tmp_path):
    bench = Bench(request.param, monkeypatch, tmp_path)
    yield bench
    bench.inputs.close()
    bench.hardware.close()
    if request.param == "lgpio":
        bench.wires.end()


def test_every_input_starts_set_with_no_event(bench):
    assert bench.inputs.levels() == {"tower": "set", "gate": "set", "walker": "set"}
    assert bench.happened == []


def test_a_hit_is_dated_at_its_edge_and_decided_as_its_hold_ends(bench):
    opened = bench.now
    bench.pulses(TOWER, 1, 9.9)
    assert bench.happened == []
    bench.wait(0.2)
    assert bench.happened == [("tower", "hit")]
    assert bench.events[0].edge_at == pytest.approx(opened, abs=1e-6)


def test_a_2_ms_tap_counts_and_a_50_microsecond_spike_does_not(bench):
    bench.pulses(GATE, 0, 0.05, 1000)
    assert bench.happened == []
    bench.pulses(GATE, 0, 2, 1000)
    assert bench.happened == [("gate", "hit"), ("gate", "set")]


def test_a_loop_that_was_busy_judges_by_the_edges_timestamps(bench):
    bench.polling = False
    bench.pulses(GATE, 0, 0.05, 500, 2, 500)
    bench.pulses(TOWER, 1, 2, 500)
    bench.polling = True
    bench.wait(0)
    assert bench.happened == [("gate", "hit"), ("gate", "set")]


def test_a_contact_that_bounces_for_157_ms_gives_one_hit(bench):
    bench.pulses(TOWER, 1, 1, 2, 15, 3, 40, 1, 0.2, 30, 12, 50, 2, 0.8, 2000)
    assert bench.happened == [("tower", "hit")]


def test_a_jolt_that_opens_a_held_switch_for_2_ms_gives_nothing(bench):
    bench.pulses(TOWER, 1, 2, 1000)
    assert bench.happened == []


def test_a_walker_that_wobbles_gives_nothing_and_one_that_tumbles_gives_one_hit(bench):
    bench.pulses(WALKER, 1, 120, 90, 200, 60, 80, 1000)
    assert bench.happened == []
    bench.pulses(WALKER, 1, 150, 20, 300, 80, 260, 10, 3000)
    assert bench.happened == [("walker", "hit")]


def test_an_input_that_chatters_is_a_fault_until_it_calms(bench):
    bench.pulses(TOWER, 1, *[2, 18] * 110)
    assert bench.inputs.levels()["tower"] == "fault"
    assert "GPIO4 keeps changing" in bench.inputs.faults()["tower"]
    bench.wait(1000)
    assert (bench.inputs.levels()["tower"], bench.inputs.faults(), bench.happened) == ("set", {}, [])
    bench.pulses(TOWER, 1, 20)
    assert bench.happened == [("tower", "hit")]


def test_a_flood_on_one_pin_makes_no_hit_there_and_loses_none_elsewhere(bench):
    bench.pulses(TOWER, 1, 0.1)
    bench.polling = False
    bench.pulses(GATE, 0, 2, 0)
    bench.pulses(TOWER, 0, 0.1, *[0.1, 0.1] * (MAX_EDGES // 2 + 100))
    bench.polling = True
    bench.wait(2000)
    assert bench.happened == [("gate", "hit"), ("gate", "set")]


def test_a_rewiring_gives_no_false_hit_and_leaves_other_inputs_mid_hold(bench):
    bench.pulses(WALKER, 1, 100)
    bench.wires.drive(FREE, 1)
    moved = {"tower": InputSpec(sensor="switch", pin=FREE), "new": InputSpec(sensor="switch", pin=TOWER)}
    bench.inputs.rewire(WIRING | moved | {"walker": InputSpec(sensor="tilt", pin=WALKER, figures=("x",))}, False)
    bench.wait(1000)
    assert bench.happened == [("walker", "hit")]
    assert bench.inputs.levels() == {"tower": "hit", "new": "set", "gate": "set", "walker": "hit"}
    bench.pulses(TOWER, 1, 20)
    assert bench.happened[1:] == [("new", "hit")]


def test_a_watched_pin_still_gives_edges_when_it_becomes_an_input(bench):
    bench.inputs.rewire(WIRING, watch=True)
    assert bench.inputs.watch.levels() == {str(pin): 1 for pin in FREE_PINS if pin not in (TOWER, GATE, WALKER)}
    bench.inputs.rewire({"gate": InputSpec(sensor="switch", pin=FREE, set_level="high", hold_ms=1)}, watch=True)
    bench.pulses(FREE, 0, 2, 10)
    assert bench.happened == [("gate", "hit")]
    assert str(GATE) in bench.inputs.watch.levels()


def test_a_brief_trip_on_a_free_pin_shows_until_it_has_been_reported(bench):
    bench.inputs.rewire(WIRING, watch=True)
    bench.pulses(FREE, 0, 1, 5000)
    assert bench.inputs.watch.levels()[str(FREE)] == 0
    bench.inputs.watch.reported(bench.now)
    bench.wait(500)
    assert bench.inputs.watch.levels()[str(FREE)] == 0
    bench.wait(500)
    assert bench.inputs.watch.levels()[str(FREE)] == 1


def test_an_exception_in_an_edge_callback_is_a_fault_and_then_heals(bench):
    bench.broken = True
    bench.wires.drive(GATE, 0)
    bench.wires.drive(GATE, 1)
    bench.broken = False
    bench.pulses(TOWER, 1, 20)
    assert bench.happened == [("tower", "hit")]
    assert "a broken callback" in bench.inputs.faults()["gate"]
    bench.wait(3000)
    bench.pulses(GATE, 0, 2, 10)
    assert (bench.happened[1:], bench.inputs.faults()) == ([("gate", "hit")], {})


@real_pins
def test_a_missed_edge_is_healed_by_reading_the_pin_again(bench):
    bench.wires.losing = True
    bench.pulses(TOWER, 1, 400)
    assert (bench.happened, bench.inputs.problems()) == ([("tower", "hit")], [])


@real_pins
def test_a_spike_whose_second_edge_is_missed_is_no_hit(bench):
    bench.pulses(GATE, 0, 0.05)
    bench.wires.losing = True
    bench.pulses(GATE, 1, 1000)
    assert (bench.happened, bench.inputs.levels()["gate"]) == ([], "set")
    assert (len(bench.recorded), analyse_trace(bench.recorded, WIRING).events) == (2, [])


@real_pins
def test_a_pin_whose_edges_have_stopped_coming_is_reported(bench):
    bench.wires.losing = True
    bench.pulses(TOWER, 1, 1000, 1000, 1000)
    assert "No edges arrive from tower" in bench.inputs.problems()[0]
    bench.wires.losing = False
    bench.pulses(TOWER, 0, 1000)
    assert bench.inputs.problems() == []


@real_pins
def test_a_pin_that_something_else_holds_is_a_fault_and_is_tried_again(bench):
    bench.wires.busy.add(FREE)
    bench.inputs.rewire(WIRING | {"bow": InputSpec(sensor="switch", pin=FREE, set_level="high")}, watch=False)
    assert bench.inputs.levels() == {"tower": "set", "gate": "set", "walker": "set", "bow": "fault"}
    assert "GPIO22 cannot be used" in bench.inputs.faults()["bow"]
    bench.wires.busy.clear()
    bench.wait(3000)
    bench.pulses(FREE, 0, 20)
    assert bench.happened == [("bow", "hit")]


@real_pins
def test_a_pin_is_freed_when_it_leaves_the_wiring_or_is_no_longer_watched(bench):
    bench.inputs.rewire(WIRING, watch=True)
    assert bench.wires.claimed == set(FREE_PINS)
    bench.inputs.rewire({"tower": WIRING["tower"]}, watch=False)
    assert bench.wires.claimed == {TOWER}
    bench.inputs.rewire(WIRING, watch=False)
    bench.pulses(GATE, 0, 2, 10)
    assert (bench.happened, bench.inputs.faults()) == ([("gate", "hit")], {})


@lgpio_only
def test_a_freed_pin_is_left_to_the_program_that_takes_it(bench):
    bench.hardware.open_output(FREE).close()
    bench.inputs.rewire({}, watch=False)
    assert bench.wires.claimed == set()
    bench.wires.busy |= {FREE, GATE}
    bench.inputs.rewire(WIRING, watch=False)
    assert bench.inputs.levels() == {"tower": "set", "gate": "fault", "walker": "set"}
    bench.hardware.close()
    assert bench.wires.claimed == bench.wires.handles == set()


@lgpio_only
def test_gpiozero_alone_still_keeps_a_closed_pin_claimed(bench):
    """When this fails, hardware/lgpio_factory.py is no longer needed."""
    from gpiozero.pins.lgpio import LGPIOFactory

    InputDevice(FREE, pin_factory=LGPIOFactory(chip=4)).close()
    assert FREE in bench.wires.claimed


@lgpio_only
@pytest.mark.parametrize(("ms", "happened"), [(0.05, []), (2, [("gate", "hit")])])
def test_an_edge_that_is_still_on_its_way_is_waited_for(bench, ms, happened):
    bench.pulses(GATE, 0, 0)
    bench.idle(ms / 1000)
    bench.wires.holding = True
    bench.pulses(GATE, 1, 30)
    bench.wires.deliver()
    bench.wait(10)
    assert bench.happened == happened


@lgpio_only
def test_timestamps_from_another_clock_still_measure_a_pulse(bench):
    bench.wires.epoch = 1.8e9
    bench.pulses(GATE, 0, 0.05, 1000, 2, 1000)
    assert bench.happened == [("gate", "hit"), ("gate", "set")]
    assert bench.events[0].edge_at == pytest.approx(bench.now - 1.002, abs=1e-3)


@lgpio_only
def test_the_header_is_found_by_its_label(bench):
    assert bench.hardware.description == "lgpio on gpiochip4 (pinctrl-rp1)"
    assert [handle >> 16 for handle in bench.wires.handles] == [4]


def test_the_user_who_may_not_open_the_chip_is_named(monkeypatch, tmp_path):
    run_as_service(monkeypatch)
    lgpio = install_lgpio(monkeypatch, tmp_path, PI_5_CHIPS)
    lgpio.end()
    lgpio.labels = {}
    monkeypatch.setattr(os, "access", lambda path, _: "gpiochip" not in str(path))
    with pytest.raises(CannotRun, match="`sudo adduser battlekeep gpio`"):
        pi.header_chip(lgpio, tmp_path)


def test_another_computers_chips_are_not_taken_for_a_header(monkeypatch, tmp_path):
    install_lgpio(monkeypatch, tmp_path, {0: "INT34C5:00"}).end()
    before = os.getcwd()
    with pytest.raises(CannotRun, match=r"No GPIO chip here .* `--pins mock`"):
        pi.open_lgpio(tmp_path)
    assert os.getcwd() == before


@pytest.mark.parametrize(
    ("module", "opener", "remedy"),
    [("lgpio", pi.open_lgpio, "apt install python3-lgpio"), ("RPi", pi.open_rpigpio, "apt install python3-rpi-lgpio")],
)
def test_a_missing_library_is_named_and_no_other_is_used(monkeypatch, module, opener, remedy):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(CannotRun, match=f"{remedy}.*`--pins mock`"):
        opener()


def test_rpi_lgpio_is_named_and_makes_its_pipe_outside_the_working_folder(monkeypatch, tmp_path):
    install_rpigpio(monkeypatch, lgpio=object())
    package = sys.modules["RPi"]
    gpio, imported_in = vars(package).pop("GPIO"), []
    package.__getattr__ = lambda name: imported_in.append(os.getcwd()) or gpio if name == "GPIO" else getattr(0, name)
    monkeypatch.chdir(tmp_path)
    assert pi.open_rpigpio().description == "rpi-lgpio"
    assert imported_in[0] != os.getcwd() == str(tmp_path)


LAMP = {"lamp": OutputSpec(pin=FREE, on="hit", ms=500)}


def lamp_is_lit(bench):
    if isinstance(bench.wires, VirtualHardware):
        return bench.wires.is_high(FREE)
    return bool(bench.wires._wires[FREE])


def test_an_output_is_high_only_during_its_pulse(bench):
    bench.wires.drive(FREE, 1)
    outputs = Outputs(bench.hardware)
    outputs.rewire(LAMP, ())
    outputs.poll(0)
    assert not lamp_is_lit(bench)
    assert outputs.pulse("lamp", 1)
    outputs.poll(1.499)
    assert (lamp_is_lit(bench), outputs.due_at) == (True, 1.5)
    outputs.poll(1.5)
    assert not lamp_is_lit(bench)
    assert outputs.pulse("lamp", 2)
    outputs.close()
    assert not lamp_is_lit(bench)
    assert FREE not in getattr(bench.wires, "claimed", ())


@lgpio_only
def test_an_output_whose_pin_is_busy_is_a_problem_until_the_pin_is_free(bench):
    bench.wires.busy.add(FREE)
    outputs = Outputs(bench.hardware)
    outputs.rewire(LAMP, ())
    outputs.poll(0)
    (problem,) = outputs.problems()
    assert "lamp cannot use GPIO22 (GPIO busy)" in problem
    assert not outputs.pulse("lamp", 0)
    bench.wires.busy.clear()
    outputs.poll(REOPEN_EVERY_S)
    assert (outputs.problems(), outputs.pulse("lamp", 3)) == ([], True)
    outputs.close()
