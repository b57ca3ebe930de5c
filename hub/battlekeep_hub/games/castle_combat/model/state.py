"""A game at one moment. Nothing here is ever changed in place, so states share all that they have in common."""

from typing import Literal

import msgspec

from battlekeep_hub.games.castle_combat.model.facts import Called, Changed, Fell, Mark, Phased, Question, Rolled, Sensor
from battlekeep_hub.games.castle_combat.model.options import Options
from battlekeep_hub.games.contract import Json
from battlekeep_hub.games.playset.pieces import ARMIES, ARMY_OF, FIGURES, Army

Phase = Literal["setup", "playing", "paused", "over"]


class Turn(msgspec.Struct, frozen=True):
    number: int
    roll: Rolled
    before: "Turn | None"
    marks: tuple[Mark, ...] = ()
    shots: int = 0
    hits: int = 0
    # When each step was taken.
    steps: tuple[int, ...] = ()

    @property
    def army(self) -> Army:
        return self.roll.army

    @property
    def points(self) -> int:
        return max(0, self.roll.points - self.shots - len(self.steps))


class Win(msgspec.Struct, frozen=True):
    id: int
    army: Army
    at: int


class Score(msgspec.Struct, frozen=True):
    """All that Undo takes back."""

    turn: Turn | None = None
    fallen: dict[str, Fell] = {}
    # Walkers on the path. One who is hit keeps his entry, so that he can be restored to it.
    spaces: dict[str, int] = {}
    counting_misses: bool = False
    win: Win | None = None


class Undo(msgspec.Struct, frozen=True):
    change: Changed
    score: Score
    before: "Undo | None"


class State(msgspec.Struct, frozen=True):
    players: dict[Army, str]
    options: Options
    armies: dict[Army, tuple[str, ...]]
    began: int
    score: Score = Score()
    undo: Undo | None = None
    # Each army's undone tablet rolls. The last is its next.
    owed_dice: dict[Army, tuple[tuple[int, ...], ...]] = {}
    phases: tuple[Phased, ...] = ()
    questions: tuple[Question, ...] = ()
    last_question: int = 0
    calls: tuple[Called, ...] = ()
    sensors: dict[str, Sensor] = {}
    timers: dict[str, int] = {}
    # When a player last ruled on each figure, and last tapped anything.
    overruled: dict[str, int] = {}
    tapped: int = 0

    @property
    def phase(self) -> Phase:
        if self.score.win:
            return "over"
        return self.phases[-1].phase if self.phases else "setup"

    @property
    def turn_number(self) -> int:
        return self.score.turn.number if self.score.turn else 0

    def standing(self, figures: tuple[str, ...]) -> tuple[str, ...]:
        fallen = self.score.fallen
        return tuple([figure for figure in figures if figure not in fallen])

    def turn(self, number: int) -> Turn | None:
        """That turn or, if it has been undone, the present one."""
        turn = self.score.turn
        while turn and turn.number > number:
            turn = turn.before
        return turn

    def turn_at(self, at: int) -> Turn | None:
        turn = self.score.turn
        while turn and turn.roll.at > at:
            turn = turn.before
        return turn

    def phase_at(self, at: int) -> Phased | None:
        """The last Start, Pause or Resume up to that time."""
        return next((phased for phased in reversed(self.phases) if phased.at <= at), None)


def new(setup: Json, at: int) -> State:
    options = msgspec.convert(setup["options"], Options)
    playing = [figure for figure in FIGURES if figure not in options.left_out]
    armies = {army: tuple(figure for figure in playing if ARMY_OF[figure] == army) for army in ARMIES}
    return State(dict(setup["players"]), options, armies, at)
