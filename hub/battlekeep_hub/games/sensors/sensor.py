"""What a game knows of one sensor, and how each event and reading changes that.

docs/architecture.md has a picture of the states. `Sensor` and `Distrust` are stored in the journal, so a field that
has another `name=` keeps that name on disk.
"""

from collections.abc import Collection, Mapping
from enum import Enum, auto
from typing import Literal, Self

from msgspec import Struct, field
from msgspec.structs import replace

from battlekeep_common.protocol.wiring import DEFAULT_HOLD_MS, InputSpec
from battlekeep_hub.games.contract import Level, Reading
from battlekeep_hub.games.playset.pieces import ARMY_OF, WALKERS

GUARD_CHANGES_KEPT = 16
FIGURE_CHANGES_KEPT = 8

WHY_IGNORED = {
    "unset": "it was not set at Start, so its figures are scored by tap until it reads set",
    "bypassed": "it was moved to tap scoring until it reads set",
    "fault": "it has a fault, so its figures are scored by tap until it reads set",
    "corrected": "a player took its last hit back, and it has not been set since",
    "put-back": "it belongs to a fall that was taken back",
}


class SensorState(Enum):
    NEVER_SET = auto()
    """It has not been seen set in this game, so reading hit means nothing yet."""
    SET = auto()
    """It is ready, and its next hit counts."""
    HIT_UNEXPLAINED = auto()
    """It reads hit, and the game has not ruled on that: no event came, or it came during a pause."""
    HIT_JUDGED = auto()
    """It reads hit, and the game has scored that or asked about it."""
    TAKEN_BACK = auto()
    """Its last hit was taken back. Further hits are ignored until it is set again."""
    BY_TAP = auto()
    """It was not set at Start, has a fault or was bypassed. Its figures are scored by tap until it is set."""


class Distrust(Struct, frozen=True, omit_defaults=True):
    """A period in which a sensor's hits are ignored. It ends when the sensor reads set."""

    why: Literal["unset", "bypassed", "fault", "corrected", "put-back"]
    began_at: int = field(name="since")
    ended_at: int | None = field(default=None, name="until")


