"""A cable that is pulled out opens all its switches at once, which must not be taken for one good shot."""

from collections.abc import Mapping

from battlekeep_hub.games.contract import Json
from battlekeep_hub.games.sensors.accidents import place_of
from battlekeep_hub.games.sensors.sensor import Sensor, Sensors

# A plug's contacts part within this time. A ball that goes on to a second target usually takes longer.
PULL_MS = 100


def pulled_out(sensors: Sensors, down_since: Mapping[str, int | None]) -> list[Sensor]:
    """The sensors that went down together, in more places than one ball reaches, and left none set on their cable.

    `down_since` has the key of each sensor that is down, and when that happened if it is known.
    """
    cables: dict[tuple[str, str], list[Sensor]] = {}
    for sensor in sensors.values():
        if sensor.cable and sensor.figures and sensor.level in ("set", "hit"):
            cables.setdefault((sensor.node, sensor.cable), []).append(sensor)
    pulled = []
    for carried in cables.values():
        if all(sensor.key in down_since for sensor in carried):
            timed = [(at, sensor) for sensor in carried if (at := down_since[sensor.key]) is not None]
            last = max((at for at, _ in timed), default=0)
            together = [sensor for at, sensor in timed if last - at <= PULL_MS]
            # One ball may well topple two walkers who stand side by side.
            one_ball_fells = 2 if all(sensor.tilt for sensor in together) else 1
            if len({place_of(sensor.figures) for sensor in together}) > one_ball_fells:
                pulled += together
    return pulled


def pulled_out_now(sensors: Sensors) -> list[Sensor]:
    """Those of `pulled_out` that still read hit."""
    return pulled_out(sensors, {key: _fell_at(sensor) for key, sensor in sensors.items() if sensor.last_said_hit})


def pulled_cables(sensors: Sensors) -> list[Json]:
    """A view's `pulled_cables`."""
    figures: dict[tuple[str, str | None], list[str]] = {}
    for sensor in pulled_out_now(sensors):
        figures.setdefault((sensor.node, sensor.cable), []).extend(sensor.figures)
    return [{"node": node, "cable": cable, "figures": on_it} for (node, cable), on_it in figures.items()]


def _fell_at(sensor: Sensor) -> int | None:
    at = sensor.trusted_hit_at
    return None if at is None or (sensor.set_at is not None and sensor.set_at > at) else at
