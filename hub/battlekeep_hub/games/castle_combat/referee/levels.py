"""What the levels in the nodes' statuses mean. They fill in for events that never came."""

from msgspec.structs import replace

from battlekeep_hub.games.castle_combat.referee import judge
from battlekeep_hub.games.castle_combat.referee.ruling import Ruling
from battlekeep_hub.games.contract import Reading
from battlekeep_hub.games.sensors.known import after_readings
from battlekeep_hub.games.sensors.sensor import Sensor, SensorState


def sensor_levels(ruling: Ruling, readings: tuple[Reading, ...]) -> None:
    state = ruling.state
    if state.phase == "over":
        return
    update = after_readings(state.sensors, readings, state.not_playing, ruling.now)
    if update.sensors or update.unwired:
        ruling.add(update)
    for key in update.unwired:
        ruling.stop_timer(key)
    for sensor in update.sensors:
        if sensor.figures and sensor.level == "fault":
            ruling.stop_timer(sensor.key)
            ruling.log(f"{sensor.node}.{sensor.input} has a fault, so {ruling.are(sensor.figures)} scored by tap.")
        elif sensor.level == "set" and (known := state.sensors.get(sensor.key)):
            now_set(ruling, known)
    if state.phase == "playing":
        settled = (f"{each.node}/{each.input}" for each in readings if each.settled and each.level == "hit")
        ask_unexplained(ruling, [key for key in settled if key in ruling.state.sensors])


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
        judge.untimed_hits(ruling, "unexplained", figures)
