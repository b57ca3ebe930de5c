"""The pieces: a playset's two armies and their figures, the path and the dice. Castle Combat's box is the default."""

from functools import cached_property
from typing import Any, Literal

import msgspec

from battlekeep_hub.language.text import tr

Army = Literal["red", "blue"]
ARMIES: tuple[Army, ...] = ("red", "blue")
ENEMY: dict[Army, Army] = {"red": "blue", "blue": "red"}


class Figure(msgspec.Struct, frozen=True):
    side: Army
    name: str
    leader: bool = False
    """He is the General of the rules, the goal and the news. A side has one at most."""
    walks: bool = False
    at: tuple[float, float] | None = None
    """Where he stands on the picture, from its top left, as fractions. None in the built-in set, which is drawn."""
    part_of: str | None = None
    """Names something that one ball can bring down whole, such as a wall. Its figures falling together is no bump."""


class Playset(msgspec.Struct, frozen=True, dict=True):
    """Who plays. A game stores the playset that it began with, and the rules know each figure only by his id."""

    name: str
    sides: dict[Army, str]
    figures: dict[str, Figure]
    built_in: bool = False

    @cached_property
    def army_of(self) -> dict[str, Army]:
        return {figure: each.side for figure, each in self.figures.items()}

    @cached_property
    def leaders(self) -> dict[Army, str]:
        return {each.side: figure for figure, each in self.figures.items() if each.leader}

    @cached_property
    def walkers(self) -> frozenset[str]:
        return frozenset(figure for figure, each in self.figures.items() if each.walks)

    @cached_property
    def as_json(self) -> dict[str, Any]:
        """In the shape that the state and a game's setup have. The built-in figures' names are in English."""
        shown: dict[str, Any] = msgspec.to_builtins(self, enc_hook=str)
        return shown


CASTLE_COMBAT = Playset(
    name="Castle Combat",
    sides={"red": "Red", "blue": "Blue"},
    figures={
        "blue-tower-1": Figure("blue", tr("tower soldier {number}", number=1)),
        "blue-tower-2": Figure("blue", tr("tower soldier {number}", number=2)),
        "blue-general": Figure("blue", tr("General"), leader=True),
        "blue-ledge-1": Figure("blue", tr("ledge soldier {number}", number=1)),
        "blue-ledge-2": Figure("blue", tr("ledge soldier {number}", number=2)),
        "blue-wall-left": Figure("blue", tr("left wall soldier"), part_of="wall"),
        "blue-wall-middle": Figure("blue", tr("middle wall soldier"), part_of="wall"),
        "blue-wall-right": Figure("blue", tr("right wall soldier"), part_of="wall"),
        "blue-gate": Figure("blue", tr("gate soldier")),
        "red-barrier-left": Figure("red", tr("left barrier soldier")),
        "red-general": Figure("red", tr("General"), leader=True),
        "red-barrier-right": Figure("red", tr("right barrier soldier")),
        **{f"red-shield-{n}": Figure("red", tr("shield soldier {number}", number=n)) for n in range(1, 5)},
        **{f"blue-walker-{n}": Figure("blue", tr("walker {number}", number=n), walks=True) for n in range(1, 5)},
        **{f"red-walker-{n}": Figure("red", tr("walker {number}", number=n), walks=True) for n in range(1, 7)},
    },
    built_in=True,
)


def playset_of(settings: dict[str, Any]) -> Playset:
    """The playset in a table's settings, or in a game's stored setup. With none there, it is the built-in one."""
    return msgspec.convert(settings["playset"], Playset) if settings.get("playset") else CASTLE_COMBAT


# The built-in set's figures, for the ready tables and the demo. The rules ask their game's own playset instead.
FIGURES = tuple(CASTLE_COMBAT.figures)
ARMY_OF = CASTLE_COMBAT.army_of
WALKERS = tuple(figure for figure in FIGURES if figure in CASTLE_COMBAT.walkers)
# Each target by its usual input name, and the figures that it throws.
TARGETS: dict[str, tuple[str, ...]] = {
    "tower-1": ("blue-tower-1",),
    "tower-2": ("blue-tower-2",),
    "keep-doors": ("blue-general",),
    "keep-ledge": ("blue-ledge-1", "blue-ledge-2"),
    **{f"wall-{piece}": (f"blue-wall-{piece}",) for piece in ("left", "middle", "right")},
    "gate": ("blue-gate",),
    "barrier-left": ("red-barrier-left",),
    "barrier-centre": ("red-general",),
    "barrier-right": ("red-barrier-right",),
    **{f"shield-{n}": (f"red-shield-{n}",) for n in range(1, 5)},
}

MAX_SPACES = 60
MAX_FACE = 20


class Board(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The path, numbered from 1 at Red's end. The defaults are a placeholder: owners count their own."""

    spaces: int = 17
    woods: tuple[int, int] = (7, 11)

    def __post_init__(self) -> None:
        first, last = self.woods
        if not 1 <= self.spaces <= MAX_SPACES:
            raise ValueError(f"The path can have 1 to {MAX_SPACES} spaces, not {self.spaces}.")
        if not 1 <= first <= last <= self.spaces:
            raise ValueError(
                f"The Woods ({first} to {last}) must lie on the path (1 to {self.spaces}). "
                "Give their first and last space, counted from Red's end."
            )


class Dice(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    faces: tuple[int, ...] = (1, 1, 1, 2, 2, 3)

    def __post_init__(self) -> None:
        if not 1 <= len(self.faces) <= MAX_FACE or not all(0 <= face <= MAX_FACE for face in self.faces):
            raise ValueError(
                f"A die needs 1 to {MAX_FACE} faces, each from 0 to {MAX_FACE}, such as [1, 1, 1, 2, 2, 3]."
            )
        if not any(self.faces):
            raise ValueError("A die needs a face above 0, or nobody could ever fire.")
