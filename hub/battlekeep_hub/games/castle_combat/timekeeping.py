"""A game with a limit of `minutes`: its clock, its warning and its end."""

from battlekeep_hub.games.castle_combat.facts import ClockSwitched, TimeRanOut, TimeWarned
from battlekeep_hub.games.castle_combat.state import State
from battlekeep_hub.games.sensors.ruling import Ruling
from battlekeep_hub.language.text import tr

# The warning comes this long before the end: the longest of these that is at most half of the game.
WARNINGS = {60_000: tr("One minute left!"), 10_000: tr("Ten seconds left!")}


def keep_clock_in_step(ruling: Ruling[State]) -> None:
    """The clock runs exactly while the game is being played and has time left."""
    state = ruling.state
    has_time_left = state.options.limit_ms is not None and state.time_up_at is None
    should_run = has_time_left and state.phase == "playing" and not state.stopped
    if should_run != (state.clock.running_since is not None):
        ruling.add(ClockSwitched(should_run, ruling.now if state.time_up_at is None else state.time_up_at))


def deadline(state: State) -> int | None:
    limit_ms = state.options.limit_ms
    if limit_ms is None or state.clock.running_since is None:
        return None
    return state.clock.reaches(limit_ms - (0 if state.warned else _warning_ms(limit_ms)))


def on_tick(ruling: Ruling[State]) -> None:
    state, limit_ms, due_at = ruling.state, ruling.state.options.limit_ms, deadline(ruling.state)
    if limit_ms is None or due_at is None or due_at > ruling.now:
        return
    up_at = state.clock.reaches(limit_ms)
    if up_at is not None and up_at <= ruling.now:
        ruling.add(TimeRanOut(up_at))
        ruling.log(tr("The time is up."))
        ruling.call("bell", tr("Time is up!") if state.options.free_fire else tr("Time is up! This is the last round."))
    else:
        ruling.add(TimeWarned())
        ruling.call("bell", WARNINGS[_warning_ms(limit_ms)])


def _warning_ms(limit_ms: int) -> int:
    return max((ms for ms in WARNINGS if 2 * ms <= limit_ms), default=0)
