"""What each kind of sensor event means: a target, a hand guard, a weapon's switch or a button."""

from typing import cast

from msgspec.structs import replace

from battlekeep_hub.games.castle_combat.evidence import shots
from battlekeep_hub.games.castle_combat.evidence.hits import grace_after_the_end_ms
from battlekeep_hub.games.castle_combat.model.facts import LAST_SHOT_TIMER, ShotSign, TimerSet
from battlekeep_hub.games.castle_combat.model.state import State
from battlekeep_hub.games.castle_combat.referee import casualties, judge, levels, sparing, turns
from battlekeep_hub.games.castle_combat.referee.ruling import Ruling
from battlekeep_hub.games.castle_combat.rulebook import rules
from battlekeep_hub.games.contract import SensorEvent
from battlekeep_hub.games.playset.pieces import Army
from battlekeep_hub.games.sensors.known import after_event
from battlekeep_hub.games.sensors.sensor import WHY_IGNORED, Sensor, sensor_for
from battlekeep_hub.games.sensors.times import CLOCK_SLACK_MS


def sensor_event(ruling: Ruling, event: SensorEvent) -> None:
    spec = event.spec
    sensor = sensor_for(ruling.state.sensors, event.node, event.input, spec, ruling.state.not_playing)
    if sensor and sensor.guards:
        _guard(ruling, sensor, event)
    elif sensor:
        (_hit if event.kind == "hit" else _set)(ruling, sensor, event)
    elif not spec.weapon and not spec.button:
        ruling.log("Only logged: it watches no figure in this game.")
    elif event.kind == "set":
        ruling.log("Ready again.")
    elif ruling.state.options.free_fire:
        ruling.log("Only logged: free fire has no dice or points.")
    elif event.happened_at is None:
        ruling.log("Only logged: nobody knows when it happened.")
    elif why := _out_of_play(ruling.state, event.happened_at):
        ruling.log(f"Only logged: {why}.")
    elif spec.weapon:
        _weapon(ruling, cast(Army, spec.weapon), event.happened_at)
    elif why := _why_not_press(ruling, spec.button == "roll", event.happened_at):
        ruling.log(f"The button did nothing. {why}")
    elif spec.button == "roll":
        turns.roll(ruling, rules.next_army(ruling.state))
    else:
        turns.miss(ruling, event.happened_at)


def _out_of_play(state: State, at: int) -> str | None:
    change = state.phase_at(at)
    if at < state.began_at:
        return "it happened before this game"
    if not change:
        return "the game was being set up"
    if change.phase == "paused":
        return "the game was paused"
    if (ending := state.score.ending) and at > ending.at + grace_after_the_end_ms(state, ending):
        return "the game was over"
    return None


def _hit(ruling: Ruling, sensor: Sensor, event: SensorEvent) -> None:
    sensor, at = after_event(sensor, event), event.happened_at
    if at is None:
        _untimed_hit(ruling, sensor)
    else:
        _timed_hit(ruling, sensor, at)


def _timed_hit(ruling: Ruling, sensor: Sensor, at: int) -> None:
    """A hit event whose time is known, as it nearly always is."""
    if why := _out_of_play(ruling.state, at):
        if ruling.state.phase_at(at):
            # The game had started. If it still reads hit when play goes on, the players are asked.
            sensor = replace(sensor, was_set=True)
        elif sensor.hit_at == at:
            sensor = replace(sensor, hit_was_judged=True)
        ruling.update_sensors(sensor)
        ruling.log(f"Only logged: {why}.")
    elif why := sensor.why_ignored_at(at):
        ruling.update_sensors(replace(sensor, ignored_hit_at=at))
        ruling.log(f"Only logged: {WHY_IGNORED[why]}.")
    else:
        ruling.update_sensors(sensor.with_trusted_hit(at))
        sparing.before_another_hit(ruling, ruling.state.sensors[sensor.key], at)
        judge.sensor_hit(ruling, ruling.state.sensors[sensor.key], at)


