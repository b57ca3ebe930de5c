"""Signs that a figure fell by accident: a hand near him, or a bump of the table."""

from collections.abc import Collection

from msgspec import Struct

from battlekeep_hub.games.playset.pieces import ARMIES, ARMY_OF, WALKERS, WALL, Army
from battlekeep_hub.games.sensors.sensor import Sensor, Sensors

SENSORS_IN_A_BUMP = 4


class Hit(Struct, frozen=True, omit_defaults=True):
    """One sensor's report that some figures of one army fell. It is stored in the journal."""

    figures: tuple[str, ...]
    at: int
    turn: int
    tilt: bool = False
    """True if a tilt sensor, or any sensor on a walker, reported it. False if a target did."""

    @property
    def army(self) -> Army:
        return ARMY_OF[self.figures[0]]

    @property
    def is_walker(self) -> bool:
        return all(figure in WALKERS for figure in self.figures)

    def only(self, figures: Collection[str]) -> "list[Hit]":
        """This hit on just those figures, or an empty list if it is on none of them."""
        kept = tuple(figure for figure in self.figures if figure in figures)
        return [Hit(kept, self.at, self.turn, self.tilt)] if kept else []


def hand_near(sensors: Sensors, army: Army, at: int, after_a_hand_ms: int, reporting_node: str) -> bool:
    """Whether a guard saw a hand at that army's targets at that time, or just before it."""
    for guard in _guards_of(sensors, army):
        last = next((change for change in reversed(guard.changes) if change[0] <= at), None)
        if last is None:
            continue
        changed_at, hand_came = last
        if not hand_came:
            if at - changed_at <= after_a_hand_ms:
                return True
        elif last != guard.changes[-1] or _would_have_seen_it_go(guard, reporting_node):
            return True
    return False


def hand_between(sensors: Sensors, army: Army, from_at: int, to_at: int) -> bool:
    """Whether a hand came to that army's targets, or left them, in that period."""
    return any(from_at <= at <= to_at for guard in _guards_of(sensors, army) for at, _ in guard.changes)


def _guards_of(sensors: Sensors, army: Army) -> list[Sensor]:
    return [sensor for sensor in sensors.values() if sensor.guards == army]


def _would_have_seen_it_go(guard: Sensor, reporting_node: str) -> bool:
    """Whether the guard works. One that seems offline does, if its own node has just reported this hit."""
    return guard.level in ("set", "hit") or (guard.level != "fault" and guard.node == reporting_node)


def place_of(figures: tuple[str, ...]) -> str:
    """One ball can bring down the whole wall, so that is one place. So is a figure with two sensors."""
    return "wall" if WALL.issuperset(figures) else min(figures)


def is_bump(hits: list[Hit]) -> bool:
    """Whether these hits, which came close together, are more than one ball could do."""
    places = {place_of(hit.figures) for hit in hits}
    armies_with_a_target_hit = {hit.army for hit in hits if not hit.tilt}
    return len(places) >= SENSORS_IN_A_BUMP or len(armies_with_a_target_hit) == len(ARMIES)
