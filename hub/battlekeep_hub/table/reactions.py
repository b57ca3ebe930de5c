"""Reads what the table does after a game event: its outputs and its webhooks.

A webhook's URL or body may hold a secret, so no error here quotes either.
"""

import re
from typing import Any
from urllib.parse import urlsplit

import msgspec

from battlekeep_common.protocol.wiring import LONGEST_PULSE_MS, OutputSpec
from battlekeep_common.system.errors import BadInput
from battlekeep_hub.games.playset.pieces import ARMIES
from battlekeep_hub.table.model import Webhook
from battlekeep_hub.table.pins import gpio
from battlekeep_hub.table.values import section, whole_number, word

# Castle Combat has armies, and the other games number their players. In Lucha Wars a team wins, but a player is hit.
SIDES = (*ARMIES, *(f"p{number}" for number in range(1, 9)))
TEAMS = tuple(f"team-{number}" for number in range(1, 5))
SIDES_OF_EVENT: dict[str, tuple[str, ...]] = {
    "start": (), "turn": SIDES, "hit": SIDES, "general": ARMIES, "question": (), "undo": (), "win": SIDES + TEAMS,
}  # fmt: skip

_KEY_HINTS = {
    key: f'Did you mean "{meant}"?'
    for meant, keys in {"on": ("event", "when", "trigger"), "side": ("army", "player", "team")}.items()
    for key in keys
}
_OUTPUT_HINTS = _KEY_HINTS | {
    "gpio": 'Did you mean "pin"?',
    **dict.fromkeys(("duration", "seconds", "time", "hold_ms"), 'Did you mean "ms"? It is in milliseconds.'),
    "sensor": "A sensor belongs under the node's inputs.",
}
_WEBHOOK_HINTS = _KEY_HINTS | {
    **dict.fromkeys(("json", "data", "payload"), 'Did you mean "body"?'),
    **dict.fromkeys(("method", "headers"), "Remove it: a webhook is always a POST of JSON."),
}


def read_output(value: object, node: str, name: str) -> OutputSpec:
    where = f"nodes.{node}.outputs.{name}"
    typed = section(value, where, OutputSpec.__struct_fields__, _OUTPUT_HINTS.get)
    if "pin" not in typed:
        raise BadInput(f"{where} has no pin. Add a free one from GPIO9 up, as pin = 27.")
    fields = _event_and_side(typed, where)
    if "ms" in typed:
        fields["ms"] = whole_number(typed["ms"], f"{where}.ms", 1, LONGEST_PULSE_MS)
    return OutputSpec(pin=gpio(typed["pin"], f"{where}.pin"), **fields)


def read_webhook(value: object, name: str) -> Webhook:
    where = f"webhooks.{name}"
    if not isinstance(value, dict):
        raise BadInput(f'{where} must be a table. Write it as {name} = {{ on = "win", url = "..." }}.')
    typed = section(value, where, Webhook.__struct_fields__, _WEBHOOK_HINTS.get)
    if "url" not in typed:
        raise BadInput(f'{where} does not say where to send. Add url = "...".')
    body = _body(typed["body"], f"{where}.body") if "body" in typed else None
    return Webhook(**_event_and_side(typed, where), url=_url(typed["url"], f"{where}.url"), body=body)


def _event_and_side(typed: dict[str, Any], where: str) -> dict[str, Any]:
    if "on" not in typed:
        raise BadInput(f'{where} does not say when. Add on = "hit", or another of: {", ".join(SIDES_OF_EVENT)}.')
    event = word(typed["on"], f"{where}.on", SIDES_OF_EVENT)
    if "side" not in typed:
        return {"on": event}
    if not SIDES_OF_EVENT[event]:
        raise BadInput(f'{where} would never happen, because "{event}" has no side. Remove its side.')
    return {"on": event, "side": word(typed["side"], f"{where}.side", SIDES_OF_EVENT[event])}


def _url(value: object, where: str) -> str:
    url = value.strip() if isinstance(value, str) else ""
    if not re.match("(?i)https?://", url):
        raise BadInput(f"{where} is not a web address. Give one in quotes that begins with http:// or https://.")
    if not re.fullmatch("[!-~]+", url):
        raise BadInput(f"{where} has a space, or a character that is not ASCII. Write it encoded, as %20 for a space.")
    try:
        parts = urlsplit(url)
        is_whole = bool((parts.hostname or "").encode("idna")) and parts.port != 0
    except ValueError:
        is_whole = False
    if not is_whole:
        raise BadInput(f"{where} has a wrong host or port. After the //, write a name such as wled.local:80.")
    return url


def _body(value: object, where: str) -> str:
    remedy = """Give JSON between single quotes, as body = '{"ps": 3}'."""
    if not isinstance(value, str):
        raise BadInput(f"{where} is not in quotes. {remedy}")
    try:
        msgspec.json.decode(value)
    except (msgspec.DecodeError, RecursionError):
        raise BadInput(f"{where} is not valid JSON. {remedy}") from None
    return value
