"""Keeping a game's sensors up to date with the nodes' events and statuses, and listing them for the tablet."""

from collections.abc import Collection, Iterable

from msgspec import Struct
from msgspec.structs import replace

from battlekeep_hub.games.contract import Json, Reading, Refusal, SensorEvent
from battlekeep_hub.games.requests import Action
from battlekeep_hub.games.sensors.sensor import Sensor, Sensors, sensor_for


class SensorsUpdated(Struct, frozen=True, omit_defaults=True, tag="noted"):
    """A fact, for any game with sensors. It is stored in the journal."""

    sensors: tuple[Sensor, ...]
    unwired: tuple[str, ...] = ()
    """The keys of sensors to forget: they have left the table file, or their figures sit this game out."""

    def applied_to(self, known: dict[str, Sensor]) -> dict[str, Sensor]:
        sensors = known | {sensor.key: sensor for sensor in self.sensors}
        for key in self.unwired:
            del sensors[key]
        return sensors


def after_readings(known: Sensors, readings: Iterable[Reading], left_out: Collection[str], now: int) -> SensorsUpdated:
    """What the levels of all the inputs change. Both its lists are empty if they say nothing new."""
    sensors = {}
    for reading in readings:
        if sensor := sensor_for(known, reading.node, reading.input, reading.spec, left_out):
            sensors[sensor.key] = sensor.after_reading(reading, now)
    changed = tuple(sensor for key, sensor in sensors.items() if sensor is not known.get(key))
    return SensorsUpdated(changed, tuple(key for key in known if key not in sensors))


def after_event(sensor: Sensor, event: SensorEvent) -> Sensor:
    """The sensor after one of its own events, before the game has ruled on that."""
    is_hit, at = event.kind == "hit", event.at if event.happened_at is None else event.happened_at
    if sensor.guards:
        sensor = replace(sensor, level=event.kind) if event.latest else sensor
        return sensor.with_change(at, is_hit) if event.latest or event.happened_at is not None else sensor
    if event.happened_at is not None:
        sensor = sensor.with_change(at, is_hit)
    if is_hit:
        return sensor.reads_hit(at) if event.latest and sensor.level != "fault" else sensor
    may_be_older_than_its_fault = event.happened_at is None and not event.latest and sensor.level == "fault"
    return sensor if may_be_older_than_its_fault else sensor.reads_set(at, event.latest)


class Bypass(Action, frozen=True):
    """The checklist's "But it is set": that input's figures are scored by tap until it reads set."""

    node: str
    input: str

    def applied_to(self, known: Sensors, now: int) -> Sensor:
        sensor = known.get(f"{self.node}/{self.input}")
        if not sensor or not sensor.figures:
            raise Refusal("no-such-sensor", "That sensor watches no figure in this game.")
        if sensor.level == "set":
            raise Refusal("already-set", "That sensor is working: it reads set.")
        return sensor.scored_by_tap("bypassed", now)


def checklist(sensors: Sensors) -> list[Json]:
    """A view's `checklist`, which static/playset/checklist.js shows."""
    return [
        {
            "node": sensor.node,
            "input": sensor.input,
            "figures": list(sensor.figures),
            "level": sensor.level,
            "bypassed": sensor.why_ignored == "bypassed",
        }
        | ({"cable": sensor.cable} if sensor.cable else {})
        for sensor in sensors.values()
        if sensor.figures
    ]


def without_a_working_sensor(sensors: Sensors) -> list[str]:
    """The figures that have a sensor, but none that works."""
    working = {figure for sensor in sensors.values() if sensor.is_working for figure in sensor.figures}
    return list({figure: None for sensor in sensors.values() for figure in sensor.figures if figure not in working})
