"""`battlekeep node` and `battlekeep detect`, as processes."""

import contextlib
import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil
import pytest

from battlekeep_firmware.delivery.outbox_file import read_outbox
from battlekeep_hub.table.file import TableFile
from support.hub_end import HubEnd
from support.tools import free_port
from support.waiting import until

TRACE = Path(__file__).parents[1] / "fixtures" / "bouncy-castle.csv"
EVENTS = [
    {"seconds": 1.0132, "input": "tower-1", "kind": "hit"},
    {"seconds": 2.03, "input": "blue-walker-1", "kind": "hit"},
    {"seconds": 2.21, "input": "gate", "kind": "hit"},
    {"seconds": 2.4015, "input": "tower-1", "kind": "set"},
    {"seconds": 2.51, "input": "gate", "kind": "set"},
]
HAPPENED = [(event["input"], event["kind"]) for event in EVENTS]
CASTLE = TableFile(None, None).table.resolved()["nodes"]["castle"]["inputs"]


@pytest.fixture
def launch(tmp_path):
    started = []

    def launch(*arguments, **variables):
        command = [sys.executable, "-m", "battlekeep", *map(str, arguments), "--data", tmp_path / "data"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        started.append(subprocess.Popen(command, env=os.environ | variables, **pipes))
        return started[-1]

    yield launch
    for process in started:
        process.kill()
        process.communicate()


@pytest.fixture
def hub_end(mosquitto):
    end = HubEnd(mosquitto.url)
    yield end
    end.close()


def finish(process):
    out, err = process.communicate(timeout=60)
    return process.returncode, out, err


def test_detect_prints_the_events_and_how_each_contact_behaved(launch):
    status, out, err = finish(launch("detect", TRACE, "--node", "Castle"))
    assert (status, [json.loads(line) for line in out.splitlines()]) == (0, EVENTS)
    tower, gate, walker, still, stray = err.splitlines()
    assert tower == "tower-1 (GPIO4, hold_ms 10): 1 hit; longest bounce 3.2 ms; filtered out 1 pulse, the longest 2 ms."
    assert gate == "gate (GPIO11, hold_ms 10): 1 hit, the briefest 10 ms; longest bounce 0 ms; filtered out nothing."
    assert walker.endswith("1 hit; longest bounce 80 ms; filtered out 1 pulse, the longest 120 ms.")
    assert still.startswith("Never moved: tower-2, ")
    assert stray.endswith("GPIO22.")


def test_detect_takes_the_holds_of_a_table_file(launch, tmp_path):
    table = tmp_path / "mine.toml"
    table.write_text('[nodes.bench.inputs]\nt = { sensor = "switch", pin = 4, hold_ms = 2, figures = ["blue-gate"] }')
    _, out, _ = finish(launch("detect", TRACE, "--node", "bench", "--table", table))
    assert [json.loads(line)["seconds"] for line in out.splitlines()] == [0.502, 0.802, 1.0052, 2.4015]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["detect", TRACE, "--node", "moat"], "Give one of: castle, siege"),
        (["detect", "nowhere.csv", "--node", "castle"], "Cannot read the trace nowhere.csv"),
        (["node", "../x", "--broker", "{url}"], "cannot name this node"),
        (["node", "castle", "--broker", "{url}", "--replay", __file__], "header seconds,pin,level"),
        (["node", "castle", "--broker", "{url}", "--replay", TRACE, "--pins", "lgpio"], "Leave out `--pins lgpio`"),
        (["node", "castle", "--broker", "{url}", "--replay", TRACE, "--record", TRACE], "would change"),
        (["node", "castle", "--broker", "{url}", "--pins", "mock", "--record", "no/such/t.csv"], "Cannot record"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(launch, arguments, words):
    url = f"mqtt://127.0.0.1:{free_port()}"
    status, out, err = finish(launch(*(url if argument == "{url}" else argument for argument in arguments)))
    assert (status, out, len(err.splitlines())) == (2, "", 1)
    assert words in err


def test_with_no_gpio_a_node_fails_at_once_with_the_remedy(launch, tmp_path):
    (tmp_path / "lgpio.py").write_text("raise ImportError")
    node = launch("node", "castle", "--broker", f"mqtt://127.0.0.1:{free_port()}", PYTHONPATH=str(tmp_path))
    status, _, err = finish(node)
    assert (status, len(err.splitlines())) == (1, 1)
    assert "apt install python3-lgpio" in err
    assert "--pins mock" in err


@pytest.mark.slow
def test_a_replay_gives_the_events_of_detect_though_the_process_is_held_up(launch, mosquitto, hub_end, tmp_path):
    copy = tmp_path / "copy.csv"
    node = launch("node", "castle", "--broker", mosquitto.url, "--replay", TRACE, "--record", copy)
    hub_end.wire(CASTLE)
    # Held up for longer than the whole trace.
    psutil.Process(node.pid).suspend()
    with pytest.raises(subprocess.TimeoutExpired):
        node.wait(3)
    psutil.Process(node.pid).resume()
    hub_end.expect(*HAPPENED)
    node.terminate()
    assert finish(node)[0] == 0
    assert hub_end.happened == HAPPENED
    again = [json.loads(line) for line in finish(launch("detect", copy, "--node", "castle"))[1].splitlines()]
    assert [(event["input"], event["kind"]) for event in again] == HAPPENED
    assert again[-1]["seconds"] - again[0]["seconds"] == pytest.approx(2.51 - 1.0132, abs=1e-5)


@pytest.mark.slow
def test_a_killed_node_leaves_its_will_and_delivers_when_it_is_back(launch, mosquitto, hub_end):
    hub_end.acking = False
    node = launch("node", "castle", "--broker", mosquitto.url, "--replay", TRACE)
    boot = hub_end.wire(CASTLE)["boot"]
    hub_end.expect(*HAPPENED)
    status, _, err = finish(launch("node", "castle", "--broker", mosquitto.url, "--pins", "mock"))
    assert (status, "already runs" in err) == (1, True)
    node.kill()
    hub_end.status(lambda status: status == {"online": False, "boot": boot})
    hub_end.heard, hub_end.acking = [], True
    launch("node", "castle", "--broker", mosquitto.url, "--pins", "mock")
    hub_end.expect(*HAPPENED)
    assert {event["boot"] for event in hub_end.events} == {boot}
    assert set(hub_end.status(lambda status: len(status["inputs"]) == len(CASTLE))["inputs"].values()) == {"set"}


@pytest.mark.skipif(sys.platform != "linux", reason="limits another process's file size, which only Linux can")
@pytest.mark.slow
def test_a_disk_that_fills_is_reported_and_the_hits_are_saved_when_there_is_room(launch, mosquitto, hub_end, tmp_path):
    hub_end.acking = False
    node = psutil.Process(launch("node", "castle", "--broker", mosquitto.url, "--replay", TRACE).pid)
    hub_end.status()
    node.rlimit(psutil.RLIMIT_FSIZE, (60, psutil.RLIM_INFINITY))
    hub_end.wire(CASTLE)
    hub_end.expect(*HAPPENED)
    hub_end.status(lambda status: "Hits cannot be saved" in str(status.get("problems")))
    node.rlimit(psutil.RLIMIT_FSIZE, (psutil.RLIM_INFINITY, psutil.RLIM_INFINITY))
    hub_end.status(lambda status: "problems" not in status)
    saved = read_outbox(tmp_path / "data/nodes/castle")
    assert ([(event.input, event.kind) for event in saved.events], saved.damaged) == (HAPPENED, False)


@pytest.mark.skipif(sys.platform == "win32", reason="needs Unix sockets and signals")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_with_no_hub_a_node_is_ready_feeds_its_watchdog_and_stops_cleanly(launch, stop):
    # Not in tmp_path, which can be too long for a socket's name.
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(address := f"{folder}/notify")
        systemd.settimeout(60)
        url = f"mqtt://table%2Fsiege:hunter2@127.0.0.1:{free_port()}"
        node = launch(
            "node", "castle", "--pins", "mock", BATTLEKEEP_BROKER=url, NOTIFY_SOCKET=address, WATCHDOG_USEC="400000"
        )
        heard = []
        until(lambda: heard.append(systemd.recv(100)) or (b"READY=1" in heard and heard.count(b"WATCHDOG=1") > 1))
    node.send_signal(stop)
    status, _, err = finish(node)
    assert status == 0
    assert "mock pins" in err
    assert "is for 'table/siege', but this is 'table/castle'" in err
    assert "hunter2" not in err


@pytest.mark.skipif(sys.platform == "win32", reason="needs named pipes and signals")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_node_stops_without_first_reading_its_trace_to_the_end(launch, tmp_path, stop):
    os.mkfifo(slow := tmp_path / "slow.csv")
    node = launch("node", "castle", "--broker", f"mqtt://127.0.0.1:{free_port()}", "--replay", slow)

    def reached_by_the_node():
        with contextlib.suppress(OSError):
            return os.open(slow, os.O_WRONLY | os.O_NONBLOCK)

    with os.fdopen(until(reached_by_the_node), "wb"):
        node.send_signal(stop)
    # Had it gone on, it would have found the trace empty and said so.
    assert finish(node) == (0, "", "")


@pytest.mark.slow
def test_buttons_and_a_weapon_play_a_turn_with_no_touch_of_the_tablet(launch, hub, tmp_path):
    table, trace = tmp_path / "buttons.toml", tmp_path / "turn.csv"
    table.write_text(
        """
        [dice]
        faces = [3, 3, 3, 3, 3, 3]
        [nodes.castle.inputs]
        roll = { sensor = "switch", pin = 20, set_level = "high", button = "roll" }
        miss = { sensor = "switch", pin = 21, set_level = "high", button = "miss" }
        bow = { sensor = "switch", pin = 22, set_level = "high", hold_ms = 1, weapon = "red" }
        gate = { sensor = "switch", pin = 11, figures = ["blue-gate"] }
        """
    )
    trace.write_text("seconds,pin,level\n0.5,20,0\n0.6,20,1\n1,21,0\n1.1,21,1\n4.5,22,0\n4.502,22,1\n5,11,1\n")
    hub.restart(table_path=table)
    hub.new_game()
    hub.act(type="start")
    launch("node", "castle", "--broker", hub.broker_url("castle").with_secret(), "--replay", trace)
    until(lambda: not hub.game()["figures"]["blue-gate"]["standing"])
    assert (hub.game()["turn"], hub.game()["points"]) == ("red", 4)
