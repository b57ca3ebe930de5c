"""A game with a limit of `minutes`: its clock, its warning and its end. Also `finish`, which ends any game."""

from battlekeep_hub.games.castle_combat.model.facts import ClockSwitched, Stopped, TimeUp, TimeWarned
from battlekeep_hub.games.castle_combat.model.state import State
from battlekeep_hub.games.castle_combat.referee.ruling import Ruling

# The warning comes this long before the end: the longest of these that is at most half of the game.
WARNINGS = {60_000: "One minute left!", 10_000: "Ten seconds left!"}


def keep_clock_in_step(ruling: Ruling) -> None:
    """The clock runs exactly while the game is being played and has time left."""
    state = ruling.state
    should_run = state.options.limit_ms is not None and state.phase == "playing" and not state.time_up
    if should_run != (state.clock.running_since is not None):
        ruling.add(ClockSwitched(should_run, state.time_up.at if state.time_up else ruling.now))


def deadline(state: State) -> int | None:
    limit_ms = state.options.limit_ms
    if limit_ms is None or state.clock.running_since is None:
        return None
    return state.clock.reaches(limit_ms - (0 if state.warned else _warning_ms(limit_ms)))


def on_deadline(ruling: Ruling) -> None:
    state, limit_ms = ruling.state, ruling.state.options.limit_ms
    assert limit_ms is not None
    up_at = state.clock.reaches(limit_ms)
    if up_at is not None and up_at <= ruling.now:
        ruling.add(TimeUp(ruling.id, up_at))
        ruling.log("The time is up.")
        ruling.call("bell", "Time is up!" if state.options.free_fire else "Time is up! This is the last round.")
    else:
        ruling.add(TimeWarned())
        ruling.call("bell", WARNINGS[_warning_ms(limit_ms)])


def _warning_ms(limit_ms: int) -> int:
    return max((ms for ms in WARNINGS if 2 * ms <= limit_ms), default=0)


def finish(ruling: Ruling) -> None:
    ruling.undoable("finishing the game")
    ruling.log("The players finished the game.")
    ruling.add(Stopped(ruling.id, ruling.now, "finish"))


def end_after_last_round(ruling: Ruling) -> None:
    ruling.undoable("ending the last round")
    ruling.log("The last round is over.")
    ruling.add(Stopped(ruling.id, ruling.now, "time"))
