"""What the journal stores, beside the facts of `sensors/state.py`. Tags and field names are a file format.

Goes count from 0, in the players' order. A fact that names no go is about the latest.
"""

from typing import Literal

from battlekeep_hub.games.play_clock import HubWasOff
from battlekeep_hub.games.sensors.sensor import Stored
from battlekeep_hub.games.sensors.state import SharedFact
from battlekeep_hub.games.sensors.verdict import Verdict

Ending = Literal["all-down", "time-up", "stopped"]


class OrderDrawn(Stored, frozen=True, tag="drawn"):
    """The order in which figures are called. It is drawn once, for all the players, and Undo leaves it alone."""

    figures: tuple[str, ...]


class GoStarted(Stored, frozen=True, tag="go-started"):
    at: int
    figures: tuple[str, ...]
    earlier_best: int | None
    """The player's best in earlier games with this mode and these figures."""


class Judged(Stored, frozen=True, tag="judged"):
    go: int
    verdicts: dict[str, Verdict]
    points: dict[str, int]
    """What each of these figures who is down is worth."""


class SensedFigureTapped(Stored, frozen=True, tag="sensed-figure-tapped"):
    """A player felled a figure whose sensor works, so this go can be no personal best."""


class GoStopped(Stored, frozen=True, tag="go-stopped"):
    """A player stopped the go. It ends after any roll call."""

    at: int


class GoEnded(Stored, frozen=True, tag="go-ended"):
    """A go has its result, or late news has changed when or how it ended."""

    id: int
    go: int
    at: int
    how: Ending
    closed_at: int = -1
    """Nothing that a sensor saw after this time counts."""


class GoReopened(Stored, frozen=True, tag="go-reopened"):
    """The latest go had not ended after all. Its clock runs again from this time."""

    at: int


class Paused(Stored, frozen=True, tag="paused"):
    paused: bool
    at: int


class PlayedOn(Stored, frozen=True, tag="played-on"):
    """The hub was off at this time, but a hit shows that the go went on."""

    go: int
    at: int


class FigureCalled(Stored, frozen=True, tag="figure-called"):
    id: int
    figure: str
    at: int


class Warned(Stored, frozen=True, tag="warned"):
    """The latest go's time is nearly up."""


class Finished(Stored, frozen=True, tag="finished"):
    """A player ended the whole game."""

    id: int | None


Fact = (
    SharedFact | OrderDrawn | GoStarted | Judged | SensedFigureTapped | GoStopped | GoEnded | GoReopened | Paused
    | PlayedOn | FigureCalled | Warned | Finished | HubWasOff
)  # fmt: skip
