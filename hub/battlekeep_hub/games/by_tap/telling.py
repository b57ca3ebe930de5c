"""Putting what happened into words."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Told:
    """One fact as the players learn of it."""

    text: str
    """A sentence for the log and the screen."""
    sound: str | None = None
    """With a sound, this is a call."""
    spoken: bool = True
    undo: str = ""
    """What Undo will say, for a fact that a tap can begin with."""


def listed(names: Iterable[str]) -> str:
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last


def counted(number: int, thing: str) -> str:
    return f"{number} {thing}" if number == 1 else f"{number} {thing}s"
