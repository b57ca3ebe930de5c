"""A game at one moment, and how each fact changes it. This is bookkeeping, and decides nothing."""

from typing import Any, Literal

import msgspec
from msgspec.structs import replace

from battlekeep_hub.games.contract import CALLS_KEPT, Json
from battlekeep_hub.games.play_clock import HubWasOff, Period, PlayClock
from battlekeep_hub.games.requests import seated
from battlekeep_hub.games.sensors.known import SensorsUpdated
from battlekeep_hub.games.sensors.sensor import Sensor
from battlekeep_hub.games.sensors.times import Times
from battlekeep_hub.games.target_practice import facts
from battlekeep_hub.games.target_practice.setup import Options


class Go(msgspec.Struct, frozen=True):
    number: int
    player: str
    """His id, such as `p1`."""
    figures: tuple[str, ...]
    earlier_best: int | None
    clock: PlayClock
    fallen: dict[str, facts.Casualty] = {}
    called: tuple[facts.FigureCalled, ...] = ()
    paused: bool = False
    warned: bool = False
    ended: facts.GoEnded | None = None
    breaks: tuple[Period, ...] = ()
    """The periods in which it had ended, until Undo opened it again."""

    @property
    def standing(self) -> list[str]:
        return [figure for figure in self.figures if figure not in self.fallen]

    @property
    def points(self) -> int:
        return sum(casualty.points for casualty in self.fallen.values())


class State(msgspec.Struct, frozen=True):
    players: dict[str, str]
    """Their names, by id."""
    options: Options
    times: Times
    order: tuple[str, ...] = ()
    goes: tuple[Go, ...] = ()
    finished_id: int | None = None
    changes: tuple[facts.Undoable, ...] = ()
    calls: tuple[facts.Call, ...] = ()
    sensors: dict[str, Sensor] = {}
    restored_by_player_at: dict[str, int] = {}
    put_back_due_at: int | None = None

    @property
    def go(self) -> Go | None:
        """The go that is being played, or is paused."""
        return self.goes[-1] if self.goes and not self.goes[-1].ended else None

    @property
    def phase(self) -> Literal["setup", "playing", "paused", "over"]:
        if go := self.go:
            return "paused" if go.paused else "playing"
        return "over" if self.finished_id or len(self.goes) == len(self.players) else "setup"

    @property
    def player(self) -> str | None:
        """Whose go it is, or is about to be."""
        if go := self.go:
            return go.player
        return None if self.phase == "over" else list(self.players)[len(self.goes)]


def new(setup: Json, at: int) -> State:
    players = seated(player["name"] for player in setup["players"])
    return State(players, msgspec.convert(setup["options"], Options), msgspec.convert(setup["referee"], Times))


def apply(state: State, fact: facts.Fact) -> State:
    match fact:
        case SensorsUpdated():
            return replace(state, sensors=fact.applied_to(state.sensors))
        case facts.OrderDrawn(figures):
            return replace(state, order=figures)
        case facts.GoStarted(at, figures, earlier_best):
            number = len(state.goes)
            go = Go(number, list(state.players)[number], figures, earlier_best, PlayClock().started(at))
            return replace(state, goes=(*state.goes, go))
        case facts.GoCancelled():
            return replace(state, goes=state.goes[:-1])
        case facts.Finished(finished_id):
            return replace(state, finished_id=finished_id)
        case facts.Undoable():
            return replace(state, changes=(*state.changes, fact))
        case facts.Undone(undone):
            changes = tuple(change for change in state.changes if change.id != undone)
            return replace(state, changes=changes, calls=tuple(call for call in state.calls if call.id != undone))
        case facts.Call():
            return replace(state, calls=(*state.calls, fact)[-CALLS_KEPT:])
        case facts.PutBackTimerSet(due_at):
            return replace(state, put_back_due_at=due_at)
        case facts.Restored(_, figure, int(at)):
            state = replace(state, restored_by_player_at=state.restored_by_player_at | {figure: at})
    goes, number = list(state.goes), getattr(fact, "go", -1)
    goes[number] = replace(goes[number], **_changes_to(goes[number], fact))
    return replace(state, goes=tuple(goes))


def _changes_to(go: Go, fact: facts.Fact) -> dict[str, Any]:
    """A fact that names no go is about the latest."""
    match fact:
        case facts.GoEnded():
            return {"ended": fact, "clock": go.clock.stopped(fact.at)}
        case facts.GoReopened(at):
            breaks = (*go.breaks, (go.ended.at if go.ended else at, at))
            return {"ended": None, "breaks": breaks, "clock": go.clock if go.paused else go.clock.started(at)}
        case facts.Paused(paused, at):
            return {"paused": paused, "clock": go.clock.stopped(at) if paused else go.clock.started(at)}
        case HubWasOff():
            return {"clock": go.clock.without(fact)}
        case facts.PlayedOn(_, at):
            return {"clock": go.clock.played_at(at)}
        case facts.Casualty():
            return {"fallen": go.fallen | {fact.figure: fact}}
        case facts.Restored(_, restored):
            return {"fallen": {figure: casualty for figure, casualty in go.fallen.items() if figure != restored}}
        case facts.FigureCalled():
            return {"called": (*go.called, fact)}
        case facts.Warned():
            return {"warned": True}
    raise TypeError(fact)
