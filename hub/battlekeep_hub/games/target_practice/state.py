"""A game at one moment, and how each fact changes it. This is bookkeeping, and decides nothing."""

from typing import Any

import msgspec
from msgspec.structs import replace

from battlekeep_hub.games.contract import Json
from battlekeep_hub.games.play_clock import HubWasOff, PlayClock
from battlekeep_hub.games.playset.pieces import playset_of
from battlekeep_hub.games.playset.words import Words
from battlekeep_hub.games.requests import seated
from battlekeep_hub.games.sensors.state import Phase, SharedState, Undone, apply_shared, without_calls_about
from battlekeep_hub.games.sensors.times import Times
from battlekeep_hub.games.sensors.verdict import STANDING, Verdict
from battlekeep_hub.games.target_practice import facts
from battlekeep_hub.games.target_practice.setup import Options


class Go(msgspec.Struct, frozen=True):
    number: int
    player: str
    """His id, such as `p1`."""
    began_at: int
    verdicts: dict[str, Verdict]
    """One for each figure who is shot at."""
    earlier_best: int | None
    clock: PlayClock
    fallen: dict[str, int] = {}
    """Each casualty, and the points that he is worth."""
    called: tuple[facts.FigureCalled, ...] = ()
    paused: bool = False
    warned: bool = False
    tapped: bool = False
    stopped_at: int | None = None
    ended: facts.GoEnded | None = None

    @property
    def figures(self) -> tuple[str, ...]:
        return tuple(self.verdicts)

    @property
    def standing(self) -> list[str]:
        return [figure for figure in self.verdicts if figure not in self.fallen]

    @property
    def points(self) -> int:
        return sum(self.fallen.values())


class Score(msgspec.Struct, frozen=True):
    goes: tuple[Go, ...] = ()
    finished_id: int | None = None


class State(SharedState[Score], frozen=True, kw_only=True):
    players: dict[str, str]
    """Their names, by id."""
    options: Options
    figures: tuple[str, ...]
    """Those who play if they all have a working sensor, or if none has."""
    order: tuple[str, ...] = ()

    @property
    def goes(self) -> tuple[Go, ...]:
        return self.score.goes

    @property
    def go(self) -> Go | None:
        """The go that is being played, is paused, or waits for its roll call."""
        return self.goes[-1] if self.goes and not self.goes[-1].ended else None

    @property
    def phase(self) -> Phase:
        if go := self.go:
            return "paused" if go.paused else "playing"
        return "over" if self.score.finished_id or len(self.goes) == len(self.players) else "setup"

    @property
    def player(self) -> str | None:
        """Whose go it is, or is about to be."""
        if go := self.go:
            return go.player
        return None if self.phase == "over" else list(self.players)[len(self.goes)]


def new(setup: Json, at: int) -> State:
    playset, options = playset_of(setup), msgspec.convert(setup["options"], Options)
    return State(
        playset=playset,
        words=Words(playset, playset.sides),
        times=msgspec.convert(setup["referee"], Times),
        score=Score(),
        players=seated(player["name"] for player in setup["players"]),
        options=options,
        figures=options.figures_of(playset),
    )


def apply(state: State, fact: facts.Fact) -> State:
    match fact:
        case facts.OrderDrawn(figures):
            return replace(state, order=figures)
        case facts.GoStarted(at, figures, earlier_best):
            number, verdicts = len(state.goes), dict.fromkeys(figures, STANDING)
            go = Go(number, list(state.players)[number], at, verdicts, earlier_best, PlayClock().started(at))
            return with_goes(state, *state.goes, go)
        case facts.Finished(finished_id):
            return replace(state, score=replace(state.score, finished_id=finished_id))
        case Undone():
            # Undo cannot turn a clock back, nor end a pause.
            undone = apply_shared(state, fact)
            pairs = zip(undone.goes, state.goes, strict=False)
            return with_goes(undone, *(replace(a, clock=b.clock, paused=b.paused, warned=b.warned) for a, b in pairs))
        case facts.Judged(number, verdicts, points):
            go = state.goes[number]
            fallen = {figure: worth for figure, worth in go.fallen.items() if figure not in verdicts} | points
            return _with_go(without_calls_about(state, verdicts), go, verdicts=go.verdicts | verdicts, fallen=fallen)
        case facts.GoEnded():
            go = state.goes[fact.go]
            return _with_go(state, go, ended=fact, clock=go.clock.stopped(fact.at))
        case facts.PlayedOn(number, at):
            return _with_go(state, state.goes[number], clock=state.goes[number].clock.played_at(at))
        case facts.GoStopped(at):
            return _with_go(state, state.goes[-1], stopped_at=at, clock=state.goes[-1].clock.stopped(at))
        case facts.GoReopened(at):
            return _with_clock_in_step(state, replace(state.goes[-1], ended=None), at)
        case facts.Paused(paused, at):
            return _with_clock_in_step(state, replace(state.goes[-1], paused=paused), at)
        case HubWasOff():
            return _with_go(state, state.goes[-1], clock=state.goes[-1].clock.without(fact))
        case facts.FigureCalled():
            return _with_go(state, state.goes[-1], called=(*state.goes[-1].called, fact))
        case facts.Warned():
            return _with_go(state, state.goes[-1], warned=True)
        case facts.SensedFigureTapped():
            return _with_go(state, state.goes[-1], tapped=True)
    return apply_shared(state, fact)


def with_goes(state: State, *goes: Go) -> State:
    return replace(state, score=replace(state.score, goes=goes))


def _with_go(state: State, go: Go, **changes: Any) -> State:
    return with_goes(state, *state.goes[: go.number], replace(go, **changes), *state.goes[go.number + 1 :])


def _with_clock_in_step(state: State, go: Go, at: int) -> State:
    runs = not go.paused and go.stopped_at is None
    return _with_go(state, go, clock=go.clock.started(at) if runs else go.clock.stopped(at))
