"""What each kind of sensor event means: a target, a hand guard, a weapon's switch or a button."""

from msgspec.structs import replace

from battlekeep_hub.games.castle_combat.evidence import shots
from battlekeep_hub.games.castle_combat.evidence.doubts import sure_marks
from battlekeep_hub.games.castle_combat.model.facts import SHOT, WIN, Mark, Sensor, Timed
from battlekeep_hub.games.castle_combat.model.state import State
from battlekeep_hub.games.castle_combat.referee import asking as questions
from battlekeep_hub.games.castle_combat.referee import casualties, turns
from battlekeep_hub.games.castle_combat.referee import judge as hits
from battlekeep_hub.games.castle_combat.referee import levels as surveys
from battlekeep_hub.games.castle_combat.referee.ruling import Ruling
from battlekeep_hub.games.castle_combat.rulebook import rules
from battlekeep_hub.games.contract import SensorEvent
from battlekeep_hub.games.playset.words import are, named
from battlekeep_hub.games.sensors import sensor as trust
from battlekeep_hub.games.sensors import times as timing


def sensed(ruling: Ruling, event: SensorEvent) -> None:
    spec, won = event.spec, ruling.state.score.win
    sensor = trust.sensor_of(ruling.state, event.node, event.input, spec)
    if sensor and sensor.guards:
        _guard(ruling, sensor, event)
    elif sensor:
        (_hit if event.kind == "hit" else _set)(ruling, sensor, event)
    elif not spec.weapon and not spec.button:
        ruling.log("Only logged: it watches no figure in this game.")
    elif event.kind == "set":
        ruling.log("Ready again.")
    elif event.happened is None:
        ruling.log("Only logged: nobody knows when it happened.")
    elif why := _out_of_play(ruling.state, event.happened):
        ruling.log(f"Only logged: {why}.")
    elif spec.weapon:
        _weapon(ruling, spec.weapon, event.happened)
    elif why := _why_not_press(ruling, spec.button == "roll", event.happened):
        ruling.log(f"The button did nothing. {why}")
    elif spec.button == "roll":
        turns.roll(ruling, rules.next_army(ruling.state))
    else:
        turns.miss(ruling, event.happened)
    if (win := ruling.state.score.win) and win != won:
        ruling.add(Timed(WIN, max(win.at + timing.BUMP, ruling.now) + timing.ON_ITS_WAY))


def _out_of_play(state: State, at: int) -> str | None:
    phased = state.phase_at(at)
    if at < state.began:
        return "it happened before this game"
    if not phased:
        return "the game was being set up"
    if phased.phase == "paused":
        return "the game was paused"
    if state.score.win and at > state.score.win.at + timing.BUMP:
        return "the game was over"
    return None


def _hit(ruling: Ruling, sensor: Sensor, event: SensorEvent) -> None:
    at = event.happened
    if event.latest and sensor.level != "fault":
        sensor = trust.read_hit(sensor, ruling.now if at is None else at)
    if at is None:
        _untimed_hit(ruling, sensor)
    else:
        _timed_hit(ruling, sensor, at)


def _timed_hit(ruling: Ruling, sensor: Sensor, at: int) -> None:
    if why := _out_of_play(ruling.state, at):
        if ruling.state.phase_at(at):
            # It was set until now, so it is asked about if it still reads hit when play goes on.
            sensor = replace(sensor, proven=True)
        elif sensor.hit_at == at:
            sensor = replace(sensor, explained=True)
        ruling.note(sensor)
        ruling.log(f"Only logged: {why}.")
    elif spell := trust.distrusted_at(sensor, at):
        ruling.note(replace(sensor, doubted=at))
        ruling.log(f"Only logged: {trust.WHY_NOT[spell.why]}.")
    else:
        # An older hit than the one that sprang it does not explain why it reads hit now.
        newest = sensor.believed is None or at >= sensor.believed
        explains = sensor.sprung and (sensor.set_at is None or at >= sensor.set_at or sensor.hit_at == at)
        sensor = replace(sensor, proven=True, explained=sensor.explained or explains)
        if newest:
            sensor = replace(sensor, believed=at, hit_at=at if explains or sensor.hit_at is None else sensor.hit_at)
        ruling.note(sensor)
        hits.judge(ruling, sensor, at)


