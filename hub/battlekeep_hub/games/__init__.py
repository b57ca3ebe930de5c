"""The games. Each kind is a package of the same name, with `_` for `-`, that has a `GAME`."""

from importlib import import_module
from typing import Any

from battlekeep_hub.games.contract import Game

KINDS = (
    "castle-combat",
    "target-practice",
    "wrestling-challenge",
    "lucha-wars",
    "gameshop-gladiators",
)  # fmt: skip


def game_of(kind: str) -> Game[Any, Any]:
    game: Game[Any, Any] = import_module(f"{__name__}.{kind.replace('-', '_')}").GAME
    return game
