"""What the levels in the nodes' statuses mean. They fill in for events that never came."""

from msgspec.structs import replace

from battlekeep_hub.games.castle_combat.model.facts import SensorsUpdated
from battlekeep_hub.games.castle_combat.referee import asking
from battlekeep_hub.games.castle_combat.referee.ruling import Ruling
from battlekeep_hub.games.contract import Reading
from battlekeep_hub.games.playset.pieces import ARMY_OF
from battlekeep_hub.games.sensors.accidents import Hit
from battlekeep_hub.games.sensors.sensor import Sensor, SensorState, sensor_for


def sensor_levels(ruling: Ruling, readings: tuple[Reading, ...]) -> None:
    state = ruling.state
    if state.phase == "over":
        return
    sensors, settled = {}, []
    for reading in readings:
        if known := sensor_for(state.sensors, reading.node, reading.input, reading.spec, state.options.left_out):
            sensor = sensors[known.key] = known.after_reading(reading, ruling.now)
            if reading.settled and reading.level == "hit":
                settled.append(sensor.key)
    changed = tuple(sensor for key, sensor in sensors.items() if sensor is not state.sensors.get(key))
    unwired = tuple(key for key in state.sensors if key not in sensors)
    if changed or unwired:
        ruling.add(SensorsUpdated(changed, unwired))
    for key in unwired:
        ruling.stop_timer(key)
    for sensor in changed:
        if sensor.figures and sensor.level == "fault":
            ruling.stop_timer(sensor.key)
            ruling.log(f"{sensor.node}.{sensor.input} has a fault, so {ruling.are(sensor.figures)} scored by tap.")
        elif sensor.level == "set" and (known := state.sensors.get(sensor.key)):
            now_set(ruling, known)
    if state.phase == "playing":
        ask_unexplained(ruling, settled)


def now_set(ruling: Ruling, before: Sensor) -> None:
    """A sensor reads set. `before` is how it was until now."""
    ruling.stop_timer(before.key)
    chimed = any(call.id == ruling.id and call.sound == "chime" for call in ruling.state.calls)
    if before.figures and before.last_said_hit and ruling.state.phase in ("setup", "paused") and not chimed:
        ruling.call("chime")


def ask_unexplained(ruling: Ruling, keys: list[str]) -> None:
    """Ask about the standing figures of any of these sensors that reads hit with no event to explain it."""
    state = ruling.state
    sensors = [
        s
        for s in map(state.sensors.__getitem__, keys)
        if s.state is SensorState.HIT_UNEXPLAINED and state.standing(s.figures)
    ]
    if not sensors:
        return
    ruling.update_sensors(*(replace(sensor, hit_was_judged=True) for sensor in sensors))
    figures = {figure for sensor in sensors for figure in state.standing(sensor.figures)} - state.asked_about
    if figures:
        asking.ask(ruling, "unexplained", *untimed_hits(ruling, figures))


def untimed_hits(ruling: Ruling, figures: set[str]) -> list[Hit]:
    """Nobody knows when these figures fell, so their hits are dated now."""
    return [Hit((figure,), ruling.now, ruling.state.turn_number) for figure in ARMY_OF if figure in figures]
