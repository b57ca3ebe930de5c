"""How figures are spoken of, and the sentences about them that more than one game uses."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from battlekeep_hub.games.playset.pieces import CASTLE_COMBAT, Army, Playset
from battlekeep_hub.language.text import Text, listed, tr, tr_plural

Figures = Sequence[str]


class Words(NamedTuple):
    playset: Playset
    names: Mapping[Army, str]
    """What each army is called: its player's name, or its side's."""

    def named(self, figures: Figures) -> Text:
        """Such as "Blue's General", "Blue's General and gate soldier", "3 of Blue's figures" or "5 figures"."""
        armies, count = {self.playset.army_of[figure] for figure in figures}, len(figures)
        if len(armies) > 1 and count > 2:
            return tr_plural("{count} figure", "{count} figures", count)
        if len(armies) > 1:
            return listed(self.named([figure]) for figure in figures)
        owner = self.names[armies.pop()]
        if count > 2:
            return tr_plural("{count} of {owner}'s figures", "{count} of {owner}'s figures", count, owner=owner)
        if self.playset.built_in:
            return tr("{owner}'s {figure}", owner=owner, figure=listed(CASTLE_COMBAT.figures[f].name for f in figures))
        # A family names its own figures in full, as "the Captain".
        return listed(self.playset.figures[figure].name for figure in figures)

    def down(self, figures: Figures) -> Text:
        return tr_plural("{figures} is down.", "{figures} are down.", len(figures), figures=self.named(figures))

    def already_down(self, figures: Figures) -> Text:
        named = self.named(figures)
        return tr_plural("{figures} is already down.", "{figures} are already down.", len(figures), figures=named)

    def standing_again(self, figures: Figures) -> Text:
        named = self.named(figures)
        return tr_plural("{figures} is standing again.", "{figures} are standing again.", len(figures), figures=named)

    def not_in_this_game(self, figures: Figures) -> Text:
        named = self.named(figures)
        return tr_plural(
            "{figures} is not in this game.", "{figures} are not in this game.", len(figures), figures=named
        )

    def did_a_ball_hit(self, figures: Figures) -> Text:
        return tr("Did a ball hit {figures}?", figures=self.named(figures))

    def hit_on(self, figures: Figures) -> Text:
        """What Undo would take back."""
        return tr("the hit on {figures}", figures=self.named(figures))

    def ruling_on(self, figures: Figures, down: bool) -> Text:
        """The same, after a player has said whether they were hit."""
        named = self.named(figures)
        return tr("counting {figures}", figures=named) if down else tr("sparing {figures}", figures=named)
