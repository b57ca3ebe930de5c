"""Target practice: our own game, in which each player has one go at the same figures.

`../sensors/` says who is down, and this package adds the clock and the score. Start reading at `referee.py`.
"""

from typing import Any

from battlekeep_hub.games.contract import Game
from battlekeep_hub.games.target_practice import facts, format_2, referee, results, setup, state, view
from battlekeep_hub.language.text import tr


class TargetPractice:
    title = tr("Target practice")
    has_sensors = True
    fact_type = facts.Fact | format_2.Fact
    setup = staticmethod(setup.setup)
    new = staticmethod(state.new)
    decide = staticmethod(referee.decide)
    apply = staticmethod(format_2.apply)
    deadline = staticmethod(referee.deadline)
    view = staticmethod(view.view)
    summary = staticmethod(results.summary)


GAME: Game[state.State, Any] = TargetPractice()
