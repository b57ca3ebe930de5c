"""`battlekeep doctor`, on a made-up Pi."""

import contextlib
import shutil
import socket
import sqlite3
import subprocess
import sys
from dataclasses import replace
from types import SimpleNamespace

import pytest

from battlekeep.doctor import broker
from battlekeep.doctor.examination import examine
from battlekeep.doctor.machine import Machine
from battlekeep_common.protocol.broker_url import BrokerUrl
from battlekeep_hub.table.reader import ready_table
from support.i2c_bus import Bus, Chip
from support.names import resolve_only
from support.pin_libraries import install_lgpio, install_rpigpio
from support.tools import free_port

THROTTLED = "sys/devices/platform/soc/soc:firmware/get_throttled"
SOUND_PI = {
    "proc/device-tree/model": "Raspberry Pi Zero 2 W Rev 1.0\0",
    "proc/sys/kernel/osrelease": "6.12.25+rpt-rpi-v8\n",
    "etc/passwd": "sam:x:1000:1000::/home/sam:/bin/bash\n",
    "etc/group": "gpio:x:993:sam\ni2c:x:994:sam\n",
    "dev/i2c-1": "",
    THROTTLED: "0\n",
}


class Pi:
    def __init__(self, monkeypatch, folder):
        self.machine = Machine(folder / "root", uid=1000, gids=(1000, 993, 994), bits=64)
        self.data, self.chip = folder / "pi-data", Chip()
        self.data.mkdir()
        self.write(SOUND_PI)
        install_lgpio(monkeypatch, self.machine.root, {0: "pinctrl-bcm2835"}).end()
        Bus(monkeypatch, self.chip)

    def write(self, files):
        for name, text in files.items():
            path = self.machine.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.unlink() if text is None else path.write_text(text)

    def findings(self, verdict, table=None, url=None, node="castle", pins="lgpio"):
        found = examine(self.machine, self.data, table, url, node, pins)
        return [f"{finding.subject}: {finding.text}" for finding in found if finding.verdict == verdict]

    def failure(self, **settings):
        (text,) = self.findings("FAIL", **settings)
        return text


@pytest.fixture
def pi(monkeypatch, tmp_path):
    return Pi(monkeypatch, tmp_path)


def test_a_sound_pi_has_nothing_to_mend(pi):
    assert pi.findings("FAIL") == pi.findings("note") == []
    report = "\n".join(pi.findings("ok"))
    for words in ("Zero 2 W Rev 1.0.", "gpiochip0 (pinctrl-bcm2835)", "sam is in i2c", "0x29", "No under-voltage"):
        assert words in report
    assert list(pi.data.iterdir()) == []


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({THROTTLED: "50005"}, "Under-voltage now. Use the official power supply"),
        ({THROTTLED: "50000"}, "Under-voltage since the Pi started"),
        (
            {THROTTLED: None, "sys/class/hwmon/hwmon1/name": "rpi_volt", "sys/class/hwmon/hwmon1/in0_lcrit_alarm": "1"},
            "Under-voltage now",
        ),
        ({"etc/group": "gpio:x:993:sam\ni2c:x:5:\n"}, "sudo adduser sam i2c"),
        ({"etc/group": "gpio:x:5:sam\ni2c:x:994:sam\n"}, "sam joined gpio after this login began"),
        ({"dev/i2c-1": None}, "raspi-config nonint do_i2c 0"),
        ({"dev/gpiochip0": None}, "No GPIO chip"),
        ({"dev/spidev0.0": ""}, "SPI is on, and holds GPIO7, GPIO8, GPIO9, GPIO10, GPIO11"),
        ({"sys/bus/w1/devices/w1_bus_master1": ""}, "do_onewire 1"),
    ],
)
def test_each_trouble_comes_with_its_remedy(pi, files, words):
    pi.write(files)
    assert words in pi.failure()


@pytest.mark.skipif(sys.platform == "win32", reason="runs a shell script")
def test_under_voltage_is_also_read_from_vcgencmd(pi):
    pi.write({THROTTLED: None, "usr/bin/vcgencmd": "#!/bin/sh\necho throttled=0x50000\n"})
    (pi.machine.root / "usr/bin/vcgencmd").chmod(0o755)
    assert "since the Pi started" in pi.failure()


@pytest.mark.parametrize("uid", [0, 1000, 999])
def test_the_services_user_is_named_whoever_runs_doctor(pi, uid):
    pi.machine = replace(pi.machine, uid=uid, gids=(994,) if uid == 999 else (993, 994))
    pi.write({"etc/passwd": SOUND_PI["etc/passwd"] + "battlekeep:x:999:999::/:\n"})
    pi.write({"etc/group": "gpio:x:993:sam\ni2c:x:994:sam,battlekeep\n"})
    assert "sudo adduser battlekeep gpio" in pi.failure()


