"""The game as the history shows it."""

from itertools import accumulate

from battlekeep_hub.games.castle_combat.model.state import State, Turn
from battlekeep_hub.games.contract import Result, Summary
from battlekeep_hub.games.playset.pieces import ARMIES, Army


def summary(state: State) -> Summary:
    turns, turn = [], state.score.turn
    while turn:
        turns.append(turn)
        turn = turn.before
    counted = state.score.counting_misses and _counted_throughout(turns)
    winner = state.score.ending.winner if state.score.ending else None
    players = [
        Result(
            army,
            state.players[army],
            army == winner,
            sum(turn.shots for turn in turns if turn.army == army) if counted else None,
            sum(turn.shots_that_hit for turn in turns if turn.army == army) if counted else None,
        )
        for army in ARMIES
    ]
    strength = {army: _strength(state, army) for army in ARMIES}
    mode = "free-fire" if state.options.free_fire else "turns"
    return Summary(state.phase, winner, players, len(turns), strength, mode=mode)


def _counted_throughout(newest_first: list[Turn]) -> bool:
    """A finished turn may hide misses if it has points to spare, no Miss, and no switch on its army's weapons."""
    doubtful = {
        turn.army
        for turn in newest_first[1:]
        if turn.points and not any(sign.by in ("miss", "weapon") for sign in turn.signs)
    }
    return all(
        any(sign.by == "weapon" for turn in newest_first if turn.army == army for sign in turn.signs)
        for army in doubtful
    )


def _strength(state: State, army: Army) -> list[int]:
    figures, fallen = state.armies[army], state.score.fallen
    if state.options.free_fire:
        # With no turns to count by, there is a step for each casualty.
        in_order = sorted(fallen, key=lambda figure: fallen[figure].at)
        return list(accumulate((-(figure in figures) for figure in in_order), initial=len(figures)))
    strength, left = [len(figures)], len(figures)
    for turn in sorted(fallen[figure].turn for figure in figures if figure in fallen):
        strength += [left] * (turn - len(strength))
        left -= 1
    return strength + [left] * (state.turn_number + 1 - len(strength))
