"""Reading what was sent: the players of a new game, and actions."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

import msgspec

from battlekeep_hub.games.contract import Malformed, player_name

Shape = TypeVar("Shape")
Entrant = TypeVar("Entrant", bound="Named")


class Request(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Unknown fields are refused, since a misspelt `dice` would otherwise make the hub roll."""


class Action(Request, frozen=True, tag_field="type"):
    pass


class Named(Request, frozen=True):
    name: str | None = None


def read(sent: object, shape: Any, what: str) -> Any:
    try:
        return msgspec.convert(sent, shape)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise Malformed(f"The hub cannot read {what}: {str(error)[:200]}.") from None


def read_options(sent: object, shape: type[Shape]) -> Shape:
    options: Shape = read({} if sent is None else sent, shape, "the options")
    return options


def read_players(sent: object, shape: type[Entrant], fewest: int, most: int) -> list[Entrant]:
    """A list of names or of objects, each given its name. None stands for the fewest players."""
    if sent is None:
        sent = [{}] * fewest
    if not isinstance(sent, list) or not fewest <= len(sent) <= most:
        raise Malformed(f"This game needs a list of {fewest} to {most} players.", "wrong-players")
    players = []
    for number, one in enumerate(sent, 1):
        player: Entrant = read({"name": one} if isinstance(one, str | None) else one, shape, f"player {number}")
        players.append(msgspec.structs.replace(player, name=player_name(player.name, f"Player {number}")))
    all_different((str(player.name) for player in players), "players")
    return players


def all_different(names: Iterable[str], what: str) -> None:
    seen = set()
    for name in names:
        if name.casefold() in seen:
            raise Malformed(f"Two {what} are called {name}. Give each a name of their own.", "same-name")
        seen.add(name.casefold())


def seated(players: Iterable[Shape]) -> dict[str, Shape]:
    """Players by their ids: `p1`, `p2` and so on."""
    return {f"p{number}": player for number, player in enumerate(players, 1)}


def find(among: Mapping[str, Shape], wanted: str, what: str) -> Shape:
    if wanted not in among:
        raise Malformed(f"There is no such {what} in this game. Use one of {', '.join(among)}.", f"unknown-{what}")
    return among[wanted]
