"""`TapGame` makes a whole `Game` from the rules of a game without sensors, by adding undo, pause and calls."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Generic, Protocol, TypeVar

from battlekeep_hub.games.by_tap.play import Description, Fact, Play, Thrown
from battlekeep_hub.games.contract import (
    CALLS_KEPT,
    Decision,
    Input,
    Json,
    News,
    Refusal,
    Result,
    SensorEvent,
    Summary,
    Tap,
    call_json,
)
from battlekeep_hub.games.requests import Pause, Resume, Start, Undo, action_shapes, read_action
from battlekeep_hub.language.text import joined, tr


class AnyMatch(Protocol):
    """A match is one game's own state. This is what the history needs from it."""

    @property
    def over(self) -> bool: ...

    @property
    def winner(self) -> str | None: ...

    @property
    def turns(self) -> int:
        """How many turns are finished."""

    def results(self) -> Sequence[Result]: ...

    def strength(self) -> Mapping[str, int]:
        """Each player's health, or whatever else the history should chart. A fall in it is the news `hit`."""

    def remember(self) -> Json:
        """What players copied from their cards, for the next new-game form to offer."""


Match = TypeVar("Match", bound=AnyMatch)


class Tapped(Fact, frozen=True, tag="tapped"):
    """A tap began here. Undo takes back all the facts from here to the next `Tapped`."""

    id: int


class Undone(Fact, frozen=True, tag="undone"):
    id: int
    target: int


class Paused(Fact, frozen=True, tag="paused"):
    paused: bool


@dataclass(frozen=True, slots=True)
class Step(Generic[Match]):
    """A tap that can be undone."""

    id: int
    before: Match
    described: tuple[Description, ...] = ()

    @property
    def name(self) -> str:
        return self.described[0].undo

    @property
    def text(self) -> str:
        return joined(fact.text for fact in self.described)

    @property
    def news(self) -> str:
        """What is said aloud or, if nothing is, the whole text."""
        return joined(fact.text for fact in self.described if fact.spoken) or self.text


@dataclass(frozen=True, slots=True)
class State(Generic[Match]):
    match: Match
    steps: tuple[Step[Match], ...] = ()
    calls: tuple[Json, ...] = ()
    thrown: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    paused: bool = False

    @property
    def phase(self) -> str:
        return "over" if self.match.over else "paused" if self.paused else "playing"


@dataclass(frozen=True, slots=True)
class Rules(Generic[Match]):
    """One game's own part of the `Game` contract, under the same names. It sees only its match."""

    setup: Callable[[object, object], Json]
    new: Callable[[Json], Match]
    decide: Callable[[Play[Match], Any], None]
    """Records an action's facts, or raises Refusal."""
    apply: Callable[[Match, Any], Match]
    describe: Callable[[Match, Any], Description]
    """A fact in words, given the match before it."""
    view: Callable[[Match], Json]
    can: Callable[[Match], Json]
    """The view's `can`: an entry for each action that is possible now."""
    whose_turn: Callable[[Match], str | None] = lambda match: None
    """For a game in which players take turns."""


