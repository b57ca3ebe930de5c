"""What a game's own rules work with: its facts, their words, and the tap that is being decided."""

from collections.abc import Callable, Mapping
from typing import Any, Generic, NamedTuple, TypeVar

import msgspec

from battlekeep_hub.games.contract import Tap
from battlekeep_hub.language.text import tr

Match = TypeVar("Match")


class Fact(msgspec.Struct, frozen=True, tag_field="type"):
    """Something that happened, as the journal stores it.

    A fact holds the outcome, such as the damage dealt, so that a later change to the rules leaves old games alone.
    """


class Thrown(Fact, frozen=True, tag="thrown"):
    """Dice that the hub rolled. Undo keeps this fact, so that nobody can undo a bad roll to get a better one."""

    occasion: str
    dice: tuple[int, ...]


class Description(NamedTuple):
    """One fact in words and sound."""

    text: str
    """A sentence for the log and the screen."""
    sound: str | None = None
    """If there is one, the tablet plays it, and also speaks the text if `spoken` is true."""
    spoken: bool = True
    undo: str = ""
    """What the Undo button will say, if this is a tap's first fact."""


def health_set(name: str, before: int, now: int) -> Description:
    """A player's correction of somebody's health."""
    undo = tr("{name}'s {change} health", name=name, change=f"{now - before:+}")
    text = tr("{name}'s health is now {health}.", name=name, health=now)
    return Description(text, "heal" if now > before else "punch", undo=undo)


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
        """Rolls dice for an occasion, such as `round-7`.

        Asking again for that occasion, even after an undo, gives the same dice whatever the `count`. So the first
        call must ask for as many as the occasion could need.
        """
        if occasion in self._thrown:
            return self._thrown[occasion]
        dice = self._tap.roll(range(1, sides + 1), count)
        self.facts.append(Thrown(occasion, dice))
        return dice
