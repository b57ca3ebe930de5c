"""One tap being decided."""

from collections.abc import Callable, Mapping
from typing import Any, Generic, TypeVar

import msgspec

from battlekeep_hub.games.contract import Tap

Match = TypeVar("Match")


class Fact(msgspec.Struct, frozen=True, tag_field="type"):
    """Stored for ever. A fact holds an outcome, so that applying it needs no ruling."""


class Thrown(Fact, frozen=True, tag="thrown"):
    """The hub's dice for one occasion. Undo leaves this standing, and so never buys new dice."""

    occasion: str
    dice: tuple[int, ...]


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
        """The same dice whenever this occasion comes round. Call it once a tap, for all that the occasion can need."""
        if occasion in self._thrown:
            return self._thrown[occasion]
        dice = self._tap.roll(range(1, sides + 1), count)
        self.facts.append(Thrown(occasion, dice))
        return dice
