"""What the hub asks of every game. A game is pure: the time and the dice come in with each `Input`."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, Literal, Protocol, TypeVar

import msgspec

from battlekeep_common.protocol.wiring import InputSpec
from battlekeep_hub.language.text import Text

Json = dict[str, Any]
State = TypeVar("State")
Fact = TypeVar("Fact")

# `missing`: the node is online, but does not report this input. `off`: the table file has switched it off.
Level = Literal["set", "hit", "fault", "missing", "offline", "off"]

CALLS_KEPT = 6


class Refusal(Exception):
    """An action that is against the rules, with a sentence that a child understands."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.message = message


class Malformed(Refusal):
    """A request of the wrong shape, whatever the state of the game."""

    def __init__(self, message: str, code: str = "malformed") -> None:
        super().__init__(code, message)


class Input(msgspec.Struct, frozen=True):
    """Anything that a game is asked to decide on."""

    id: int
    """The number of the journal entry that it will become. Its undo, question and calls take the same id."""
    at: int
    """Now, in milliseconds on the hub's timeline, which never goes back, even across a reboot."""
    random_bits: int
    """64 of them, for a game that rolls dice."""

    def roll(self, faces: Sequence[int], count: int) -> tuple[int, ...]:
        return tuple(faces[self.random_bits // len(faces) ** die % len(faces)] for die in range(count))


class Contest(msgspec.Struct, frozen=True):
    """What players try to do as well as they can. Only scores with the same `key` are compared."""

    key: str
    title: Text
    unit: Literal["ms", "points"]

    def beats(self, score: int, other: int) -> bool:
        return score < other if self.unit == "ms" else score > other


class Tap(Input, frozen=True):
    """A player's action: the body of `POST /api/actions`, without its `id`, `game` and `seen`."""

    action: Json
    earlier_best: Callable[[Contest, str], int | None] = lambda contest, name: None
    """The best score in other games of the player with that name. Like the dice, record it in a fact."""


class SensorEvent(Input, frozen=True):
    """An enabled input of the table file has changed to hit or to set. Each event comes once, in any order."""

    node: str
    input: str
    spec: InputSpec
    kind: Literal["hit", "set"]
    happened_at: int | None
    """On the timeline, and never after `at`. None if nobody can know, as after a node's reboot."""
    latest: bool
    """True if this is the input's level now, and False if the hub already knows a newer level."""


class Reading(msgspec.Struct, frozen=True):
    """One input's level, from its node's last status."""

    node: str
    input: str
    spec: InputSpec
    level: Level
    settled: bool
    """True if the node is online and has no event waiting, so that none is on its way to explain this level."""


class SensorLevels(Input, frozen=True):
    """Every input of the table file as it reads now.

    This comes with each new game and each status, and when a node falls silent or the wiring changes. That is
    about once a second on an idle table, so levels that have not changed must lead to no facts.
    """

    readings: tuple[Reading, ...]


class Tick(Input, frozen=True):
    """The time that `Game.deadline` asked for has come."""


class HubStarted(Input, frozen=True):
    """The hub is on again. Only a game whose view has a running `clock` is told: see `play_clock.py`."""

    off_since: int
    """When the hub was last known to be on."""


class Revision(msgspec.Struct, frozen=True):
    """New words for an input's earlier hit event, now that its ruling has changed. There may be no such event."""

    node: str
    input: str
    happened_at: int
    """When the event happened or, if nobody knows that, when it was decided on."""
    text: str


class News(msgspec.Struct, frozen=True):
    """Something that has just happened, for lights and listeners. docs/news.md says what each `event` means."""

    event: Literal["start", "question", "undo", "turn", "hit", "general", "win"]
    side: str | None
    text: str
    figures: tuple[str, ...] = ()


class Decision(msgspec.Struct, Generic[Fact], frozen=True):
    facts: Sequence[Fact] = ()
    text: str = ""
    """What happened and why, for the game's log. Every sensor event needs one, for the Sensors page."""
    revisions: Sequence[Revision] = ()
    news: Sequence[News] = ()
    """It is sent once the facts are saved, and never stored. Leave out whatever is heard of too late to be news."""


class Result(msgspec.Struct, frozen=True):
    """How one player did."""

    side: str
    name: str
    won: bool
    shots: int | None = None
    hits: int | None = None
    """Shots that felled something. Both are None unless the misses were counted throughout."""


class Scores(msgspec.Struct, frozen=True):
    """What each player scored. The history shows these, and keeps personal bests from them."""

    contest: Contest
    by_side: Mapping[str, int]
    not_for_bests: Sequence[str] = ()
    """The sides whose score may not be a personal best."""


class Summary(msgspec.Struct, frozen=True):
    """A game as the history shows it."""

    phase: str
    winner: str | None
    players: Sequence[Result]
    turns: int
    strength: Mapping[str, Sequence[int]]
    """For each side, its figures or health at the start and after each turn."""
    remember: Json = {}
    """What players entered from their cards. It is merged with earlier games', and offered at the next New game."""
    scores: Scores | msgspec.UnsetType = msgspec.UNSET
    mode: str | None = None
    """Which way the game was played, if it has several, such as `free-fire`."""


class Game(Protocol[State, Fact]):
    @property
    def title(self) -> str: ...

    @property
    def has_sensors(self) -> bool:
        """False for a game that is played by tap alone, and ignores sensor events."""

    @property
    def fact_type(self) -> Any:
        """A union of tagged msgspec structs. They are stored, so their tags and fields are a file format."""

    def setup(self, players: object, options: object, table: Json) -> Json:
        """Check a new game's request, in which either part may be None, or raise Malformed.

        Returns `{"players": …, "options": …}` with every default filled in, in the form that a request takes.
        It is stored with the game. `table` holds the table file's `board`, `dice`, `referee` and any `playset`.
        """

    def new(self, setup: Json, at: int) -> State: ...

    def decide(self, state: State, given: Input) -> Decision[Fact]:
        """What `given` leads to. It may raise Refusal, but only for a Tap."""

    def apply(self, state: State, fact: Fact) -> State:
        """Returns a new state. The old one must stay as it was, since the hub keeps it if the disk is full."""

    def deadline(self, state: State) -> int | None:
        """When the hub should send a Tick. That tick's facts must move the deadline on."""

    def view(self, state: State) -> Json:
        """The API's `game`, without `id` and `kind`: at least `phase`, `winner`, `undo`, `questions` and `calls`.

        If a sensor or a timer can pass the turn, give `turn` or `player`, so that taps from before are refused.
        """

    def summary(self, state: State) -> Summary: ...


def call_json(entry: int, sound: str, text: str, late: bool = False) -> Json:
    """One of a view's `calls`. The page does not speak one that is `late`."""
    return {"id": entry, "text": text, "sound": sound, "late": late}
