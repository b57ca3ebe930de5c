"""What the journal stores. Tags and field names are a file format: add to them, and rename only with `name=`.

A fact is an outcome, never a reason, so an old game can be folded without today's rulings. Times are milliseconds on
the hub's timeline. Turns count from 1, and turn 0 is the time before the first roll.
"""

from typing import Literal

from msgspec import Struct, field

from battlekeep_hub.games.play_clock import HubWasOff
from battlekeep_hub.games.playset.pieces import Army
from battlekeep_hub.games.sensors.accidents import Hit
from battlekeep_hub.games.sensors.known import SensorsUpdated

QuestionKind = Literal["shot", "hand", "own", "bump", "unexplained", "slip", "late", "put-back"]
# In these kinds nobody knows when the figures fell. A later event that gives the time replaces the question.
UNTIMED = ("unexplained", "late")


class Stored(Struct, frozen=True, omit_defaults=True):
    """The base of every fact, and of what facts hold."""


class ShotSign(Stored, frozen=True):
    """One sign that a shot was fired. A weapon's switch and the hit that follows it are two signs of one shot."""

    by: Literal["weapon", "sensor", "tap", "miss"]
    at: int
    figures: tuple[str, ...] = ()


class Question(Stored, frozen=True):
    id: int
    kind: QuestionKind
    hits: tuple[Hit, ...] = field(name="knocks")

    @property
    def figures(self) -> tuple[str, ...]:
        return tuple(figure for hit in self.hits for figure in hit.figures)


class PhaseChanged(Stored, frozen=True, tag="phased"):
    phase: Literal["playing", "paused"]
    at: int


class UndoPoint(Stored, frozen=True, tag="changed"):
    """The facts that follow are one change, which Undo takes back whole."""

    id: int
    text: str
    settles: tuple[Question, ...] = ()
    """The questions that this change closed, so that Undo can ask them again."""


class Undone(Stored, frozen=True, tag="undone"):
    pass


class Rolled(Stored, frozen=True, tag="rolled"):
    id: int
    army: Army
    at: int
    points: int
    known: bool = True
    """False if nobody entered the roll. `points` is then the most that it can have been."""
    dice: tuple[int, ...] = ()
    drawn: tuple[int, ...] = ()
    """Both dice, if the tablet rolled them, even when the army may use only one."""
    bonus: int = 0
    """How many of `points` are the army's bonus, and not from the dice."""


class ShotsCounted(Stored, frozen=True, tag="charged"):
    """A turn's firing as it now stands. Each shot costs the turn a point."""

    turn: int
    signs: tuple[ShotSign, ...] = field(name="marks")
    shots: int
    shots_that_hit: int = field(name="hits")


class Moved(Stored, frozen=True, tag="moved"):
    figure: str
    space: int | None
    """None is the walker's circle."""
    step_at: int | None = None
    """Given for a step, which costs a point, and not for a correction."""


class Casualty(Stored, frozen=True, tag="fell"):
    id: int
    figures: tuple[str, ...]
    at: int
    turn: int


class Restored(Stored, frozen=True, tag="restored"):
    figures: tuple[str, ...]


class Spared(Stored, frozen=True, tag="spared"):
    """It was decided that these figures were not hit. The tablet shows that until the next casualty or roll."""

    id: int
    figures: tuple[str, ...]
    by: Literal["player", "referee"]


class PlayerRuled(Stored, frozen=True, tag="overruled"):
    """A player said whether these figures stand. No event from before that may change it."""

    figures: tuple[str, ...]
    at: int


class PlayerTapped(Stored, frozen=True, tag="tapped"):
    """Stored with every tap. It shows that the players were at the table."""

    at: int


class QuestionAsked(Stored, frozen=True, tag="asked"):
    """A new question, or a new form of an open one."""

    question: Question


class QuestionClosed(Stored, frozen=True, tag="closed"):
    question: int


class Call(Stored, frozen=True, tag="called"):
    """An announcement. It is withdrawn if one of its figures is restored, or its question is closed."""

    id: int
    sound: str
    text: str = ""
    late: bool = False
    figures: tuple[str, ...] = ()
    question: int | None = None


class SatOut(Stored, frozen=True, tag="sat-out"):
    """These figures had no working sensor when free fire started, so they are not in the game."""

    figures: tuple[str, ...]


class Stopped(Stored, frozen=True, tag="stopped"):
    """The game ends here, and the army that has lost fewer figures wins."""

    id: int
    at: int
    why: Literal["finish", "time"]


class ClockSwitched(Stored, frozen=True, tag="clock"):
    running: bool
    at: int


class TimeWarned(Stored, frozen=True, tag="time-warned"):
    pass


class TimeUp(Stored, frozen=True, tag="time-up"):
    id: int
    at: int


class TimerSet(Stored, frozen=True, tag="timed"):
    """Starts a timer or, with no time, stops it. Its name is one of those below, or a tilted walker's sensor key."""

    timer: str
    due_at: int | None = field(default=None, name="until")


# Runs while the fanfare waits to see whether the winning hit was part of a bump.
WIN_TIMER = "win"
# Runs after a weapon has fired the turn's last point, while a Hit or Miss tap may still describe that shot.
LAST_SHOT_TIMER = "shot"
# Runs while the referee waits to see whether a figure who was put back stays so.
PUT_BACK_TIMER = "put-back"

Fact = (
    PhaseChanged | UndoPoint | Undone | Rolled | ShotsCounted | Moved | Casualty | Restored | Spared | PlayerRuled
    | PlayerTapped | QuestionAsked | QuestionClosed | Call | SensorsUpdated | TimerSet
    | SatOut | Stopped | ClockSwitched | TimeWarned | TimeUp | HubWasOff
)  # fmt: skip
