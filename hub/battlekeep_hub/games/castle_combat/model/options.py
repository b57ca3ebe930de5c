"""The players and options that a game begins with."""

from typing import Any

import msgspec

from battlekeep_hub.games.contract import Json, Malformed
from battlekeep_hub.games.playset.pieces import ARMIES, ARMY_OF, FIGURES, Board, Dice
from battlekeep_hub.games.requests import Request, player_name, read, read_options
from battlekeep_hub.games.sensors.times import Times


class Options(Request, frozen=True):
    general_is_dead: bool = False
    left_out: tuple[str, ...] = ()
    dice: Dice = Dice()
    board: Board = Board()

    def as_json(self) -> Json:
        return {
            "general_is_dead": self.general_is_dead,
            "left_out": list(self.left_out),
            "dice": {"faces": list(self.dice.faces)},
            "board": {"spaces": self.board.spaces, "woods": list(self.board.woods)},
        }


class _Players(Request, frozen=True):
    red: Any = None
    blue: Any = None


def check_figure(figure: str) -> None:
    if figure not in ARMY_OF:
        raise Malformed(f"No figure is called {figure[:40]!r}. Their names are like 'blue-gate' and 'red-walker-1'.")


def setup(players: object, options: object, table: Json) -> Json:
    names = read({} if players is None else players, _Players, "the players")
    asked = read_options(options, Json)
    merged: Json = {key: table[key] for key in ("board", "dice") if key in table}
    merged |= {key: value for key, value in asked.items() if value is not None}
    if isinstance(merged.get("dice"), list):
        merged["dice"] = {"faces": merged["dice"]}
    if isinstance(asked.get("board"), dict):
        merged["board"] = table.get("board", {}) | asked["board"]
    chosen = read_options(merged, Options)
    for figure in chosen.left_out:
        check_figure(figure)
    for army in ARMIES:
        if all(figure in chosen.left_out for figure in FIGURES if ARMY_OF[figure] == army):
            raise Malformed(f"{army.title()} needs at least one figure. Put one back in.", "empty-army")
    left_out = [figure for figure in FIGURES if figure in chosen.left_out]
    return {
        "players": {army: player_name(getattr(names, army), army.title()) for army in ARMIES},
        "options": chosen.as_json() | {"left_out": left_out},
        "referee": msgspec.to_builtins(msgspec.convert(table.get("referee", {}), Times)),
    }
