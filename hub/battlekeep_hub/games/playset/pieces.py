"""The pieces in the box: the two armies, their figures, the targets, the path and the dice."""

from typing import Literal, NamedTuple

import msgspec

Army = Literal["red", "blue"]
ARMIES: tuple[Army, ...] = ("red", "blue")
ENEMY: dict[Army, Army] = {"red": "blue", "blue": "red"}


class Figure(NamedTuple):
    id: str
    army: Army
    title: str
    target: str | None = None
    """The target that throws him, by its usual input name. A walker stands on none."""


PIECES = (
    Figure("blue-tower-1", "blue", "tower soldier 1", "tower-1"),
    Figure("blue-tower-2", "blue", "tower soldier 2", "tower-2"),
    Figure("blue-general", "blue", "General", "keep-doors"),
    Figure("blue-ledge-1", "blue", "ledge soldier 1", "keep-ledge"),
    Figure("blue-ledge-2", "blue", "ledge soldier 2", "keep-ledge"),
    Figure("blue-wall-left", "blue", "left wall soldier", "wall-left"),
    Figure("blue-wall-middle", "blue", "middle wall soldier", "wall-middle"),
    Figure("blue-wall-right", "blue", "right wall soldier", "wall-right"),
    Figure("blue-gate", "blue", "gate soldier", "gate"),
    Figure("red-barrier-left", "red", "left barrier soldier", "barrier-left"),
    Figure("red-general", "red", "General", "barrier-centre"),
    Figure("red-barrier-right", "red", "right barrier soldier", "barrier-right"),
    *(Figure(f"red-shield-{n}", "red", f"shield soldier {n}", f"shield-{n}") for n in range(1, 5)),
    *(Figure(f"blue-walker-{n}", "blue", f"walker {n}") for n in range(1, 5)),
    *(Figure(f"red-walker-{n}", "red", f"walker {n}") for n in range(1, 7)),
)

# The rest of the code knows a figure by his id, and looks him up in these.
FIGURES = tuple(figure.id for figure in PIECES)
ARMY_OF: dict[str, Army] = {figure.id: figure.army for figure in PIECES}
NAMES = {figure.id: f"{figure.army.title()}'s {figure.title}" for figure in PIECES}
GENERALS = {figure.army: figure.id for figure in PIECES if figure.title == "General"}
WALKERS = tuple(figure.id for figure in PIECES if not figure.target)
TARGETS = {one.target: tuple(f.id for f in PIECES if f.target == one.target) for one in PIECES if one.target}
WALL = frozenset(figure for target, thrown in TARGETS.items() if target.startswith("wall-") for figure in thrown)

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
