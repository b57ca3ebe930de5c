"""The page follows the table's language."""

import pytest
from polib import POEntry

from support.language import add_language
from support.screens import expect

WORDS = """import("/static/lib/language.js").then(({ trPlural, tr, listed, date }) => [
  trPlural("{count} hit", "{count} hits", 0),
  trPlural("{count} hit", "{count} hits", 2),
  tr("{figure} took {seconds} s.", { figure: "le {seconds}", seconds: 2.5 }),
  listed(["Red", "constructor"]),
  date("2027-01-15T12:00:00Z", { month: "long" }),
])"""


@pytest.fixture
def french(monkeypatch, tmp_path):
    entries = [
        POEntry(msgid="{count} hit", msgid_plural="{count} hits", msgstr_plural={0: "{count} tir", 1: "{count} tirs"}),
        POEntry(msgid="{figure} took {seconds} s.", msgstr="{Figure} : {seconds} s."),
        POEntry(msgctxt="player", msgid="Red", msgstr="Rouge"),
    ]
    add_language(monkeypatch, tmp_path, "fr", entries)


def test_an_open_page_changes_its_language_at_once(french, screens, hub):
    tablet = screens.open(hub)
    assert tablet.evaluate(WORDS) == ["0 hits", "2 hits", "le {seconds} took 2.5 s.", "Red and constructor", "January"]
    assert tablet.evaluate("window.catalogue") is None

    assert hub.post("/api/table", {"language": "fr"})[1]["language"] == "fr"

    expect(tablet.locator("html[lang=fr] #page > .page")).to_be_visible()
    assert tablet.evaluate(WORDS) == ["0 tir", "2 tirs", "Le {seconds} : 2,5 s.", "Rouge and constructor", "janvier"]
