"""The shipped MicroPython node, unchanged, under a real MicroPython and against a real hub."""

import json
import shutil
import subprocess
import threading
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from battlekeep_firmware.hardware.virtual import VirtualHardware
from battlekeep_firmware.node import Node
from faults.proxy import Proxy
from support.board import TABLE, hub_with_board
from support.installed import shipped_mosquitto
from support.mqtt import PlainClient
from support.news import Listener, WebServer
from support.tools import program
from support.waiting import until

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
SHIPPED = ROOT / "firmware" / "micropython"
GATE, TOWER = 18, 19
BEACON = 27


class Pico:
    """Its link to the broker goes through `proxy`. It is out of the Wi-Fi's range until it is told otherwise."""

    def __init__(self, folder, url, password=None):
        self.proxy, self.folder, self.process = Proxy(url.port), folder, None
        folder.mkdir()
        shutil.copy(SHIPPED / "main.py", folder)
        typed = f'HUB = "127.0.0.1"\nPORT = {self.proxy.port}\nPASSWORD = {password or url.password!r}\n'
        (folder / "settings.py").write_text((SHIPPED / "settings.py").read_text() + typed)
        micropython = shutil.which("micropython", path=ROOT / "build/micropython/bin") or program("micropython")
        self.command = [micropython, Path(__file__).with_name("run_on_fake_pins.py"), folder]

    def switch_on(self):
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(self.command, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT, bufsize=0)
        self.printed = []
        self._reader = threading.Thread(target=lambda: self.printed.extend(map(bytes.decode, self.process.stdout)))
        self._reader.start()
        self.tell("pin", GATE, 0)
        return self

    def tell(self, *words):
        done = self.printed.count("done\n")
        self.process.stdin.write(" ".join(map(str, words)).encode() + b"\n")
        until(lambda: self.printed.count("done\n") > done or self.process.poll() is not None)
        assert self.process.poll() is None, self.printed

    def switch_off(self):
        with self.process:
            self.process.kill()
            self._reader.join()

    def close(self):
        if self.process:
            self.switch_off()
        self.proxy.close()


@pytest.fixture
def stack():
    with ExitStack() as opened:
        yield opened


@pytest.fixture
def start(tmp_path, stack):
    """Starts a hub and a Pico. Mosquitto has the installer's settings, and the passwords that the hub writes."""

    def start(table=TABLE, broker="embedded", password=None):
        data, settings = tmp_path / "data", {}
        if broker == "mosquitto":
            mosquitto = shipped_mosquitto(tmp_path, data / "mosquitto")
            stack.callback(mosquitto.stop)
            settings = {"broker": mosquitto.url}
        hub = stack.enter_context(closing(hub_with_board(data, table, **settings).start()))
        until(lambda: hub.server.hub._link.connection.connected, what="the hub to log in")
        pico = stack.enter_context(closing(Pico(tmp_path / "pico", hub.broker_url("pico"), password)))
        return hub, pico.switch_on()

    return start


def join(hub, pico):
    pico.tell("wifi", 1)
    until(lambda: hub.state()["nodes"]["pico"]["inputs"], what=f"the Pico, which printed {pico.printed}")


def events(hub):
    return [(event["input"], event["kind"]) for event in reversed(hub.get("/api/sensors")["events"])]


def settle(hub, count):
    """Until the hub has that many events, and the Pico has had them acknowledged."""

    def settled():
        status = hub.server.hub._roster.nodes["pico"].status
        return status and (status.seq, status.pending) == (count, 0)

    until(settled)


@pytest.mark.parametrize("broker", ["embedded", "mosquitto"])
def test_one_hit_scores_lights_reaches_a_listener_and_calls_a_webhook_while_another_hangs(
    start, stack, tmp_path, broker
):
    stuck, strip = (stack.enter_context(closing(WebServer(hang=hang))) for hang in (True, False))
    table = f"""{TABLE}
[nodes.castle.inputs]
wall = {{ sensor = "switch", pin = 11, figures = "blue-wall-left" }}
[nodes.castle.outputs]
beacon = {{ pin = {BEACON}, on = "hit", side = "blue", ms = 20 }}
[webhooks]
stuck = {{ on = "hit", url = "{stuck.url}" }}
strip = {{ on = "hit", url = "{strip.url}" }}
[referee]
stale_ms = 10000
"""
    hub, pico = start(table, broker)
    listener = stack.enter_context(closing(Listener(hub)))
    pins = stack.enter_context(closing(VirtualHardware()))
    castle = Node(name="castle", table="table", broker=hub.broker_url("castle"), folder=tmp_path / "pi", hardware=pins)
    castle.start()
    stack.callback(castle.stop)
    until(lambda: hub.state()["nodes"]["castle"]["inputs"])
    join(hub, pico)
    hub.red_to_fire()

    pico.tell("pin", GATE, 1, 0, 1, 0, 1)
    until(lambda: pins.pulses(BEACON) and stuck.requests and strip.requests)
    settle(hub, 1)

    assert (hub.fallen(), hub.game()["points"], events(hub)) == ({"blue-gate"}, 4, [("gate", "hit")])
    hub.act(type="undo")
    (news,) = [each for each in listener.take("undo") if each["event"] == "hit"]
    assert news["figures"] == ["blue-gate"]
    assert ([json.loads(body) for body in strip.bodies], len(stuck.requests), pins.pulses(BEACON)) == ([news], 1, 1)
    assert hub.get("/api/sensors")["mistakes"] == []


