"""What the referee believes of each sensor, and how a reading changes that."""

from msgspec.structs import replace

from battlekeep_common.protocol.wiring import InputSpec
from battlekeep_hub.games.castle_combat.model.facts import Distrust, Sensor
from battlekeep_hub.games.castle_combat.model.state import State
from battlekeep_hub.games.playset.pieces import ARMY_OF, Army
from battlekeep_hub.games.sensors import times as timing

HANDS_KEPT = 16

WHY_NOT = {
    "unset": "it was not set at Start, so its figures are scored by tap until it reads set",
    "bypassed": "it was moved to tap scoring until it reads set",
    "fault": "it has a fault, so its figures are scored by tap until it reads set",
    "corrected": "a player took its last hit back, and it has not been set since",
}


def sensor_of(state: State, node: str, name: str, spec: InputSpec) -> Sensor | None:
    """The referee's memory of an input, or None if it watches no hand and no figure of this game."""
    left_out = state.options.left_out
    figures = tuple(dict.fromkeys(figure for figure in spec.figures if figure in ARMY_OF and figure not in left_out))
    if not figures and not spec.guards:
        return None
    known, tilt = state.sensors.get(f"{node}/{name}"), spec.sensor == "tilt"
    if known and (known.figures, known.tilt, known.guards) == (figures, tilt, spec.guards):
        return known
    return Sensor(node, name, figures, tilt, spec.guards)


def distrusted(sensor: Sensor) -> Distrust | None:
    """Why its hits do not count now."""
    return sensor.distrust if sensor.distrust and sensor.distrust.until is None else None


def distrusted_at(sensor: Sensor, at: int) -> Distrust | None:
    spell = sensor.distrust
    return spell if spell and spell.since <= at and (spell.until is None or at < spell.until) else None


def is_slipping(sensor: Sensor, at: int) -> bool:
    spell = sensor.distrust
    if not spell or spell.why != "corrected" or spell.until is None:
        return False
    return 0 <= at - spell.until <= timing.SLIPPING


def is_working(sensor: Sensor) -> bool:
    spell = distrusted(sensor)
    return sensor.level in ("set", "hit") and sensor.proven and (not spell or spell.why == "corrected")


def is_unexplained(sensor: Sensor) -> bool:
    return sensor.sprung and sensor.proven and not sensor.explained and not distrusted(sensor)


def read_hit(sensor: Sensor, at: int) -> Sensor:
    if sensor.sprung and sensor.believed is not None and at < sensor.believed:
        return replace(sensor, level="hit")
    return replace(sensor, level="hit", sprung=True, hit_at=at, explained=False)


def read_set(sensor: Sensor, at: int, latest: bool) -> Sensor:
    spell = sensor.distrust
    if spell and (at >= spell.since or (latest and spell.until is None)):
        until = max(at, spell.since) if spell.until is None else min(at, spell.until)
        sensor = replace(sensor, distrust=replace(spell, until=until))
    if not latest:
        return sensor
    # An old event may agree with the level, and must not make the setting seem older than it is.
    if not sensor.sprung and sensor.set_at is not None:
        at = max(at, sensor.set_at)
    return replace(sensor, level="set", sprung=False, proven=True, explained=False, set_at=at)


def read_fault(sensor: Sensor, at: int) -> Sensor:
    spell = distrusted(sensor)
    if not spell or spell.why == "corrected":
        spell = Distrust("fault", spell.since if spell else at)
    return replace(sensor, level="fault", distrust=spell)


def at_start(sensor: Sensor, at: int) -> Sensor:
    """One that is silent now may be set for all we know, and its first hit will show that it was."""
    if sensor.level == "hit" and not distrusted(sensor):
        return replace(sensor, distrust=Distrust("unset", at if sensor.hit_at is None else sensor.hit_at))
    return replace(sensor, proven=sensor.level == "set")


def corrected(sensor: Sensor) -> Sensor:
    """Its last hit was taken back, and stays explained until it reads set."""
    if sensor.hit_at is None or distrusted(sensor):
        return sensor
    return replace(sensor, distrust=Distrust("corrected", sensor.hit_at, None if sensor.sprung else sensor.set_at))


def with_hand(guard: Sensor, at: int, came: bool) -> Sensor:
    hands = sorted([*guard.hands, (at, came)], key=lambda change: change[0])
    return replace(guard, hands=tuple(hands[-HANDS_KEPT:]))


def hand_near(state: State, army: Army, at: int, node: str | None) -> bool:
    """Whether a guard saw a hand at that army's targets. `node` is the one that reports the hit."""
    for guard in state.sensors.values():
        if guard.guards != army:
            continue
        last = next((change for change in reversed(guard.hands) if change[0] <= at), None)
        if last is None:
            continue
        when, came = last
        if not came:
            if at - when <= timing.AFTER_HAND:
                return True
        elif last != guard.hands[-1] or _can_see(guard, node):
            return True
    return False


def _can_see(guard: Sensor, heard: str | None) -> bool:
    """Whether a guard could have said that the hand had gone, now that the node `heard` has reported a hit."""
    return guard.level in ("set", "hit") or (guard.level != "fault" and guard.node == heard)
