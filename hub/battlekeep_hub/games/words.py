"""Small pieces of English that every game uses."""

from collections.abc import Iterable


def listed(items: Iterable[object], joined_by: str = "and") -> str:
    *others, last = map(str, items)
    return f"{', '.join(others)} {joined_by} {last}" if others else last


def counted(number: int, thing: str) -> str:
    return f"{number} {thing}" if number == 1 else f"{number} {thing}s"
