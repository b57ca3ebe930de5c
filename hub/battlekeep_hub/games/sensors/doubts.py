"""Whether a fall is clean, or doubtful because of what else the sensors saw at the time."""

from typing import Literal

from battlekeep_hub.games.playset.pieces import Army, Playset
from battlekeep_hub.games.sensors.sensor import Change, Sensor, Sensors
from battlekeep_hub.games.sensors.times import Times
from battlekeep_hub.language.text import Text, tr

Doubt = Literal["cable", "packed-away", "untimed", "bump", "hand", "being-moved"]
REASONS: dict[Doubt, Text] = {
    "cable": tr("A cable seems to have been pulled out."),
    "packed-away": tr("The table seems to have been unplugged or packed away."),
    "untimed": tr("Nobody knows when it happened."),
    "bump": tr("The table seems to have been bumped."),
    "hand": tr("A hand was near."),
    "being-moved": tr("He may have been lifted for a step."),
}

# One ball seldom fells figures in this many places.
PLACES_IN_A_BUMP = 3
# A plug's contacts part within this time. A ball that goes on to a second target usually takes longer.
PULL_MS = 100
# A guard can be this slow to see a hand. One that comes later is only fetching the ball.
HAND_SEEN_LATE_MS = 500


def doubt_about(sensor: Sensor, hit: Change, sensors: Sensors, playset: Playset, times: Times) -> Doubt | None:
    if not hit.timed:
        return "packed-away" if _in_a_bump(hit.at, sensors, playset, times) else "untimed"
    if pulled_with(sensor, hit.at, sensors, playset):
        return "cable"
    if _in_a_bump(hit.at, sensors, playset, times):
        return "bump"
    return "hand" if _hand_was_near(playset.army_of[sensor.figures[0]], hit.at, sensors, times) else None


def pulled_with(sensor: Sensor, at: int, sensors: Sensors, playset: Playset) -> list[Sensor]:
    """The sensors that opened at that time because this one's cable was pulled. Empty if there is no sign of that.

    The sign is that several opened at once, and left nothing on their cable set.
    """
    if not sensor.cable:
        return []
    on_cable = [each for each in sensors.values() if (each.node, each.cable) == (sensor.node, sensor.cable)]
    opened = []
    for each in [each for each in on_cable if each.figures]:
        if any(change.to == "hit" and change.timed for change in each.between(at - PULL_MS, at + PULL_MS)):
            opened.append(each)
        elif (last := each.change_before(at)) and last.to == "set":
            return []
    # One ball may well topple two walkers who stand side by side.
    one_ball_fells = 2 if all(each.tilt for each in opened) else 1
    return opened if len({place_of(each.figures[0], playset) for each in opened}) > one_ball_fells else []


def place_of(figure: str, playset: Playset) -> str:
    """One ball can bring down a whole wall, so that is one place."""
    return playset.figures[figure].part_of or figure


def _in_a_bump(at: int, sensors: Sensors, playset: Playset, times: Times) -> bool:
    """Whether it was among falls that came close together, in several places or in both armies."""
    falls = [
        (change.at, sensor.figures[0])
        for sensor in sensors.values()
        if sensor.figures and sensor.changes and sensor.changes[-1].at >= at - times.bump_ms
        for change in sensor.between(at - times.bump_ms, at + times.bump_ms)
        if change.to == "hit"
    ]
    for first_at in {fell_at for fell_at, _ in falls if fell_at <= at}:
        figures = [figure for fell_at, figure in falls if first_at <= fell_at <= first_at + times.bump_ms]
        places = {place_of(figure, playset) for figure in figures}
        if len(places) >= PLACES_IN_A_BUMP or len({playset.army_of[figure] for figure in figures}) > 1:
            return True
    return False


def _hand_was_near(army: Army, at: int, sensors: Sensors, times: Times) -> bool:
    first, last = at - times.after_a_hand_ms, at + HAND_SEEN_LATE_MS
    return any(
        change and change.to == "hit"
        for guard in sensors.values()
        if guard.guards == army
        for change in (guard.change_before(first), *guard.between(first, last))
    )
