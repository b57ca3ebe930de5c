"""How journals of formats 1 and 2 stored a sensor. Nothing new is written this way."""

from msgspec.structs import replace

from battlekeep_hub.games.contract import Json
from battlekeep_hub.games.sensors.sensor import Change, Sensor, Stored
from battlekeep_hub.games.sensors.state import State


class SensorsNoted(Stored, frozen=True, tag="noted"):
    sensors: tuple[Json, ...]
    unwired: tuple[str, ...] = ()


def apply_noted(state: State, fact: SensorsNoted) -> State:
    """Each sensor keeps only its last level, dated before the game, since what led to it has been judged."""
    sensors = dict(state.sensors)
    for stored in fact.sensors:
        wiring = {name: stored[name] for name in ("guards", "tilt", "struck", "cable", "level") if name in stored}
        sensor = Sensor(stored["node"], stored["input"], tuple(stored.get("figures", ())), **wiring)
        distrust = stored.get("distrust") or {}
        why_ignored = None if "until" in distrust else distrust.get("why")
        change = Change(0, "unready" if why_ignored else "hit" if stored.get("sprung") else "set")
        was_heard = why_ignored or stored.get("proven")
        sensors[sensor.key] = replace(
            sensor, bypassed=why_ignored == "bypassed", changes=(change,) if was_heard else ()
        )
    return replace(state, sensors={key: sensor for key, sensor in sensors.items() if key not in fact.unwired})