def test_a_missing_pin_library_is_named(pi, monkeypatch):
    monkeypatch.setitem(sys.modules, "lgpio", None)
    assert "apt install python3-lgpio" in pi.failure()


def test_rpi_gpio_passes_only_where_it_works(pi, monkeypatch):
    install_rpigpio(monkeypatch)
    assert "kernel 6.6" in pi.failure(pins="rpigpio")
    assert "apt install python3-rpi-lgpio" in pi.failure(pins="rpigpio")
    pi.write({"proc/sys/kernel/osrelease": "6.1.21-v8+"})
    assert pi.findings("FAIL", pins="rpigpio") == []
    pi.write({"proc/device-tree/model": "Raspberry Pi 5 Model B"})
    assert "Pi 5" in pi.failure(pins="rpigpio")


def test_rpi_lgpio_passes_on_a_new_kernel_and_a_pi_5(pi, monkeypatch):
    install_rpigpio(monkeypatch, lgpio=sys.modules["lgpio"])
    pi.write({"proc/device-tree/model": "Raspberry Pi 5 Model B"})
    assert pi.findings("FAIL", pins="rpigpio") == []
    assert "Pins: rpi-lgpio on gpiochip0" in "".join(pi.findings("ok", pins="rpigpio"))


CONFIG, FREED = "boot/firmware/config.txt", "enable_uart=1\n[all]\nenable_uart=0\nforce_eeprom_read=0\n"


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"dev/serial0": ""}, "The serial port is on, and holds GPIO14, GPIO15"),
        ({CONFIG: FREED + "enable_uart=1"}, "do_serial_hw 1"),
        ({"boot/cmdline.txt": "console=serial0,115200 console=tty1"}, "do_serial_cons 1"),
        ({"proc/device-tree/model": "Raspberry Pi 5 Model B", "dev/ttyAMA0": ""}, "The serial port is on"),
        ({"proc/device-tree/hat/product": "Sense HAT"}, "A HAT is fitted, and holds GPIO0"),
        ({CONFIG: FREED + "dtparam=i2c_vc=on"}, "remove dtparam=i2c_vc=on"),
    ],
)
def test_a_pin_that_is_not_freed_matters_only_to_a_table_that_uses_it(pi, files, words):
    pi.write({CONFIG: FREED} | files)
    assert pi.findings("FAIL") == pi.findings("note") == pi.findings("note", node=None) == []

    (pi.data / "table.toml").write_bytes(ready_table("all-on-one-pi"))
    assert words in pi.failure()


def test_freed_pins_are_ok(pi):
    (pi.data / "table.toml").write_bytes(ready_table("all-on-one-pi"))
    assert "Add force_eeprom_read=0" in pi.findings("note")[0]

    pi.write({CONFIG: FREED + "#enable_uart=1"})
    assert pi.findings("FAIL") == pi.findings("note") == []
    assert "Pins: Neither the serial port nor a HAT holds GPIO0, GPIO14, GPIO15." in pi.findings("ok")
    pi.write({"proc/device-tree/model": "Raspberry Pi 5 Model B", "dev/serial0": ""})
    assert pi.findings("FAIL") == []


def test_an_outputs_pin_is_checked_and_an_external_board_has_none(pi):
    (pi.data / "table.toml").write_text(
        """
        referee.put_back_ms = 30
        nodes.castle.outputs.lamp = { pin = 10, on = "hit" }
        [nodes.pico]
        external = true
        inputs.eye = { sensor = "range", guards = "red" }
        """
    )
    pi.write({"dev/spidev0.0": "", "dev/i2c-1": None})

    assert "SPI is on, and holds GPIO10." in pi.failure()
    assert "If you mean 30 s" in pi.findings("note")[0]
    assert pi.findings("FAIL", node="pico") == []


def test_an_output_on_the_serial_ports_pin_is_a_fault(pi):
    (pi.data / "table.toml").write_bytes(ready_table("one-pi") + b'[nodes.castle.outputs.lamp]\npin = 14\non = "hit"')
    assert "GPIO14" in pi.failure()


def test_a_pi_with_only_a_hub_needs_no_groups_or_pins(pi):
    pi.write({"etc/group": "", "dev/gpiochip0": None, "etc/systemd/system/battlekeep-hub.service": ""})
    assert pi.findings("FAIL", node=None) == []

    pi.write({"etc/systemd/system/battlekeep-node.service": ""})
    assert "There is no group gpio" in pi.findings("FAIL", node=None)[0]


