"""A node whose broker is given by name. No name is really looked up."""

import socket
import subprocess
from dataclasses import replace

import pytest

from battlekeep_firmware.hardware.virtual import VirtualHardware
from battlekeep_firmware.node import Node
from support.mqtt import Mosquitto
from support.names import resolve_only
from support.tools import program
from support.waiting import until

NAME = "castle.local"


@pytest.fixture
def names(monkeypatch):
    return resolve_only(monkeypatch, {NAME: "127.0.0.1"})


@pytest.fixture
def start(tmp_path, names, caplog):
    caplog.set_level("INFO")
    nodes = []

    def start(url):
        nodes.append(Node(name="castle", table="table", broker=url, folder=tmp_path, hardware=VirtualHardware()))
        nodes[-1].start()
        return nodes[-1]

    yield start
    for node in nodes:
        node.stop()


def test_when_the_name_fails_a_node_never_goes_to_the_old_address(
    start, names, mosquitto, tmp_path, caplog, monkeypatch
):
    url = replace(mosquitto.url, host=NAME, user="table/castle", password="hunter2")
    (tmp_path / "broker-address").write_text(f"{url} 127.0.0.1\n")  # As an earlier release left it.
    start(url)
    until(lambda: "Connected to the broker" in caplog.text)
    tried, connect = [], socket.create_connection
    monkeypatch.setattr(socket, "create_connection", lambda to, *a, **k: tried.append(to[0]) or connect(to, *a, **k))

    names.clear()
    mosquitto.stop()
    until(lambda: len(tried) >= 4)

    assert set(tried) == {NAME}
    assert "put the hub's address in the broker URL" in caplog.text


@pytest.mark.parametrize(
    ("certified", "logged"), [(f"DNS:{NAME}", "Connected to the broker"), ("DNS:moat.local", "Hostname mismatch")]
)
def test_tls_checks_the_certificate_against_the_name(start, tmp_path, monkeypatch, caplog, request, certified, logged):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    make = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -addext"
    files = ["-keyout", key, "-out", certificate]
    subprocess.run([program("openssl"), *make.split(), f"subjectAltName={certified}", *files], check=True)
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    broker = Mosquitto(tmp_path, f"allow_anonymous true\ncertfile {certificate}\nkeyfile {key}").start()
    request.addfinalizer(broker.stop)
    start(replace(broker.url, host=NAME, tls=True))
    until(lambda: logged in caplog.text)
