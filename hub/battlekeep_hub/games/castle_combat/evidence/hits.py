"""Placing a sensor's hit in the game: which turn it belongs to, and whether it was part of a bump."""

from battlekeep_hub.games.castle_combat.model.facts import Knock, Sensor
from battlekeep_hub.games.castle_combat.model.state import State
from battlekeep_hub.games.castle_combat.referee import asking as questions
from battlekeep_hub.games.playset.pieces import ARMIES, ARMY_OF, WALKERS, WALL
from battlekeep_hub.games.sensors import times as timing


def knocks_of(state: State, sensor: Sensor, at: int) -> list[Knock]:
    """A sensor's hit as one knock for each army that it watches, in the turn that it belongs to."""
    turn = state.turn_at(at)
    knocks = []
    for army in ARMIES:
        if figures := tuple(figure for figure in sensor.figures if ARMY_OF[figure] == army):
            tilt = sensor.tilt or all(figure in WALKERS for figure in figures)
            number = turn.number if turn else 0
            if turn and turn.army == army and not tilt and at - turn.roll.at <= timing.STILL_ROLLING:
                last = turn.before
                if last and last.army != army:
                    number = last.number
            knocks.append(Knock(figures, at, number, tilt))
    return knocks


def is_own(state: State, knock: Knock) -> bool:
    """Whether it befell the army whose turn it was."""
    turn = state.turn(knock.turn)
    return turn is not None and turn.army == questions.army_of(knock)


def bump_around(state: State, at: int) -> list[Knock]:
    """Every knock of a bump that was going on at that time, oldest first, or none."""
    near = [
        knock
        for sensor in state.sensors.values()
        if sensor.believed is not None and abs(sensor.believed - at) <= timing.BUMP
        for knock in knocks_of(state, sensor, sensor.believed)
        if not (knock.tilt and is_own(state, knock))
    ]
    near.sort(key=lambda knock: knock.at)
    bumped: list[Knock] = []
    for first in near:
        window = [knock for knock in near if 0 <= knock.at - first.at <= timing.BUMP]
        if first.at <= at and _is_bump(window):
            bumped += [knock for knock in window if knock not in bumped]
    return bumped


def _is_bump(knocks: list[Knock]) -> bool:
    # One ball can bring down the whole wall, and a figure's trigger and tilt are one witness.
    witnesses = {"wall" if WALL.issuperset(knock.figures) else min(knock.figures) for knock in knocks}
    triggered = {questions.army_of(knock) for knock in knocks if not knock.tilt}
    return len(witnesses) >= timing.BUMP_INPUTS or len(triggered) == len(ARMIES)