@dataclass(frozen=True, slots=True)
class TapGame(Generic[Match]):
    title: str
    actions: Any
    """A union of `Action` structs."""
    facts: Any
    """A union of `Fact` structs."""
    rules: Rules[Match]
    has_sensors = False

    @property
    def fact_type(self) -> Any:
        return self.facts | Tapped | Undone | Paused | Thrown

    def setup(self, players: object, options: object, table: Json) -> Json:
        return self.rules.setup(players, options)

    def new(self, setup: Json, at: int) -> State[Match]:
        return State(self.rules.new(setup))

    def deadline(self, state: State[Match]) -> None:
        return None

    def decide(self, state: State[Match], given: Input) -> Decision[Fact]:
        if isinstance(given, SensorEvent):
            return Decision(text=tr("Ignored {input}: {title} uses no sensors.", input=given.input, title=self.title))
        if not isinstance(given, Tap):
            return Decision()
        action = read_action(given.action, action_shapes(self.actions))
        if isinstance(action, Undo):
            action.check(state.steps[-1].id if state.steps else None, "stale-undo")
            text = tr("Undid {change}.", change=state.steps[-1].name)
            return Decision([Undone(given.id, state.steps[-1].id)], text, news=[News("undo", None, text)])
        if state.match.over:
            raise Refusal("game-over", tr("This game is over. Start a new one, or undo the last move."))
        match action:
            case Pause() if not state.paused:
                return Decision([Paused(True)], tr("The game is paused."))
            case Resume() | Start() if state.paused:
                return Decision([Paused(False)], tr("The game goes on."))
            case Pause() | Resume() | Start():
                return Decision()
        if state.paused:
            raise Refusal("paused", tr("The game is paused. Tap Resume to play on."))
        play = Play(state.match, self.rules.apply, given, state.thrown)
        self.rules.decide(play, action)
        facts = [Tapped(given.id), *play.facts]
        for fact in facts:
            state = self.apply(state, fact)
        return Decision(facts, state.steps[-1].text, news=list(self._news(state)))

    def apply(self, state: State[Match], fact: Fact) -> State[Match]:
        match fact:
            case Tapped():
                return replace(state, steps=(*state.steps, Step(fact.id, state.match)))
            case Undone():
                # Calls that had dropped off the list are not put back, since a page would take them for new ones.
                calls = (*(call for call in state.calls if call["id"] != fact.target), call_json(fact.id, "undo", ""))
                return replace(state, match=state.steps[-1].before, steps=state.steps[:-1], calls=calls[-CALLS_KEPT:])
            case Paused():
                return replace(state, paused=fact.paused)
            case Thrown():
                return replace(state, thrown={**state.thrown, fact.occasion: fact.dice})
        step, words, calls = state.steps[-1], self.rules.describe(state.match, fact), state.calls
        if words.sound:
            call = call_json(step.id, words.sound, words.text if words.spoken else "")
            calls = calls if call in calls else (*calls, call)[-CALLS_KEPT:]
        steps = (*state.steps[:-1], replace(step, described=(*step.described, words)))
        return replace(state, match=self.rules.apply(state.match, fact), steps=steps, calls=calls)

    def view(self, state: State[Match]) -> Json:
        playing = state.phase == "playing"
        last = state.steps[-1] if state.steps else None
        return {
            "phase": state.phase,
            "winner": state.match.winner,
            "undo": {"id": last.id, "text": last.name} if last else None,
            "questions": [],
            "calls": list(state.calls),
            "news": last.news if last else "",
            "can": {
                "pause": playing,
                "resume": state.phase == "paused",
                **(self.rules.can(state.match) if playing else {}),
            },
            **self.rules.view(state.match),
        }

    def _news(self, state: State[Match]) -> Iterator[News]:
        """What the last tap brought about."""
        step, match = state.steps[-1], state.match
        had = step.before.strength()
        yield from (News("hit", side, step.news) for side, has in match.strength().items() if has < had[side])
        turn = self.rules.whose_turn(match)
        if turn and turn != self.rules.whose_turn(step.before):
            name = next(result.name for result in match.results() if result.side == turn)
            yield News("turn", turn, tr("{name}'s turn.", name=name))
        if match.over and match.winner:
            yield News("win", match.winner, step.news)

    def summary(self, state: State[Match]) -> Summary:
        now = state.match
        matches = [*(step.before for step in state.steps), now]
        after_turn = {match.turns: match for match in matches} | {0: matches[0]}
        strengths = [match.strength() for match in after_turn.values()]
        strength = {side: [each[side] for each in strengths] for side in strengths[0]}
        return Summary(state.phase, now.winner, now.results(), now.turns, strength, now.remember())
