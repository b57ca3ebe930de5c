"""Keeping up with the levels that the nodes report between events."""

from msgspec.structs import replace

from battlekeep_hub.games.castle_combat.model.facts import Knock, Noted, Sensor
from battlekeep_hub.games.castle_combat.referee import asking as questions
from battlekeep_hub.games.castle_combat.referee import walkers
from battlekeep_hub.games.castle_combat.referee.ruling import Ruling
from battlekeep_hub.games.contract import Reading
from battlekeep_hub.games.playset.pieces import ARMY_OF
from battlekeep_hub.games.playset.words import are
from battlekeep_hub.games.sensors import sensor as trust


def survey(ruling: Ruling, readings: tuple[Reading, ...]) -> None:
    state = ruling.state
    if state.phase == "over":
        return
    sensors, settled = {}, []
    for reading in readings:
        if known := trust.sensor_of(state, reading.node, reading.input, reading.spec):
            sensor = sensors[known.key] = _read(known, reading, ruling.now)
            if reading.settled and reading.level == "hit":
                settled.append(sensor.key)
    changed = tuple(sensor for key, sensor in sensors.items() if sensor is not state.sensors.get(key))
    unwired = tuple(key for key in state.sensors if key not in sensors)
    if changed or unwired:
        ruling.add(Noted(changed, unwired))
    for key in unwired:
        ruling.stop(key)
    for sensor in changed:
        if sensor.figures and sensor.level == "fault":
            ruling.stop(sensor.key)
            ruling.log(f"{sensor.node}.{sensor.input} has a fault, so {are(sensor.figures)} scored by tap.")
        elif sensor.level == "set" and (known := state.sensors.get(sensor.key)):
            was_set(ruling, known)
    if state.phase == "playing":
        ask_unexplained(ruling, settled)


def _read(sensor: Sensor, reading: Reading, now: int) -> Sensor:
    level = reading.level
    if sensor.guards:
        # While events are on their way, they will tell better when the hand came or went.
        hand = bool(sensor.hands) and sensor.hands[-1][1]
        if reading.settled and level == ("set" if hand else "hit"):
            sensor = trust.with_hand(sensor, now, level == "hit")
        return sensor if level == sensor.level else replace(sensor, level=level)
    if level == sensor.level:
        return sensor
    if level == "set" and (sensor.sprung or sensor.set_at is None or not sensor.proven or trust.distrusted(sensor)):
        return trust.read_set(sensor, now, latest=True)
    if level == "hit" and not sensor.sprung:
        return trust.read_hit(sensor, now)
    return trust.read_fault(sensor, now) if level == "fault" else replace(sensor, level=level)


def was_set(ruling: Ruling, before: Sensor) -> None:
    """A sensor reads set. `before` is how it was until now."""
    walkers.stood(ruling, before)
    chimed = any(call.id == ruling.id and call.sound == "chime" for call in ruling.state.calls)
    if before.figures and before.sprung and ruling.state.phase in ("setup", "paused") and not chimed:
        ruling.call("chime")


def ask_unexplained(ruling: Ruling, keys: list[str]) -> None:
    """Ask about the standing figures of any of these sensors that reads hit with no event to explain it."""
    state = ruling.state
    sensors = [s for s in map(state.sensors.__getitem__, keys) if trust.is_unexplained(s) and state.standing(s.figures)]
    if not sensors:
        return
    ruling.note(*(replace(sensor, explained=True) for sensor in sensors))
    figures = {figure for sensor in sensors for figure in state.standing(sensor.figures)} - questions.asked_about(state)
    if figures:
        questions.ask(ruling, "unexplained", *untimed_knocks(ruling, figures))


def untimed_knocks(ruling: Ruling, figures: set[str]) -> list[Knock]:
    """With nothing to say when these figures fell, it is taken to be now."""
    return [Knock((figure,), ruling.now, ruling.state.turn_number) for figure in ARMY_OF if figure in figures]
