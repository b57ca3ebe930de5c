"""What the sensors' events and levels mean for a go.

A hit belongs to the go whose clock was running when it happened, whenever the news of it arrives.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from battlekeep_hub.games.contract import Reading, Revision, SensorEvent
from battlekeep_hub.games.playset.pieces import ARMY_OF
from battlekeep_hub.games.playset.words import are, named
from battlekeep_hub.games.sensors.accidents import Hit, hand_near
from battlekeep_hub.games.sensors.known import after_event, after_readings
from battlekeep_hub.games.sensors.put_back import look_again_at, set_again_at, was_put_straight_back
from battlekeep_hub.games.sensors.sensor import Sensor, SensorState, sensor_for
from battlekeep_hub.games.target_practice import goes
from battlekeep_hub.games.target_practice.facts import (
    Call,
    Casualty,
    PlayedOn,
    PutBackTimerSet,
    Restored,
    Undoable,
    Undone,
)
from battlekeep_hub.games.target_practice.ruling import Ruling
from battlekeep_hub.games.target_practice.state import Go, State


def _not_shot_at(state: State) -> set[str]:
    return set(ARMY_OF) - set(state.options.figures)


def sensor_event(ruling: Ruling, event: SensorEvent) -> None:
    before = sensor_for(ruling.state.sensors, event.node, event.input, event.spec, _not_shot_at(ruling.state))
    if not before:
        ruling.log.append("Only logged: it watches nobody who is shot at in this game.")
        return
    sensor, at = after_event(before, event), event.happened_at
    ruling.keep(sensor)
    if sensor.guards:
        ruling.log.append("A hand is near the targets." if event.kind == "hit" else "The hand has gone.")
        if at is not None:
            _judge_again(ruling, since=at)
    elif event.kind == "set":
        ruling.log.append(f"{are(sensor.figures)} set.")
        if before.last_said_hit and not sensor.last_said_hit and ruling.state.phase in ("setup", "paused"):
            ruling.add(Call(ruling.id, "chime"))
    elif sensor.level == "fault":
        ruling.log.append("Only logged: its sensor has a fault.")
    elif at is not None:
        ruling.keep(sensor.with_trusted_hit(at))
        _stand_up_those_put_back(ruling, by=at)
        _judge(ruling, sensor, at)
    elif not _judge_untimed(ruling, sensor):
        ruling.log.append("Only logged: nobody knows when it happened.")


def sensor_levels(ruling: Ruling, readings: tuple[Reading, ...]) -> None:
    if ruling.state.phase == "over":
        return
    update = after_readings(ruling.state.sensors, readings, _not_shot_at(ruling.state), ruling.now)
    if update.sensors or update.unwired:
        ruling.add(update)
    for reading in readings:
        if reading.settled and (sensor := ruling.state.sensors.get(f"{reading.node}/{reading.input}")):
            _judge_untimed(ruling, sensor)


def _judge_untimed(ruling: Ruling, sensor: Sensor) -> bool:
    """A target that was set now reads hit, and no event says since when. In a go, it counts as hit now."""
    if not sensor.figures or sensor.state is not SensorState.HIT_UNEXPLAINED:
        return False
    ruling.keep(replace(sensor, hit_was_judged=True))
    if ruling.state.phase != "playing":
        return False
    _judge(ruling, sensor, ruling.now)
    return True


def _go_at(state: State, at: int) -> Go | None:
    for go in reversed(state.goes):
        if go.clock.in_play_at(at):
            # While the hub was off, a hit counts only if the go could still have been going on.
            elapsed_ms = go.clock.played_at(at).elapsed_ms(at)
            in_time = state.options.limit_ms is None or elapsed_ms <= state.options.limit_ms
            return go if in_time and elapsed_ms - go.clock.elapsed_ms(at) <= state.times.lull_ms else None
    return None


def _hand_was_near(state: State, sensor: Sensor, at: int) -> bool:
    armies = {ARMY_OF[figure] for figure in sensor.figures}
    return any(hand_near(state.sensors, army, at, state.times.after_a_hand_ms, sensor.node) for army in armies)


def _news_in(state: State, go: Go, sensor: Sensor, at: int) -> list[str]:
    """The figures of whom this hit tells something new: that they fell, or fell sooner."""
    return [
        figure
        for figure in sensor.figures
        if figure in go.figures
        and at >= state.restored_by_player_at.get(figure, at)
        and (figure not in go.fallen or at < go.fallen[figure].at)
    ]


def _judge(ruling: Ruling, sensor: Sensor, at: int) -> None:
    state, go = ruling.state, _go_at(ruling.state, at)
    if not go:
        ruling.log.append("Only logged: no go was being played.")
    elif not set(sensor.figures) & set(go.figures):
        ruling.log.append(f"Only logged: {are(sensor.figures)} sitting out.")
    elif not (figures := _news_in(state, go, sensor, at)):
        ruling.log.append(f"Only logged: {are(sensor.figures)} down already, or a player has since said not.")
    elif _hand_was_near(state, sensor, at):
        ruling.log.append("Not a hit: a hand was near.")
        if state.phase == "playing":
            ruling.add(Call(ruling.id, "question", "Oops! Set him again.", ruling.now - at > ruling.times.stale_ms))
    else:
        _score(ruling, go, figures, at)


def _score(ruling: Ruling, go: Go, figures: list[str], at: int) -> None:
    # Where the time is the score, a hub that was off must not make a go seem quicker than it was.
    if ruling.state.options.mode == "clock" and go.clock.played_at(at) != go.clock:
        ruling.add(PlayedOn(go.number, at))
    if sooner := [figure for figure in figures if figure in go.fallen]:
        ruling.add(*(goes.casualty(go, figure, at, go.fallen[figure].by) for figure in sooner))
        ruling.log.append(f"{named(sooner)} fell sooner than was known.")
    if standing := [figure for figure in figures if figure not in go.fallen]:
        goes.fell(ruling, go, standing, at, "sensor")


def _judge_again(ruling: Ruling, since: int) -> None:
    """News of a hand can come after the hits that it bears on, since a guard may be on another node."""
    hits = sorted((s.trusted_hit_at, key) for key, s in ruling.state.sensors.items() if s.trusted_hit_at is not None)
    for at, key in hits:
        state, sensor = ruling.state, ruling.state.sensors[key]
        if at < since or not (go := _go_at(state, at)) or go is not state.goes[-1]:
            continue
        scored = [c for c in go.fallen.values() if c.figure in sensor.figures and (c.at, c.by) == (at, "sensor")]
        if not _hand_was_near(state, sensor, at):
            if (sensor.last_said_hit or sensor.struck) and (figures := _news_in(state, go, sensor, at)):
                _score(ruling, go, figures, at)
                ruling.revisions.append(Revision(sensor.node, sensor.input, at, "A hit: the hand had gone by then."))
        elif scored:
            hit_ids = {change.id for change in state.changes if change.what == "hit" and scored[0] in change.casualties}
            ruling.add(*map(Undone, hit_ids))
            _restore(ruling, scored, "Not a hit: a hand was near.")


def _restore(ruling: Ruling, casualties: Sequence[Casualty], why: str) -> None:
    ruling.add(*(Restored(casualty.go, casualty.figure) for casualty in casualties))
    ruling.log.append(f"{named([casualty.figure for casualty in casualties])}: {why}")
    for sensor in ruling.state.sensors.values():
        for at in {casualty.at for casualty in casualties if casualty.figure in sensor.figures}:
            ruling.revisions.append(Revision(sensor.node, sensor.input, at, why))


def _put_back(state: State) -> dict[Casualty, int]:
    """The latest go's casualties who were set again straight away, and when each will have stayed so for long enough.

    Setting the targets for the next go takes nothing back, so that must be before the go ended.
    """
    if not state.goes:
        return {}
    found, go, times = {}, state.goes[-1], state.times
    for fell in go.fallen.values():
        set_at = set_again_at(state.sensors, fell.figure, fell.at, times) if fell.by == "sensor" else None
        if set_at is None or not was_put_straight_back(state.sensors, Hit((fell.figure,), fell.at, 0), set_at, times):
            continue
        lasted_at = set_at + times.stays_set_ms
        for_the_next_go = (go.ended and lasted_at > go.ended.at) or any(a < set_at < b for a, b in go.breaks)
        if not for_the_next_go:
            found[fell] = lasted_at
    return found


def set_put_back_timer(ruling: Ruling) -> None:
    waiting, due_at = _put_back(ruling.state), ruling.state.put_back_due_at
    if waiting:
        wanted_at = look_again_at(min(waiting.values()), ruling.now)
        if due_at is None or wanted_at < due_at:
            ruling.add(PutBackTimerSet(wanted_at))


def on_put_back_timer(ruling: Ruling) -> None:
    ruling.add(PutBackTimerSet(None))
    _stand_up_those_put_back(ruling, by=ruling.now)


def _stand_up_those_put_back(ruling: Ruling, by: int) -> None:
    if casualties := tuple(fell for fell, lasted_at in _put_back(ruling.state).items() if lasted_at <= by):
        figures = [casualty.figure for casualty in casualties]
        ruling.add(Undoable(ruling.id, "put-back", f"putting {named(figures)} back", casualties))
        ruling.add(Call(ruling.id, "heal", f"{are(figures)} back up!", ruling.now - by > ruling.times.stale_ms))
        _restore(ruling, casualties, "Put straight back, so not a hit.")
        goes.bring_up_to_date(ruling)
