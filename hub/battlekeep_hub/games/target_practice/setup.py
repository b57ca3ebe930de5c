"""The players and options that a game begins with."""

from typing import Annotated, Literal

import msgspec
from msgspec.structs import replace

from battlekeep_hub.games.contract import Json, Malformed
from battlekeep_hub.games.playset.actions import check_figures
from battlekeep_hub.games.playset.pieces import Playset, playset_of
from battlekeep_hub.games.requests import Named, Request, read_options, read_players
from battlekeep_hub.games.sensors.times import Times
from battlekeep_hub.language.text import tr

MOST_PLAYERS = 4
DEFAULT_SECONDS = 120


class Options(Request, frozen=True):
    mode: Literal["clock", "called"] = "clock"
    army: Literal["blue", "red", "both"] = "blue"
    seconds: Annotated[int, msgspec.Meta(ge=1, le=3600)] | None = None
    """How long a go of `called` lasts. None in `clock`."""
    left_out: tuple[str, ...] = ()

    @property
    def limit_ms(self) -> int | None:
        return None if self.seconds is None else self.seconds * 1000

    def figures_of(self, playset: Playset) -> tuple[str, ...]:
        return tuple(f for f, army in playset.army_of.items() if self.army in ("both", army) and f not in self.left_out)


def setup(players: object, options: object, table: Json) -> Json:
    chosen = read_options(options, Options)
    if chosen.mode == "called":
        chosen = replace(chosen, seconds=chosen.seconds or DEFAULT_SECONDS)
    elif chosen.seconds:
        raise Malformed("A go against the clock lasts until all are down. `seconds` is for the mode `called`.")
    playset = playset_of(table)
    check_figures(playset, chosen.left_out)
    if not chosen.figures_of(playset):
        raise Malformed(tr("There is nobody left to shoot at. Put a figure back in."), "empty-army")
    return {
        "players": msgspec.to_builtins(read_players(players, Named, 1, MOST_PLAYERS)),
        "options": msgspec.to_builtins(chosen),
        "referee": msgspec.to_builtins(msgspec.convert(table.get("referee", {}), Times)),
        "playset": table.get("playset"),
    }
