"""Languages that a test makes for itself."""

import polib

from battlekeep_hub.language import catalogue

HEADER = {
    "Language-Team": "Test",
    "Plural-Forms": "nplurals=2; plural=(n > 1);",
    "Content-Type": "text/plain; charset=utf-8",
}


def add_language(monkeypatch, folder, code, entries):
    """A hub in this process then has English and this language. `entries` are polib's."""
    file = polib.POFile()
    file.metadata = dict(HEADER)
    file.extend(entries)
    file.save(str(folder / f"{code}.po"))
    monkeypatch.setattr(catalogue, "FOLDER", folder)
    catalogue.language_of.cache_clear()
