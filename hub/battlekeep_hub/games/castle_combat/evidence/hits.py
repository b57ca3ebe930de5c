"""What the state shows about a sensor's hit: its turn, whether it was part of a bump, and any reason to doubt it."""

from typing import NamedTuple

from battlekeep_hub.games.castle_combat.evidence import shots
from battlekeep_hub.games.castle_combat.model.facts import QuestionKind, ShotSign
from battlekeep_hub.games.castle_combat.model.state import Ending, State, Turn
from battlekeep_hub.games.playset.pieces import ARMIES, ARMY_OF, WALKERS
from battlekeep_hub.games.sensors.accidents import SENSORS_IN_A_BUMP, Hit, hand_near, is_bump
from battlekeep_hub.games.sensors.sensor import Sensor
from battlekeep_hub.games.sensors.times import CLOCK_SLACK_MS


class Doubt(NamedTuple):
    kind: QuestionKind
    reason: str


class Bump(NamedTuple):
    hits: list[Hit]
    shots_before: list[Hit]
    """Hits at least `before_a_bump_ms` ahead of it. They are judged as if there had been no bump."""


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


def turn_that_fired(state: State, hit: Hit) -> int:
    """The turn to charge, once a player says that a ball made this hit.

    If it came after its own army's last play and the enemy has rolled since, the enemy fired first and rolled late.
    """
    following = state.turn(hit.turn + 1)
    if not following or following.army == hit.army or following.roll.at - hit.at > state.times.lull_ms:
        return hit.turn
    out_of_turn = hit.turn == 0 or (in_own_turn(state, hit) and not played_on_after(state, hit))
    return following.number if out_of_turn else hit.turn


def played_on_after(state: State, hit: Hit) -> bool:
    """Whether the army whose turn it was went on to step or to hit, which shows that its turn was not over."""
    turn = state.turn(hit.turn)
    if not turn:
        return False
    # Either child may tap Miss. Confirmed hits are left out too, so that the order of the answers does not matter.
    fired_at = [
        sign.at - state.times.same_ball_ms
        for sign in shots.undisputed(state, turn)
        if sign.by != "miss" and all(state.player_ruled_at.get(figure, 0) <= sign.at for figure in sign.figures)
    ]
    return any(at > hit.at for at in (*turn.steps, *fired_at))


def grace_after_the_end_ms(state: State, ending: Ending) -> int:
    """For how long hits are still judged: to see if the winning one was a bump, or as the last round's last ball."""
    if ending.why == "goal":
        return state.times.bump_ms
    return state.times.still_rolling_ms if ending.why == "time" and not state.options.free_fire else 0


def bump_around(state: State, at: int) -> Bump:
    """The bump that was going on at that time. It has no hits if there was none."""
    times = state.times
    if state.options.free_fire:
        return Bump([], [])
    latest: list[Hit] = []
    near: list[Hit] = []
    for sensor in [sensor for sensor in state.sensors.values() if sensor.trusted_hit_at is not None]:
        # A sensor that has fallen again since is still a witness of the bump, though no longer part of its question.
        for fell_at in sensor.hit_times():
            change = state.phase_at(fell_at) if abs(fell_at - at) <= 3 * times.bump_ms else None
            if change and change.phase == "playing":
                hits = hits_of(state, sensor, fell_at)
                near += hits
                latest += hits if fell_at == sensor.trusted_hit_at else []
    if len(near) < 2:
        return Bump([], [])
    near.sort(key=lambda hit: (hit.at, hit.figures))
    # The moving army's tilts may be walkers being moved. They cannot make a bump, but they can join one.
    own_tilts = [hit for hit in near if hit.tilt and in_own_turn(state, hit)]
    bumped = _nearest_run(at, _in_any_bump([hit for hit in near if hit not in own_tilts], times.bump_ms), times.bump_ms)
    shots_before: list[Hit] = []
    for count in range(1, len(bumped)):
        first, rest = bumped[:count], bumped[count:]
        could_be_a_shot = not is_bump(first) and not any(in_own_turn(state, hit) for hit in first)
        apart = rest[0].at - first[-1].at >= times.before_a_bump_ms
        if could_be_a_shot and apart and (len(rest) >= SENSORS_IN_A_BUMP - 1 or is_bump(rest)):
            shots_before, bumped = first, rest
            break
    shaken = [hit for hit in own_tilts if bumped and abs(hit.at - bumped[0].at) <= times.bump_ms]
    in_bump = sorted([*bumped, *shaken], key=lambda hit: hit.at)
    if not any(hit.at == at for hit in [*shots_before, *in_bump]):
        return Bump([], [])
    return Bump([hit for hit in in_bump if hit in latest], shots_before)


def _nearest_run(at: int, hits: list[Hit], gap_ms: int) -> list[Hit]:
    """Split these hits, oldest first, wherever a gap exceeds `gap_ms`. Return the run that is nearest to `at`."""
    runs: list[list[Hit]] = []
    for hit in hits:
        if not runs or hit.at - runs[-1][-1].at > gap_ms:
            runs.append([])
        runs[-1].append(hit)
    return min(runs, key=lambda run: min(abs(hit.at - at) for hit in run), default=[])


def _in_any_bump(hits: list[Hit], bump_ms: int) -> list[Hit]:
    """Those of these hits, which are oldest first, that came close enough to others to make a bump."""
    windows = ([hit for hit in hits if 0 <= hit.at - first.at <= bump_ms] for first in hits)
    bumps = [window for window in windows if is_bump(window)]
    return [hit for hit in hits if any(hit in bump for bump in bumps)]


def doubt_about(state: State, sensor: Sensor, hit: Hit) -> Doubt | None:
    """The first reason to ask about a hit. Only what happened before it counts, however late that was reported."""
    turn = state.turn(hit.turn)
    if state.options.free_fire:
        return None  # There is nobody to ask. Whoever falls is down, until he is put back.
    if hand_near(state.sensors, hit.army, hit.at, state.times.after_a_hand_ms, sensor.node):
        return Doubt("hand", "A hand was near.")
    if sensor.may_be_slipping(hit.at, state.times.slipping_ms):
        return Doubt("slip", "It had only just been set again.")
    if not turn:
        return Doubt("shot", "Nobody had rolled yet.")
    if turn.army == hit.army:
        return Doubt("own", f"It was {state.names[hit.army]}'s own turn.")
    reason = _why_not_a_shot(state, turn, hit)
    return Doubt("shot", reason) if reason else None


def _why_not_a_shot(state: State, turn: Turn, hit: Hit) -> str | None:
    at, army, times = hit.at, state.names[turn.army], state.times
    had_stepped = bool(turn.steps) and turn.steps[0] <= at
    # If it happened outside `turn`, it came just after the next roll: see `hits_of`.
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
