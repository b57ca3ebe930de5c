"""A cable that is pulled out opens all its switches at once. A lucky shot can too, so this only names it."""

from battlekeep_hub.games.contract import Json
from battlekeep_hub.games.sensors.accidents import place_of
from battlekeep_hub.games.sensors.sensor import Sensor, Sensors

# A plug's contacts part within this time. A ball that goes on to a second target usually takes longer.
PULL_MS = 100
# Fewer targets than this are named as themselves, as on the checklist.
LEAST_UNSEEN = 3


def pulled_cables(sensors: Sensors) -> list[Json]:
    """A view's `pulled_cables`."""
    cables: dict[tuple[str, str], list[Sensor]] = {}
    for sensor in sensors.values():
        if sensor.cable and sensor.figures and sensor.level in ("set", "hit"):
            cables.setdefault((sensor.node, sensor.cable), []).append(sensor)
    return [
        {"node": node, "cable": cable, "figures": [figure for sensor in opened for figure in sensor.figures]}
        for (node, cable), carried in cables.items()
        if all(sensor.last_said_hit for sensor in carried)
        and (opened := _fell_together(carried) or _fell_unseen(carried))
    ]


def _fell_together(carried: list[Sensor]) -> list[Sensor]:
    """The last to fall, if they fell at once and in several places."""
    timed = [(at, sensor) for sensor in carried if (at := _fell_at(sensor)) is not None]
    last = max((at for at, _ in timed), default=0)
    together = [sensor for at, sensor in timed if last - at <= PULL_MS]
    # One ball may well topple two walkers who stand side by side.
    one_ball_fells = 2 if all(sensor.tilt for sensor in together) else 1
    return together if len({place_of(sensor.figures) for sensor in together}) > one_ball_fells else []


def _fell_unseen(carried: list[Sensor]) -> list[Sensor]:
    """Those that opened before Start, in a pause or while the table was off, if there are enough of them."""
    unseen = [sensor for sensor in carried if _fell_at(sensor) is None and sensor.why_ignored != "bypassed"]
    return unseen if len(unseen) >= LEAST_UNSEEN else []


def _fell_at(sensor: Sensor) -> int | None:
    at = sensor.trusted_hit_at
    return None if at is None or (sensor.set_at is not None and sensor.set_at > at) else at
