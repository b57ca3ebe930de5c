"""A game at one moment. Nothing here is ever changed in place, so each fact makes a new state that shares the rest."""

from typing import Literal

import msgspec

from battlekeep_hub.games.castle_combat.model.facts import (
    Call,
    Casualty,
    PhaseChanged,
    Question,
    Rolled,
    ShotSign,
    Spared,
    Stopped,
    UndoPoint,
)
from battlekeep_hub.games.castle_combat.model.options import Options
from battlekeep_hub.games.contract import Json
from battlekeep_hub.games.names import name_key
from battlekeep_hub.games.play_clock import PlayClock
from battlekeep_hub.games.playset.pieces import ARMIES, ARMY_OF, FIGURES, Army
from battlekeep_hub.games.playset.words import COLOURS, Owners
from battlekeep_hub.games.sensors.sensor import Sensor
from battlekeep_hub.games.sensors.times import Times

Phase = Literal["setup", "playing", "paused", "over"]


class Turn(msgspec.Struct, frozen=True):
    number: int
    roll: Rolled
    before: "Turn | None"
    signs: tuple[ShotSign, ...] = ()
    shots: int = 0
    shots_that_hit: int = 0
    steps: tuple[int, ...] = ()
    """When each step was taken."""

    @property
    def army(self) -> Army:
        return self.roll.army

    @property
    def points(self) -> int:
        return max(0, self.roll.points - self.shots - len(self.steps))


class Ending(msgspec.Struct, frozen=True):
    id: int
    winner: Army | None
    """None for a draw."""
    at: int
    why: Literal["goal", "finish", "time"]

    def rests_on(self, figure: str) -> bool:
        """Whether the result could change if this figure turned out to be standing, or down."""
        return self.why != "goal" or ARMY_OF[figure] != self.winner


class Score(msgspec.Struct, frozen=True):
    """All that Undo takes back."""

    turn: Turn | None = None
    fallen: dict[str, Casualty] = {}
    spaces: dict[str, int] = {}
    """The walkers who are on the path. One who is hit keeps his space here, so that he can be restored to it."""
    counting_misses: bool = False
    stopped: Stopped | None = None
    ending: Ending | None = None
    spared: Spared | None = None


class UndoStep(msgspec.Struct, frozen=True):
    """The last change, and the score before it."""

    change: UndoPoint
    score: Score
    before: "UndoStep | None"


class State(msgspec.Struct, frozen=True):
    players: dict[Army, str]
    options: Options
    armies: dict[Army, tuple[str, ...]]
    began_at: int
    times: Times
    names: Owners
    """What each army is called in sentences: its player's name, unless both have the same."""
    score: Score = Score()
    undo: UndoStep | None = None
    undone_dice: dict[Army, tuple[tuple[int, ...], ...]] = {}
    """Each army's tablet rolls that were undone. Its next tablet roll repeats the last of them."""
    phases: tuple[PhaseChanged, ...] = ()
    questions: tuple[Question, ...] = ()
    last_question: int = 0
    calls: tuple[Call, ...] = ()
    sensors: dict[str, Sensor] = {}
    timers: dict[str, int] = {}
    player_ruled_at: dict[str, int] = {}
    tapped_at: int = 0
    sitting_out: tuple[str, ...] = ()
    clock: PlayClock = PlayClock()
    warned: bool = False
    time_up: Stopped | None = None
    """Outside the score, since Undo cannot turn the clock back."""

    @property
    def phase(self) -> Phase:
        if self.score.ending:
            return "over"
        return self.phases[-1].phase if self.phases else "setup"

    @property
    def turn_number(self) -> int:
        return self.score.turn.number if self.score.turn else 0

    @property
    def not_playing(self) -> tuple[str, ...]:
        return self.options.left_out + self.sitting_out

    @property
    def asked_about(self) -> set[str]:
        return {figure for question in self.questions for figure in question.figures}

    def standing(self, figures: tuple[str, ...]) -> tuple[str, ...]:
        fallen = self.score.fallen
        return tuple([figure for figure in figures if figure not in fallen])

    def is_down_unconfirmed(self, figure: str) -> bool:
        """Whether he is a casualty on a sensor's word alone: no player has tapped or answered for him since."""
        casualty = self.score.fallen.get(figure)
        return casualty is not None and self.player_ruled_at.get(figure, -1) < casualty.at

    def turn(self, number: int) -> Turn | None:
        """The turn with that number or, if it has been undone, the latest one."""
        turn = self.score.turn
        while turn and turn.number > number:
            turn = turn.before
        return turn

    def turn_at(self, at: int) -> Turn | None:
        turn = self.score.turn
        while turn and turn.roll.at > at:
            turn = turn.before
        return turn

    def phase_at(self, at: int) -> PhaseChanged | None:
        """The last Start, Pause or Resume up to that time."""
        return next((change for change in reversed(self.phases) if change.at <= at), None)


def new(setup: Json, at: int) -> State:
    options = msgspec.convert(setup["options"], Options)
    playing = [figure for figure in FIGURES if figure not in options.left_out]
    armies = {army: tuple(figure for figure in playing if ARMY_OF[figure] == army) for army in ARMIES}
    players, times = dict(setup["players"]), msgspec.convert(setup.get("referee", {}), Times)
    names = COLOURS if name_key(players["red"]) == name_key(players["blue"]) else players
    return State(players, options, armies, at, times, names)
