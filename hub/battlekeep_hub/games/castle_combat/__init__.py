"""Castle Combat. `../sensors/` says who is down, and this package adds turns, points and endings.

Start reading at `referee.py`. The data is in `options.py`, `actions.py`, `facts.py` and `state.py`.
"""

from typing import Any

from battlekeep_hub.games.castle_combat import facts, format_2, options, referee, state, summary, view
from battlekeep_hub.games.contract import Game


class CastleCombat:
    title = "Castle Combat"
    has_sensors = True
    fact_type = facts.Fact | format_2.Fact
    setup = staticmethod(options.setup)
    new = staticmethod(state.new)
    decide = staticmethod(referee.decide)
    apply = staticmethod(format_2.apply)
    deadline = staticmethod(referee.deadline)
    view = staticmethod(view.view)
    summary = staticmethod(summary.summary)


GAME: Game[state.State, Any] = CastleCombat()
