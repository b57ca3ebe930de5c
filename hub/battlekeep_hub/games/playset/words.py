"""How figures are spoken of."""

from collections.abc import Sequence

from battlekeep_hub.games.playset.pieces import ARMY_OF, NAMES


def named(figures: Sequence[str]) -> str:
    """Such as "Blue's General", "Blue's General and gate soldier", "3 of Blue's figures" or "5 figures"."""
    armies = {ARMY_OF[figure] for figure in figures}
    if len(figures) > 2:
        return f"{len(figures)} of {armies.pop().title()}'s figures" if len(armies) == 1 else f"{len(figures)} figures"
    first, *others = (NAMES[figure] for figure in figures)
    return " and ".join([first, *(other.split(" ", 1)[1] if len(armies) == 1 else other for other in others)])


def are(figures: Sequence[str]) -> str:
    return f"{named(figures)} {'is' if len(figures) == 1 else 'are'}"
