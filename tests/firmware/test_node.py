"""A real node on virtual hardware and a real Mosquitto, with the hub's end worked by hand."""

import errno
import json
import os
import pkgutil
import shutil
import sqlite3
import threading
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

from battlekeep_common.protocol.messages import STATUS_EVERY_S
from battlekeep_common.protocol.wiring import FREE_PINS
from battlekeep_common.system.errors import CannotRun
from battlekeep_common.system.version import VERSION
from battlekeep_firmware.delivery.outbox_file import OutboxFile, SavedEvent
from battlekeep_firmware.delivery.sender import LONGEST_RESEND_AFTER_S
from battlekeep_firmware.folder import NOTICES, OUTBOX, RETRY_S
from battlekeep_firmware.hardware.virtual import VirtualHardware
from support.node_rig import ALL_SET, GATE, TOWER, WIRING
from support.waiting import until


def test_a_node_asks_for_its_wiring_then_reports_hits_and_goes_offline(rig):
    first = rig.start()
    assert (first["config"], first["inputs"], first["pending"], first["seq"]) == (None, {}, 0, 0)
    assert first["version"] == VERSION
    rig.hub.wire(WIRING)
    rig.hub.status(lambda status: status["inputs"] == ALL_SET)
    rig.hardware.set_distance("guard", 100)
    rig.hub.expect(("guard", "hit"))
    rig.hardware.play([(0, GATE, 0), (0.002, GATE, 1)])
    rig.hub.expect(("guard", "hit"), ("gate", "hit"), ("gate", "set"))
    assert [event["seq"] for event in rig.hub.events] == [1, 2, 3]
    until(lambda: not rig.saved())
    rig.stop()
    assert rig.hub.statuses[-1] == {"online": False, "boot": rig.node.boot}


def test_a_level_found_at_the_start_is_status_and_not_an_event(rig):
    rig.hardware.drive(TOWER, 1)
    rig.hardware.set_distance("guard", 100)
    rig.start()
    rig.hub.wire(WIRING)
    assert rig.hub.status(lambda status: len(status["inputs"]) == 3)["inputs"] == ALL_SET | {
        "tower": "hit",
        "guard": "hit",
    }
    rig.hardware.drive(TOWER, 0)
    rig.hub.expect(("tower", "set"))


def test_an_event_is_sent_again_with_its_true_age_until_it_is_acknowledged(rig):
    rig.wired()
    rig.hub.acking = False
    before = time.monotonic()
    rig.hardware.drive(TOWER, 1)
    after = time.monotonic()
    until(lambda: len(rig.hub.copies) >= 3)
    assert rig.saved() == [(rig.node.boot, 1)]
    moments = [copy["sent_ms"] - copy["age_ms"] for copy in rig.hub.copies]
    assert max(moments) - min(moments) <= 1
    if os.path.exists("/proc/sys/kernel/random/boot_id"):
        assert before * 1000 - 1 <= moments[0] <= after * 1000 + 1
    rig.clock.advance(STATUS_EVERY_S)
    rig.hub.status(lambda status: (status["pending"], status["seq"], status["inputs"]["tower"]) == (1, 1, "hit"))
    rig.hub.acking = True
    rig.clock.advance(LONGEST_RESEND_AFTER_S)
    rig.hub.status(lambda status: status["pending"] == 0)
    assert len(rig.hub.events) == 1


@pytest.mark.parametrize("rebooted", [False, True])
def test_a_restart_sends_its_status_and_then_what_was_left(rig, rebooted):
    rig.wired(clock=SimpleNamespace(boot_id="one", now=time.monotonic))
    rig.hub.acking = False
    rig.hardware.drive(TOWER, 1)
    rig.hub.expect(("tower", "hit"))
    rig.stop()
    old_boot, rig.hub.heard, rig.hub.acking = rig.node.boot, [], True
    first = rig.start(clock=SimpleNamespace(boot_id="two" if rebooted else "one", now=lambda: time.monotonic() + 60))
    rig.hub.expect(("tower", "hit"))
    assert rig.hub.heard[0] == ("status", first)
    assert (first["pending"], first["seq"], first["config"], first["inputs"]["tower"]) == (1, 0, "digest-1", "hit")
    (event,) = rig.hub.events
    assert (event["boot"], event["seq"]) == (old_boot, 1)
    assert event["clock"] == first["clock"] == ("two" if rebooted else "one")
    assert event["age_ms"] is None if rebooted else event["age_ms"] >= 60_000


