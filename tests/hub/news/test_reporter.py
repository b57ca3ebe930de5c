"""News from a real hub: on MQTT, on a real node's pins, and to webhooks."""

import json
import logging
import re
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from battlekeep_common.protocol.messages import SILENT_AFTER_S
from battlekeep_firmware.hardware.virtual import VirtualHardware
from battlekeep_firmware.node import Node
from battlekeep_hub.journal.schema import NotSaved
from battlekeep_hub.journal.writer import Journal
from battlekeep_hub.news import webhooks
from battlekeep_hub.news.reporter import Reporter
from support.hub import RunningHub
from support.machine_clock import MachineClock
from support.mqtt import PlainClient
from support.news import Listener, replying
from support.processes import run
from support.waiting import until

BEACON, BUZZER = 27, 26
TABLE = f"""
[nodes.castle.inputs]
gate = {{ sensor = "switch", pin = 11, figures = "blue-gate" }}
[nodes.castle.outputs]
beacon = {{ pin = {BEACON}, on = "hit", side = "blue", ms = 20 }}
buzzer = {{ pin = {BUZZER}, on = "turn", side = "blue", ms = 20 }}
[webhooks]
"""


@pytest.fixture
def start(tmp_path):
    """Starts a hub with TABLE and these webhooks, on a frozen clock. Returns it and a listener."""
    started = []

    def start(*hooks, frozen=True, **settings):
        (tmp_path / "table.toml").write_text(TABLE + "\n".join(hooks))
        clock = MachineClock()
        if frozen:
            clock.freeze()
        hub = RunningHub(tmp_path / "data", clock=clock, table_path=tmp_path / "table.toml", **settings).start()
        started.append(hub)
        until(lambda: hub.server.hub._link.connection.connected)
        started.append(Listener(hub))
        return started

    yield start
    for each in reversed(started):
        each.close()


def hit(hub, figure="blue-gate"):
    hub.act(type="hit", figures=[figure])


def last(hub, name, result):
    """Waits until Sensors shows this result for an output or a webhook, and returns its words."""

    def shown():
        details = hub.get("/api/sensors")
        return next(each["last"] for each in details["outputs"] + details["webhooks"] if each["name"] == name)

    return until(lambda: (outcome := shown()) and outcome["result"] == result and outcome["text"])


def test_a_sensors_hit_is_published_once_at_qos_1_and_not_retained(start):
    hub, listener = start()
    castle, flags = hub.simple_node("castle"), []
    keep = listener.client.on_message
    listener.client.on_message = lambda *heard: (flags.append(heard[2].qos), keep(*heard))
    hub.red_to_fire(players={"blue": 'Bo "B" <b>'})
    assert listener.events("turn") == ["start", "turn"]

    castle.hit("gate")
    castle.hit("gate", seq=castle.seq)
    hub.act(type="undo")

    text = 'Bo "B" <b>\'s gate soldier is down.'
    news = {"game": 1, "kind": "castle-combat", "event": "hit", "side": "blue", "figures": ["blue-gate"], "text": text}
    first, undo = listener.take("undo")
    assert (first, undo["side"], set(flags)) == (news, None, {1})
    after_all = Listener(hub)
    hub.new_game("lucha-wars")
    assert after_all.events("start") == ["start"]
    after_all.close()


def test_news_is_looked_for_only_after_the_state_is_handed_over(start, monkeypatch):
    hub, listener = start()
    hub.red_to_fire()
    listener.take("turn")
    shown, send_one = [], Reporter._send_one
    monkeypatch.setattr(Reporter, "_send_one", lambda *given: shown.append(hub.fallen()) or send_one(*given))
    hit(hub)
    listener.take("hit")
    assert shown == [{"blue-gate"}]


def test_a_repeated_tap_a_rename_and_a_reopened_game_are_no_news(start):
    hub, listener = start()
    for _ in range(2):
        hub.new_game("lucha-wars", players=["Ada", "Bob"], id="new")
    for _ in range(2):
        hub.act(type="health", player="p1", change=-1, id="tap")
    hub.history(type="rename", to="Eve", **{"from": "Ada"})
    hub.new_game()
    hub.history(type="reopen", game=1)
    hub.history(type="delete", game=2)
    hub.act(type="undo")
    assert [(news["game"], news["event"]) for news in listener.take("undo")] == [(1, "start"), (1, "hit"), (1, "undo")]