def _untimed_hit(ruling: Ruling, sensor: Sensor) -> None:
    state = ruling.state
    standing = state.standing(sensor.figures)
    if state.phase in ("setup", "over"):
        ruling.log(f"Only logged: the game {'has not started' if state.phase == 'setup' else 'is over'}.")
    elif sensor.why_ignored:
        ruling.log(f"Only logged: {WHY_IGNORED[sensor.why_ignored]}.")
    elif not standing:
        ruling.log(f"Only logged: {ruling.are(sensor.figures)} already down.")
    else:
        sensor = replace(sensor, hit_was_judged=sensor.last_said_hit)
        if figures := set(standing) - state.asked_about:
            ruling.log("Nobody knows when it happened.")
            judge.untimed_hits(ruling, "late", figures)
        else:
            ruling.log(f"There is already a question about {ruling.named(standing)}.")
    ruling.update_sensors(sensor)


def _set(ruling: Ruling, before: Sensor, event: SensorEvent) -> None:
    ruling.log(f"The sensor of {ruling.named(before.figures)} is set.")
    sensor = after_event(before, event)
    ruling.update_sensors(sensor)
    if event.latest:
        levels.now_set(ruling, before)
    if sensor.ignored_hit_at is not None and not sensor.why_ignored_at(sensor.ignored_hit_at):
        ruling.log("So its later hit was a new one.")
        _timed_hit(ruling, replace(sensor, ignored_hit_at=None), sensor.ignored_hit_at)


def _guard(ruling: Ruling, guard: Sensor, event: SensorEvent) -> None:
    came, at = event.kind == "hit", event.happened_at
    owner = ruling.names[cast(Army, guard.guards)]
    ruling.log(f"A hand {'is near' if came else 'has left'} {owner}'s targets.")
    ending = ruling.state.score.ending
    # A guard may flap all night beside a finished game. If the win is undone, the next status says what it sees.
    if ending and at is not None and at > ending.at + ruling.times.put_back_ms:
        return
    ruling.update_sensors(after_event(guard, event))
    if at is not None:
        judge.review(ruling, at)


def _weapon(ruling: Ruling, army: Army, at: int) -> None:
    turn, sign, ending = ruling.state.turn_at(at), ShotSign("weapon", at), ruling.state.score.ending
    if ending and at > ending.at + CLOCK_SLACK_MS:
        ruling.log("Only logged: the game was over.")
    elif not turn or turn.army != army:
        ruling.log(f"Only logged: it was not {ruling.names[army]}'s turn.")
    elif turn.steps and turn.steps[0] <= at:
        ruling.log(f"Only logged: {ruling.names[army]} had started moving.")
    elif shots.place_of(sign, shots.undisputed(ruling.state, turn), ruling.times)[0] >= turn.roll.points:
        ruling.log(f"Only logged: {ruling.names[army]} had no Battle Points left.")
    else:
        ruling.undoable(f"{ruling.names[army]}'s shot")
        ruling.log(f"{ruling.names[army]} fired.")
        casualties.charge(ruling, turn, sign)
        judge.review(ruling, at - CLOCK_SLACK_MS)
        if (
            turn.number == ruling.state.turn_number
            and turn.points <= 1
            and at + ruling.times.same_shot_ms >= ruling.now
        ):
            ruling.add(TimerSet(LAST_SHOT_TIMER, at + ruling.times.same_shot_ms + 1))


def _why_not_press(ruling: Ruling, roll: bool, at: int) -> str | None:
    state, turn = ruling.state, ruling.state.score.turn
    if ruling.is_stale(at) or (turn and at < turn.roll.at):
        return "The press came too late."
    if objection := rules.why_not_now(state, "playing") if roll else rules.why_not_fire(state, shots.awaits_tap(state)):
        return objection[1]
    if not turn:
        return None
    if roll:
        twice = at - turn.roll.at <= ruling.times.double_roll_ms and not turn.signs and not turn.steps
    else:
        twice = any(sign.by == "miss" and abs(at - sign.at) <= ruling.times.double_miss_ms for sign in turn.signs)
    return "It was pressed twice." if twice else None
