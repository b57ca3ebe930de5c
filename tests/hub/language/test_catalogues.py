"""Every language has every message, with the same placeholders. After a change of words, run `make catalogues`."""

import re

import polib
import pytest

from battlekeep_hub.language.catalogue import FOLDER, codes, key
from battlekeep_hub.language.text import PLACEHOLDER
from support.language import messages_in_source

# "{owner}s" would hide a typed name from the voice, which must be able to leave it out.
GLUED = re.compile(r"\{(\w+)\}(?=\w)")


def placeholders(message):
    return {name.lower() for name in PLACEHOLDER.findall(message)}


def faults(file, wanted):
    """`wanted` is a list of POEntry, as the source has them."""
    forms = int(re.search(r"nplurals=(\d+)", file.metadata["Plural-Forms"])[1])
    entries = {key(entry.msgctxt, entry.msgid): entry for entry in file}
    for source in wanted:
        entry = entries.pop(key(source.msgctxt, source.msgid), None)
        if not (entry and entry.translated() and entry.msgid_plural == source.msgid_plural):
            yield f"missing or fuzzy: {source.msgid}"
            continue
        if source.msgid_plural and len(entry.msgstr_plural) != forms:
            yield f"wrong number of plural forms: {source.msgid}"
        # A plural form may have its count in words.
        optional = {"count"} if source.msgid_plural else set()
        english = f"{source.msgid} {source.msgid_plural}"
        for translation in entry.msgstr_plural.values() or [entry.msgstr]:
            if placeholders(translation) - optional != placeholders(english) - optional:
                yield f"other placeholders: {translation}"
            if set(GLUED.findall(translation.lower())) - set(GLUED.findall(english)):
                yield f"a letter straight after a placeholder: {translation}"
    yield from (f"obsolete: {entry.msgid}" for entry in entries.values())


@pytest.mark.parametrize("code", codes()[1:])
def test_a_catalogue_has_every_message_and_no_other(code):
    found = list(faults(polib.pofile(str(FOLDER / f"{code}.po")), messages_in_source()))
    assert not found, "\n".join([f"{len(found)} faults in {code}.po:", *found[:40]])


def test_each_kind_of_fault_is_found():
    translations = {
        "Good, {name}.": {"msgstr": "Gut, {Name}."},
        "Empty": {},
        "Fuzzy": {"msgstr": "Vage", "flags": ["fuzzy"]},
        "{name} wins": {"msgstr": "{nom} gewinnt"},
        "{name}'s turn": {"msgstr": "{name}s Zug"},
    }
    file = polib.POFile()
    file.metadata = {"Plural-Forms": "nplurals=2; plural=(n != 1);"}
    file.extend(polib.POEntry(msgid=message, **fields) for message, fields in translations.items())
    file.append(polib.POEntry(msgid="Old", msgstr="Alt"))

    assert list(faults(file, [polib.POEntry(msgid=message) for message in [*translations, "New"]])) == [
        "missing or fuzzy: Empty",
        "missing or fuzzy: Fuzzy",
        "other placeholders: {nom} gewinnt",
        "a letter straight after a placeholder: {name}s Zug",
        "missing or fuzzy: New",
        "obsolete: Old",
    ]
