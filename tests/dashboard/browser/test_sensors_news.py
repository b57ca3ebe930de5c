"""Outputs and webhooks on the Sensors page."""

import pytest

from support.news import WebServer, replying
from support.screens import LANDSCAPE, PHONE, assert_well_made, expect, settle
from support.shell import button

TABLE = """
[nodes.castle.inputs]
gate = {{ sensor = "switch", pin = 11, figures = "blue-gate" }}
[nodes.castle.outputs]
beacon = {{ pin = 27, on = "hit", side = "blue" }}
[webhooks]
strip = {{ on = "win", side = "p2", url = "{0}/s3cret" }}
a-webhook-with-a-name-as-long-as-allowed = {{ on = "start", url = "{1}/s3cret" }}
"""


@pytest.fixture
def strip(hub, monkeypatch):
    monkeypatch.setattr("battlekeep_hub.news.webhooks.TIMEOUT_S", 600)
    works, fails = WebServer(hang=True), WebServer(replying(404))
    (hub.data / "table.toml").write_text(TABLE.format(works.url, fails.url))
    hub.restart()
    yield works
    works.close()
    fails.close()


def row(screen, name):
    return screen.locator(".news li", has_text=name)


def test_each_has_a_test_button_and_says_how_it_last_went(screens, hub, strip):
    hub.new_game("lucha-wars")
    tablet = screens.open(hub, page="sensors")
    expect(row(tablet, "beacon")).to_contain_text("pulses GPIO27 of castle for 500 ms when Blue is hit")
    expect(row(tablet, "strip")).to_contain_text("is called when player 2 wins")
    expect(row(tablet, "strip")).to_contain_text("Not used")
    expect(row(tablet, "a-webhook")).to_contain_text("It answered 404.")

    button(tablet, "Test beacon").tap()
    expect(row(tablet, "beacon")).to_contain_text("castle was offline")
    settle(tablet)
    button(tablet, "Test strip").tap()
    expect(row(tablet, "strip")).to_contain_text("Waiting")
    strip.release.set()
    expect(row(tablet, "strip")).to_contain_text("Worked")
    assert len(strip.requests) == 1
    for width, height in (LANDSCAPE, PHONE):
        tablet.set_viewport_size({"width": width, "height": height})
        assert_well_made(tablet, scrolls=True)


def test_the_page_has_no_url(screens, hub, strip):
    tablet = screens.open(hub, page="sensors")
    expect(tablet.locator(".news li")).to_have_count(3)
    assert "s3cret" not in tablet.content()