def test_it_senses_with_no_network_and_across_a_wrap_and_a_glitch_is_no_hit(start):
    hub, pico = start()
    hub.red_to_fire()
    pico.tell("pin", TOWER, *[1, 0] * 20)
    pico.tell("ticks", 2**30 - 200)
    pico.tell("pin", GATE, 1)
    pico.tell("pin", GATE, 0)

    join(hub, pico)
    settle(hub, 2)

    assert events(hub) == [("gate", "hit"), ("gate", "set")]
    assert all(0.3 < event["ago_s"] < 600 for event in hub.get("/api/sensors")["events"])
    assert hub.game()["figures"]["blue-tower-1"]["standing"]


def test_an_event_that_waited_ten_days_for_the_hub_is_taken(start):
    hub, pico = start()
    pico.tell("ticks", 0)
    pico.tell("pin", GATE, 1)
    pico.tell("ticks", 10 * 86_400_000)

    join(hub, pico)
    settle(hub, 1)

    assert (events(hub), hub.get("/api/sensors")["mistakes"]) == ([("gate", "hit")], [])


@pytest.mark.long
def test_it_senses_while_its_link_hangs_and_then_connects_again(start):
    hub, pico = start()
    join(hub, pico)
    hub.red_to_fire()

    pico.proxy.half_open(1)
    pico.tell("pin", GATE, 1)
    settle(hub, 1)
    assert any("TimeoutError" in line for line in pico.printed)
    hub.stop()
    pico.tell("pin", TOWER, 1)
    hub.start()
    settle(hub, 2)

    assert events(hub) == [("gate", "hit"), ("tower-1", "hit")]
    assert hub.fallen() == {"blue-gate", "blue-tower-1"}


def test_it_sends_an_event_again_until_that_is_acknowledged_and_leaves_a_will(tmp_path, mosquitto, stack):
    prefix = "battlekeep/v1/table/pico"
    hub = stack.enter_context(closing(PlainClient(mosquitto.url, [f"{prefix}/event", f"{prefix}/status"])))
    pico = stack.enter_context(closing(Pico(tmp_path / "pico", mosquitto.url, "any"))).switch_on()
    pico.tell("wifi", 1)
    pico.tell("pin", GATE, 1)
    boot = until(lambda: hub.received("event"))[0]["boot"]

    hub.publish(f"{prefix}/ack", {"boot": "an earlier one " * 8, "seq": 1})
    until(lambda: len(hub.received("event")) >= 3)
    hub.publish(f"{prefix}/ack", {"boot": boot, "seq": 1})
    until(lambda: any((status.get("seq"), status.get("pending")) == (1, 0) for status in hub.received("status")))
    pico.switch_off()
    until(lambda: hub.received("status")[-1] == {"online": False, "boot": boot})
    pico.switch_on().tell("wifi", 1)

    first, _, third, *_ = hub.received("event")
    assert third["age_ms"] > first["age_ms"] + 1000
    after_reset = until(lambda: (status := hub.received("status")[-1])["online"] and status)
    assert (after_reset["boot"] != boot, after_reset["seq"]) == (True, 0)


def test_it_saves_no_power_and_joins_afresh_when_the_wifi_drops(start):
    hub, pico = start()
    join(hub, pico)

    pico.tell("wifi", 0)
    hub.stop()

    until(lambda: pico.printed.count("joining\n") >= 2, what=pico.printed)
    assert "saves power: False\n" in pico.printed


def test_a_pin_with_no_pull_up_is_refused_by_name(tmp_path, mosquitto, stack):
    pico = stack.enter_context(closing(Pico(tmp_path / "pico", mosquitto.url, "any")))
    with (pico.folder / "settings.py").open("a") as settings:
        settings.write('PINS = {"gate": 34}\n')

    run = subprocess.run(pico.command, input="", capture_output=True, text=True, timeout=60, check=False)

    assert (run.returncode, "GPIO34 has no pull-up" in run.stdout + run.stderr) == (1, True)


def test_a_wrong_password_is_named(start):
    _, pico = start(password="wrong")
    pico.tell("wifi", 1)

    until(lambda: any("refused the login" in line for line in pico.printed), what=pico.printed)
