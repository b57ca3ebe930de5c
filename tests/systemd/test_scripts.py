"""What the scripts refuse before they touch anything. `make machine` runs them for real."""

import subprocess
import sys
from pathlib import Path

import pytest

from battlekeep_common.protocol.broker_url import BrokerUrl
from support.tools import unavailable

SCRIPTS = Path(__file__).parents[2] / "systemd"


def bash(*arguments):
    if sys.platform != "linux":
        unavailable("needs Linux")
    return subprocess.run(["bash", *arguments], cwd=SCRIPTS, capture_output=True, text=True, stdin=subprocess.DEVNULL)


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ("install.sh castle", "does not know 'castle'"),
        ("install.sh hub node", "only one of"),
        ("install.sh both --table", "--table needs a value"),
        ("install.sh both --table=three-pis", "Give one-pi, all-on-one-pi, two-pis or the path"),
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


def test_the_scripts_name_every_ready_table():
    named = bash("-c", 'source lib/common.sh && echo "$READY_TABLES"').stdout.strip().split(", ")

    assert set(named) == {table.stem for table in (SCRIPTS.parent / "hub/battlekeep_hub/tables").glob("*.toml")}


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
