"""Castle Combat. Its four layers, each of which imports only those after it:

referee/   turns each input into facts. Start reading at `referee/inputs.py`
evidence/  what the state shows about a hit
rulebook/  the printed rules, and the fold that applies facts to the state
model/     the options, actions, facts and state
"""

from battlekeep_hub.games.castle_combat import losses, summary, view
from battlekeep_hub.games.castle_combat.model import facts, options, state
from battlekeep_hub.games.castle_combat.referee import inputs
from battlekeep_hub.games.castle_combat.rulebook import fold
from battlekeep_hub.games.contract import Game


class CastleCombat:
    title = "Castle Combat"
    has_sensors = True
    fact_type = facts.Fact
    setup = staticmethod(options.setup)
    new = staticmethod(state.new)
    decide = staticmethod(inputs.decide)
    apply = staticmethod(fold.apply)
    deadline = staticmethod(inputs.deadline)
    view = staticmethod(view.view)
    losses = staticmethod(losses.losses)
    summary = staticmethod(summary.summary)


GAME: Game[state.State, facts.Fact] = CastleCombat()
