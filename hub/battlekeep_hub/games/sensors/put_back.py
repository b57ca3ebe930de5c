"""Whether a fallen figure was put back, and whether anything else says that his fall was an accident.

Children put a figure that fell by accident back within seconds. A real casualty stays down.
"""

from battlekeep_hub.games.playset.pieces import WALKERS
from battlekeep_hub.games.sensors.accidents import Hit, hand_between, is_bump
from battlekeep_hub.games.sensors.sensor import Sensor, Sensors
from battlekeep_hub.games.sensors.times import ON_ITS_WAY_MS, Times


def set_again_at(sensors: Sensors, figure: str, fell_at: int, times: Times) -> int | None:
    """When the last of his sensors was set again and stayed so. None if he has not been put back.

    If that was less than `stays_set_ms` ago, it is too early to tell whether it will last.
    """
    set_times = []
    for sensor in sensors.values():
        if figure not in sensor.figures or sensor.struck or sensor.level in ("fault", "off"):
            continue
        set_at = _lasting_set_after(sensor, fell_at, times.stays_set_ms)
        if set_at is None and sensor.last_said_hit and sensor.is_working:
            return None
        sprang_back = set_at is not None and figure not in WALKERS and set_at - fell_at <= times.spring_back_ms
        if set_at is not None and not sprang_back:
            set_times.append(set_at)
    return max(set_times, default=None)


def _lasting_set_after(sensor: Sensor, fell_at: int, stays_set_ms: int) -> int | None:
    hit_times = [at for at, is_hit in sensor.changes if is_hit]
    if sensor.last_said_hit and sensor.hit_at is not None:
        hit_times.append(sensor.hit_at)  # A status may have shown this before its event came.
    for set_at, is_hit in sensor.changes:
        if not is_hit and set_at > fell_at and not any(0 <= at - set_at <= stays_set_ms for at in hit_times):
            return set_at
    return None


def was_put_straight_back(sensors: Sensors, hit: Hit, set_at: int, times: Times) -> bool:
    """Whether his being set again at `set_at` is sure enough for a referee to act on without asking."""
    return set_at - hit.at <= times.put_back_ms and not _may_have_been_carried_off(sensors, hit, set_at)


def was_fumbled(sensors: Sensors, hit: Hit, times: Times) -> bool:
    """Whether somebody tried to set his target in time. A walker who is upright for a moment may be being carried."""
    return not hit.is_walker and any(
        times.spring_back_ms < at - hit.at <= times.put_back_ms for at in _every_set_time(sensors, hit.figures[0])
    )


def look_again_at(lasted_at: int, now: int) -> int:
    """When to act on a put-back. Even an overdue one waits a moment: the next event may say that he fell again."""
    return max(lasted_at, now) + ON_ITS_WAY_MS


def _may_have_been_carried_off(sensors: Sensors, hit: Hit, set_at: int) -> bool:
    """Whether a walker was up and down again before he stayed up. He may then be standing beside the board."""
    return hit.is_walker and any(hit.at < at < set_at for at in _every_set_time(sensors, hit.figures[0]))


def _every_set_time(sensors: Sensors, figure: str) -> list[int]:
    """When his sensors reported set, whether or not that lasted."""
    own = [sensor for sensor in sensors.values() if figure in sensor.figures]
    return [at for sensor in own for at, is_hit in sensor.changes if not is_hit]


def sign_of_accident(sensors: Sensors, hit: Hit, times: Times) -> str | None:
    """What else was going on when these figures fell, in words. None if the table was quiet."""
    # A hand that comes later than this is only the hand that puts him back.
    if hand_between(sensors, hit.army, hit.at - times.nearby_ms, hit.at + times.after_a_hand_ms):
        return "a hand was near"
    falls = [
        Hit((sensor.figures[0],), at, hit.turn, sensor.tilt)
        for sensor in sensors.values()
        if sensor.figures
        for at, is_hit in sensor.changes
        if is_hit and -times.nearby_ms <= at - hit.at <= times.bump_ms
    ]
    if any(fall.is_walker and fall.army != hit.army for fall in falls):
        return "a walker was being moved"
    together = [fall for fall in falls if hit.at - fall.at <= times.bump_ms]
    if is_bump(together) or any(fall.army != hit.army for fall in together):
        return "the table was bumped"
    return None
