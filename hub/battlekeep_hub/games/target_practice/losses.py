"""Who has just lost figures, for the news: the army that is shot at, and not the player."""

from battlekeep_hub.games.contract import Loss
from battlekeep_hub.games.playset.pieces import ARMIES, ARMY_OF
from battlekeep_hub.games.playset.words import are
from battlekeep_hub.games.target_practice.state import State


def losses(before: State, after: State) -> list[Loss]:
    known = {(go.number, figure) for go in before.goes for figure in go.fallen}
    new = [figure for go in after.goes for figure in go.fallen if (go.number, figure) not in known]
    return [
        Loss(army, f"{are(figures)} down.", figures)
        for army in ARMIES
        if (figures := tuple(figure for figure in new if ARMY_OF[figure] == army))
    ]
