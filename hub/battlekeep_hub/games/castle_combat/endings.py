"""How a game ends, and which armies need a roll call first."""

from collections.abc import Mapping

from battlekeep_hub.games.castle_combat.facts import Ending
from battlekeep_hub.games.castle_combat.state import State
from battlekeep_hub.games.playset.pieces import ARMIES, ENEMY, Army
from battlekeep_hub.games.sensors import roll_call
from battlekeep_hub.games.sensors.roll_call import Question
from battlekeep_hub.language.text import Text, tr


def outcome(state: State, fell_at: Mapping[str, int] | None = None) -> Ending | None:
    """The result if the score is right, or if these were the casualties. Of two endings, the first stands."""
    if fell_at is None:
        fell_at = {figure: state.fell_at(figure) for figure in state.score.fallen}
    endings = [
        Ending(0, ENEMY[army], at, "goal") for army in ARMIES if (at := _defeated_at(state, army, fell_at)) is not None
    ]
    verdicts = state.score.verdicts.values()
    if len(endings) == len(ARMIES) and any(not fall.timed for verdict in verdicts for fall in verdict.falls):
        # Both armies are beaten, and nobody knows which was first.
        endings = [Ending(0, None, max(ending.at for ending in endings), "goal")]
    if stop := state.stopped:
        red, blue = (sum(figure in fell_at for figure in state.armies[army]) for army in ARMIES)
        endings.append(Ending(0, None if red == blue else "red" if red < blue else "blue", stop.at, stop.why))
    return min(endings, key=lambda ending: ending.at, default=None)


def _defeated_at(state: State, army: Army, fell_at: Mapping[str, int]) -> int | None:
    goal, figures = state.options.goal, state.armies[army]
    if goal == "general":
        return fell_at.get(state.playset.leaders[army])
    falls = sorted(fell_at[figure] for figure in figures if figure in fell_at)
    needed = min(goal, len(figures)) if isinstance(goal, int) else len(figures)
    return falls[needed - 1] if len(falls) >= needed else None


def losses(state: State, army: Army) -> int:
    return len(state.armies[army]) - len(state.standing(state.armies[army]))


def roll_calls(state: State) -> list[Question]:
    """One for each army whose marked figures could change the result, or bring one about."""
    verdicts, stop = state.score.verdicts, state.stopped
    # Every casualty, and each figure who stands but may have been hit.
    fell_at = {f: fall.at for f, v in verdicts.items() if (fall := v.falls[-1] if v.falls else v.forgiven)}
    armies = [army for army in ARMIES if stop or _defeated_at(state, army, fell_at) is not None]
    if not armies:
        return []
    marked, in_doubt = {}, {}
    for army in ARMIES:
        own = {figure: verdicts[figure] for figure in state.armies[army]}
        marked[army] = in_doubt[army] = roll_call.marked(own, state.times, stop.at if stop else None)
        if state.options.free_fire:
            in_doubt[army] = roll_call.in_doubt(own)
            marked[army] = [figure for figure in own if figure in marked[army] or figure in in_doubt[army]]
    # The best case for each army: all its figures in doubt stand, and all the enemy's were hit.
    best_cases = [outcome(state, {f: at for f, at in fell_at.items() if f not in in_doubt[army]}) for army in ARMIES]
    if len({(bool(ending), ending and ending.winner) for ending in best_cases}) == 1:
        return []
    return [Question("roll-call", tuple(marked[army]), army) for army in armies if in_doubt[army]]


def in_words(state: State, ending: Ending) -> Text:
    return (
        tr("{name} wins!", name=state.words.names[ending.winner])
        if ending.winner
        else tr("It's a draw! Well fought, both of you!")
    )
