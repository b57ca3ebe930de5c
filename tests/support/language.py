"""Languages that a test makes for itself."""

import runpy
from functools import cache
from pathlib import Path

import polib

from battlekeep_hub.language import catalogue

HEADER = {
    "Language-Team": "Test",
    "Plural-Forms": "nplurals=2; plural=(n > 1);",
    "Content-Type": "text/plain; charset=utf-8",
}


@cache
def messages_in_source():
    """Each message that `make catalogues` finds, as a POEntry with no translation."""
    entries = []
    for message in runpy.run_path(str(Path(__file__).parents[2] / ".ci/catalogues.py"))["extract"]():
        one, many = message.id if message.pluralizable else (message.id, "")
        if one:
            entries.append(polib.POEntry(msgctxt=message.context, msgid=one, msgid_plural=many))
    return entries


def add_language(monkeypatch, folder, code, entries):
    """A hub in this process then has English and this language. `entries` are polib's."""
    file = polib.POFile()
    file.metadata = dict(HEADER)
    file.extend(entries)
    file.save(str(folder / f"{code}.po"))
    monkeypatch.setattr(catalogue, "FOLDER", folder)
    catalogue.language_of.cache_clear()
