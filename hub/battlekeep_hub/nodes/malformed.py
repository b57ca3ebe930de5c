"""Says what is wrong with a message that cannot be read, in words for whoever wrote the board's firmware."""

import json
from collections.abc import Iterator
from typing import Any

import msgspec

from battlekeep_common.protocol.messages import MAX_PAYLOAD_BYTES, Event, Status
from battlekeep_hub.nodes.mistakes import Mistake

_TEXT = "text in double quotes, of 1 to 128 characters"
_COUNT = "a whole number from 0 up, without quotes"
WANTED = {
    "boot": f'{_TEXT}, such as `"9f2c41"`',
    "seq": "a whole number without quotes, and the first event's is 1",
    "input": 'the input\'s name in the table file, in double quotes, such as `"gate"`',
    "kind": '`"hit"` or `"set"`, in small letters',
    "age_ms": "a number of milliseconds from 0 up, without quotes, or `null`",
    "sent_ms": "a number of milliseconds, without quotes",
    "clock": _TEXT,
    "online": "`true` or `false`, in small letters and without quotes",
    "inputs": 'each input\'s name with `"set"`, `"hit"` or `"fault"`, such as `{"gate": "set"}`',
    "pending": _COUNT,
    "config": f"{_TEXT}, or `null`",
}
_FIELDS = {shape: msgspec.structs.fields(shape) for shape in (Event, Status)}
_NAMES = {Event: "An event", Status: "A status"}


def explain(payload: bytes, shape: type[Event] | type[Status], error: str) -> list[Mistake]:
    """Every mistake in it, so that they need not be mended one at a time. `error` is the decoder's."""
    return list(_mistakes(payload, shape)) or [Mistake("unreadable", None, f"{_NAMES[shape]} is unreadable: {error}.")]


def _mistakes(payload: bytes, shape: type[Event] | type[Status]) -> Iterator[Mistake]:
    it = _NAMES[shape]
    if len(payload) > MAX_PAYLOAD_BYTES:
        yield Mistake(f"{it} too long", None, f"{it} has {len(payload)} bytes. The limit is {MAX_PAYLOAD_BYTES}.")
        return
    try:
        fields = msgspec.json.decode(payload)
    except (msgspec.MsgspecError, UnicodeError, RecursionError) as error:
        kind, text = _why_not_json(payload, str(error))
        yield Mistake(f"{it} {kind}", None, f"{it} {text}")
        return
    if not isinstance(fields, dict):
        yield Mistake(f"{it} no object", None, f"{it} is `{_shown(fields)}`. It must be fields between `{{` and `}}`.")
    elif shape is Event and "online" in fields and "kind" not in fields:
        yield Mistake("status topic", None, "A status came on the topic that ends in `/event`. Send it to `/status`.")
    elif shape is Status and "kind" in fields and "online" not in fields:
        yield Mistake("event topic", None, "An event came on the topic that ends in `/status`. Send it to `/event`.")
    else:
        for field in _FIELDS[shape]:
            if mistake := _field_mistake(it, field, fields):
                yield mistake


def _field_mistake(it: str, field: msgspec.structs.FieldInfo, fields: dict[str, Any]) -> Mistake | None:
    name, wanted = field.name, WANTED.get(field.name, "as the manual's page on MQTT says")
    if name not in fields:
        if not field.required:
            return None
        misspelt = next((f", only `{_shown(other)}`" for other in fields if other.strip().lower() == name), "")
        return Mistake(f"{it} missing", name, f'{it} has no `"{name}"`{misspelt}. It must be {wanted}.')
    value = fields[name]
    try:
        msgspec.convert(value, field.type)
        if name != "age_ms" or value is None or value >= 0:
            return None
    except (msgspec.MsgspecError, RecursionError):
        if name == "inputs" and isinstance(value, dict):
            value = dict([next((item for item in value.items() if item[1] not in ("set", "hit", "fault")), ("", ""))])
    text = f'{it} has `"{name}": {_shown(value)}`. It must be {wanted}.'
    return Mistake(f"{it} {type(value).__name__}", name, text)


def _why_not_json(payload: bytes, error: str) -> tuple[str, str]:
    text = payload.decode(errors="replace")
    if not text.strip():
        return "empty", "is empty. Check the length that the board gives to its MQTT library."
    if text.rstrip().endswith("\0"):
        return "zero byte", "ends with a zero byte. Send the text's length, and not its buffer's."
    if text.lstrip().startswith("{") and "truncated" in error:
        ending = _plain(text[-24:])
        return "cut", f"stops short after {len(payload)} bytes, at `{ending}`. Make the board's buffer larger."
    if text.lstrip().startswith("{'"):
        return "quotes", "has single quotes, and JSON needs double ones. In Python, use `json.dumps` and not `str`."
    return "not JSON", f"is not JSON: `{_plain(text[:60])}`. It must be fields between `{{` and `}}`, names in quotes."


def _shown(value: object) -> str:
    try:
        text = json.dumps(value, ensure_ascii=False)
    except (RecursionError, ValueError):
        return "…"
    return _plain(text if len(text) <= 40 else f"{text[:40]}…")


def _plain(text: str) -> str:
    """Safe between backticks, and in a line of the log."""
    return "".join(letter if letter.isprintable() and letter != "`" else "?" for letter in text)


def quoted(name: str) -> str:
    """A name that a node sent, for a sentence."""
    return f"`{_plain(name[:48])}`"
