"""Translates each Text, by the `.po` files in this folder. They are read as they are, with no compiling."""

import gettext
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path

import msgspec
import polib

from battlekeep_hub.language.text import Text, Value, filled, tr, tr_context

FOLDER = Path(__file__).parent


class Language:
    """`messages` has each translation's forms, by its `key`. `plural_rule` picks one, in C and JavaScript alike."""

    def __init__(self, code: str, messages: Mapping[str, Sequence[str]], plural_rule: str) -> None:
        self.code, self.messages, self.plural_rule = code, messages, plural_rule
        self._form_for = gettext.c2py(plural_rule)
        self.encode = msgspec.json.Encoder(enc_hook=self._encode_text).encode
        """Gives JSON in which every Text is translated."""

    def translate(self, text: Text) -> str:
        """A message that has no translation stays English."""
        if not self.messages:
            return str(text)
        count = int(text.values["count"]) if text.plural else 1
        if forms := self.messages.get(key(text.context, text.message)):
            message = forms[self._form_for(count) if text.plural else 0]
        else:
            message = text.message if count == 1 else text.plural
        return filled(message, {name: self._shown(value) for name, value in text.values.items()})

    def _shown(self, value: Value) -> Value:
        if isinstance(value, Text):
            return self.translate(value)
        # Games store a player who typed no name under one of these English names.
        if value in ("Red", "Blue"):
            return self.translate(tr_context("player", "Red") if value == "Red" else tr_context("player", "Blue"))
        if numbered := re.fullmatch("Player ([0-9]+)", str(value)):
            return self.translate(tr("Player {number}", number=numbered[1]))
        return value

    def _encode_text(self, text: object) -> str:
        if not isinstance(text, Text):
            raise TypeError(f"{type(text).__name__} cannot be shown")
        return self.translate(text)


ENGLISH = Language("en", {}, "n != 1")


def key(context: str | None, message: str) -> str:
    """As gettext joins the two. static/lib/language.js does the same."""
    return f"{context}\x04{message}" if context else message


def codes() -> list[str]:
    return ["en", *sorted(path.stem for path in FOLDER.glob("*.po"))]


def own_name(code: str) -> str:
    """Such as "Deutsch". Only the file's header is parsed, which ends at its first empty line."""
    if code == "en":
        return "English"
    header = (FOLDER / f"{code}.po").read_text("utf-8").partition("\n\n")[0]
    return polib.pofile(header).metadata["Language-Team"]


@lru_cache(maxsize=1)
def language_of(code: str) -> Language:
    if code == "en":
        return ENGLISH
    file = polib.pofile(str(FOLDER / f"{code}.po"), encoding="utf-8")
    messages = {
        key(entry.msgctxt, entry.msgid): tuple(entry.msgstr_plural.values()) or (entry.msgstr,)
        for entry in file.translated_entries()
    }
    return Language(code, messages, file.metadata["Plural-Forms"].partition("plural=")[2].rstrip("; "))
