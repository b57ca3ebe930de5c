"""The players and options that a game begins with."""

from typing import Any, Literal

import msgspec

from battlekeep_hub.games.contract import Json, Malformed
from battlekeep_hub.games.playset.actions import check_figures
from battlekeep_hub.games.playset.pieces import ARMIES, Army, Board, Dice, Playset, playset_of
from battlekeep_hub.games.requests import Request, player_names, read, read_options
from battlekeep_hub.games.sensors.times import Times
from battlekeep_hub.language.text import tr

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
    chosen, playset = read_options(merged, Options), playset_of(table)
    _check(chosen, playset)
    left_out = [figure for figure in playset.figures if figure in chosen.left_out]
    return {
        "players": player_names({"red": names.red, "blue": names.blue}, {"red": "Red", "blue": "Blue"}),
        "options": chosen.as_json() | {"left_out": left_out},
        "referee": msgspec.to_builtins(msgspec.convert(table.get("referee", {}), Times)),
        "playset": table.get("playset"),
    }


def _check(options: Options, playset: Playset) -> None:
    check_figures(playset, options.left_out)
    for army in ARMIES:
        side = playset.sides[army]
        size = sum(each.side == army and figure not in options.left_out for figure, each in playset.figures.items())
        if not size:
            raise Malformed(tr("{side} needs at least one figure. Put one back in.", side=side), "empty-army")
        if options.goal == "general" and army not in playset.leaders:
            raise Malformed(
                tr("The goal is the General, but {side} has no leader in this playset.", side=side), "bad-goal"
            )
        if options.goal == "general" and playset.leaders[army] in options.left_out:
            raise Malformed(
                tr("The goal is the General, but {side}'s is left out. Put him back in.", side=side), "bad-goal"
            )
        if isinstance(options.goal, int) and options.goal > size:
            raise Malformed(
                tr("The goal is {goal} figures, but {side} has only {size}.", goal=options.goal, side=side, size=size),
                "bad-goal",
            )
    if isinstance(options.goal, int) and options.goal < 1:
        raise Malformed(tr("The goal must be at least 1 figure."), "bad-goal")
    if options.minutes is not None and not 0 < options.minutes <= MAX_MINUTES:
        raise Malformed(tr("The minutes must be more than 0, and at most {most}.", most=MAX_MINUTES), "bad-minutes")
    if not all(0 <= points <= MAX_BONUS for points in options.bonus.values()):
        raise Malformed(tr("A bonus must be from 0 to {most} Battle Points.", most=MAX_BONUS), "bad-bonus")
    if options.free_fire and any(options.bonus.values()):
        raise Malformed(tr("Free fire has no Battle Points, so it can have no bonus."), "options-clash")
    if options.free_fire and options.general_is_dead:
        raise Malformed(tr("Free fire has no dice, so The General Is Dead cannot take one away."), "options-clash")
