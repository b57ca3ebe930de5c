"""What the hub asks of a game. A game is pure: time and dice come in with the input."""

from collections.abc import Mapping, Sequence
from typing import Any, Generic, Literal, Protocol, TypeVar

import msgspec

from battlekeep_common.protocol.wiring import InputSpec

Json = dict[str, Any]
State = TypeVar("State")
Fact = TypeVar("Fact")

MAX_NAME_LENGTH = 40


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


# In every input, `id` is the journal entry that it will become, and so names its undo, question and calls.
# `at` is now on the hub's timeline, in milliseconds: it never goes back, across restarts and reboots.


class Input(msgspec.Struct, frozen=True):
    id: int
    at: int
    random_bits: int
    """64 random bits, for a game that rolls dice."""

    def roll(self, faces: Sequence[int], count: int) -> tuple[int, ...]:
        return tuple(faces[self.random_bits // len(faces) ** die % len(faces)] for die in range(count))


class Tap(Input, frozen=True):
    """A player's action: the body of `POST /api/actions`, less its `id` and `game`."""

    action: Json


class SensorEvent(Input, frozen=True):
    """An event from an enabled input of the table file. Each comes once, in any order."""

    node: str
    input: str
    spec: InputSpec
    kind: Literal["hit", "set"]
    happened: int | None
    """On the timeline, at most `at`. None if nobody can know."""
    latest: bool
    """Whether this is the input's level now. False if the hub already has newer word of it."""


class Reading(msgspec.Struct, frozen=True):
    node: str
    input: str
    spec: InputSpec
    level: Literal["set", "hit", "fault", "missing", "offline"]
    """`missing`: the node is online, and does not report this input."""
    settled: bool
    """The node is online with nothing pending, so no event is on its way to explain this level."""


class SensorLevels(Input, frozen=True):
    """Every enabled input of the table file as it reads now.

    One comes with each new game and each status, and when a node falls silent or the wiring changes. That is
    about once a second on an idle table, so a survey that tells nothing new must decide no facts.
    """

    readings: tuple[Reading, ...]


class Tick(Input, frozen=True):
    """The time that `Game.deadline` asked for has come."""


class Decision(msgspec.Struct, Generic[Fact], frozen=True):
    facts: Sequence[Fact] = ()
    text: str = ""
    """What happened and why, for the game's log. Every sensor event needs one: it is the event's ruling."""


class Result(msgspec.Struct, frozen=True):
    """How one player did."""

    side: str
    name: str
    won: bool
    shots: int | None = None
    hits: int | None = None
    """Shots that felled something. Both are None unless the misses were counted throughout."""


class Summary(msgspec.Struct, frozen=True):
    """A game as the history shows it."""

    phase: str
    winner: str | None
    """As in the view."""
    players: Sequence[Result]
    turns: int
    strength: Mapping[str, Sequence[int]]
    """For each side: at the start, and after each turn."""
    remember: Json = {}
    """What players entered from their cards. Its keys are merged with earlier games' and offered next time."""


class Game(Protocol[State, Fact]):
    @property
    def title(self) -> str: ...

    @property
    def fact_type(self) -> Any:
        """A union of tagged msgspec structs. They are stored, so their tags and fields are a file format."""

    def setup(self, players: object, options: object, table: Json) -> Json:
        """Check a new game's request, where either part may be None, or raise Malformed.

        Returns `{"players": …, "options": …}` with every default filled in, in the form that a request takes.
        It is stored with the game. `table` holds the table file's `board` and `dice`.
        """

    def new(self, setup: Json, at: int) -> State: ...

    def decide(self, state: State, given: Input) -> Decision[Fact]:
        """Raises Refusal, and only for a Tap."""

    def apply(self, state: State, fact: Fact) -> State:
        """Returns a new state, and leaves the old one as it was: the hub keeps it if the disk is full."""

    def deadline(self, state: State) -> int | None:
        """When to send a Tick. That tick's facts must move the deadline on."""

    def view(self, state: State) -> Json:
        """The API's `game`, less `id` and `kind`: at least `phase`, `winner`, `undo`, `questions` and `calls`."""

    def summary(self, state: State) -> Summary: ...


def player_name(typed: object, default: str) -> str:
    """A name as it is shown and stored: one line, trimmed, and `default` if nothing was typed."""
    if typed is None:
        return default
    if not isinstance(typed, str):
        raise Malformed("A name must be text.")
    name = " ".join("".join(c if c >= " " and not "\x7f" <= c <= "\x9f" else " " for c in typed).split())
    if len(name) > MAX_NAME_LENGTH:
        raise Malformed(f"A name can have {MAX_NAME_LENGTH} letters at most.", "name-too-long")
    return name or default
