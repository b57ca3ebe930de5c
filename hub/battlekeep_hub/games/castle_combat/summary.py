"""The game as the history shows it."""

from collections import Counter
from itertools import accumulate

from battlekeep_hub.games.castle_combat.facts import Turn
from battlekeep_hub.games.castle_combat.state import State
from battlekeep_hub.games.contract import Result, Summary
from battlekeep_hub.games.playset.pieces import ARMIES, Army


def summary(state: State) -> Summary:
    *turns, _ = state.turns()
    options = state.options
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
    strength: dict[str, list[int]] = {army: _strength(state, army) for army in ARMIES}
    if options.free_fire:
        return Summary(state.phase, winner, players, 0, strength, mode="free-fire")
    bonuses = {state.players[army]: {"bonus": options.bonus.get(army, 0)} for army in ARMIES}
    return Summary(state.phase, winner, players, len(turns), strength, bonuses, mode="turns")


def _counted_throughout(newest_first: list[Turn]) -> bool:
    """A finished turn may hide misses if it has points to spare, no Miss, and no switch on its army's weapons."""
    doubtful = {
        turn.army
        for turn in newest_first[1:]
        if turn.points and not any(play.by in ("miss", "weapon") for play in turn.plays)
    }
    return all(
        any(play.by == "weapon" for turn in newest_first if turn.army == army for play in turn.plays)
        for army in doubtful
    )


def _strength(state: State, army: Army) -> list[int]:
    figures, fallen = state.armies[army], state.score.fallen
    if state.options.free_fire:
        # With no turns to count by, there is a step for each casualty.
        lost = [figure in figures for figure in sorted(fallen, key=state.fell_at)]
        return list(accumulate((-each for each in lost), initial=len(figures)))
    felled_in = {
        figure: turn.number for turn in [*state.turns()][::-1] for play in turn.plays for figure in play.figures
    }
    lost_in = Counter(max(1, felled_in.get(f, state.turn_at(state.fell_at(f)).number)) for f in figures if f in fallen)
    return list(accumulate((-lost_in[turn] for turn in range(1, state.score.turn.number + 1)), initial=len(figures)))
