"""What the journal stores, beside the facts of `sensors/state.py`. Tags and field names are a file format.

A fact is an outcome, never a reason, so an old game can be folded without today's rulings. Times are milliseconds on
the hub's timeline.
"""

from typing import Literal

from battlekeep_hub.games.play_clock import HubWasOff
from battlekeep_hub.games.playset.pieces import Army
from battlekeep_hub.games.sensors.sensor import Stored
from battlekeep_hub.games.sensors.state import SharedFact
from battlekeep_hub.games.sensors.verdict import Verdict


class Roll(Stored, frozen=True):
    id: int
    """0 for a turn that began by itself."""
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


class Play(Stored, frozen=True):
    """A step, or one sign of a shot. A weapon's switch and the hit that follows it are two signs of one shot."""

    by: Literal["weapon", "sensor", "tap", "miss", "step"]
    at: int
    figures: tuple[str, ...] = ()
    """Those whom it felled."""
    army: Army | None = None
    """Who made it. None for whoever's turn it was."""
    begins_turn: bool = False
    """True if it shows that it was that army's turn, whether or not a roll was entered."""


class Turn(Stored, frozen=True):
    """Turns count from 1. Turn 0 is the time before the first."""

    number: int
    began_at: int
    roll: Roll
    plays: tuple[Play, ...] = ()
    shots: int = 0
    shots_that_hit: int = 0
    steps: int = 0
    before: "Turn | None" = None
    """Never stored."""

    @property
    def army(self) -> Army:
        return self.roll.army

    @property
    def points(self) -> int:
        return max(0, self.roll.points - self.shots - self.steps)


class Ending(Stored, frozen=True):
    id: int
    winner: Army | None
    """None for a draw."""
    at: int
    why: Literal["goal", "finish", "time"]
    closed_at: int = 0
    """Nothing that a sensor saw after this time counts."""


class TurnsCounted(Stored, frozen=True, tag="turns"):
    """The first `kept` turns stay, counting turn 0, and these replace the rest."""

    kept: int
    turns: tuple[Turn, ...]


class RollEntered(Stored, frozen=True, tag="roll-entered"):
    """The roll itself is in the `TurnsCounted` beside this."""

    army: Army
    by_tablet: bool


class Judged(Stored, frozen=True, tag="judged"):
    id: int
    verdicts: dict[str, Verdict]


class Ended(Stored, frozen=True, tag="ended"):
    ending: Ending | None
    """None if the result has been taken back."""


class PhaseChanged(Stored, frozen=True, tag="phased"):
    phase: Literal["playing", "paused"]
    at: int


class Placed(Stored, frozen=True, tag="placed"):
    figure: str
    space: int | None
    """None is the walker's circle."""


class Spared(Stored, frozen=True, tag="spared"):
    """It was decided that these figures were not hit. The tablet shows that until the next casualty or roll."""

    id: int
    figures: tuple[str, ...]
    by: Literal["player", "referee"]


class SatOut(Stored, frozen=True, tag="sat-out"):
    """These figures had no working sensor when free fire started, so they are not in the game."""

    figures: tuple[str, ...]


class PlayStopped(Stored, frozen=True, tag="play-stopped"):
    """Play stops here. The army that has lost fewer figures wins, after any roll call."""

    at: int
    why: Literal["finish", "time"]


class ClockSwitched(Stored, frozen=True, tag="clock"):
    running: bool
    at: int


class TimeWarned(Stored, frozen=True, tag="time-warned"):
    pass


class TimeRanOut(Stored, frozen=True, tag="time-ran-out"):
    at: int


Fact = (
    SharedFact | TurnsCounted | RollEntered | Judged | Ended | PhaseChanged | Placed | Spared | SatOut
    | PlayStopped | ClockSwitched | TimeWarned | TimeRanOut | HubWasOff
)  # fmt: skip
