"""How figures are spoken of."""

from collections.abc import Mapping, Sequence

from battlekeep_hub.games.playset.pieces import ARMIES, ARMY_OF, CASTLE_COMBAT, Army

Owners = Mapping[Army, str]
"""What each army is called: its player's name, or its colour."""

COLOURS: Owners = {army: army.title() for army in ARMIES}
_TITLES = {figure: each.name for figure, each in CASTLE_COMBAT.figures.items()}


def named(figures: Sequence[str], owners: Owners = COLOURS) -> str:
    """Such as "Blue's General", "Blue's General and gate soldier", "3 of Blue's figures" or "5 figures"."""
    if len({ARMY_OF[figure] for figure in figures}) > 1:
        return f"{len(figures)} figures" if len(figures) > 2 else " and ".join(named([f], owners) for f in figures)
    owner = owners[ARMY_OF[figures[0]]]
    if len(figures) > 2:
        return f"{len(figures)} of {owner}'s figures"
    return f"{owner}'s {' and '.join(_TITLES[figure] for figure in figures)}"


def are(figures: Sequence[str], owners: Owners = COLOURS) -> str:
    return f"{named(figures, owners)} {'is' if len(figures) == 1 else 'are'}"
