"""Castle Combat: the pieces, the rules and the referee.

`rules` knows the rulebook. `referee` turns taps, sensor events, surveys and ticks into `facts`, and `fold` turns
facts into the `state` that `view` and `summary` show.
"""

from battlekeep_hub.games.castle_combat import facts, fold, options, referee, state, summary, view
from battlekeep_hub.games.contract import Game


class CastleCombat:
    title = "Castle Combat"
    fact_type = facts.Fact
    setup = staticmethod(options.setup)
    new = staticmethod(state.new)
    decide = staticmethod(referee.decide)
    apply = staticmethod(fold.apply)
    deadline = staticmethod(referee.deadline)
    view = staticmethod(view.view)
    summary = staticmethod(summary.summary)


GAME: Game[state.State, facts.Fact] = CastleCombat()
