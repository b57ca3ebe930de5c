"""Target practice: our own game, in which each player has one go at the same figures.

Start reading at `referee.py`. `setup.py`, `facts.py` and `state.py` are the model, and `results.py` says who won.
"""

from battlekeep_hub.games.contract import Game
from battlekeep_hub.games.target_practice import facts, losses, referee, results, setup, state, view


class TargetPractice:
    title = "Target practice"
    has_sensors = True
    fact_type = facts.Fact
    setup = staticmethod(setup.setup)
    new = staticmethod(state.new)
    decide = staticmethod(referee.decide)
    apply = staticmethod(state.apply)
    deadline = staticmethod(referee.deadline)
    view = staticmethod(view.view)
    losses = staticmethod(losses.losses)
    summary = staticmethod(results.summary)


GAME: Game[state.State, facts.Fact] = TargetPractice()
