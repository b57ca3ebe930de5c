"""Castle Combat: the pieces, the rules and the referee.

`rules` knows the rulebook. `referee` turns taps, sensor events, surveys and ticks into `facts`, and `fold` turns
facts into the `state` that `view` and `summary` show.
"""

from battlekeep_hub.games.castle_combat import summary, view
from battlekeep_hub.games.castle_combat.model import facts, options, state
from battlekeep_hub.games.castle_combat.referee import inputs
from battlekeep_hub.games.castle_combat.rulebook import fold
from battlekeep_hub.games.contract import Game


class CastleCombat:
    title = "Castle Combat"
    fact_type = facts.Fact
    setup = staticmethod(options.setup)
    new = staticmethod(state.new)
    decide = staticmethod(inputs.decide)
    apply = staticmethod(fold.apply)
    deadline = staticmethod(inputs.deadline)
    view = staticmethod(view.view)
    summary = staticmethod(summary.summary)


GAME: Game[state.State, facts.Fact] = CastleCombat()
