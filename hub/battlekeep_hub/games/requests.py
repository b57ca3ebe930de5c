"""Reading what was sent to any game: its players, its options and its actions."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, Literal, TypeVar, get_args

import msgspec

from battlekeep_hub.games.contract import Json, Malformed, Refusal
from battlekeep_hub.games.names import name_key, without_overrides
from battlekeep_hub.language.text import tr

MAX_NAME_LENGTH = 40
_CONTROL_CHARACTERS = re.compile("[\x00-\x1f\x7f-\x9f]")

Shape = TypeVar("Shape")
Side = TypeVar("Side")
Entrant = TypeVar("Entrant", bound="Named")


class Request(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Unknown fields are refused, since a misspelt `dice` would otherwise make the hub roll."""


class Named(Request, frozen=True):
    name: str | None = None


class Action(Request, frozen=True, tag_field="type", tag=str.lower):
    """A tap. Its `type` is the name of its class in lower case, unless the class gives a `tag`."""


class Start(Action, frozen=True):
    pass


class Pause(Action, frozen=True):
    pass


class Resume(Action, frozen=True):
    pass


class Finish(Action, frozen=True):
    """Ends a game now. Not every game has it."""


class Undo(Action, frozen=True):
    target: int | None = None

    def check(self, last_change: int | None, code_if_changed: str) -> None:
        """Refuse, unless there is a change to undo and it is the one that the player saw."""
        if last_change is None:
            raise Refusal("nothing-to-undo", tr("There is nothing to undo."))
        if self.target not in (None, last_change):
            raise Refusal(code_if_changed, tr("Something else has happened since. Look at Undo again."))


def read(sent: object, shape: type[Shape], what: str) -> Shape:
    try:
        return msgspec.convert(sent, shape)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise Malformed(f"The hub cannot read {what}: {str(error)[:200]}.") from None


def action_shapes(own_actions: Any) -> dict[str, type[Action]]:
    """A game's own union of actions, and the four that every game has, by their `type`."""
    return {shape.__struct_config__.tag: shape for shape in get_args(Start | Pause | Resume | Undo | own_actions)}


def read_action(sent: Json, shapes: Mapping[str, type[Action]], code_if_unknown: str = "malformed") -> Action:
    kind = sent.get("type")
    if not isinstance(kind, str) or kind not in shapes:
        known = ", ".join(shapes)
        raise Malformed(f"The hub cannot read the type {kind!r:.40}. Use one of: {known}.", code_if_unknown)
    return read(sent, shapes[kind], f"that {kind}")


def player_name(typed: object, default: str) -> str:
    """A name as it is shown and stored: one line, trimmed, and `default` if nothing was typed."""
    if typed is None:
        return default
    if not isinstance(typed, str):
        raise Malformed("A name must be text.")
    name = " ".join(_CONTROL_CHARACTERS.sub(" ", without_overrides(typed)).split())
    if len(name) > MAX_NAME_LENGTH:
        raise Malformed(tr("A name can have {most} letters at most.", most=MAX_NAME_LENGTH), "name-too-long")
    return name if name_key(name) else default


def read_options(sent: object, shape: type[Shape]) -> Shape:
    return read({} if sent is None else sent, shape, "the options")


def read_players(sent: object, shape: type[Entrant], fewest: int, most: int) -> list[Entrant]:
    """Reads a list of names or of objects. One with no name becomes "Player 1" and so on. None gives the fewest."""
    if sent is None:
        sent = [{}] * fewest
    if not isinstance(sent, list) or not fewest <= len(sent) <= most:
        raise Malformed(f"This game needs a list of {fewest} to {most} players.", "wrong-players")
    players = []
    for number, one in enumerate(sent, 1):
        player = read({"name": one} if isinstance(one, str | None) else one, shape, f"player {number}")
        players.append(msgspec.structs.replace(player, name=player_name(player.name, f"Player {number}")))
    all_different((str(player.name) for player in players), "players")
    return players


def player_names(typed: Mapping[Side, object], stand_ins: Mapping[Side, str]) -> dict[Side, str]:
    """Each side's name, for a game whose sides are fixed. One name cannot take two sides."""
    names = {side: player_name(typed.get(side), stand_in) for side, stand_in in stand_ins.items()}
    all_different(names.values(), "players")
    return names


def all_different(names: Iterable[str], what: Literal["players", "wrestlers"]) -> None:
    seen = set()
    for name in names:
        if name_key(name) in seen:
            players = tr("Two players are called {name}. Give each a name of their own.", name=name)
            wrestlers = tr("Two wrestlers are called {name}. Give each a name of their own.", name=name)
            raise Malformed(players if what == "players" else wrestlers, "same-name")
        seen.add(name_key(name))


def seated(players: Iterable[Shape]) -> dict[str, Shape]:
    """Players by their ids: `p1`, `p2` and so on."""
    return {f"p{number}": player for number, player in enumerate(players, 1)}


def find(among: Mapping[str, Shape], wanted: str, what: str) -> Shape:
    if wanted not in among:
        raise Malformed(f"There is no such {what} in this game. Use one of {', '.join(among)}.", f"unknown-{what}")
    return among[wanted]