class Sensor(Struct, frozen=True, omit_defaults=True):
    """An input that watches figures, or that guards an army's targets against hands."""

    node: str
    input: str
    figures: tuple[str, ...] = ()
    tilt: bool = False
    guards: str | None = None
    level: Level = "offline"
    last_said_hit: bool = field(default=False, name="sprung")
    """True if it read hit when last heard of. Unlike `level`, this is kept while its node is offline."""
    hit_at: int | None = None
    set_at: int | None = None
    was_set: bool = field(default=False, name="proven")
    """True once it has been set in this game."""
    hit_was_judged: bool = field(default=False, name="explained")
    """True once the game has ruled on its present hit level, so that it is not asked about twice."""
    distrust: Distrust | None = None
    trusted_hit_at: int | None = field(default=None, name="believed")
    """The time of its last hit that was not ignored."""
    ignored_hit_at: int | None = field(default=None, name="doubted")
    """When the last ignored hit happened. A late "set" event may yet show that it should count."""
    changes: tuple[tuple[int, bool], ...] = field(default=(), name="hands")
    """Its latest events, oldest first: when each happened, and True for a hit, or for a hand that came."""
    struck: bool = False
    """True for a switch that is only struck in passing. It reads set whether or not its target is."""
    cable: str | None = None
    """Its cable, if it reads hit while that is unplugged."""

    @property
    def key(self) -> str:
        return f"{self.node}/{self.input}"

    @property
    def state(self) -> SensorState:
        if self.why_ignored not in (None, "corrected"):
            return SensorState.BY_TAP
        if not self.was_set:
            return SensorState.NEVER_SET
        if self.why_ignored:
            return SensorState.TAKEN_BACK
        if not self.last_said_hit:
            return SensorState.SET
        return SensorState.HIT_JUDGED if self.hit_was_judged else SensorState.HIT_UNEXPLAINED

    @property
    def is_working(self) -> bool:
        was_set_and_is_online = self.was_set and self.level in ("set", "hit")
        return was_set_and_is_online and (self.distrust is None or self.state is not SensorState.BY_TAP)

    @property
    def has_reported_set(self) -> bool:
        return any(not is_hit for _, is_hit in self.changes)

    @property
    def why_ignored(self) -> str | None:
        """Why its hits are ignored now, as a key of WHY_IGNORED."""
        return self.distrust.why if self.distrust and self.distrust.ended_at is None else None

    def hit_times(self) -> set[int]:
        """When the hits that it remembers happened, apart from those that were ignored."""
        if self.trusted_hit_at is None:
            return set()
        earlier = (at for at, is_hit in self.changes if is_hit and at < self.trusted_hit_at)
        return {self.trusted_hit_at, *(at for at in earlier if self.why_ignored_at(at) in (None, "put-back"))}

    def remembers(self, at: int) -> bool:
        """Whether `changes` still holds every event since that time."""
        return len(self.changes) < FIGURE_CHANGES_KEPT or self.changes[0][0] <= at

    def why_ignored_at(self, at: int) -> str | None:
        period = self.distrust
        if period and period.began_at <= at and (period.ended_at is None or at < period.ended_at):
            return period.why
        return None

    def may_be_slipping(self, at: int, slipping_ms: int) -> bool:
        """Whether its last hit was taken back, and it had only just been set again at that time."""
        period = self.distrust
        if not period or period.why not in ("corrected", "put-back") or period.ended_at is None:
            return False
        if period.why == "put-back" and self.figures[0] in WALKERS:
            return False  # He has no catch to slip, and may well be lifted again for his next step.
        return 0 <= at - period.ended_at <= slipping_ms

    # What the node says of it

    def reads_hit(self, at: int) -> Self:
        if self.last_said_hit and self.trusted_hit_at is not None and at < self.trusted_hit_at:
            return replace(self, level="hit")
        return replace(self, level="hit", last_said_hit=True, hit_at=at, hit_was_judged=False)

    def reads_set(self, at: int, latest: bool = True) -> Self:
        """`latest` is false if a newer event has already arrived. This one can then only end a `Distrust`."""
        sensor, period = self, self.distrust
        if period and (at >= period.began_at or (latest and period.ended_at is None)):
            ended_at = max(at, period.began_at) if period.ended_at is None else min(at, period.ended_at)
            sensor = replace(self, distrust=replace(period, ended_at=ended_at))
        if not latest:
            return sensor
        # If it already read set, a late event must not move `set_at` back.
        if not self.last_said_hit and self.set_at is not None:
            at = max(at, self.set_at)
        return replace(sensor, level="set", last_said_hit=False, was_set=True, hit_was_judged=False, set_at=at)

    def with_change(self, at: int, is_hit: bool) -> Self:
        changes = sorted([*self.changes, (at, is_hit)], key=lambda change: change[0])
        kept = GUARD_CHANGES_KEPT if self.guards else FIGURE_CHANGES_KEPT
        return replace(self, changes=tuple(changes[-kept:]))

    def after_reading(self, reading: Reading, now: int) -> Self:
        """The sensor after a status. It is this same object if the status says nothing new."""
        sensor, level = self, reading.level
        # While a guard's events are on their way, wait for them: they tell when the hand came or went.
        if self.guards and reading.settled and level == ("set" if self.changes and self.changes[-1][1] else "hit"):
            sensor = self.with_change(now, level == "hit")
        if level == self.level:
            return sensor
        if self.guards:
            return replace(sensor, level=level)
        if level == "set" and (self.state is not SensorState.SET or self.set_at is None):
            return self.reads_set(now)
        if level == "hit" and not self.last_said_hit:
            return self.reads_hit(now)
        if level == "fault" and self.state is not SensorState.BY_TAP:
            sensor = self.scored_by_tap("fault", now)
        return replace(sensor, level=level)

    # What the game decides of it

    def at_start(self, at: int) -> Self:
        """Distrust it if it reads hit. An offline one stays trusted: a hit event will show that it was set."""
        if self.level == "hit" and not self.why_ignored:
            return replace(self, distrust=Distrust("unset", at if self.hit_at is None else self.hit_at))
        return replace(self, was_set=self.level == "set")

    def with_trusted_hit(self, at: int) -> Self:
        # A hit from before it was last set does not explain why it reads hit now.
        explains_level = self.last_said_hit and (self.set_at is None or at >= self.set_at or self.hit_at == at)
        sensor = replace(self, was_set=True, hit_was_judged=self.hit_was_judged or explains_level)
        if self.trusted_hit_at is not None and at < self.trusted_hit_at:
            return sensor
        return replace(sensor, trusted_hit_at=at, hit_at=at if explains_level or self.hit_at is None else self.hit_at)

    def taken_back(self) -> Self:
        if self.hit_at is None or self.why_ignored:
            return self
        return replace(self, distrust=Distrust("corrected", self.hit_at, None if self.last_said_hit else self.set_at))

    def put_back(self, fell_at: int, set_at: int) -> Self:
        return self if self.why_ignored else replace(self, distrust=Distrust("put-back", fell_at, set_at))

    def scored_by_tap(self, why: Literal["bypassed", "fault"], now: int) -> Self:
        return replace(
            self, distrust=Distrust(why, self.distrust.began_at if self.distrust and self.why_ignored else now)
        )


Sensors = Mapping[str, Sensor]


def sensor_for(known: Sensors, node: str, name: str, spec: InputSpec, left_out: Collection[str]) -> Sensor | None:
    """What is known of an input, or None if it guards nothing and watches no figure of this game.

    An input whose wiring has changed starts afresh.
    """
    figures = tuple(dict.fromkeys(figure for figure in spec.figures if figure in ARMY_OF and figure not in left_out))
    if not figures and not spec.guards:
        return None
    sensor, tilt = known.get(f"{node}/{name}"), spec.sensor == "tilt"
    if not sensor or (sensor.figures, sensor.tilt, sensor.guards) != (figures, tilt, spec.guards):
        sensor = Sensor(node, name, figures, tilt, spec.guards)
    # The manual wires a struck switch to read high when set, with a shorter hold than usual.
    short_hold = spec.hold_ms is not None and spec.hold_ms < DEFAULT_HOLD_MS["switch"]
    struck = spec.sensor == "switch" and spec.set_level == "high" and short_hold
    cable = spec.cable if spec.set_level == "low" else None
    return sensor if (sensor.struck, sensor.cable) == (struck, cable) else replace(sensor, struck=struck, cable=cable)