def _untimed_hit(ruling: Ruling, sensor: Sensor) -> None:
    state, spell = ruling.state, trust.distrusted(sensor)
    standing = state.standing(sensor.figures)
    if state.phase in ("setup", "over"):
        ruling.log(f"Only logged: the game {'has not started' if state.phase == 'setup' else 'is over'}.")
    elif spell:
        ruling.log(f"Only logged: {trust.WHY_NOT[spell.why]}.")
    elif not standing:
        ruling.log(f"Only logged: {are(sensor.figures)} already down.")
    else:
        sensor = replace(sensor, explained=sensor.sprung)
        if figures := set(standing) - questions.asked_about(state):
            ruling.log("Nobody knows when it happened.")
            questions.ask(ruling, "late", *surveys.untimed_knocks(ruling, figures))
        else:
            ruling.log(f"There is already a question about {named(standing)}.")
    ruling.note(sensor)


def _set(ruling: Ruling, before: Sensor, event: SensorEvent) -> None:
    down = [figure for figure in before.figures if figure in ruling.state.score.fallen]
    ruling.log(f"Set again. {are(down)} still down: only a player stands a figure up." if down else "Set.")
    if event.happened is None and not event.latest and before.level == "fault":
        return
    sensor = trust.read_set(before, ruling.now if event.happened is None else event.happened, event.latest)
    ruling.note(sensor)
    if event.latest:
        surveys.was_set(ruling, before)
    if sensor.doubted is not None and not trust.distrusted_at(sensor, sensor.doubted):
        ruling.log("So its later hit was a new one.")
        _timed_hit(ruling, replace(sensor, doubted=None), sensor.doubted)


def _guard(ruling: Ruling, guard: Sensor, event: SensorEvent) -> None:
    came, at = event.kind == "hit", event.happened
    ruling.log(f"A hand {'is near' if came else 'has left'} {str(guard.guards).title()}'s targets.")
    if event.latest:
        guard = replace(guard, level=event.kind)
    if at is None:
        ruling.note(trust.with_hand(guard, ruling.now, came) if event.latest else guard)
        return
    ruling.note(trust.with_hand(guard, at, came))
    hits.review(ruling, at)


def _weapon(ruling: Ruling, army: str, at: int) -> None:
    turn, mark, win = ruling.state.turn_at(at), Mark("weapon", at), ruling.state.score.win
    if win and at > win.at + timing.CLOCK_SLACK:
        ruling.log("Only logged: the game was over.")
    elif not turn or turn.army != army:
        ruling.log(f"Only logged: it was not {army.title()}'s turn.")
    elif turn.steps and turn.steps[0] <= at:
        ruling.log(f"Only logged: {army.title()} had started moving.")
    elif shots.place_of(mark, sure_marks(ruling.state, turn))[0] >= turn.roll.points:
        ruling.log(f"Only logged: {army.title()} had no Battle Points left.")
    else:
        ruling.undoable(f"{army.title()}'s shot")
        ruling.log(f"{army.title()} fired.")
        casualties.charge(ruling, turn, mark)
        hits.review(ruling, at - timing.CLOCK_SLACK)
        if turn.number == ruling.state.turn_number and turn.points <= 1 and at + timing.SAME_SHOT >= ruling.now:
            ruling.add(Timed(SHOT, at + timing.SAME_SHOT + 1))


def _why_not_press(ruling: Ruling, roll: bool, at: int) -> str | None:
    state, turn = ruling.state, ruling.state.score.turn
    if ruling.is_stale(at) or (turn and at < turn.roll.at):
        return "The press came too late."
    if objection := rules.why_not_now(state, "playing") if roll else rules.why_not_fire(state, shots.awaits_tap(state)):
        return objection[1]
    if not turn:
        return None
    if roll:
        twice = at - turn.roll.at <= timing.SAME_ROLL_PRESS and not turn.marks and not turn.steps
    else:
        twice = any(mark.by == "miss" and abs(at - mark.at) <= timing.SAME_MISS_PRESS for mark in turn.marks)
    return "It was pressed twice." if twice else None
