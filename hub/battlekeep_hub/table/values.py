"""Keys and values as people type them. `where` names the place in the file, for the error."""

import difflib
import json
import re
import unicodedata
from collections.abc import Callable, Collection
from typing import Any

from battlekeep_common.protocol.names import plain_name
from battlekeep_common.system.errors import BadInput
from battlekeep_hub.games.names import name_key, without_overrides

MAX_LABEL_CHARACTERS = 40
_SHOWN_CHARACTERS = 50


def normalise_key(typed: str) -> str:
    """`Hold-MS` is `hold_ms`."""
    return re.sub(r"[\s-]+", "_", typed.strip().lower())


def normalise_word(typed: str) -> str:
    """`Blue_Tower 1` is `blue-tower-1`."""
    return re.sub(r"[\s_]+", "-", typed.strip().lower())


def shown(value: object) -> str:
    """A value as an error message quotes it: short, on one line, and free of control characters.

    A URL may hold a secret, so only its scheme is shown.
    """
    match value:
        case dict():
            return "a table"
        case list():
            return f"a list of {len(value)}"
        case int() if abs(value) > 10**18:
            return "so large a number"
        case str():
            value = re.sub(r"(?s)(:/+).*", r"\1...", value)
            text = "".join(c if c.isprintable() else "?" for c in value[:_SHOWN_CHARACTERS])
            return f'"{text}{"..." if len(value) > _SHOWN_CHARACTERS else ""}"'
        case bool() | None:
            return json.dumps(value)
    return str(value)


def did_you_mean(typed: str, known: Collection[str]) -> str:
    """The remedy for a word that is not among those known."""
    close = difflib.get_close_matches(typed[:_SHOWN_CHARACTERS], known, n=1)
    return f'Did you mean "{close[0]}"?' if close else f"Use one of: {', '.join(known)}."


def section(
    value: object, where: str, keys: Collection[str], hint: Callable[[str], str | None] = lambda _: None
) -> dict[str, Any]:
    """A TOML table with its keys normalised. `hint` may give the remedy for an unknown key."""
    normalised = _normalised(value, where, normalise_key)
    for key in normalised:
        if key not in keys:
            raise BadInput(f"{where} has an unknown key, {shown(key)}. {hint(key) or did_you_mean(key, keys)}")
    return normalised


def named_section(value: object, where: str, what: str, respell: Callable[[str], str] = str) -> dict[str, Any]:
    """A TOML table whose keys are names that the owner chose, such as those of nodes."""

    def name(typed: str) -> str:
        if ":/" in typed:
            raise BadInput(f"{where} has a URL where a name belongs. Give the {what} a short name.")
        return plain_name(respell(typed), what)

    return _normalised(value, where, name)


def _normalised(value: object, where: str, normalise: Callable[[str], str]) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise BadInput(
            f"{where} must be a table, not {shown(value)}. "
            "Give it a heading in single [brackets], or write it as { key = value }."
        )
    spellings: dict[str, str] = {}
    for typed in value:
        first = spellings.setdefault(normalise(typed), typed)
        if first != typed:
            raise BadInput(f"{where} has both {shown(first)} and {shown(typed)}, which mean the same. Keep one.")
    return {key: value[typed] for key, typed in spellings.items()}


def word(value: object, where: str, known: Collection[str]) -> str:
    if not isinstance(value, str):
        raise BadInput(f"{where} cannot be {shown(value)}. Use one of these, in quotes: {', '.join(known)}.")
    if (normalised := normalise_word(value)) not in known:
        raise BadInput(f"{where} cannot be {shown(value)}. {did_you_mean(normalised, known)}")
    return normalised


def label(value: object, where: str) -> str:
    """A name for people to read, in any language."""
    text = " ".join(without_overrides(value).split()) if isinstance(value, str) else ""
    is_text = name_key(text) and not any(unicodedata.category(letter) in ("Cc", "Cs") for letter in text)
    if not is_text or len(text) > MAX_LABEL_CHARACTERS:
        raise BadInput(
            f"{where} cannot be {shown(value)}. Give a name of 1 to {MAX_LABEL_CHARACTERS} characters, in quotes."
        )
    return text


def number(value: object, where: str, least: int, most: int) -> int | float:
    """A number in range, in quotes or not. One with no fraction is an int, so that 10.0 and 10 are the same."""
    amount = value
    if isinstance(value, str) and re.fullmatch(r"\s*[0-9]{1,9}(\.[0-9]{1,9})?\s*", value):
        amount = float(value)
    if isinstance(amount, bool) or not isinstance(amount, int | float) or not least <= amount <= most:
        raise BadInput(f"{where} cannot be {shown(value)}. Give a number from {least} to {most}.")
    return int(amount) if amount == int(amount) else amount


def whole_number(value: object, where: str, least: int, most: int) -> int:
    if not isinstance(amount := number(value, where, least, most), int):
        raise BadInput(f"{where} cannot be {shown(value)}. Give a whole number from {least} to {most}.")
    return amount


def flag(value: object, where: str) -> bool:
    if isinstance(value, bool):
        return value
    if isinstance(value, str) and normalise_word(value) in ("true", "false"):
        return normalise_word(value) == "true"
    raise BadInput(f"{where} cannot be {shown(value)}. Use true or false.")