def test_a_node_without_its_broker_senses_by_its_saved_wiring(rig):
    shutil.copy(Path(__file__).parents[1] / "fixtures" / "wiring-format-1.json", rig.folder / "wiring.json")
    rig.broker.stop()
    rig.make().start()
    rig.hardware.drive(GATE, 0)
    until(rig.saved)
    rig.broker.start()
    rig.hub.expect(("gate", "hit"))
    rig.hub.status(lambda status: (status.get("config"), status.get("pending")) == ("5be0", 0))


@pytest.mark.slow
def test_a_backlog_drains_in_order(rig):
    backlog = [SavedEvent("old", seq, "gate", "hit", "another boot", 1.0) for seq in range(1, 2001)]
    OutboxFile(rig.folder, backlog).close()
    assert rig.start()["pending"] == 2000
    until(lambda: len(rig.hub.heard) > 2000, timeout=120)
    rig.hub.status(lambda status: status["pending"] == 0)
    assert [event["seq"] for event in rig.hub.events] == list(range(1, 2001))
    until(lambda: not rig.saved())


def test_no_status_shows_a_level_before_its_event_is_counted(rig):
    rig.wired()
    rig.hub.acking = False
    rig.hardware.play([(n * 0.4 + lag, TOWER, level) for n in range(4) for lag, level in ((0, 1), (0.05, 0))])
    while len(rig.hub.events) < 8:
        rig.hub.wire(WIRING)
    for status in rig.hub.statuses[1:]:
        assert status["pending"] == status["seq"]
        assert status["inputs"]["tower"] == ("hit" if status["seq"] % 2 else "set")


def test_watching_reports_free_pins_and_ranges_and_touches_neither_pins_nor_disk(rig):
    rig.wired()
    files, listener = rig.files(), rig.hardware.factory.pin(TOWER).when_changed
    status = rig.hub.wire(WIRING, watch=True)
    assert status["pins"] == {str(pin): 1 for pin in FREE_PINS if pin not in (TOWER, GATE)}
    rig.hardware.play([(0, 12, 0), (0.001, 12, 1)])
    rig.hardware.set_distance("guard", 412)
    until(lambda: any(status.get("pins", {}).get("12") == 0 for status in rig.hub.statuses))
    rig.hub.status(lambda status: (status["pins"]["12"], status["ranges"]) == (1, {"guard": 412}))
    assert "pins" not in rig.hub.wire(WIRING)
    assert (rig.files(), rig.hardware.factory.pin(TOWER).when_changed, rig.hub.events) == (files, listener, [])


def test_a_node_takes_every_config_that_it_is_sent(rig):
    rig.wired()
    for inputs in ({"tower": WIRING["tower"]}, {"gate": WIRING["gate"]}, {"tower": WIRING["tower"]}):
        assert rig.hub.wire(inputs)["inputs"].keys() == inputs.keys()
    assert None not in [status["config"] for status in rig.hub.statuses if status["inputs"]]


def test_a_wiring_taught_while_watched_is_not_resumed_as_watched(rig):
    rig.start()
    rig.hub.wire(WIRING, watch=True)
    rig.stop()
    first = rig.start()
    assert (first["config"], first["inputs"]["tower"], "pins" in first) == (None, "set", False)


def test_an_input_that_cannot_be_sensed_is_a_fault_and_the_others_work(rig):
    rig.start()
    odd = {
        "twin": {"sensor": "switch", "pin": TOWER},
        "nowhere": {"sensor": "tilt", "pin": 99},
        "second-guard": {"sensor": "range"},
        "backwards": {"sensor": "switch", "pin": 5, "hold_ms": -1},
    }
    status = rig.hub.wire(WIRING | odd)
    assert status["faults"].keys() == odd.keys() == {name for name, at in status["inputs"].items() if at == "fault"}
    rig.hardware.drive(TOWER, 1)
    rig.hub.expect(("tower", "hit"))


def test_malformed_messages_change_nothing_and_leave_a_short_log(rig, caplog):
    rig.wired()
    crowd = {f"input-{n}": {"sensor": "switch"} for n in range(40)}
    junk = [b"", b"\xff", b"[" * 9000, b"x" * 20_000, {"digest": "a", "inputs": crowd}, {"boot": 1, "seq": "x"}]
    for payload in junk * 25:
        rig.hub.send("ack", payload)
        rig.hub.send("config", payload)
    assert rig.hub.wire(WIRING)["inputs"] == ALL_SET
    assert caplog.text.count("Dropped a malformed message") == 9


