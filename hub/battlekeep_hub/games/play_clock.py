"""A clock of time in play. It stops in a pause and while the hub is off, and no state changes as it runs.

Keep a `PlayClock` in the game's state, and then:

    apply       clock.started(at) at Start and Resume, and clock.stopped(at) at Pause and at the end.
                Put HubWasOff in the game's union of facts, and apply it with clock.without(fact).
    decide      case HubStarted(): record HubWasOff(given.off_since, given.at). It comes before any Tick that is due.
                clock.elapsed_ms(at) takes any time, so a late sensor event is timed by when it happened.
    deadline    clock.reaches(limit_ms), for the limit or for a warning before it.
    view        "clock": clock.as_json(limit_ms). The key must be `clock`: while that says `running`, the hub notes
                every 2 s that it is on, and a restart brings a HubStarted. static/lib/clock.js shows it.
"""

from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from battlekeep_hub.games.contract import Json

Period = tuple[int, int]


class HubWasOff(Struct, frozen=True, tag="hub-off"):
    """A fact, for any game with a clock. It is stored in the journal."""

    from_at: int
    to_at: int


class PlayClock(Struct, frozen=True):
    """Times are milliseconds on the hub's timeline. A new clock is stopped, at zero."""

    ran: tuple[Period, ...] = ()
    """The periods that count and have ended, oldest first."""
    running_since: int | None = None
    off: tuple[Period, ...] = ()
    """The periods in which it would have run, had the hub been on."""

    def started(self, at: int) -> Self:
        return self if self.running_since is not None else replace(self, running_since=at)

    def stopped(self, at: int) -> Self:
        """`at` may be in the past, as when a late event ends the game. No time after it counts."""
        ran = tuple((began, min(ended, at)) for began, ended in self._periods(at) if began <= at)
        off = tuple((began, min(ended, at)) for began, ended in self.off if began <= at)
        return replace(self, ran=ran, running_since=None, off=off)

    def without(self, off: HubWasOff) -> Self:
        """The clock running on, with that period left out. A stopped clock stays as it is."""
        if self.running_since is None:
            return self
        from_at = max(off.from_at, self.running_since)
        return replace(self.stopped(from_at), running_since=off.to_at, off=(*self.off, (from_at, off.to_at)))

    def played_at(self, at: int) -> Self:
        """A sensor shows that play went on at `at`, while the hub was off. Count that outage as play, up to `at`."""
        for period in self.off:
            began, ended = period
            if began < at <= ended:
                off = tuple((at, ended) if other == period else other for other in self.off)
                return replace(self, ran=tuple(sorted([*self.ran, (began, at)])), off=off)
        return self

    def in_play_at(self, at: int) -> bool:
        """False before the start, in a pause and after the end. True while the hub was off in mid-play."""
        return any(began <= at <= ended for began, ended in (*self._periods(at), *self.off))

    def elapsed_ms(self, at: int) -> int:
        """What the clock read, or will read, at that time."""
        return sum(min(ended, at) - began for began, ended in self._periods(at) if began < at)

    def reaches(self, elapsed_ms: int) -> int | None:
        """When it read, or will read, that much. None if it is stopped short of that."""
        for began, ended in self.ran:
            if elapsed_ms <= ended - began:
                return began + elapsed_ms
            elapsed_ms -= ended - began
        return None if self.running_since is None else self.running_since + elapsed_ms

    def as_json(self, limit_ms: int | None = None) -> Json:
        """While it is `running`, it read `elapsed_ms` at the time `since`. `GET /api/time` tells the time now."""
        return {
            "running": self.running_since is not None,
            "elapsed_ms": sum(ended - began for began, ended in self.ran),
            "since": self.running_since,
            "limit_ms": limit_ms,
        }

    def _periods(self, now: int) -> tuple[Period, ...]:
        return self.ran if self.running_since is None else (*self.ran, (self.running_since, now))
