"""What a game knows of one sensor: what it watches, its level, and when that changed."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Mapping
from typing import Literal, NamedTuple, Self

from msgspec import Struct
from msgspec.structs import replace

from battlekeep_common.protocol.wiring import DEFAULT_HOLD_MS, InputSpec
from battlekeep_hub.games.contract import Level

# More than a long game needs. The limit is for a sensor that flaps all night.
CHANGES_KEPT = 500
# A time that is earlier than any on the hub's timeline.
BEFORE_THE_GAME = -1


class Stored(Struct, frozen=True, omit_defaults=True):
    """The base of every fact, and of what facts hold. Their tags and field names are the journal's format."""


class Change(NamedTuple):
    at: int
    to: Literal["hit", "set", "unready"]
    """For a guard, `hit` is a hand. A sensor that is `unready` is not believed until it reads set."""
    timed: bool = True
    """False if nobody knows when it happened. `at` is then when it was found."""


class Sensor(Stored, frozen=True):
    """An input that watches figures, or that guards an army's targets against hands."""

    node: str
    input: str
    figures: tuple[str, ...] = ()
    guards: str | None = None
    tilt: bool = False
    struck: bool = False
    """True for a switch that is only struck in passing. It reads set whether or not its target is."""
    cable: str | None = None
    """Its cable, if it reads hit while that is unplugged."""
    level: Level = "offline"
    bypassed: bool = False
    """A player has said "But it is set", and it has not read set since."""
    changes: tuple[Change, ...] = ()
    """In the order in which they happened, whatever the order of their arrival."""

    @property
    def key(self) -> str:
        return f"{self.node}/{self.input}"

    @property
    def is_working(self) -> bool:
        """Whether it is online, and has been set in this game and since any fault."""
        if self.level != "hit" or not self.changes:
            return self.level == "set"
        return self.changes[-1].to != "unready" and self.changes[-1].at != BEFORE_THE_GAME

    def between(self, first: int, last: int) -> tuple[Change, ...]:
        return self.changes[bisect_left(self.changes, (first,)) : bisect_right(self.changes, (last + 1,))]

    def change_before(self, at: int) -> Change | None:
        """Its last change up to that time."""
        index = bisect_right(self.changes, (at + 1,))
        return self.changes[index - 1] if index else None

    def with_change(self, change: Change) -> Self:
        index = bisect_right(self.changes, (change.at + 1,))
        return replace(self, changes=(*self.changes[:index], change, *self.changes[index:])[-CHANGES_KEPT:])


Sensors = Mapping[str, Sensor]


def sensor_for(known: Sensors, node: str, name: str, spec: InputSpec, watched: Collection[str]) -> Sensor | None:
    """What is known of an input, or None if it guards nothing and watches none of these figures.

    An input that now watches other figures starts afresh.
    """
    figures = tuple(dict.fromkeys(figure for figure in spec.figures if figure in watched))
    if not figures and not spec.guards:
        return None
    sensor = known.get(f"{node}/{name}")
    if not sensor or (sensor.figures, sensor.guards) != (figures, spec.guards):
        sensor = Sensor(node, name, figures, spec.guards)
    # The manual wires a struck switch to read high when set, with a shorter hold than usual.
    short_hold = spec.hold_ms is not None and spec.hold_ms < DEFAULT_HOLD_MS["switch"]
    struck = spec.sensor == "switch" and spec.set_level == "high" and short_hold
    cable = spec.cable if spec.set_level == "low" else None
    return replace(sensor, tilt=spec.sensor == "tilt", struck=struck, cable=cable)
