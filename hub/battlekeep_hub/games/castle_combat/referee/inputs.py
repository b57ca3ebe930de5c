"""Where the referee starts: `decide` passes each kind of `Input` to the file that handles it."""

from battlekeep_hub.games.castle_combat.model.facts import LAST_SHOT_TIMER, PUT_BACK_TIMER, WIN_TIMER, Fact
from battlekeep_hub.games.castle_combat.model.state import State
from battlekeep_hub.games.castle_combat.referee import events, fanfare, levels, sparing, taps, timekeeping, walkers
from battlekeep_hub.games.castle_combat.referee.ruling import Ruling
from battlekeep_hub.games.contract import Decision, HubStarted, Input, SensorEvent, SensorLevels, Tap, Tick
from battlekeep_hub.games.play_clock import HubWasOff


def decide(state: State, given: Input) -> Decision[Fact]:
    ruling = Ruling(state, given)
    match given:
        case Tap():
            taps.tap(ruling, given.action)
        case SensorEvent():
            events.sensor_event(ruling, given)
        case SensorLevels():
            levels.sensor_levels(ruling, given.readings)
        case HubStarted() if state.clock.running_since is not None:
            ruling.add(HubWasOff(given.off_since, given.at))
        case Tick():
            if (due_at := timekeeping.deadline(state)) is not None and due_at <= given.at:
                timekeeping.on_deadline(ruling)
            for timer, due_at in _running_timers(state).items():
                if due_at <= given.at:
                    _on_timer(ruling, timer)
    if ruling.state is not state:
        sparing.set_timer(ruling)
        timekeeping.keep_clock_in_step(ruling)
        fanfare.set_timer(ruling, state.score.ending)
    return ruling.decision()


def _on_timer(ruling: Ruling, timer: str) -> None:
    if timer == PUT_BACK_TIMER:
        sparing.on_timer(ruling)
    elif timer == WIN_TIMER:
        fanfare.on_timer(ruling)
    elif timer == LAST_SHOT_TIMER:
        ruling.stop_timer(timer)
    else:
        walkers.ask_still_down(ruling, timer)


def deadline(state: State) -> int | None:
    due_at = timekeeping.deadline(state)
    return min([*_running_timers(state).values(), *([] if due_at is None else [due_at])], default=None)


def _running_timers(state: State) -> dict[str, int]:
    """A walker's timer, named by his sensor's key, is left out while play is stopped, so that nobody is asked then."""
    playing = state.phase == "playing"
    return {timer: due_at for timer, due_at in state.timers.items() if playing or timer not in state.sensors}
