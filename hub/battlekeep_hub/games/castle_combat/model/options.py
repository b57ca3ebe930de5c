"""The players and options that a game begins with."""

from typing import Any, Literal

import msgspec

from battlekeep_hub.games.contract import Json, Malformed
from battlekeep_hub.games.playset.actions import check_figure
from battlekeep_hub.games.playset.pieces import ARMIES, ARMY_OF, FIGURES, GENERALS, Army, Board, Dice
from battlekeep_hub.games.requests import Request, player_name, read, read_options
from battlekeep_hub.games.sensors.times import Times

MAX_MINUTES = 600
MAX_BONUS = 20


class Options(Request, frozen=True):
    general_is_dead: bool = False
    left_out: tuple[str, ...] = ()
    dice: Dice = Dice()
    board: Board = Board()
    free_fire: bool = False
    goal: Literal["army", "general"] | int = "army"
    minutes: int | float | None = None
    bonus: dict[Army, int] = msgspec.field(default_factory=dict)

    @property
    def limit_ms(self) -> int | None:
        return None if self.minutes is None else max(1, round(self.minutes * 60_000))

    def as_json(self) -> Json:
        return {
            "general_is_dead": self.general_is_dead,
            "left_out": list(self.left_out),
            "dice": {"faces": list(self.dice.faces)},
            "board": {"spaces": self.board.spaces, "woods": list(self.board.woods)},
            "free_fire": self.free_fire,
            "goal": self.goal,
            "minutes": self.minutes,
            "bonus": dict(self.bonus),
        }


class _Players(Request, frozen=True):
    red: Any = None
    blue: Any = None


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
    _check(chosen)
    left_out = [figure for figure in FIGURES if figure in chosen.left_out]
    return {
        "players": {army: player_name(getattr(names, army), army.title()) for army in ARMIES},
        "options": chosen.as_json() | {"left_out": left_out},
        "referee": msgspec.to_builtins(msgspec.convert(table.get("referee", {}), Times)),
    }


def _check(options: Options) -> None:
    for figure in options.left_out:
        check_figure(figure)
    for army in ARMIES:
        size = sum(ARMY_OF[figure] == army and figure not in options.left_out for figure in FIGURES)
        if not size:
            raise Malformed(f"{army.title()} needs at least one figure. Put one back in.", "empty-army")
        if options.goal == "general" and GENERALS[army] in options.left_out:
            raise Malformed(f"The goal is the General, but {army.title()}'s is left out. Put him back in.", "bad-goal")
        if isinstance(options.goal, int) and options.goal > size:
            raise Malformed(f"The goal is {options.goal} figures, but {army.title()} has only {size}.", "bad-goal")
    if isinstance(options.goal, int) and options.goal < 1:
        raise Malformed("The goal must be at least 1 figure.", "bad-goal")
    if options.minutes is not None and not 0 < options.minutes <= MAX_MINUTES:
        raise Malformed(f"The minutes must be more than 0, and at most {MAX_MINUTES}.", "bad-minutes")
    if not all(0 <= points <= MAX_BONUS for points in options.bonus.values()):
        raise Malformed(f"A bonus must be from 0 to {MAX_BONUS} Battle Points.", "bad-bonus")
    if options.free_fire and any(options.bonus.values()):
        raise Malformed("Free fire has no Battle Points, so it can have no bonus.", "options-clash")
    if options.free_fire and options.general_is_dead:
        raise Malformed("Free fire has no dice, so The General Is Dead cannot take one away.", "options-clash")