def test_a_range_sensor_that_may_not_be_built_yet_is_only_noted(pi):
    pi.chip.plugged = False
    assert pi.findings("FAIL") == pi.findings("note", node=None) == []
    assert "castle-guard does not answer" in pi.findings("note")[0]
    (folder := pi.data / "nodes" / "moat").mkdir(parents=True)
    (folder / "wiring.json").write_text('{"format": 1, "digest": "a", "inputs": {"eye": {"sensor": "range"}}}')
    assert "eye does not answer" in pi.findings("note", node=None)[0]


def test_the_data_folder_and_the_table_file_are_checked(pi, monkeypatch):
    assert "no node named moat" in pi.failure(node="moat")
    (folder := pi.data / "nodes" / "castle").mkdir(parents=True)
    (folder / "outbox.damaged-1").touch()
    assert "outbox.damaged-1 was damaged" in pi.findings("note")[0]
    with contextlib.closing(sqlite3.connect(folder / "outbox.sqlite3")) as newer:
        newer.execute("PRAGMA user_version = 3")
    assert "newer Battlekeep" in pi.failure()
    (folder / "outbox.sqlite3").unlink()
    (pi.data / "table.toml").write_text("[board\n")
    assert "table.toml" in pi.failure()
    pi.data /= "table.toml"
    assert "is a file" in pi.failure()
    pi.data = pi.machine.root
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=3 * 2**20))
    assert "3 MiB free" in pi.failure()


def test_the_brokers_password_is_tried(pi, hub):
    url = hub.broker_url("castle")
    assert f"Broker: {url} accepts the password of table/castle." in pi.findings("ok", url=url)
    assert "refused the login" in pi.failure(url=replace(url, password="wrong"))
    assert "battlekeep pair siege" in pi.failure(url=url, node="siege")
    assert "Is the hub running?" in pi.failure(url=replace(url, port=free_port()))


def test_a_rename_by_avahi_is_named(pi):
    pi.write({"proc/sys/kernel/hostname": "Castle\n", "proc/7/cmdline": "avahi-daemon: chroot helper\0"})
    pi.write({"proc/6/cmdline": "avahi-daemon: running [Castle.local]\0\0"})
    assert "Name: Avahi announces this machine as Castle.local." in pi.findings("ok")
    pi.write({"proc/6/cmdline": "avahi-daemon: running [Castle-2.local]\0\0"})
    assert "renamed this machine to Castle-2.local, so castle.local no longer" in pi.failure()
    assert "restart avahi-daemon" in pi.failure()


def test_on_a_second_pi_a_name_that_fails_is_told_from_a_hub_that_is_down(pi, mosquitto, monkeypatch):
    resolve_only(monkeypatch, {})
    url = replace(mosquitto.url, host="castle.local")
    assert "Cannot look up the name castle.local" in pi.failure(url=url)
    mosquitto.stop()
    assert "Cannot reach the broker" in pi.failure(url=mosquitto.url)


def test_the_hubs_own_password_goes_to_no_other_broker(pi, hub, mosquitto):
    pi.data = hub.data
    assert "accepts the password of table." in pi.findings("ok")[-1]
    assert "asks for no password" in pi.findings("note", url=mosquitto.url)[-1]


def test_a_port_that_is_no_broker_is_named(pi, monkeypatch):
    monkeypatch.setattr(broker, "TIMEOUT_S", 0.3)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        assert "does not answer as an MQTT broker" in pi.failure(url=BrokerUrl(*silent.getsockname()))


def test_on_a_laptop_it_says_what_applies(pi):
    pi.write({"proc/device-tree/model": None, "dev/i2c-1": None})
    assert pi.findings("FAIL") == []
    assert "Not a Raspberry Pi" in pi.findings("skip")[0]


def test_the_command_fails_when_there_is_something_to_mend_and_shows_no_password(tmp_path):
    def doctor(*flags):
        command = [sys.executable, "-m", "battlekeep", "doctor", "--pins", "mock", "--data", tmp_path, *flags]
        return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=60)

    assert "ok    Data folder:" in doctor().stdout
    result = doctor("--broker", f"mqtt://table%2Fcastle:hunter2@127.0.0.1:{free_port()}")
    assert (result.returncode, len(result.stderr.splitlines())) == (1, 1)
    assert "FAIL  Broker:" in result.stdout
    assert "hunter2" not in result.stdout + result.stderr
