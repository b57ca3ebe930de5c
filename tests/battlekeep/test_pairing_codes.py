"""The QR codes, drawn as a terminal or a browser would draw them, and then read by a real decoder."""

import io
import sys

import pyte
import pytest
import zxingcpp
from PIL import Image, ImageDraw

from battlekeep import pairing_codes
from battlekeep.hub_address import HubAddress
from battlekeep_hub.access.secrets import Secrets
from support.processes import run

CELL_PX = 6
THEMES = {"light": ("black", "white"), "dark": ("white", "black")}


def scan(picture):
    """Reads dark squares on a light ground only, as many cameras do."""
    found = zxingcpp.read_barcodes(picture, formats=zxingcpp.BarcodeFormat.QRCode, try_invert=False)
    return {code.text for code in found}


def on_a_terminal(text, theme):
    """A picture of an 80-column terminal. Only backgrounds and block characters are drawn."""
    screen = pyte.Screen(80, 100)
    pyte.Stream(screen).feed(text.replace("\n", "\r\n"))
    ink, paper = THEMES[theme]
    picture = Image.new("RGB", (84 * CELL_PX, 204 * CELL_PX), paper)
    for y, row in screen.buffer.items():
        for x, cell in row.items():
            front = ink if cell.fg == "default" else f"#{cell.fg}"
            back = paper if cell.bg == "default" else f"#{cell.bg}"
            for half, blocks in enumerate(("█▀", "█▄")):
                left, top = (x + 2) * CELL_PX, (2 * y + half + 2) * CELL_PX
                box = (left, top, left + CELL_PX - 1, top + CELL_PX - 1)
                ImageDraw.Draw(picture).rectangle(box, front if cell.data in blocks else back)
    return picture


@pytest.fixture
def address(tmp_path, monkeypatch):
    monkeypatch.setattr("battlekeep.hub_address.local_name", lambda: "castle.local")
    monkeypatch.setattr("battlekeep.hub_address.lan_address", lambda: "192.168.100.123")
    Secrets(tmp_path).create_missing()
    return HubAddress("0.0.0.0", 8080, "table", None, "mqtt://127.0.0.1:1883", embedded=True)


@pytest.fixture
def links(address, tmp_path):
    return {f"http://{host}:8080/pair?token={Secrets(tmp_path).token}" for host in ("castle.local", "192.168.100.123")}


@pytest.mark.parametrize("theme", THEMES)
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_terminal_offers_the_name_and_the_address(address, links, tmp_path, monkeypatch, theme, encoding):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), encoding))
        text = pairing_codes.for_terminal(tmp_path, address)

    assert scan(on_a_terminal(text.encode(encoding).decode(encoding), theme)) == links


def test_the_code_still_scans_after_a_pipe_as_in_the_installer(hub):
    printed = run("pair", "--data", hub.data, PYTHONIOENCODING="utf-8").stdout

    assert [scan(on_a_terminal(printed, theme)) for theme in THEMES] == [{hub.link}] * 2


@pytest.fixture
def printed_card(address, tmp_path, new_context):
    """A picture of the card, within the margins of an A4 page."""

    def printed():
        (tmp_path / "card.svg").write_bytes(pairing_codes.card(tmp_path, address))
        page = new_context(viewport={"width": 710, "height": 560}, device_scale_factor=2).new_page()
        page.goto((tmp_path / "card.svg").as_uri())
        assert page.evaluate("document.documentElement.getBoundingClientRect().width") <= 710
        page.screenshot(path=tmp_path / "card.png")
        return Image.open(tmp_path / "card.png")

    return printed


def test_the_card_offers_the_name_and_the_address(printed_card, links):
    assert scan(printed_card()) == links


def test_an_installed_tables_card_also_joins_its_own_wifi_and_opens_the_scoreboard_there(
    printed_card, links, tmp_path, monkeypatch
):
    monkeypatch.setenv("BATTLEKEEP_WIFI_NAME", "Battlekeep-7f3a")
    monkeypatch.setenv("BATTLEKEEP_WIFI_PASSWORD", "wm4k-q2zd-8hmw")

    assert scan(printed_card()) == links | {
        "WIFI:T:WPA;S:Battlekeep-7f3a;P:wm4k-q2zd-8hmw;;",
        f"http://10.42.0.1:8080/pair?token={Secrets(tmp_path).token}",
    }