@pytest.mark.parametrize("name", [OUTBOX, "outbox", "wiring.json", NOTICES])
def test_a_damaged_file_is_set_aside_and_reported(rig, name):
    (rig.folder / name).write_bytes(b"\0\xffjunk\n")
    status = rig.wired()
    ((notice, text),) = status["notices"].items()
    assert " damaged" in text
    assert (rig.folder / f"{name}.damaged-1").read_bytes() == b"\0\xffjunk\n"
    assert json.loads((rig.folder / "wiring.json").read_text())["inputs"].keys() == WIRING.keys()
    rig.stop()
    assert rig.start()["notices"] == {notice: text}
    assert "notices" not in rig.obeyed("noted", notice=notice)
    rig.stop()
    assert "notices" not in rig.start()


def test_on_a_read_only_disk_the_backlog_and_new_hits_are_still_sent(rig, monkeypatch):
    OutboxFile(rig.folder, [SavedEvent("old", 1, "gate", "hit", "another boot", 1.0)]).close()
    real_open, real_connect = os.open, sqlite3.connect

    # Permissions would not stop a test that runs as root, so both ways of opening a file are made read-only.
    def read_only(path, flags, *more, **named):
        if flags & (os.O_WRONLY | os.O_RDWR | os.O_CREAT) and str(path).startswith(str(rig.folder)):
            raise OSError(errno.EROFS, os.strerror(errno.EROFS))
        return real_open(path, flags, *more, **named)

    def connect(path, uri=False, **named):
        return real_connect(path if uri else f"{path.as_uri()}?mode=ro", uri=True, **named)

    with monkeypatch.context() as patch:
        patch.setattr(os, "open", read_only)
        patch.setattr(sqlite3, "connect", connect)
        hits, wiring = rig.wired()["problems"]
        assert ("readonly" in hits, "Read-only file system" in wiring) == (True, True)
        rig.hardware.drive(TOWER, 1)
        rig.hub.expect(("gate", "hit"), ("tower", "hit"))
    rig.clock.advance(RETRY_S)
    rig.hub.status(lambda status: "problems" not in status)
    assert (rig.folder / "wiring.json").exists()


def test_a_second_node_on_the_folder_is_refused_and_disturbs_nothing(rig):
    rig.wired()
    files = rig.files()
    with pytest.raises(CannotRun, match="already runs"):
        rig.make(hardware=VirtualHardware()).start()
    assert rig.files() == files
    rig.hardware.drive(TOWER, 1)
    rig.hub.expect(("tower", "hit"))


@pytest.mark.parametrize("callback", ["heartbeat", "on_wired"])
def test_an_exception_in_the_loop_takes_the_node_offline(rig, callback):
    failed = threading.Event()

    def broken():
        if rig.node.wiring:
            raise ZeroDivisionError

    rig.start(on_failure=failed.set, **{callback: broken})
    rig.hub.send("config", {"digest": "a", "inputs": WIRING})
    rig.hub.status(lambda status: not status["online"])
    until(failed.is_set)
    assert isinstance(rig.node.failure, ZeroDivisionError)


@pytest.mark.parametrize(
    "callback",
    [
        "battlekeep_firmware.delivery.link.decode",
        "battlekeep_firmware.delivery.link.Link._changed",
        "battlekeep_common.protocol.connection.Connection._accepted",
        "battlekeep_common.protocol.connection.Connection._subscribed",
        "battlekeep_common.protocol.connection.Connection._received",
        "battlekeep_common.protocol.connection._no_delay",
    ],
)
def test_an_exception_in_an_mqtt_callback_does_not_leave_the_node_deaf(rig, monkeypatch, callback):
    real, raised = pkgutil.resolve_name(callback), []

    def once(*arguments):
        if not raised:
            raised.append(callback)
            raise ZeroDivisionError
        return real(*arguments)

    monkeypatch.setattr(callback, once)
    rig.start()
    # As the hub does, until a status names it.
    until(lambda: rig.hub.send("config", {"digest": "a", "inputs": WIRING}) or rig.hub.statuses[-1].get("config"))
    rig.hardware.drive(TOWER, 1)
    rig.hub.expect(("tower", "hit"))
    assert raised


def test_two_sets_of_virtual_pins_share_nothing_and_keep_no_history():
    one, other = VirtualHardware(), VirtualHardware()
    pins = [hardware.open_input(TOWER, 0) for hardware in (one, other)]
    for turn in range(1001):
        one.drive(TOWER, turn % 2 == 0)
    assert [device.pin.state for device in pins] == [True, False]
    assert len(pins[0].pin.states) <= 1
