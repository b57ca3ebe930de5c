"""Commands to a real node: its outputs, and switching off."""

import json
from pathlib import Path

import pytest

from support.mqtt import PlainClient
from support.node_rig import GATE, TOWER, WIRING
from support.waiting import until

LAMP, BELL = 27, 26
OUTPUTS = {"lamp": {"pin": LAMP, "on": "hit", "ms": 10_000}, "bell": {"pin": BELL, "on": "win", "ms": 1}}


@pytest.fixture
def lit(rig):
    rig.start()
    rig.hub.wire(WIRING, outputs=OUTPUTS)
    assert rig.hardware.pulses(LAMP) == 0
    rig.obeyed("pulse", output="lamp")
    assert rig.hardware.is_high(LAMP)
    return rig


def test_a_pulse_ends_by_itself(lit):
    lit.clock.advance(10)
    until(lambda: not lit.hardware.is_high(LAMP))


def test_a_command_is_obeyed_once_and_only_by_its_own_boot_in_time(lit):
    first = lit.hub.status()["done"][0]
    lit.command("pulse", output="bell", id=first)
    lit.command("pulse", output="bell", boot="another")
    lit.command("pulse", output="bell", by_ms=0)
    lit.command("pulse", output="nothing")
    lit.command("pulse")
    lit.command("dance")
    lit.command("off")
    status = lit.obeyed("pulse", output="lamp", id=500)
    assert (status["done"], status["commands"], lit.hardware.pulses(BELL)) == ([first, 500], ["pulse", "noted"], 0)


def test_a_retained_command_is_not_obeyed(rig):
    node = rig.make(switch_off_file=rig.folder / "off")
    client = PlainClient(rig.broker.url)
    command = {"id": 9, "boot": node.boot, "by_ms": 2**50, "type": "off"}
    client.publish("battlekeep/v1/table/castle/command", command, retain=True).wait_for_publish()
    client.close()
    node.start()
    rig.hub.wire(WIRING, outputs=OUTPUTS)
    assert rig.obeyed("pulse", output="bell")["done"] == [1]


def test_a_pulse_ends_when_the_link_is_lost(lit):
    lit.broker.stop()
    until(lambda: not lit.hardware.is_high(LAMP), timeout=8)


def test_a_pulse_ends_when_the_node_stops(lit):
    lit.stop()
    assert not lit.hardware.is_high(LAMP)


def test_a_pulse_ends_when_the_loop_fails(lit):
    lit.node._heartbeat = lambda: 1 / 0
    until(lambda: lit.node.failure)
    assert not lit.hardware.is_high(LAMP)


def test_a_pulse_ends_with_a_new_wiring_but_not_with_watching(lit):
    status = lit.hub.wire(WIRING, watch=True, outputs=OUTPUTS)
    assert lit.hardware.is_high(LAMP)
    assert not {str(LAMP), str(BELL)} & status["pins"].keys()
    lit.hub.wire({"gate": WIRING["gate"]}, outputs=OUTPUTS)
    assert not lit.hardware.is_high(LAMP)


def test_an_input_and_an_output_can_swap_pins(lit):
    swapped = WIRING | {"gate": WIRING["gate"] | {"pin": LAMP}}
    status = lit.hub.wire(swapped, outputs={"lamp": OUTPUTS["lamp"] | {"pin": GATE}})
    assert not {"faults", "problems"} & status.keys()
    lit.obeyed("pulse", output="lamp")
    assert lit.hardware.is_high(GATE)


@pytest.mark.parametrize(
    "flaw", [{"pin": 8}, {"pin": 14}, {"pin": 28}, {"pin": GATE}, {"pin": BELL}, {"ms": 10_001}, {"ms": 0}]
)
def test_the_node_refuses_an_unsafe_output(rig, flaw):
    rig.start()
    lamp = OUTPUTS["lamp"] | flaw
    status = rig.hub.wire(WIRING, watch=True, outputs={"bell": OUTPUTS["bell"], "lamp": lamp})
    (problem,) = status["problems"]
    assert "output lamp is not used" in problem
    assert str(lamp["pin"]) not in status["pins"]
    rig.command("pulse", output="lamp")
    assert len(rig.obeyed("pulse", output="bell")["done"]) == 1


def test_saved_outputs_are_driven_low_at_the_start_without_a_hub(lit):
    lit.stop()
    lit.broker.stop()
    lit.hardware.factory.pin(LAMP).move(1, 0)
    lit.make().start()
    assert (lit.hardware.factory.pin(LAMP).function, lit.hardware.is_high(LAMP)) == ("output", False)
    assert json.loads((lit.folder / "wiring.json").read_text())["format"] == 1


def test_off_makes_its_file_after_the_hit_is_saved_and_the_broker_has_the_status(rig, monkeypatch, tmp_path):
    file, seen, touch = tmp_path / "off", [], Path.touch
    assert "off" in rig.wired(switch_off_file=file)["commands"]
    rig.hub.acking = False
    rig.hardware.drive(TOWER, 1)
    rig.hub.expect(("tower", "hit"))

    def switch_off(path):
        # The loop is held here, so the status can only arrive if it was published before.
        seen.append((rig.hub.status(lambda status: "done" in status)["done"], rig.saved()))
        touch(path)

    monkeypatch.setattr(Path, "touch", switch_off)
    sent = rig.command("off")
    until(file.exists)
    assert seen == [([sent], [(rig.node.boot, 1)])]


def test_off_is_not_reported_done_if_its_file_cannot_be_made(rig, tmp_path):
    rig.wired(switch_off_file=tmp_path / "missing" / "off")
    rig.command("off")
    status = rig.hub.status(lambda status: "problems" in status)
    assert "cannot switch itself off" in status["problems"][0]
    assert "done" not in status