def test_a_restart_finds_nothing_again_not_even_a_win_whose_timer_ran_out_meanwhile(start, servers):
    server = servers()
    hub, listener = start(*(f'{on} = {{ on = "{on}", url = "{server.url}" }}' for on in ("win", "undo")))
    castle = hub.simple_node("castle")
    hub.clock.freeze()
    hub.new_game("target-practice")
    hub.act(type="start")
    castle.hit("gate")
    listener.take("hit")
    hub.stop()
    hub.clock.advance(60)
    hub.start()
    until(lambda: hub.game()["winner"])
    hub.restart()
    hub.act(type="undo")
    last(hub, "undo", "ok")
    assert [json.loads(body)["event"] for body in server.bodies] == ["undo"]


def test_what_could_not_be_saved_is_no_news(start, monkeypatch):
    hub, listener = start()
    hub.red_to_fire()

    def full(*_):
        raise NotSaved("is full")

    with monkeypatch.context() as patch:
        patch.setattr(Journal, "append", full)
        assert hub.post("/api/actions", {"type": "hit", "figures": ["blue-gate"]})[0] == 503
    hub.act(type="undo")
    assert listener.events("undo") == ["start", "turn", "undo"]


def test_a_fault_in_the_news_loses_no_score_and_no_later_news(start, monkeypatch, caplog):
    hub, listener = start()
    castle = hub.simple_node("castle")
    hub.red_to_fire()
    listener.take("turn")
    with monkeypatch.context() as patch:
        patch.setattr(Reporter, "_send_one", lambda *_: 1 / 0)
        castle.hit("gate")
        until(lambda: "ZeroDivisionError" in caplog.text)
    assert (hub.fallen(), hub.problems()) == ({"blue-gate"}, {})
    hit(hub, "blue-general")
    assert listener.events("general") == ["hit", "general"]


@pytest.mark.slow
def test_news_from_while_the_broker_was_away_never_arrives(start, mosquitto):
    hub, listener = start(broker=mosquitto.url)
    hub.red_to_fire()
    assert listener.events("turn") == ["start", "turn"]
    connection = hub.server.hub._link.connection
    # The hub is kept away until a listener is there, which would then hear anything that was queued.
    listener_is_there, connect = threading.Event(), connection._connect_and_listen
    connection._connect_and_listen = lambda: listener_is_there.wait(60) and connect()
    mosquitto.stop()
    until(lambda: not connection.connected)
    hit(hub)
    mosquitto.start()
    second = PlainClient(mosquitto.url, ["battlekeep/v1/table/news"])
    listener_is_there.set()
    until(lambda: connection.connected)
    hub.act(type="undo")
    assert [news["event"] for news in until(lambda: second.received("news"))] == ["undo"]
    second.close()


def test_a_real_node_pulses_only_the_outputs_that_match_and_sensors_says_so(start, tmp_path, monkeypatch):
    monkeypatch.setattr("battlekeep_hub.news.outputs.PULSE_WITHIN_MS", 600_000)
    monkeypatch.setattr("battlekeep_hub.news.outputs.SILENT_AFTER_S", 600)
    hub, _ = start("[referee]\nstale_ms = 600_000", frozen=False)
    pins = VirtualHardware()
    pins.drive(11, 0)
    node = Node(name="castle", table="table", broker=hub.broker_url("castle"), folder=tmp_path / "node", hardware=pins)
    node.start()
    try:
        until(lambda: hub.state()["nodes"]["castle"]["inputs"])
        hub.red_to_fire()
        pins.drive(11, 1)
        assert last(hub, "beacon", "ok") == "castle pulsed the pin."
        until(lambda: not pins.is_high(BEACON))
        assert (pins.pulses(BEACON), pins.pulses(BUZZER)) == (1, 0)

        assert hub.post("/api/news/test", {"node": "castle", "output": "buzzer"})[0] == 200
        last(hub, "buzzer", "ok")
        assert (pins.pulses(BEACON), pins.pulses(BUZZER)) == (1, 1)
    finally:
        node.stop()


def test_sensors_says_why_a_pin_was_not_pulsed(start):
    hub, _ = start()

    def test():
        status, details = hub.post("/api/news/test", {"node": "castle", "output": "beacon"})
        assert status == 200
        return details["outputs"][0]["last"]

    def reports(**fields):
        level = "hit" if castle.levels["gate"] == "set" else "set"
        castle.status(inputs={"gate": level}, **fields)
        until(lambda: hub.state()["nodes"]["castle"]["inputs"] == {"gate": level})

    beacon = {"node": "castle", "name": "beacon", "pin": BEACON, "on": "hit", "side": "blue", "ms": 20, "last": None}
    assert hub.get("/api/sensors")["outputs"][0] == beacon
    assert "offline" in test()["text"]
    castle = hub.simple_node("castle", heartbeat=False)
    reports(sent_ms=5000)
    assert "Upgrade" in test()["text"]
    reports(commands=["pulse"])
    assert "sent_ms" in test()["text"]
    reports(commands=["pulse"], sent_ms=5000)
    commands = PlainClient(hub.broker_url("castle"), ["battlekeep/v1/table/castle/command"])
    assert test()["result"] == "waiting"
    command = until(lambda: commands.received("command"))[-1]
    commands.close()
    assert command == {"id": command["id"], "boot": castle.boot, "by_ms": 6500, "type": "pulse", "output": "beacon"}
    hub.clock.advance(SILENT_AFTER_S + 1)
    assert "did not confirm" in last(hub, "beacon", "failed")


