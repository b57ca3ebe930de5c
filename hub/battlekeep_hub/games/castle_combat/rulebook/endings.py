"""How a game ends: an army reaches the goal, the time runs out, or the players finish it."""

from battlekeep_hub.games.castle_combat.model.facts import Casualty
from battlekeep_hub.games.castle_combat.model.state import Ending, State
from battlekeep_hub.games.playset.pieces import ARMIES, ENEMY, GENERALS, Army


def ending_of(state: State) -> Ending | None:
    """Late news can give a game more than one ending. The one that happened first stands."""
    endings = [
        Ending(max(fall.id for fall in falls), ENEMY[army], max(fall.at for fall in falls), "goal")
        for army in ARMIES
        if (falls := _falls_that_defeat(state, army))
    ]
    if stop := state.score.stopped or (state.time_up if state.options.free_fire else None):
        red, blue = losses(state, "red"), losses(state, "blue")
        endings.append(Ending(stop.id, None if red == blue else "red" if red < blue else "blue", stop.at, stop.why))
    return min(endings, key=lambda ending: (ending.at, ending.id), default=None)


def losses(state: State, army: Army) -> int:
    return len(state.armies[army]) - len(state.standing(state.armies[army]))


def losses_to_defeat(state: State, army: Army) -> int:
    """How many figures an army can lose before it has lost. With the goal `general`, his fall ends it sooner."""
    goal, size = state.options.goal, len(state.armies[army])
    return min(goal, size) if isinstance(goal, int) else size


def _falls_that_defeat(state: State, army: Army) -> list[Casualty]:
    fallen = state.score.fallen
    if state.options.goal == "general":
        return [fallen[GENERALS[army]]] if GENERALS[army] in fallen else []
    falls = sorted((fallen[figure] for figure in state.armies[army] if figure in fallen), key=lambda fall: fall.at)
    needed = losses_to_defeat(state, army)
    return falls[:needed] if len(falls) >= needed else []


def ends_at_next_roll(state: State, army: Army) -> bool:
    """Once the time is up, the game ends where Red would next roll, so that both have had as many turns."""
    return state.time_up is not None and army == "red"
