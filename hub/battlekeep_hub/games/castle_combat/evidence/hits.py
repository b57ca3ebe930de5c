"""What the state shows about a sensor's hit: its turn, whether it was part of a bump, and any reason to doubt it."""

from typing import NamedTuple

from battlekeep_hub.games.castle_combat.evidence import shots
from battlekeep_hub.games.castle_combat.model.facts import QuestionKind, ShotSign
from battlekeep_hub.games.castle_combat.model.state import State, Turn
from battlekeep_hub.games.playset.pieces import ARMIES, ARMY_OF, WALKERS
from battlekeep_hub.games.sensors.accidents import Hit, hand_near, is_bump
from battlekeep_hub.games.sensors.sensor import Sensor
from battlekeep_hub.games.sensors.times import CLOCK_SLACK_MS


class Doubt(NamedTuple):
    kind: QuestionKind
    reason: str


def hits_of(state: State, sensor: Sensor, at: int) -> list[Hit]:
    """A sensor's event as one hit for each army that it watches, in the turn that the hit belongs to."""
    turn, hits = state.turn_at(at), []
    for army in ARMIES:
        if figures := tuple(figure for figure in sensor.figures if ARMY_OF[figure] == army):
            tilt = sensor.tilt or all(figure in WALKERS for figure in figures)
            number = turn.number if turn else 0
            # A target that goes off just after its own army's roll was hit by the enemy's last ball.
            just_rolled = turn and turn.army == army and at - turn.roll.at <= state.times.still_rolling_ms
            if just_rolled and not tilt and turn and turn.before and turn.before.army != army:
                number = turn.before.number
            hits.append(Hit(figures, at, number, tilt))
    return hits


def in_own_turn(state: State, hit: Hit) -> bool:
    turn = state.turn(hit.turn)
    return turn is not None and turn.army == hit.army


def bump_around(state: State, at: int) -> list[Hit]:
    """Every hit of a bump that was going on at that time, oldest first. Empty if there was no bump."""
    bump_ms = state.times.bump_ms
    near = [
        hit
        for sensor in state.sensors.values()
        if sensor.trusted_hit_at is not None and abs(sensor.trusted_hit_at - at) <= bump_ms
        for hit in hits_of(state, sensor, sensor.trusted_hit_at)
        if not (hit.tilt and in_own_turn(state, hit))
    ]
    near.sort(key=lambda hit: hit.at)
    bumped: list[Hit] = []
    for first in near:
        together = [hit for hit in near if 0 <= hit.at - first.at <= bump_ms]
        if first.at <= at and is_bump(together):
            bumped += [hit for hit in together if hit not in bumped]
    return bumped


def doubt_about(state: State, sensor: Sensor, hit: Hit) -> Doubt | None:
    """The first reason to ask about a hit. Only what happened before it counts, whenever the news of that arrived."""
    turn = state.turn(hit.turn)
    if hand_near(state.sensors, hit.army, hit.at, state.times.after_a_hand_ms, sensor.node):
        return Doubt("hand", "A hand was near.")
    if sensor.may_be_slipping(hit.at, state.times.slipping_ms):
        return Doubt("slip", "It had only just been set again.")
    if not turn:
        return Doubt("shot", "Nobody had rolled yet.")
    if turn.army == hit.army:
        return Doubt("own", f"It was {hit.army.title()}'s own turn.")
    reason = _why_not_a_shot(state, turn, hit)
    return Doubt("shot", reason) if reason else None


def _why_not_a_shot(state: State, turn: Turn, hit: Hit) -> str | None:
    at, army, times = hit.at, turn.army.title(), state.times
    had_stepped = bool(turn.steps) and turn.steps[0] <= at
    still_rolling = state.turn_at(at) is not turn or (had_stepped and at - turn.steps[0] <= times.still_rolling_ms)
    if still_rolling and not hit.tilt:
        return None
    sign = ShotSign("sensor", at, hit.figures)
    earlier = tuple(
        other
        for other in shots.without(shots.undisputed(state, turn), hit.figures)
        if other.at <= at + (CLOCK_SLACK_MS if other.by == "weapon" else 0)
    )
    shots_before, shot = shots.place_of(sign, earlier, times)
    if had_stepped and not any(other.figures for other in shot if other is not sign):
        return f"{army} had started moving."
    if len(shot) > 1:
        return None  # It belongs to a shot that is already paid for.
    if shots_before >= turn.roll.points:
        return f"{army} had no Battle Points left."
    resumed = state.phase_at(at)
    played_at = (turn.roll.at, state.tapped_at, resumed.at if resumed else 0, *(other.at for other in earlier))
    if at - max((time for time in played_at if time <= at), default=at) > times.lull_ms:
        return "Nobody had played for a long time."
    return None
