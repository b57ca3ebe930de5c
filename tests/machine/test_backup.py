"""`battlekeep backup`, `restore` and `pair --listener`, from the login user's shell."""

import json
import threading
import zipfile
from base64 import b64decode
from io import BytesIO

import paho.mqtt.client as mqtt
import pytest

from battlekeep_common.protocol.broker_url import BrokerUrl
from machine.pi import DATA
from machine.players import Players

HUB_PID = "systemctl show --value --property MainPID battlekeep-hub"


@pytest.mark.by_hand
def test_a_backup_from_mid_game_is_restored_and_a_cut_one_stops_nothing(machine):
    players = Players(machine)
    players.roll("red", 3, 3)
    players.fire("gate")

    said = machine.run_as_parent('battlekeep backup "our games.backup"')

    assert "Saved our games.backup" in said
    assert machine.run("stat -c %U:%a '/home/parent/our games.backup'") == "parent:600\n"
    with zipfile.ZipFile(BytesIO(b64decode(machine.run("base64 '/home/parent/our games.backup'")))) as backup:
        contents = b"".join(map(backup.read, backup.namelist()))
    assert machine.wifi()[1].encode() not in contents

    machine.act(type="miss")
    hub = machine.run(HUB_PID)
    said = machine.run_as_parent("head -c 999 our*.backup >cut.backup; battlekeep restore cut.backup", status=2)
    assert said.startswith("cut.backup is cut short")
    assert machine.run(HUB_PID) == hub

    assert "The table is running again" in machine.run_as_parent('battlekeep restore "our games.backup"')
    machine.wait_for_switches()
    players.check_score()
    players.fire("tower-1")
    assert machine.run(f"find {DATA} ! -user battlekeep; find /var/tmp -user battlekeep -name 'tmp.*'") == ""


def test_the_listeners_login_reads_the_news_through_mosquitto(machine):
    url = BrokerUrl.parse(machine.run_as_parent("battlekeep pair --listener 2>/dev/null").strip())
    subscribed, events = threading.Event(), []
    client = mqtt.Client(mqtt.CallbackAPIVersion.VERSION2)
    client.username_pw_set(url.user, url.password)
    client.on_connect = lambda *_: client.subscribe("battlekeep/v1/table/news")
    client.on_subscribe = lambda *_: subscribed.set()
    client.on_message = lambda _, __, message: events.append(json.loads(message.payload)["event"])
    client.connect("127.0.0.1", machine.ports[1883], keepalive=600)
    client.loop_start()
    try:
        machine.until(subscribed.is_set, "the broker to let the listener in")
        machine.red_to_fire()
        machine.until(lambda: "start" in events, "news of the start")
    finally:
        client.disconnect()
        client.loop_stop()
