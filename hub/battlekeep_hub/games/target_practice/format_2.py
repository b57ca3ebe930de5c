"""Opens games from a journal of format 2, whose referee stored other facts. Nothing new is written this way.

Each such fact is folded as its nearest of today. Its casualties count as a player's word, so no score changes.
"""

from msgspec.structs import asdict, replace

from battlekeep_hub.games.sensors.doubts import place_of
from battlekeep_hub.games.sensors.format_2 import SensorsNoted, apply_noted
from battlekeep_hub.games.sensors.sensor import Stored
from battlekeep_hub.games.sensors.state import Call, UndoPoint, UndoPointDropped
from battlekeep_hub.games.sensors.verdict import STANDING, Fall, Verdict
from battlekeep_hub.games.target_practice import facts
from battlekeep_hub.games.target_practice import state as fold
from battlekeep_hub.games.target_practice.state import State

PLACES_IN_A_BUMP = 4


class Fell(Stored, frozen=True, tag="fell"):
    go: int
    figure: str
    at: int
    points: int
    by: str


class Restored(Stored, frozen=True, tag="restored"):
    go: int
    figure: str


class GoCancelled(Stored, frozen=True, tag="go-cancelled"):
    pass


class Undoable(UndoPoint, frozen=True, tag="undoable"):
    pass


class TakenBack(UndoPointDropped, frozen=True, tag="undone"):
    """Other facts beside it did the undoing."""


class Called(Call, frozen=True, tag="call"):
    pass


class TimerSet(Stored, frozen=True, tag="put-back-timer"):
    pass


Fact = Fell | Restored | GoCancelled | Undoable | TakenBack | Called | TimerSet | SensorsNoted


def apply(state: State, fact: Fact | facts.Fact) -> State:
    """Folds a fact of any format."""
    match fact:
        case SensorsNoted():
            return apply_noted(state, fact)
        case Fell(go, figure, at, points, by):
            # One millisecond tells a tap from a sensor's hit, for `_with_bumps_marked`.
            verdict = Verdict((Fall(at),), said_at=at if by == "sensor" else at + 1)
            state = fold.apply(state, facts.Judged(go, {figure: verdict}, {figure: points}))
            return _with_bumps_marked(state, go)
        case Restored(go, figure):
            return _with_bumps_marked(fold.apply(state, facts.Judged(go, {figure: STANDING}, {})), go)
        case GoCancelled():
            return fold.with_goes(state, *state.goes[:-1])
        case Called():
            return fold.apply(state, Call(**asdict(fact)))
        case TimerSet():
            return state
    return fold.apply(state, fact)


def _with_bumps_marked(state: State, number: int) -> State:
    """A go with a bump set no best. That format did not store one, and took it for four places, or both armies."""
    go, playset = state.goes[number], state.playset
    fell_at = {f: v.falls[0].at for f, v in go.verdicts.items() if v.down and v.said_at == v.falls[0].at}
    hits = [sensor for sensor in state.sensors.values() if sensor.figures and sensor.figures[0] in fell_at]
    verdicts = {}
    for figure, at in fell_at.items():
        together = [hit for hit in hits if 0 <= fell_at[hit.figures[0]] - at <= state.times.bump_ms]
        places = {place_of(hit.figures[0], playset) for hit in together}
        armies = {playset.army_of[hit.figures[0]] for hit in together if not hit.tilt}
        is_bump = len(places) >= PLACES_IN_A_BUMP or len(armies) > 1
        verdicts[figure] = replace(go.verdicts[figure], falls=(Fall(at, "bump" if is_bump else None),))
    return fold.apply(state, facts.Judged(number, verdicts, {figure: go.fallen[figure] for figure in verdicts}))
