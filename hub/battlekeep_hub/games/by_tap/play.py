"""What a game's own rules work with: its facts, their words, and the tap that is being decided."""

from collections.abc import Callable, Mapping
from typing import Any, Generic, NamedTuple, TypeVar

import msgspec

from battlekeep_hub.games.contract import Tap

Match = TypeVar("Match")


class Fact(msgspec.Struct, frozen=True, tag_field="type"):
    """Stored for ever. A fact holds an outcome, so that applying it needs no ruling."""


class Thrown(Fact, frozen=True, tag="thrown"):
    """Dice that the hub rolled. Undo keeps this fact, so that nobody can undo a bad roll to get a better one."""

    occasion: str
    dice: tuple[int, ...]


class Description(NamedTuple):
    """One fact in words and sound."""

    text: str
    """A sentence for the log and the screen."""
    sound: str | None = None
    """With a sound, the fact is also a call."""
    spoken: bool = True
    undo: str = ""
    """What the Undo button will say, if this is a tap's first fact."""


class Play(Generic[Match]):
    """The rules record facts here, and see the match as those facts leave it."""

    def __init__(
        self, match: Match, apply: Callable[[Match, Any], Match], tap: Tap, thrown: Mapping[str, tuple[int, ...]]
    ) -> None:
        self.match = match
        self.facts: list[Fact] = []
        self._apply = apply
        self._tap = tap
        self._thrown = thrown

    def record(self, fact: Fact) -> None:
        self.facts.append(fact)
        self.match = self._apply(self.match, fact)

    def roll(self, occasion: str, count: int, sides: int = 6) -> tuple[int, ...]:
        """Dice for an occasion, such as `round-7`: the same ones after an undo. Ask once, for all that it may need."""
        if occasion in self._thrown:
            return self._thrown[occasion]
        dice = self._tap.roll(range(1, sides + 1), count)
        self.facts.append(Thrown(occasion, dice))
        return dice
