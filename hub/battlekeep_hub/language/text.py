"""Words for the tablet, which are written in English now and translated when they are shown.

    tr("{name} rolls {dice}.", name="Mia", dice=listed([2, 3]))

This module knows no language, so a game may use it. catalogue.py does the translating.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import Any, Self

import msgspec

Value = str | int
PLACEHOLDER = re.compile(r"\{(\w+)\}")


class Text(str):
    """An English string that remembers its message and values. `+`, `join` and f-strings lose them: use `joined`."""

    __slots__ = ("context", "message", "plural", "values")
    message: str
    values: Mapping[str, Value]
    plural: str
    context: str

    def __new__(cls, message: str = "", values: Mapping[str, Value] = {}, plural: str = "", context: str = "") -> Self:
        english = plural if plural and values["count"] != 1 else message
        text = super().__new__(cls, filled(english, values) if values else english)
        text.message, text.values, text.plural, text.context = message, values, plural, context
        return text

    def with_values(self, change: Callable[[Value], Value]) -> "Text":
        values = {name: change(value) for name, value in self.values.items()}
        return Text(self.message, values, self.plural, self.context)


def tr(message: str, /, **values: Value) -> Text:
    return Text(message, values)


def tr_plural(one: str, many: str, count: int, /, **values: Value) -> Text:
    """Either message may use `{count}`."""
    return Text(one, {"count": count, **values}, plural=many)


def tr_context(context: str, message: str, /, **values: Value) -> Text:
    """For a short message that could mean several things. Only the translator sees `context`."""
    return Text(message, values, context=context)


def joined(parts: Iterable[Value], between: str = " ") -> Text:
    """Whole sentences, one after another. Empty ones are left out."""
    kept = [part for part in parts if part != ""]
    if len(kept) == 1 and isinstance(kept[0], Text):
        return kept[0]
    values = {str(place): part for place, part in enumerate(kept)}
    return Text(between.join(f"{{{place}}}" for place in values), values)


def as_text(words: str) -> Text:
    """A plain string, such as a typed name, where a Text is needed."""
    return joined([words])


def listed(items: Iterable[Value]) -> Text:
    """Such as "Ann, Ben and Cy"."""
    *others, last = items
    return tr("{others} and {last}", others=joined(others, ", "), last=last) if others else joined([last])


def decimal(number: float) -> Text:
    """A number that is not negative, to one place: "2.5", which is "2,5" in German."""
    whole, tenths = map(int, f"{number:.1f}".split("."))
    return tr_context("number", "{whole}.{tenths}", whole=whole, tenths=tenths)


def error_text(error: Exception) -> str:
    """What `str(error)` gives, but still a Text if the error was raised with one."""
    return error.args[0] if error.args and isinstance(error.args[0], Text) else str(error)


def filled(message: str, values: Mapping[str, Value]) -> str:
    """A translation may write `{Figure}` for `{figure}`, to begin a sentence with a capital letter."""
    pieces = list(_pieces(message))
    for place in range(1, len(pieces), 2):
        name = pieces[place]
        words = str(values.get(name.lower(), f"{{{name}}}"))
        pieces[place] = words[:1].upper() + words[1:] if name[0].isupper() else words
    return "".join(pieces)


@lru_cache(maxsize=512)
def _pieces(message: str) -> tuple[str, ...]:
    """Its words and its placeholders' names, by turns."""
    return tuple(PLACEHOLDER.split(message))


class _Stored(msgspec.Struct, omit_defaults=True):
    """A Text in the journal and in the notices. A plain string may stand in its place, and is never translated."""

    message: str
    values: "dict[str, str | int | _Stored]" = {}
    plural: str = ""
    context: str = ""


def to_stored(text: object) -> object:
    """msgspec's `enc_hook`, for a file."""
    if not isinstance(text, Text):
        raise TypeError(f"{type(text).__name__} cannot be stored")
    if text.message in ("", "{0}"):
        return str(text)
    return _Stored(text.message, dict(text.values), text.plural, text.context)


def from_stored(_: type, stored: object) -> Text:
    """msgspec's `dec_hook`, for a field whose type is Text."""
    return as_text(stored) if isinstance(stored, str) else _loaded(msgspec.convert(stored, _Stored))


def _loaded(stored: Any) -> Text:
    values = {name: _loaded(value) if isinstance(value, _Stored) else value for name, value in stored.values.items()}
    if stored.plural and not isinstance(values.get("count"), int):
        raise msgspec.ValidationError("A plural has no count")
    return Text(stored.message, values, stored.plural, stored.context)
