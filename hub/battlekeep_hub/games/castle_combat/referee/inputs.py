"""The referee's door: every input comes in here, and leaves as facts."""

from battlekeep_hub.games.castle_combat.model.facts import SHOT, WIN, Fact
from battlekeep_hub.games.castle_combat.model.state import State
from battlekeep_hub.games.castle_combat.referee import events, taps, walkers
from battlekeep_hub.games.castle_combat.referee import levels as surveys
from battlekeep_hub.games.castle_combat.referee.ruling import Ruling
from battlekeep_hub.games.contract import Decision, Input, SensorEvent, SensorLevels, Tap, Tick


def decide(state: State, given: Input) -> Decision[Fact]:
    ruling = Ruling(state, given)
    match given:
        case Tap():
            taps.tap(ruling, given.action)
        case SensorEvent():
            events.sensed(ruling, given)
        case SensorLevels():
            surveys.survey(ruling, given.readings)
        case Tick():
            for timer, due in _running(state).items():
                if due <= given.at and timer in (WIN, SHOT):
                    ruling.stop(timer)
                elif due <= given.at:
                    walkers.ask_still_down(ruling, timer)
    return ruling.decision()


def deadline(state: State) -> int | None:
    return min(_running(state).values(), default=None)


def _running(state: State) -> dict[str, int]:
    """Nobody is asked about a walker while play has stopped."""
    return {timer: due for timer, due in state.timers.items() if timer in (WIN, SHOT) or state.phase == "playing"}
