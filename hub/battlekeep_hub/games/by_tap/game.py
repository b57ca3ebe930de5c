"""A whole `Game`, made from a game's own rules."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Generic, Protocol, TypeVar

from battlekeep_hub.games.by_tap.play import Fact, Play, Thrown
from battlekeep_hub.games.by_tap.telling import Told
from battlekeep_hub.games.contract import Decision, Input, Json, Refusal, Result, SensorEvent, Summary, Tap
from battlekeep_hub.games.requests import Action, read

CALLS_KEPT = 6


class Standing(Protocol):
    """What any match says of itself."""

    @property
    def over(self) -> bool: ...

    @property
    def winner(self) -> str | None: ...

    @property
    def turns(self) -> int:
        """How many are finished."""

    def results(self) -> Sequence[Result]: ...

    def strength(self) -> Mapping[str, int]: ...

    def remember(self) -> Json: ...


Match = TypeVar("Match", bound=Standing)


class Start(Action, frozen=True, tag="start"):
    pass


class Pause(Action, frozen=True, tag="pause"):
    pass


class Resume(Action, frozen=True, tag="resume"):
    pass


class Undo(Action, frozen=True, tag="undo"):
    target: int | None = None


class Tapped(Fact, frozen=True, tag="tapped"):
    """The game's facts that follow, up to the next of these, are undone as one."""

    id: int


class Undone(Fact, frozen=True, tag="undone"):
    id: int
    target: int


class Paused(Fact, frozen=True, tag="paused"):
    paused: bool


@dataclass(frozen=True, slots=True)
class Call:
    id: int
    text: str
    sound: str
    hold: bool = False
    late: bool = False


@dataclass(frozen=True, slots=True)
class Step(Generic[Match]):
    """A tap that can be undone."""

    id: int
    before: Match
    told: tuple[Told, ...] = ()

    @property
    def name(self) -> str:
        return self.told[0].undo

    @property
    def text(self) -> str:
        return " ".join(told.text for told in self.told)

    @property
    def news(self) -> str:
        """The outcome alone, if there is one."""
        return " ".join(told.text for told in self.told if told.spoken) or self.text


@dataclass(frozen=True, slots=True)
class State(Generic[Match]):
    match: Match
    steps: tuple[Step[Match], ...] = ()
    calls: tuple[Call, ...] = ()
    thrown: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    paused: bool = False

    @property
    def phase(self) -> str:
        return "over" if self.match.over else "paused" if self.paused else "playing"


@dataclass(frozen=True, slots=True)
class TapGame(Generic[Match]):
    title: str
    actions: Any
    """A union of `Action` structs."""
    facts: Any
    """A union of `Fact` structs."""
    check: Callable[[object, object], Json]
    """The players and options of a request, as `Game.setup` returns them."""
    begin: Callable[[Json], Match]
    rule: Callable[[Play[Match], Any], None]
    """Records an action's facts, or raises Refusal."""
    change: Callable[[Match, Any], Match]
    tell: Callable[[Match, Any], Told]
    """A fact in words, given the match before it."""
    show: Callable[[Match], Json]
    offer: Callable[[Match], Json]
    """The view's `can`: an entry for each action that is possible now."""

    @property
    def fact_type(self) -> Any:
        return self.facts | Tapped | Undone | Paused | Thrown

    def setup(self, players: object, options: object, table: Json) -> Json:
        return self.check(players, options)

    def new(self, setup: Json, at: int) -> State[Match]:
        return State(self.begin(setup))

    def deadline(self, state: State[Match]) -> None:
        return None

    def decide(self, state: State[Match], given: Input) -> Decision[Fact]:
        if isinstance(given, SensorEvent):
            return Decision(text=f"Ignored {given.input}: {self.title} uses no sensors.")
        if not isinstance(given, Tap):
            return Decision()
        action = read(given.action, self.actions | Start | Pause | Resume | Undo, f"that as an action of {self.title}")
        if isinstance(action, Undo):
            return _undo(state, given.id, action.target)
        if state.match.over:
            raise Refusal("game-over", "This game is over. Start a new one, or undo the last move.")
        match action:
            case Pause() if not state.paused:
                return Decision([Paused(True)], "The game is paused.")
            case Resume() | Start() if state.paused:
                return Decision([Paused(False)], "The game goes on.")
            case Pause() | Resume() | Start():
                return Decision()
        if state.paused:
            raise Refusal("paused", "The game is paused. Tap Resume to play on.")
        play = Play(state.match, self.change, given, state.thrown)
        self.rule(play, action)
        facts = [Tapped(given.id), *play.facts]
        for fact in facts:
            state = self.apply(state, fact)
        return Decision(facts, state.steps[-1].text)

    def apply(self, state: State[Match], fact: Fact) -> State[Match]:
        match fact:
            case Tapped():
                return replace(state, steps=(*state.steps, Step(fact.id, state.match)))
            case Undone():
                # Older calls do not come back into the list: a page that never saw them would speak them.
                calls = (*(call for call in state.calls if call.id != fact.target), Call(fact.id, "", "undo"))
                return replace(state, match=state.steps[-1].before, steps=state.steps[:-1], calls=calls[-CALLS_KEPT:])
            case Paused():
                return replace(state, paused=fact.paused)
            case Thrown():
                return replace(state, thrown={**state.thrown, fact.occasion: fact.dice})
        step, told, calls = state.steps[-1], self.tell(state.match, fact), state.calls
        if told.sound:
            call = Call(step.id, told.text if told.spoken else "", told.sound)
            calls = calls if call in calls else (*calls, call)[-CALLS_KEPT:]
        steps = (*state.steps[:-1], replace(step, told=(*step.told, told)))
        return replace(state, match=self.change(state.match, fact), steps=steps, calls=calls)

    def view(self, state: State[Match]) -> Json:
        playing = state.phase == "playing"
        last = state.steps[-1] if state.steps else None
        return {
            "phase": state.phase,
            "winner": state.match.winner,
            "undo": {"id": last.id, "text": last.name} if last else None,
            "questions": [],
            "calls": [asdict(call) for call in state.calls],
            "news": last.news if last else "",
            "can": {
                "pause": playing,
                "resume": state.phase == "paused",
                **(self.offer(state.match) if playing else {}),
            },
            **self.show(state.match),
        }

    def summary(self, state: State[Match]) -> Summary:
        now = state.match
        matches = [*(step.before for step in state.steps), now]
        after_turn = {match.turns: match for match in matches} | {0: matches[0]}
        strengths = [match.strength() for match in after_turn.values()]
        strength = {side: [each[side] for each in strengths] for side in strengths[0]}
        return Summary(state.phase, now.winner, now.results(), now.turns, strength, now.remember())


def _undo(state: State[Match], entry: int, target: int | None) -> Decision[Fact]:
    if not state.steps:
        raise Refusal("nothing-to-undo", "There is nothing to undo yet.")
    last = state.steps[-1]
    if target is not None and target != last.id:
        raise Refusal("stale-undo", "Something else has happened since. Look at Undo again before you tap it.")
    return Decision([Undone(entry, last.id)], f"Undid {last.name}.")
