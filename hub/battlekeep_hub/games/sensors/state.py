"""What every game with sensors keeps, and the facts that change it. Nothing here is ever changed in place."""

from typing import Any, Generic, Literal, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from battlekeep_hub.games.contract import CALLS_KEPT, Level
from battlekeep_hub.games.play_clock import Period
from battlekeep_hub.games.playset.pieces import Playset
from battlekeep_hub.games.playset.words import Words
from battlekeep_hub.games.sensors.roll_call import Question
from battlekeep_hub.games.sensors.sensor import Change, Sensor, Stored
from battlekeep_hub.games.sensors.times import Times
from battlekeep_hub.games.sensors.verdict import Verdicts
from battlekeep_hub.language.text import Text

Phase = Literal["setup", "playing", "paused", "over"]
Score = TypeVar("Score")
NO_WORDS = Text()


class SensorsListed(Stored, frozen=True, tag="listed"):
    """Sensors that are new, or whose wiring or level is. They are stored without their changes."""

    sensors: tuple[Sensor, ...]
    unwired: tuple[str, ...] = ()
    """The keys of sensors to forget."""


class SensorChanged(Stored, frozen=True, tag="sensed"):
    key: str
    change: Change
    level: Level | None = None
    """None if a newer level is already known."""


class Call(Stored, frozen=True, tag="called"):
    """An announcement. It is withdrawn if one of its figures stands again."""

    id: int
    sound: str
    text: Text = NO_WORDS
    late: bool = False
    figures: tuple[str, ...] = ()


class Asking(Stored, frozen=True, tag="asking"):
    """All the questions that are now open."""

    questions: tuple[Question, ...]


class UndoPoint(Stored, frozen=True, tag="changed"):
    """The facts that follow are one change, which Undo takes back whole."""

    id: int
    text: Text
    figures: tuple[str, ...] = ()
    """Those whom it hit, or whom the referee stood up. Undoing it is a player's word on them."""


class Undone(Stored, frozen=True, tag="undo"):
    pass


class UndoPointDropped(Stored, frozen=True, tag="undo-dropped"):
    id: int


class WasOver(Stored, frozen=True, tag="was-over"):
    """There was a result in this period, until a player took it back."""

    period: Period


SharedFact = SensorsListed | SensorChanged | Call | Asking | UndoPoint | Undone | UndoPointDropped | WasOver


class UndoStep(Struct, Generic[Score], frozen=True):
    """The last change, and the score before it."""

    change: UndoPoint
    score: Score
    before: "UndoStep[Score] | None"


class SharedState(Struct, Generic[Score], frozen=True, kw_only=True):
    playset: Playset
    words: Words
    times: Times
    score: Score
    """All that Undo takes back."""
    undo: UndoStep[Score] | None = None
    sensors: dict[str, Sensor] = {}
    calls: tuple[Call, ...] = ()
    questions: tuple[Question, ...] = ()
    last_question: int = 0
    was_over: tuple[Period, ...] = ()

    @property
    def phase(self) -> Phase:
        raise NotImplementedError


State = TypeVar("State", bound=SharedState[Any])


def apply_shared(state: State, fact: SharedFact) -> State:
    match fact:
        case SensorChanged(key, change, level):
            sensor = state.sensors[key].with_change(change)
            if level:
                sensor = replace(sensor, level=level, bypassed=sensor.bypassed and level != "set")
            return replace(state, sensors=state.sensors | {key: sensor})
        case SensorsListed(listed, unwired):
            sensors = {key: sensor for key, sensor in state.sensors.items() if key not in unwired}
            for sensor in listed:
                sensors[sensor.key] = replace(sensor, changes=sensors.get(sensor.key, sensor).changes)
            return replace(state, sensors=sensors)
        case Call():
            return replace(state, calls=(*state.calls, fact)[-CALLS_KEPT:])
        case Asking(questions):
            last_question = max([state.last_question, *(question.id for question in questions)])
            return replace(state, questions=questions, last_question=last_question)
        case UndoPoint():
            return replace(state, undo=UndoStep(fact, state.score, state.undo))
        case Undone():
            assert state.undo
            calls = tuple(call for call in state.calls if call.id != state.undo.change.id)
            return replace(state, score=state.undo.score, undo=state.undo.before, calls=calls)
        case UndoPointDropped(dropped):
            return replace(state, undo=_without(state.undo, dropped))
        case WasOver(period):
            return replace(state, was_over=(*state.was_over, period))


def without_calls_about(state: State, verdicts: Verdicts) -> State:
    """Withdraws the announcement of each of these figures' falls, if it has turned out to be no hit."""
    no_hit = {figure for figure, verdict in verdicts.items() if not verdict.down or verdict.unplugged}
    return replace(state, calls=tuple(call for call in state.calls if no_hit.isdisjoint(call.figures)))


def _without(step: UndoStep[Score] | None, dropped: int) -> UndoStep[Score] | None:
    if step is None or step.change.id < dropped:
        return step
    before = _without(step.before, dropped)
    return before if step.change.id == dropped else replace(step, before=before)
