"""Switching off, with a real hub and broker. The switch-off file is an ordinary file, which nothing acts on."""

from contextlib import suppress

import pytest

from battlekeep_common.system.clock import SystemClock
from battlekeep_hub.games import KINDS
from battlekeep_hub.power import button
from battlekeep_hub.power.switch import GIVE_UP_AFTER_S, WAIT_FOR_NODES_S
from support.hub import RunningHub
from support.machine_clock import MachineClock
from support.mqtt import PlainClient
from support.waiting import until
from support.wired_node import WiredNode

TABLE = """
[nodes.castle.inputs]
gate = { sensor = "switch", pin = 4, figures = "blue-gate" }
power = { sensor = "switch", pin = 5, button = "power", set_level = "high" }
[nodes.siege.inputs]
miss = { sensor = "switch", pin = 4, button = "miss", set_level = "high" }
[nodes.pico]
external = true
inputs.roll = { sensor = "switch", button = "roll" }
"""
OFF = {"type": "off"}


@pytest.fixture
def table(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/table.toml").write_text(TABLE)
    clock = MachineClock()
    clock.freeze()
    running = RunningHub(tmp_path / "data", clock=clock, switch_off_file=tmp_path / "off").start()
    running.file, listeners = tmp_path / "off", []

    def pi(name, **fields):
        """A node that sends a status only when told to, and a list of the commands that it has had."""
        node = running.simple_node(name, heartbeat=False)
        listeners.append(listener := PlainClient(running.broker_url(name), [f"{node.prefix}/command"]))
        node.commands = lambda: listener.received("command")
        node.report = lambda **more: node.status(sent_ms=clock.now() * 1000, **fields | more)
        node.report()
        until(lambda: running.state()["nodes"][name]["online"])
        return node

    running.pi = pi
    yield running
    for listener in listeners:
        listener.close()
    running.close()


def power(table):
    return table.state()["power"]


def test_it_is_refused_where_it_is_not_set_up(hub):
    status, answer = hub.post("/api/power", OFF)
    assert (status, answer["error"]["code"], power(hub)) == (409, "not-set-up", None)


def test_it_needs_pairing_and_a_known_type(table):
    assert table.request("POST", "/api/power", b'{"type": "off"}')[0] == 401
    for body in ({}, {"type": "on"}, OFF | {"boot": 3}, OFF | {"id": []}):
        assert table.post("/api/power", body)[0] == 400
    assert power(table)["phase"] == "on"


@pytest.mark.slow
def test_the_hubs_own_pi_goes_last_and_a_command_is_sent_until_it_is_done(table):
    castle = table.pi("castle", commands=["off"], clock=table.clock.boot_id)
    siege = table.pi("siege", commands=["off"], clock="another")
    assert table.post("/api/power", OFF)[1]["power"]["phase"] == "telling"
    until(lambda: table.clock.advance(0.05) or len(siege.commands()) >= 2)
    first = siege.commands()[0]
    assert (first["type"], first["boot"]) == ("off", siege.boot)
    assert not castle.commands()
    assert not table.file.exists()

    siege.report(done=[first["id"]])
    siege.close()
    until(lambda: table.clock.advance(0.05) or castle.commands())
    castle.report(done=[castle.commands()[0]["id"]])
    until(lambda: table.clock.advance(0.05) or table.file.exists())
    assert (power(table)["phase"], power(table)["not_told"]) == ("off", [])


@pytest.mark.parametrize("siege", [None, {}, {"commands": ["off"]}], ids=["offline", "cannot", "silent"])
def test_it_names_a_pi_that_could_not_be_told_and_goes_off_anyway(table, siege):
    table.pi("castle", commands=["pulse"], clock=table.clock.boot_id)
    if siege is not None:
        table.pi("siege", **siege)
    table.post("/api/power", OFF)
    table.clock.advance(WAIT_FOR_NODES_S)
    until(lambda: table.clock.advance(0.1) or table.file.exists())
    assert power(table)["not_told"] == ["siege"]


def test_a_request_from_before_the_last_start_leaves_it_on_and_the_game_is_there(table):
    before = table.red_to_fire()
    table.post("/api/power", OFF | {"id": "once"})
    table.stop()
    table.clock.reboot(600)
    table.start()
    assert table.post("/api/power", OFF | {"id": "once"})[0] == 200
    status, answer = table.post("/api/power", OFF | {"id": "late", "boot": before["power"]["boot"]})
    assert (status, answer["error"]["code"], power(table)["phase"]) == (409, "stale", "on")
    assert table.act(type="resume")["game"]["points"] == before["game"]["points"]


@pytest.mark.parametrize("kind", sorted(KINDS))
def test_a_game_in_play_is_paused_first_and_any_other_is_left_as_it_is(table, kind):
    if table.new_game(kind)["game"]["phase"] == "setup":
        assert table.post("/api/power", OFF)[1]["game"]["phase"] == "setup"
        table.restart()
        table.act(type="start")
    for _ in range(2):
        status, state = table.post("/api/power", OFF)
        assert (status, state["game"]["phase"]) == (200, "paused")
        table.restart()


def test_the_tablet_is_told_if_nothing_acts_on_the_file(table):
    table.post("/api/power", OFF)
    until(lambda: table.clock.advance(0.1) or table.file.exists())
    table.clock.advance(GIVE_UP_AFTER_S)
    until(lambda: "not-switched-off" in table.problems())
    assert (power(table)["phase"], table.file.exists()) == ("on", False)


def test_the_power_button_switches_off_and_is_no_part_of_the_game(table, monkeypatch):
    monkeypatch.setattr(button, "PROVEN_AFTER_S", 0)
    castle = table.pi("castle")
    game = table.red_to_fire()["game"]
    assert "power" not in str(game)
    castle.hit("power", sent_ms=table.clock.now() * 1000)
    assert (table.game(), power(table)["phase"]) == (game, "on")
    table.clock.advance(3.1)
    castle.set("power", sent_ms=table.clock.now() * 1000)
    until(lambda: table.clock.advance(0.1) or table.file.exists())
    assert table.game()["phase"] == "paused"


def test_a_games_clock_stands_still_while_the_table_is_off(table):
    def elapsed_ms():
        clock = table.game()["clock"]
        return clock["elapsed_ms"] + table.get("/api/time")["now"] - clock["since"]

    table.red_to_fire(options={"minutes": 5})
    table.clock.advance(1.5)
    table.post("/api/power", OFF)
    table.stop()
    table.clock.reboot(uptime=3600)
    table.start().act(type="resume")
    assert elapsed_ms() == pytest.approx(1500, abs=2)


@pytest.mark.slow
def test_a_real_nodes_button_switches_off(table, tmp_path, monkeypatch):
    monkeypatch.setattr(button, "PROVEN_AFTER_S", 0)

    def level():
        return table.state()["nodes"]["castle"]["inputs"].get("power")

    def press_until_off():
        """Again if need be, since on a busy machine a press can arrive stale."""
        node.drive(5, 0)
        until(lambda: level() == "hit")
        long_enough = SystemClock().now() + button.HOLD_S + 0.5
        until(lambda: SystemClock().now() > long_enough)
        node.drive(5, 1)
        until(lambda: level() == "set")
        with suppress(AssertionError):
            return until(table.file.exists, timeout=12)

    table.restart(clock=SystemClock())
    node = WiredNode("castle", table.broker_url("castle"), tmp_path, tmp_path / "node.log")
    node.levels[5] = 1
    node.start()
    try:
        until(lambda: level() == "set")
        assert power(table)["phase"] == "on"
        until(press_until_off)
    finally:
        node.kill()
    assert power(table)["not_told"] == ["siege"]
