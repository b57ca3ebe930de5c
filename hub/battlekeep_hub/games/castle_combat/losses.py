"""Who has just lost figures, for the news."""

from battlekeep_hub.games.castle_combat.model.state import State
from battlekeep_hub.games.contract import Loss
from battlekeep_hub.games.playset.pieces import ARMIES, ARMY_OF
from battlekeep_hub.games.playset.words import are


def losses(before: State, after: State) -> list[Loss]:
    # Casualties are compared, and not figures, since one input can put a figure back and fell him again.
    new = {figure: fell for figure, fell in after.score.fallen.items() if before.score.fallen.get(figure) != fell}
    in_new_turn = after.turn_number > before.turn_number
    return [
        Loss(army, f"{are(figures, after.names)} down.", figures, in_new_turn)
        for army in ARMIES
        if (figures := tuple(figure for figure in new if ARMY_OF[figure] == army))
    ]
