"""The page follows the table's language."""

import pytest
from polib import POEntry

from support.battlefield import target
from support.language import add_language
from support.screens import PHONE, assert_well_made, expect
from support.shell import button, open_from_menu, undo, wait_for

VOICES = """
window.heard = [];
window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
Object.defineProperty(window, "speechSynthesis", { value: {
  getVoices: () => %s.map((lang) => ({ name: lang, lang, localService: true })),
  speak(said) { if (said.text) heard.push(`${said.lang}: ${said.text}`); if (said.onend) setTimeout(said.onend); },
  cancel() {},
} });
window.notes = 0;
const start = OscillatorNode.prototype.start;
OscillatorNode.prototype.start = function (when) { notes += 1; start.call(this, when); };
"""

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
        POEntry(msgid="Player {number}", msgstr="Joueur {number}"),
        POEntry(msgid="{name}'s health is now {health}.", msgstr="Santé de {name} : {health}."),
        POEntry(msgid="{name}'s {change} health", msgstr="santé {change} pour {name}"),
    ]
    add_language(monkeypatch, tmp_path, "fr", entries)


def test_an_open_page_changes_its_language_at_once(french, screens, hub):
    tablet = screens.open(hub)
    assert tablet.evaluate(WORDS) == ["0 hits", "2 hits", "le {seconds} took 2.5 s.", "Red and constructor", "January"]
    assert tablet.evaluate("window.catalogue") is None

    assert hub.post("/api/table", {"language": "fr"})[1]["language"] == "fr"

    expect(tablet.locator("html[lang=fr] #page > .page")).to_be_visible()
    assert tablet.evaluate(WORDS) == ["0 tir", "2 tirs", "Le {seconds} : 2,5 s.", "Rouge and constructor", "janvier"]


def wake_the_sound(tablet):
    tablet.locator(".bar-brand").dispatch_event("click")


def test_the_first_screen_offers_the_tablets_own_language(screens, hub):
    tablet = screens.open(hub, PHONE, locale="de-AT")
    expect(tablet.locator(".language-choice button")).to_have_text(["Deutsch"])
    expect(button(tablet, "Lucha Wars")).to_be_visible()
    assert_well_made(tablet)

    button(tablet, "Deutsch").tap()

    expect(tablet.locator("html[lang=de] .welcome")).to_be_visible()
    expect(tablet.locator(".language-choice")).to_have_count(0)


def test_a_parent_changes_the_language_in_mid_game_and_nothing_is_said_again(french, screens, hub):
    hub.new_game("lucha-wars", players=["Mia", None])
    hub.act(type="health", player="p1", change=-1)
    tablet = screens.open(hub, script=VOICES % ["en-GB", "fr_FR"])
    open_from_menu(tablet, "This tablet")

    button(tablet, "Test").tap()

    expect(tablet.locator("html[lang=fr] .language-choice [aria-pressed=true]")).to_have_text("Test")
    tablet.evaluate("location.hash = '#/play'")
    expect(undo(tablet)).to_contain_text("santé -1 pour Mia")
    wake_the_sound(tablet)
    hub.act(type="health", player="p2", change=-2)
    wait_for(tablet, "heard.length")
    assert tablet.evaluate("heard") == ["fr_FR: Santé de Joueur 2 : 10."]


def test_a_tablet_with_no_voice_for_the_language_says_so_once_and_still_plays_sounds(french, screens, hub):
    hub.post("/api/table", {"language": "fr"})
    hub.new_game("lucha-wars")
    tablet = screens.open(hub, script=VOICES % ["en-GB"])

    for toasts in (["no voice for this language, so calls are not spoken. Install one"], []):
        wake_the_sound(tablet)
        hub.act(type="health", player="p1", change=-1)
        wait_for(tablet, "notes")
        shown = tablet.locator(".toast").all_text_contents()
        assert [wanted in text for wanted, text in zip(toasts, shown, strict=True)] == [True] * len(toasts)
        assert tablet.evaluate("heard") == []
        tablet.reload()
        expect(undo(tablet)).to_be_enabled()


def test_a_figure_has_a_capital_as_a_heading_and_a_typed_name_stays_as_typed(screens, hub):
    hub.red_to_fire(players={"red": "mia", "blue": "ben"})
    for code, heading in (("en", "ben's General"), ("es", "El General de ben")):
        hub.post("/api/table", {"language": code})
        tablet = screens.open(hub)
        target(tablet, "blue-general").dispatch_event("click")
        expect(tablet.locator("#sheet-title")).to_have_text(heading)
