"""What the journal stores. Tags and field names are a file format. Goes count from 0, in the players' order."""

from typing import Literal

from msgspec import Struct

from battlekeep_hub.games.play_clock import HubWasOff
from battlekeep_hub.games.sensors.known import SensorsUpdated

Ending = Literal["all-down", "time-up", "stopped"]


class OrderDrawn(Struct, frozen=True, tag="drawn"):
    """The order in which figures are called. It is drawn once, for all the players, and Undo leaves it alone."""

    figures: tuple[str, ...]


class GoStarted(Struct, frozen=True, tag="go-started"):
    at: int
    figures: tuple[str, ...]
    earlier_best: int | None
    """The player's best in earlier games with this mode and these figures."""


class GoCancelled(Struct, frozen=True, tag="go-cancelled"):
    """The latest go's Start was undone."""


class GoEnded(Struct, frozen=True, tag="go-ended"):
    """A go ended, or late news has changed when or how it did."""

    id: int
    go: int
    at: int
    how: Ending


class GoReopened(Struct, frozen=True, tag="go-reopened"):
    """The latest go had not ended after all. Its clock runs again from this time."""

    at: int


class Paused(Struct, frozen=True, tag="paused"):
    paused: bool
    at: int


class PlayedOn(Struct, frozen=True, tag="played-on"):
    """The hub was off at this time, but a hit shows that the go went on."""

    go: int
    at: int


class Casualty(Struct, frozen=True, tag="fell"):
    """A figure fell, or is now known to have fallen sooner."""

    go: int
    figure: str
    at: int
    points: int
    by: Literal["sensor", "player"]


class Restored(Struct, frozen=True, tag="restored"):
    go: int
    figure: str
    by_player_at: int | None = None
    """Given if a player said so. No event from before that may fell him again."""


class FigureCalled(Struct, frozen=True, tag="figure-called"):
    id: int
    figure: str
    at: int


class Warned(Struct, frozen=True, tag="warned"):
    """The latest go's time is nearly up."""


class Finished(Struct, frozen=True, tag="finished"):
    """A player ended the whole game or, with no id, undid that."""

    id: int | None


class Undoable(Struct, frozen=True, tag="undoable"):
    """A change that Undo can take back."""

    id: int
    what: Literal["start", "hit", "put-back", "end-go", "finish"]
    text: str
    casualties: tuple[Casualty, ...] = ()
    """Those that a hit made, or that putting back took away."""


class Undone(Struct, frozen=True, tag="undone"):
    """That change can no longer be undone, and its calls are withdrawn. Other facts take it back."""

    id: int


class Call(Struct, frozen=True, tag="call"):
    id: int
    sound: str
    text: str = ""
    late: bool = False


class PutBackTimerSet(Struct, frozen=True, tag="put-back-timer"):
    due_at: int | None


Fact = (
    OrderDrawn | GoStarted | GoCancelled | GoEnded | GoReopened | Paused | PlayedOn | Casualty | Restored | FigureCalled
    | Warned | Finished | Undoable | Undone | Call | PutBackTimerSet | SensorsUpdated | HubWasOff
)  # fmt: skip
