"""A Text is English until it is shown, and is still translated after it was stored or renamed."""

import pytest
from polib import POEntry

from battlekeep_hub.journal.renaming import Renaming
from battlekeep_hub.journal.schema import text_from_column, text_to_column
from battlekeep_hub.language.catalogue import ENGLISH, codes, language_of, own_name
from battlekeep_hub.language.text import decimal, joined, listed, tr, tr_plural
from support.language import add_language


@pytest.fixture
def german(monkeypatch, tmp_path):
    entries = [
        POEntry(msgid="{figure} is down.", msgstr="{Figure} ist gefallen."),
        POEntry(msgid="{owner}'s {figure}", msgstr="der {figure} von {owner}"),
        POEntry(msgid="gate soldier", msgstr="Torwächter"),
        POEntry(msgid="{others} and {last}", msgstr="{others} und {last}"),
        POEntry(msgid="{count} hit", msgid_plural="{count} hits", msgstr_plural={0: "{count} Tor", 1: "{count} Tore"}),
        POEntry(msgctxt="player", msgid="Red", msgstr="Rot"),
        POEntry(msgid="Player {number}", msgstr="Spieler {number}"),
        POEntry(msgctxt="number", msgid="{whole}.{tenths}", msgstr="{whole},{tenths}"),
        POEntry(msgid="Not checked", msgstr="Ungeprüft", flags=["fuzzy"]),
    ]
    add_language(monkeypatch, tmp_path, "xx", entries)
    return language_of("xx")


def down(owner):
    return tr("{figure} is down.", figure=tr("{owner}'s {figure}", owner=owner, figure=tr("gate soldier")))


def hits(count):
    return tr_plural("{count} hit", "{count} hits", count)


@pytest.mark.parametrize(
    ("text", "english", "translated"),
    [
        (down("Mia"), "Mia's gate soldier is down.", "Der Torwächter von Mia ist gefallen."),
        (down("Red"), "Red's gate soldier is down.", "Der Torwächter von Rot ist gefallen."),
        (down("{figure} {0"), "{figure} {0's gate soldier is down.", "Der Torwächter von {figure} {0 ist gefallen."),
        (listed(["gate soldier", "Player 2", 3]), "gate soldier, Player 2 and 3", "gate soldier, Spieler 2 und 3"),
        (joined([hits(0), "", hits(1), hits(2)]), "0 hits 1 hit 2 hits", "0 Tor 1 Tor 2 Tore"),
        (decimal(2.46), "2.5", "2,5"),
        (tr("Not checked"), "Not checked", "Not checked"),
        (tr_plural("{count} miss", "{count} misses", 2), "2 misses", "2 misses"),
    ],
)
def test_a_text_is_translated_also_after_it_was_stored(german, text, english, translated):
    for each in (text, text_from_column(text_to_column(text))):
        assert (each, ENGLISH.translate(each), german.translate(each)) == (english, english, translated)


@pytest.mark.parametrize("old", ["Mia", "Red", "gate soldier", "is", "7"])
def test_a_rename_changes_the_name_and_no_other_word(german, old):
    renamed = Renaming(1, {old: "Zoë"}).reword(down(old))
    assert german.translate(renamed) == "Der Torwächter von Zoë ist gefallen."


def test_each_language_has_its_own_name():
    names = {code: own_name(code) for code in codes()}
    assert names.items() >= {"en": "English", "de": "Deutsch", "es": "Español", "fr": "Français"}.items()
