"""Reads `[playset]` from the table file: the two sides, and their figures."""

import math
from typing import Any, cast

import msgspec

from battlekeep_common.system.errors import BadInput
from battlekeep_hub.games.playset.pieces import ARMIES, CASTLE_COMBAT, Army, Figure, Playset
from battlekeep_hub.table.values import (
    did_you_mean,
    flag,
    label,
    named_section,
    normalise_word,
    number,
    section,
    shown,
    word,
)

PLAYSET_KEYS = ("name", "sides", "figures")
FIGURE_KEYS = Figure.__struct_fields__
MAX_FIGURES_A_SIDE = 30

_KEY_HINTS = {
    key: f'Did you mean "{meant}"?'
    for meant, keys in {"side": ("army", "team"), "leader": ("general",), "at": ("place", "position", "x", "y")}.items()
    for key in keys
}
# Where Red's figures stand if they have no `at`, from the middle of his half outwards. Blue's are the mirror image.
_RED_PLACES = [(x, y) for x in (0.25, 0.16, 0.34, 0.07, 0.43) for y in (0.42, 0.58, 0.26, 0.74, 0.1, 0.9)]
_PLACES = {"red": _RED_PLACES, "blue": [(round(1 - x, 2), y) for x, y in _RED_PLACES]}
# A place that is this far from every figure is as free as any other.
_FAR_ENOUGH = 0.17


def read_playset(value: object) -> Playset:
    """With no `figures`, it is the built-in set, perhaps under other names."""
    typed = section(value, "[playset]", PLAYSET_KEYS, _hint)
    sides = section(typed.get("sides", {}), "playset.sides", ARMIES)
    names = CASTLE_COMBAT.sides | {
        side: label(sides[side], f"playset.sides.{side}") for side in ARMIES if side in sides
    }
    if names["red"].casefold() == names["blue"].casefold():
        raise BadInput(f"playset.sides calls both sides {shown(names['red'])}. Give one of them another name.")
    is_own = "figures" in typed
    return Playset(
        name=label(typed.get("name", "Our playset" if is_own else CASTLE_COMBAT.name), "playset.name"),
        sides=names,
        figures=_figures(typed["figures"]) if is_own else CASTLE_COMBAT.figures,
        built_in=not is_own,
    )


def _hint(key: str) -> str:
    return f"{did_you_mean(key, PLAYSET_KEYS)} A figure belongs under the heading [playset.figures]."


def as_typed(playset: Playset) -> dict[str, Any]:
    """The playset as a table file gives it, without the keys that are false or none."""
    figures = {
        figure: {key: item for key, item in msgspec.structs.asdict(each).items() if item} | {"at": list(each.at or ())}
        for figure, each in playset.figures.items()
    }
    return {"name": playset.name, "sides": dict(playset.sides)} | ({} if playset.built_in else {"figures": figures})


def _figures(value: object) -> dict[str, Figure]:
    typed = named_section(value, "playset.figures", "figure", normalise_word)
    figures = {figure: _figure(item, figure) for figure, item in typed.items()}
    for side in ARMIES:
        army = [figure for figure, each in figures.items() if each.side == side]
        if not 1 <= len(army) <= MAX_FIGURES_A_SIDE:
            raise BadInput(f"The playset has {len(army)} {side} figures. Give each side 1 to {MAX_FIGURES_A_SIDE}.")
        if len(leaders := [figure for figure in army if figures[figure].leader]) > 1:
            raise BadInput(f"The playset has two {side} leaders, {leaders[0]} and {leaders[1]}. Keep one a side.")
    for figure, each in figures.items():
        if each.at is None:
            taken = [other.at for other in figures.values() if other.at]
            figures[figure] = msgspec.structs.replace(each, at=_free_place(each.side, taken))
    return figures


def _figure(value: object, figure: str) -> Figure:
    where = f"playset.figures.{figure}"
    typed: dict[str, Any] = section(value, where, FIGURE_KEYS, _KEY_HINTS.get)
    if "side" not in typed:
        raise BadInput(f'{where} has no side. Add side = "red" or side = "blue".')
    return Figure(
        side=cast(Army, word(typed["side"], f"{where}.side", ARMIES)),
        name=label(typed.get("name", figure), f"{where}.name"),
        leader=flag(typed.get("leader", False), f"{where}.leader"),
        walks=flag(typed.get("walks", False), f"{where}.walks"),
        at=_place(typed["at"], f"{where}.at") if "at" in typed else None,
        part_of=normalise_word(label(typed["part_of"], f"{where}.part_of")) if "part_of" in typed else None,
    )


def _place(value: object, where: str) -> tuple[float, float]:
    if not isinstance(value, list) or len(value) != 2:
        raise BadInput(f"{where} cannot be {shown(value)}. Give two fractions, across and down, as [0.15, 0.4].")
    across, down = (float(number(fraction, f"A fraction in {where}", 0, 1)) for fraction in value)
    return across, down


def _free_place(side: Army, taken: list[tuple[float, float]]) -> tuple[float, float]:
    def room(place: tuple[float, float]) -> float:
        return min([_FAR_ENOUGH, *(math.dist(place, other) for other in taken)])

    return max(_PLACES[side], key=room)
