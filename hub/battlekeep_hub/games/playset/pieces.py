"""What is in the box."""

from typing import Literal

import msgspec

Army = Literal["red", "blue"]
ARMIES: tuple[Army, ...] = ("red", "blue")
ENEMY: dict[Army, Army] = {"red": "blue", "blue": "red"}

# Each target's usual input name, and the figures that it throws.
TRIGGERS = {
    "tower-1": ("blue-tower-1",),
    "tower-2": ("blue-tower-2",),
    "keep-doors": ("blue-general",),
    "keep-ledge": ("blue-ledge-1", "blue-ledge-2"),
    "wall-left": ("blue-wall-left",),
    "wall-middle": ("blue-wall-middle",),
    "wall-right": ("blue-wall-right",),
    "gate": ("blue-gate",),
    "barrier-left": ("red-barrier-left",),
    "barrier-centre": ("red-general",),
    "barrier-right": ("red-barrier-right",),
    **{f"shield-{n}": (f"red-shield-{n}",) for n in range(1, 5)},
}
WALKERS = (*(f"blue-walker-{n}" for n in range(1, 5)), *(f"red-walker-{n}" for n in range(1, 7)))
FIGURES = (*(figure for thrown in TRIGGERS.values() for figure in thrown), *WALKERS)
ARMY_OF: dict[str, Army] = {figure: army for army in ARMIES for figure in FIGURES if figure.startswith(army)}
GENERALS = {army: f"{army}-general" for army in ARMIES}
WALL = frozenset({"blue-wall-left", "blue-wall-middle", "blue-wall-right"})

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
