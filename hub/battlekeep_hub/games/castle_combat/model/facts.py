"""What the journal stores. Tags and fields are a file format: add to them, and never change one.

A fact is an outcome, never a reason, so folding an old game needs none of today's rulings. Times are on the hub's
timeline. Turns count from 1, and turn 0 is the time before the first roll.
"""

from typing import Literal

import msgspec

from battlekeep_hub.games.playset.pieces import Army

Level = Literal["set", "hit", "fault", "missing", "offline"]
QuestionKind = Literal["shot", "hand", "own", "bump", "unexplained", "slip", "late"]


class Record(msgspec.Struct, frozen=True, omit_defaults=True):
    pass


class Mark(Record, frozen=True):
    """One sign that a shot was fired. Several may describe the same shot."""

    by: Literal["weapon", "sensor", "tap", "miss"]
    at: int
    figures: tuple[str, ...] = ()


class Knock(Record, frozen=True):
    """A sensor's word that some figures of one army were hit."""

    figures: tuple[str, ...]
    at: int
    turn: int
    tilt: bool = False


class Question(Record, frozen=True):
    id: int
    kind: QuestionKind
    knocks: tuple[Knock, ...]

    @property
    def figures(self) -> tuple[str, ...]:
        return tuple(figure for knock in self.knocks for figure in knock.figures)


class Distrust(Record, frozen=True):
    """A time in which an input's hits do not count. It ends when the input reads set."""

    why: Literal["unset", "bypassed", "fault", "corrected"]
    since: int
    until: int | None = None


class Sensor(Record, frozen=True):
    """What the referee remembers of an input that watches figures or hands."""

    node: str
    input: str
    figures: tuple[str, ...] = ()
    tilt: bool = False
    guards: str | None = None
    level: Level = "offline"
    # Its last word was "hit". Unlike the level, this outlasts a silence.
    sprung: bool = False
    hit_at: int | None = None
    set_at: int | None = None
    # It has been set in this game, so reading hit is news.
    proven: bool = False
    # Its reading hit has had a ruling.
    explained: bool = False
    distrust: Distrust | None = None
    # When its last believed hit happened, and its last distrusted one, which a late "set" may yet bear out.
    believed: int | None = None
    doubted: int | None = None
    # A guard's latest changes, oldest first: when, and whether a hand came.
    hands: tuple[tuple[int, bool], ...] = ()

    @property
    def key(self) -> str:
        return f"{self.node}/{self.input}"


class Phased(Record, frozen=True, tag="phased"):
    phase: Literal["playing", "paused"]
    at: int


class Changed(Record, frozen=True, tag="changed"):
    """The facts that follow are one change, which Undo takes back whole."""

    id: int
    text: str
    # Questions as they stood before this change settled them.
    settles: tuple[Question, ...] = ()


class Undone(Record, frozen=True, tag="undone"):
    pass


class Rolled(Record, frozen=True, tag="rolled"):
    id: int
    army: Army
    at: int
    # The roll's total, or the most that it can have been if `known` is false.
    points: int
    known: bool = True
    dice: tuple[int, ...] = ()
    # Both dice, if the tablet rolled them, even when the army may use only one.
    drawn: tuple[int, ...] = ()


class Charged(Record, frozen=True, tag="charged"):
    """A turn's firing as it now stands: the signs, the shots that they make, and how many of those hit."""

    turn: int
    marks: tuple[Mark, ...]
    shots: int
    hits: int


class Moved(Record, frozen=True, tag="moved"):
    figure: str
    # None is the walker's circle.
    space: int | None
    # When, if this was a step and so cost a point.
    step_at: int | None = None


class Fell(Record, frozen=True, tag="fell"):
    id: int
    figures: tuple[str, ...]
    at: int
    turn: int


class Restored(Record, frozen=True, tag="restored"):
    figures: tuple[str, ...]


class Overruled(Record, frozen=True, tag="overruled"):
    """A player had the last word on these figures."""

    figures: tuple[str, ...]
    at: int


class Tapped(Record, frozen=True, tag="tapped"):
    """The players were at the table."""

    at: int


class Asked(Record, frozen=True, tag="asked"):
    """A new question, or a new form of an open one."""

    question: Question


class Closed(Record, frozen=True, tag="closed"):
    question: int


class Called(Record, frozen=True, tag="called"):
    """An announcement. It stays true while its figures are down and its question is open."""

    id: int
    sound: str
    text: str = ""
    late: bool = False
    figures: tuple[str, ...] = ()
    question: int | None = None


class Noted(Record, frozen=True, tag="noted"):
    sensors: tuple[Sensor, ...]
    # The keys of inputs that have left the table file.
    unwired: tuple[str, ...] = ()


class Timed(Record, frozen=True, tag="timed"):
    """Starts a timer or, with no time, ends it. It is WIN, SHOT, or the key of a tilted walker's sensor."""

    timer: str
    until: int | None = None


WIN = "win"
SHOT = "shot"

Fact = (
    Phased | Changed | Undone | Rolled | Charged | Moved | Fell | Restored
    | Overruled | Tapped | Asked | Closed | Called | Noted | Timed
)  # fmt: skip
