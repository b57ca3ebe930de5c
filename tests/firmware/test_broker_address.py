"""A node whose broker's name stops working, as when Avahi renames the hub. No name is really looked up."""

import subprocess
from dataclasses import replace

import pytest

from battlekeep_common.protocol.broker_url import BrokerUrl
from battlekeep_firmware.delivery.broker_address import read_address
from battlekeep_firmware.hardware.virtual import VirtualHardware
from battlekeep_firmware.node import Node
from support.hub_end import HubEnd
from support.mqtt import Mosquitto
from support.names import resolve_only
from support.tools import program
from support.waiting import until

NAME = "castle.local"


@pytest.fixture
def names(monkeypatch):
    return resolve_only(monkeypatch, {NAME: "127.0.0.1"})


@pytest.fixture
def start(tmp_path, names):
    nodes = []

    def start(url):
        nodes.append(Node(name="castle", table="table", broker=url, folder=tmp_path, hardware=VirtualHardware()))
        nodes[-1].start()
        return nodes[-1]

    yield start
    for node in nodes:
        node.stop()


@pytest.mark.parametrize("now_at", [None, "::1"], ids=["the name is gone", "the name leads elsewhere"])
def test_a_node_falls_back_on_the_last_address_and_does_so_after_a_restart(
    start, names, mosquitto, tmp_path, caplog, request, now_at
):
    url = replace(mosquitto.url, host=NAME)
    node = start(url)
    until((tmp_path / "broker-address").exists)
    saved = (tmp_path / "broker-address").stat().st_ino
    names[NAME] = now_at or NAME
    mosquitto.stop()
    mosquitto.start()
    until(lambda: "its last address is used: 127.0.0.1" in caplog.text)
    node.stop()
    hub = HubEnd(mosquitto.url)
    request.addfinalizer(hub.close)
    node = start(url)
    hub.status(lambda status: status["boot"] == node.boot)
    hub.wire({"tower": {"sensor": "switch", "pin": 4}})
    assert (tmp_path / "broker-address").stat().st_ino == saved


def test_the_name_is_tried_first_and_its_new_address_is_saved(start, mosquitto, tmp_path, caplog):
    url = replace(mosquitto.url, host=NAME, user="table/castle", password="hunter2")
    (path := tmp_path / "broker-address").write_text(f"{url} ::1\n")
    start(url)
    until(lambda: path.read_text() == f"mqtt://{NAME}:{url.port} 127.0.0.1\n")
    assert caplog.text == ""


@pytest.mark.parametrize("saved", [b"", b"\xff\0", b"mqtt://moat.local:1883 ::1", b"mqtt://castle.local:1883 a.name"])
def test_a_damaged_file_or_another_brokers_gives_no_address(tmp_path, saved):
    (path := tmp_path / "broker-address").write_bytes(saved)
    assert read_address(path, BrokerUrl(NAME)) is None


@pytest.mark.parametrize(
    ("certified", "logged"), [(f"DNS:{NAME}", "its last address is used"), ("IP:127.0.0.1", "Hostname mismatch")]
)
def test_at_the_last_address_tls_is_still_checked_against_the_name(
    start, names, tmp_path, monkeypatch, caplog, request, certified, logged
):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    make = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -addext"
    files = ["-keyout", key, "-out", certificate]
    subprocess.run([program("openssl"), *make.split(), f"subjectAltName={certified}", *files], check=True)
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    broker = Mosquitto(tmp_path, f"allow_anonymous true\ncertfile {certificate}\nkeyfile {key}").start()
    request.addfinalizer(broker.stop)
    url = replace(broker.url, host=NAME, tls=True)
    (tmp_path / "broker-address").write_text(f"{url} 127.0.0.1\n")
    names.clear()
    start(url)
    until(lambda: logged in caplog.text)
