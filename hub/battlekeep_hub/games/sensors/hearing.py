"""Notes the nodes' events and levels as changes of each sensor. It judges nothing."""

from collections.abc import Collection, Iterable
from typing import Any

from msgspec.structs import replace

from battlekeep_hub.games.contract import Reading, Refusal, SensorEvent
from battlekeep_hub.games.requests import Action
from battlekeep_hub.games.sensors.ruling import Ruling
from battlekeep_hub.games.sensors.sensor import BEFORE_THE_GAME, Change, Sensor, sensor_for
from battlekeep_hub.games.sensors.state import Call, SensorChanged, SensorsListed
from battlekeep_hub.language.text import tr, tr_plural


class Bypass(Action, frozen=True):
    """The checklist's "But it is set": that input's figures are scored by tap until it reads set."""

    node: str
    input: str


def hear_event(ruling: Ruling[Any], event: SensorEvent, watched: Collection[str]) -> Change | None:
    """None if its input watches none of these figures, and is no guard."""
    sensor = sensor_for(ruling.state.sensors, event.node, event.input, event.spec, watched)
    if not sensor:
        return None
    _list(ruling, [sensor])
    timed = event.happened_at is not None
    change = Change(ruling.now if event.happened_at is None else event.happened_at, event.kind, timed)
    if event.latest and event.kind == "set" and sensor.changes and not sensor.changes[-1].timed:
        # A status can be noted after this happened, but before it arrived. This is the newer word.
        change = change._replace(at=max(change.at, sensor.changes[-1].at))
    is_level = event.latest and (sensor.level != "fault" or event.kind == "set")
    ruling.add(SensorChanged(sensor.key, change, event.kind if is_level else None))
    _chime_if_set(ruling)
    return change


def hear_levels(ruling: Ruling[Any], readings: Iterable[Reading], watched: Collection[str]) -> None:
    """Levels fill in for events that never came, as when a target fell while its node was off."""
    known, sensors, found = ruling.state.sensors, [], []
    for reading in readings:
        if sensor := sensor_for(known, reading.node, reading.input, reading.spec, watched):
            level = reading.level
            sensors.append(replace(sensor, level=level, bypassed=sensor.bypassed and level != "set"))
            if change := _change_found(sensor, reading, ruling.now, ruling.state.phase == "setup"):
                found.append(SensorChanged(sensor.key, change))
            if level == "fault" != sensor.level and sensor.figures:
                ruling.log(
                    tr_plural(
                        "{node}.{input} has a fault, so {figures} is scored by tap.",
                        "{node}.{input} has a fault, so {figures} are scored by tap.",
                        len(sensor.figures),
                        node=sensor.node,
                        input=sensor.input,
                        figures=ruling.words.named(sensor.figures),
                    )
                )
    _list(ruling, sensors, unwired=known.keys() - {sensor.key for sensor in sensors})
    ruling.add(*found)
    _chime_if_set(ruling)


def bypass(ruling: Ruling[Any], action: Bypass) -> None:
    sensor = ruling.state.sensors.get(f"{action.node}/{action.input}")
    if not sensor or not sensor.figures:
        raise Refusal("no-such-sensor", tr("That sensor watches no figure in this game."))
    if sensor.level == "set":
        raise Refusal("already-set", tr("That sensor is working: it reads set."))
    _list(ruling, [replace(sensor, bypassed=True)])
    ruling.add(SensorChanged(sensor.key, Change(ruling.now, "unready", timed=False)))
    ruling.log(
        tr_plural(
            "{figures} is scored by tap until {node}.{input} reads set.",
            "{figures} are scored by tap until {node}.{input} reads set.",
            len(sensor.figures),
            figures=ruling.words.named(sensor.figures),
            node=sensor.node,
            input=sensor.input,
        )
    )


def _change_found(sensor: Sensor, reading: Reading, now: int, in_setup: bool) -> Change | None:
    last = sensor.changes[-1].to if sensor.changes else None
    if reading.level in ("fault", "off") and last != "unready":
        return Change(now, "unready", timed=False)
    if reading.level == "set" and last in (None, "unready"):
        # It is believed from now on, and so are hits that are still on their way.
        return Change(sensor.changes[-1].at if last else BEFORE_THE_GAME, "set", timed=False)
    # While a node has events on their way, wait for them: they tell when the change happened.
    if reading.settled and reading.level == "set" and last != "set":
        return Change(now, "set", timed=False)
    if reading.settled and reading.level == "hit" and last != "hit":
        if last == "set" or sensor.guards:
            return Change(now, "hit", timed=False)
        # It has never been seen set, so that is no fall. If its node was silent at Start, a hit event may yet count.
        if last is None:
            return Change(now, "unready", timed=False) if in_setup else Change(BEFORE_THE_GAME, "hit", timed=False)
    return None


def _list(ruling: Ruling[Any], sensors: list[Sensor], unwired: Collection[str] = ()) -> None:
    known = ruling.state.sensors
    news = [sensor for sensor in sensors if sensor != known.get(sensor.key)]
    afresh = [sensor.key for sensor in news if sensor.key in known and not sensor.changes]
    if news or unwired:
        ruling.add(SensorsListed(tuple(replace(sensor, changes=()) for sensor in news), (*sorted(unwired), *afresh)))


def _chime_if_set(ruling: Ruling[Any]) -> None:
    if ruling.state.phase in ("setup", "paused") and any(
        was.figures and was.level == "hit" and key in ruling.state.sensors and ruling.state.sensors[key].level == "set"
        for key, was in ruling.before.sensors.items()
    ):
        ruling.add(Call(ruling.id, "chime"))
