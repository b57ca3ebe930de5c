"""A cable that is pulled out opens all its switches at once. A lucky shot can too, so this only names it."""

from battlekeep_hub.games.contract import Json
from battlekeep_hub.games.sensors.accidents import place_of
from battlekeep_hub.games.sensors.sensor import Sensor, Sensors

# A plug's contacts part within this time. A ball that goes on to a second target usually takes longer.
PULL_MS = 100


def _pulled_out(sensors: Sensors) -> list[Sensor]:
    """The sensors that went down together in several places, and left none set on their cable."""
    cables: dict[tuple[str, str], list[Sensor]] = {}
    for sensor in sensors.values():
        if sensor.cable and sensor.figures and sensor.level in ("set", "hit"):
            cables.setdefault((sensor.node, sensor.cable), []).append(sensor)
    pulled = []
    for carried in cables.values():
        if all(sensor.last_said_hit for sensor in carried):
            timed = [(at, sensor) for sensor in carried if (at := _fell_at(sensor)) is not None]
            last = max((at for at, _ in timed), default=0)
            together = [sensor for at, sensor in timed if last - at <= PULL_MS]
            # One ball may well topple two walkers who stand side by side.
            one_ball_fells = 2 if all(sensor.tilt for sensor in together) else 1
            if len({place_of(sensor.figures) for sensor in together}) > one_ball_fells:
                pulled += together
    return pulled


def pulled_cables(sensors: Sensors) -> list[Json]:
    """A view's `pulled_cables`."""
    figures: dict[tuple[str, str | None], list[str]] = {}
    for sensor in _pulled_out(sensors):
        figures.setdefault((sensor.node, sensor.cable), []).extend(sensor.figures)
    return [{"node": node, "cable": cable, "figures": on_it} for (node, cable), on_it in figures.items()]


def _fell_at(sensor: Sensor) -> int | None:
    at = sensor.trusted_hit_at
    return None if at is None or (sensor.set_at is not None and sensor.set_at > at) else at
