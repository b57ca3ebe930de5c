"""`hub`, `pair` and `export`, as typed."""

import signal
import socket
from xml.etree import ElementTree

import pytest

from battlekeep.hub_address import HubAddress
from support.mqtt import SimpleNode
from support.processes import run
from support.stream import Stream

HUB = ("hub", "--no-browser", "--host", "127.0.0.1", "--port", 0, "--mqtt-port", 0)


def one_line(result, status):
    assert (result.returncode, len(result.stderr.splitlines())) == (status, 1), result.stderr
    return result.stderr


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.slow
def test_a_signal_stops_the_hub_cleanly_whoever_is_connected(hub_process, number):
    hub = hub_process
    castle, stream = SimpleNode(hub.broker_url("castle"), "castle", ["gate"]), Stream(hub.url)
    hub.red_to_fire()

    with socket.create_connection(("127.0.0.1", hub.mqtt_port)), socket.create_connection(("127.0.0.1", hub.port)):
        hub.process.send_signal(number)
        assert hub.process.wait(30) == 0

    castle.close()
    stream.close()
    assert "Traceback" not in hub.log.read_text()


def test_a_second_hub_on_the_same_data_folder_is_refused(hub):
    assert "Another hub" in one_line(run(*HUB, "--data", hub.data), 1)


@pytest.mark.parametrize("flag", ["--port", "--mqtt-port"])
def test_a_port_in_use_is_named_with_its_flag(battlekeep, hub, tmp_path, flag):
    assert flag in one_line(battlekeep(*HUB, "--data", tmp_path / "other", flag, hub.settings.port), 1)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--port", "eighty"], "--port"),
        (["--table", "nowhere.toml"], "nowhere.toml"),
        (["--broker", "http://me:hunter2@127.0.0.1"], "mqtt://"),
        (["--frobnicate"], "--frobnicate"),
        (["mqtt://me:hunter2@127.0.0.1"], "extra argument"),
        (["--data", ""], "empty"),
    ],
)
def test_bad_input_exits_2_with_one_line(battlekeep, tmp_path, flags, cause):
    line = one_line(battlekeep(*HUB, "--data", tmp_path, *flags), 2)

    assert cause in line
    assert "hunter2" not in line


@pytest.mark.parametrize("command", ["pair", "export"])
def test_a_command_that_reads_the_data_folder_never_starts_one(battlekeep, tmp_path, command):
    assert "--data" in one_line(battlekeep(command, "--data", tmp_path / "typo"), 2)
    assert not (tmp_path / "typo").exists()


def test_pair_prints_the_link_and_code_and_saves_a_card(battlekeep, hub, tmp_path):
    printed = battlekeep("pair", "--card", tmp_path / "card.svg", BATTLEKEEP_DATA=str(hub.data)).stdout

    assert hub.link in printed
    assert hub.code in printed
    assert f"{hub.code[:3]} {hub.code[3:]}" in ElementTree.parse(tmp_path / "card.svg").getroot().itertext()


def test_a_card_with_another_ending_is_said_to_be_svg(battlekeep, hub, tmp_path_factory):
    card = tmp_path_factory.mktemp("elsewhere") / "card.pdf"

    assert "is an SVG file" in battlekeep("pair", "--data", hub.data, "--card", card).stderr
    assert card.read_text().startswith("<svg")


def test_a_card_will_not_replace_the_hubs_own_files(battlekeep, hub):
    journal = hub.data / "journal.sqlite3"

    assert "own files" in one_line(battlekeep("pair", "--data", hub.data, "--card", journal), 2)
    assert journal.read_bytes().startswith(b"SQLite")


def test_pair_prints_to_an_output_that_has_no_block_characters(hub):
    assert hub.link in run("pair", "--data", hub.data, PYTHONIOENCODING="cp1252").stdout


def test_export_will_not_write_over_the_hubs_own_files(battlekeep, hub):
    assert "own files" in one_line(
        battlekeep("export", "--data", hub.data, "--output", hub.data / "journal.sqlite3-wal"), 2
    )


def test_pair_with_a_name_prints_that_nodes_url_alone(battlekeep, hub):
    url = battlekeep("pair", "Castle", "--data", hub.data).stdout

    assert url == hub.broker_url("castle").with_secret() + "\n"
    assert url.startswith("mqtt://table%2Fcastle:")
    assert "castle, siege" in one_line(battlekeep("pair", "moat", "--data", hub.data), 2)


def test_a_hub_on_all_interfaces_is_named_so_that_its_address_may_change(hub):
    address = HubAddress("0.0.0.0", 8080, "table", None, "mqtt://127.0.0.1:1883", embedded=False)

    assert address.hosts()[0].endswith(".local")
    assert address.node_urls(hub.data, "siege")[0].host == address.hosts()[0]
