"""How figures are spoken of."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from battlekeep_hub.games.playset.pieces import Army, Playset


class Words(NamedTuple):
    playset: Playset
    names: Mapping[Army, str]
    """What each army is called: its player's name, or its side's."""

    def named(self, figures: Sequence[str]) -> str:
        """Such as "Blue's General", "Blue's General and gate soldier", "3 of Blue's figures" or "5 figures"."""
        armies = {self.playset.army_of[figure] for figure in figures}
        if len(armies) > 1:
            return f"{len(figures)} figures" if len(figures) > 2 else " and ".join(self.named([f]) for f in figures)
        owner = self.names[armies.pop()]
        if len(figures) > 2:
            return f"{len(figures)} of {owner}'s figures"
        names = " and ".join(self.playset.figures[figure].name for figure in figures)
        # A family names its own figures in full, as "the Captain".
        return f"{owner}'s {names}" if self.playset.built_in else names

    def are(self, figures: Sequence[str]) -> str:
        return f"{self.named(figures)} {'is' if len(figures) == 1 else 'are'}"
