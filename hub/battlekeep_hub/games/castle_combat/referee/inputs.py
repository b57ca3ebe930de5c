"""Where the referee starts: `decide` passes each kind of input to the file that handles it."""

from battlekeep_hub.games.castle_combat.model.facts import LAST_SHOT_TIMER, WIN_TIMER, Fact
from battlekeep_hub.games.castle_combat.model.state import State
from battlekeep_hub.games.castle_combat.referee import events, levels, taps, walkers
from battlekeep_hub.games.castle_combat.referee.ruling import Ruling
from battlekeep_hub.games.contract import Decision, Input, SensorEvent, SensorLevels, Tap, Tick


def decide(state: State, given: Input) -> Decision[Fact]:
    ruling = Ruling(state, given)
    match given:
        case Tap():
            taps.tap(ruling, given.action)
        case SensorEvent():
            events.sensor_event(ruling, given)
        case SensorLevels():
            levels.sensor_levels(ruling, given.readings)
        case Tick():
            for timer, due in _running(state).items():
                if due <= given.at and timer in (WIN_TIMER, LAST_SHOT_TIMER):
                    ruling.stop_timer(timer)
                elif due <= given.at:
                    walkers.ask_still_down(ruling, timer)
    return ruling.decision()


def deadline(state: State) -> int | None:
    return min(_running(state).values(), default=None)


def _running(state: State) -> dict[str, int]:
    """The timers that are running. A walker's waits while play is stopped, so that nobody is asked about him then."""
    return {
        timer: due
        for timer, due in state.timers.items()
        if timer in (WIN_TIMER, LAST_SHOT_TIMER) or state.phase == "playing"
    }
