"""What the scripts work out or refuse before they touch anything. `make machine` runs them for real."""

import io
import os
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

from battlekeep.doctor.machine import Machine
from battlekeep.doctor.shared_pins import check_shared_pins
from battlekeep_common.protocol.broker_url import BrokerUrl
from battlekeep_firmware.hardware.vl53l0x import I2C_IS_OFF
from support.tools import unavailable

SCRIPTS = Path(__file__).parents[2] / "systemd"


def bash(*arguments, cwd=SCRIPTS, env=None):
    if sys.platform != "linux":
        unavailable("needs Linux")
    return subprocess.run(
        ["bash", *arguments], cwd=cwd, env=env, capture_output=True, text=True, stdin=subprocess.DEVNULL
    )


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ("install.sh castle", "does not know 'castle'"),
        ("install.sh hub node", "only one of"),
        ("install.sh both --table", "--table needs a value"),
        ("install.sh both --table=three-pis", "one-pi, two-pis, or the path"),
        ("install.sh hub --url-file url", "Run this on the second Pi"),
        ("install.sh node mqtt://table%2Fsiege:hush@127.0.0.1", "does not go on the command line"),
        ("install.sh node --broker=mqtt://table%2Fsiege:hush@127.0.0.1", "does not know '--broker'"),
        ("install-on.sh both", "Name the Pi"),
        ("install-on.sh parent@127.0.0.1 parent@::1", "Name one Pi"),
        ("install-on.sh parent@127.0.0.1 -v", "does not know '-v'"),
        ("install-on.sh parent@127.0.0.1 --table three-pis", "no table file called 'three-pis'"),
        ("install-on.sh parent@127.0.0.1 node --url-file nowhere", "Cannot read nowhere"),
        ("install-on.sh parent@127.0.0.1 node mqtt://table%2Fsiege:hush@127.0.0.1", "does not go on the command line"),
        ("bin/battlekeep restore one two", "Name one backup file"),
        ("bin/battlekeep-setup uninstall --all", "does not know 'uninstall --all'"),
        ("bin/battlekeep-setup join", "does not know 'join'"),
    ],
)
def test_a_wrong_command_line_gets_one_line_that_repeats_no_password(arguments, reason):
    result = bash(*arguments.split())

    assert result.returncode == 2
    (line,) = result.stderr.splitlines()
    assert reason in line
    assert "hush" not in line


def login_in(url):
    return bash("-c", 'source lib/common.sh && read_login "$1" && echo "$url_table $url_node"', "-", url).stdout.split()


@pytest.mark.parametrize("host", ["castle.test", "127.0.0.1", "::1"])
def test_a_nodes_url_names_its_table_and_node(host):
    url = BrokerUrl(host, 1883, "attic-2/red_end", "p@ss/word's")

    assert login_in(url.with_secret()) == ["attic-2", "red_end"]


@pytest.mark.parametrize(
    "url",
    ["", "mqtt://127.0.0.1", "mqtt://table:x@127.0.0.1", "mqtt://a%2Fb:x@host'; echo", "mqtt://a%2Fb:x@host\nA=1"],
)
def test_anything_else_is_no_nodes_url(url):
    assert login_in(url) == []


def test_only_the_pins_that_the_node_opens_are_freed(tmp_path):
    (tmp_path / "venv").symlink_to(sys.prefix)
    (tmp_path / "mine.toml").write_text("""
        [nodes.castle]
        inputs.gate = { sensor = "switch", pin = 4, figures = "blue-gate" }
        inputs.tower = { sensor = "switch", pin = 2, figures = "blue-tower-1", enabled = false }
        inputs.guard = { sensor = "range", xshut_pin = 14, guards = "blue" }
        outputs.lamp = { pin = 27, on = "hit" }
    """)

    result = bash(
        "-c", 'source lib/common.sh && source lib/pins.sh && pins_of "$1" "$1/mine.toml" castle', "-", tmp_path
    )

    assert result.stdout == "4,14,27\n", result.stderr


def test_the_source_is_copied_whole_though_python_writes_its_caches_meanwhile(tmp_path):
    names = bash("-c", 'source lib/common.sh && echo "${SOURCES[@]}"').stdout.split()
    # Each is more than a pipe holds, so tar is still inside the first folder when the caches appear.
    files = {f"{name}/a file.py": bytes(200_000) for name in names}
    for name, content in {**files, "hub/deep/__pycache__/old.pyc": b""}.items():
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_bytes(content)
    script = 'set -o pipefail && source lib/common.sh && pack_sources "$1"'

    with subprocess.Popen(["bash", "-c", script, "-", tmp_path], cwd=SCRIPTS, stdout=subprocess.PIPE) as packing:
        packing.stdout.peek()
        for name in names:
            (tmp_path / name / "__pycache__").mkdir()
        with tarfile.open(fileobj=io.BytesIO(packing.stdout.read())) as archive:
            packed = {member.name: archive.extractfile(member).read() for member in archive}

    assert (packing.returncode, packed == files) == (0, True)


# It runs none of the commands that it is given. Its Pi has a hub, needs a reboot, and fails doctor with $REPORT.
STAND_IN_FOR_SSH = """#!/bin/bash
case ${!#} in
mktemp*) echo /tmp/battlekeep.123456 ;;
tar*) cat >/dev/null ;;
*doctor) echo "$REPORT" && exit 1 ;;
esac
"""


@pytest.mark.parametrize(
    ("devices", "also", "status"),
    [
        (["dev/serial0", "dev/spidev0.0", "dev/i2c-1"], [], 0),
        ([], [I2C_IS_OFF], 0),
        (["dev/serial0"], ["Under-voltage now."], 1),
        (["dev/serial0", "proc/device-tree/hat"], [], 1),
        ([], [], 1),
    ],
)
def test_a_reboot_that_is_due_excuses_only_what_it_mends(tmp_path, devices, also, status):
    for device in devices:
        (tmp_path / device).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / device).touch()
    findings = check_shared_pins(Machine(tmp_path), frozenset(range(28)))
    report = "\n".join(f"FAIL  {text}" for text in [one.text for one in findings if one.verdict == "FAIL"] + also)
    (tmp_path / "ssh").write_text(STAND_IN_FOR_SSH)
    (tmp_path / "ssh").chmod(0o755)
    env = os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}", "REPORT": report}

    result = bash(SCRIPTS / "install-on.sh", "parent@127.0.0.1", cwd=tmp_path, env=env)

    assert "sudo reboot" in result.stdout
    assert (result.returncode, "something to mend" in result.stderr) == (status, bool(status))