def test_a_webhook_gets_its_body_or_the_news_while_another_hangs(start, servers, monkeypatch):
    monkeypatch.setattr(webhooks, "TIMEOUT_S", 600)
    stuck, own, plain = servers(hang=True), servers(), servers()
    hub, listener = start(
        f'stuck = {{ on = "hit", url = "{stuck.url}" }}',
        f"""own = {{ on = "hit", side = "blue", url = "{own.url}/json/state", body = '{{"ps": 3}}' }}""",
        f'red = {{ on = "hit", side = "red", url = "{own.url}/red" }}',
        f'plain = {{ on = "hit", url = "{plain.url}" }}',
    )
    hub.red_to_fire(players={"blue": '", "side": "\\é'})
    hit(hub)
    hit(hub, "blue-general")
    hits = [news for news in listener.take("general") if news["event"] == "hit"]

    until(lambda: len(own.requests) == len(plain.requests) == 2 and stuck.requests)
    assert [json.loads(body) for body in plain.bodies] == hits
    assert hits[0]["text"].startswith('", "side": "\\é')
    assert {(each.method, each.path, each.body) for each in own.requests} == {("POST", "/json/state", b'{"ps": 3}')}
    assert (last(hub, "own", "ok"), last(hub, "stuck", "waiting")) == ("It answered 200.", "Sending.")
    hub.stop()
    assert len(stuck.requests) == 1


def test_no_part_of_a_webhooks_url_is_shown_or_logged(start, servers, caplog):
    caplog.set_level(logging.DEBUG)
    server = servers(replying(302, Location="/s3cret-elsewhere"))
    url = server.url.replace("//", "//s3cret-user:s3cret-password@") + "/s3cret-path?s3cret-query"
    hub, _ = start(f"""strip = {{ on = "hit", url = "{url}", body = '"s3cret-body"' }}""")
    hub.red_to_fire()
    hit(hub)
    assert "redirect" in last(hub, "strip", "failed")
    paths = ["/api/state", "/api/sensors", "/api/kinds", "/api/games", "/api/games/1", "/api/export"]
    shown = "".join(hub.request("GET", path)[2].decode() for path in paths)
    assert "webhook strip failed" in caplog.text
    assert "s3cret" not in shown + caplog.text
    assert f":{server.port}" not in shown + caplog.text
    assert len(server.requests) == 1


def test_the_test_route_needs_pairing_and_can_only_name_what_the_table_file_has(start, servers):
    server = servers()
    hub, listener = start(f'strip = {{ on = "win", side = "red", url = "{server.url}" }}')
    assert hub.request("POST", "/api/news/test", '{"webhook": "strip"}')[0] == 401
    for wrong in ({}, {"webhook": 1}, {"output": "beacon"}, {"webhook": "strip", "url": server.url}):
        assert hub.post("/api/news/test", wrong)[0] == 400
    for unknown in ({"webhook": server.url}, {"node": "castle", "output": "x"}, {"node": "x", "output": "beacon"}):
        assert hub.post("/api/news/test", unknown)[0] == 404

    assert hub.post("/api/news/test", {"webhook": "strip"})[0] == 200
    last(hub, "strip", "ok")
    (news,) = map(json.loads, server.bodies)
    assert [news[key] for key in ("game", "event", "side")] == [None, "win", "red"]
    hub.new_game("lucha-wars")
    assert listener.events("start") == ["start"]


@pytest.mark.slow
def test_the_manuals_listener_prints_the_news(start, tmp_path):
    hub, _ = start()
    manual = (Path(__file__).parents[3] / "docs/news.md").read_text()
    (tmp_path / "listen.py").write_text(re.search(r"```python\n(.*?)```", manual, re.S)[1])
    url = run("pair", "--listener", "--data", hub.data).stdout.strip()
    assert "@127.0.0.1:" in url
    printed = tmp_path / "printed"
    with printed.open("w") as out:
        listener = subprocess.Popen([sys.executable, tmp_path / "listen.py", url], stdout=out)
    try:
        until(lambda: hub.new_game("lucha-wars") and "start None Lucha Wars has begun.\n" in printed.read_text())
    finally:
        listener.kill()
        listener.wait()
