"""Where the referee starts: `decide` passes each kind of input to the file that handles it."""

from battlekeep_hub.games.castle_combat.model.facts import LAST_SHOT_TIMER, PUT_BACK_TIMER, WIN_TIMER, Fact, TimerSet
from battlekeep_hub.games.castle_combat.model.state import State
from battlekeep_hub.games.castle_combat.referee import events, levels, sparing, taps, walkers
from battlekeep_hub.games.castle_combat.referee.ruling import Ruling
from battlekeep_hub.games.contract import Decision, Input, SensorEvent, SensorLevels, Tap, Tick
from battlekeep_hub.games.playset.pieces import ARMY_OF
from battlekeep_hub.games.sensors.accidents import Hit
from battlekeep_hub.games.sensors.put_back import sign_of_accident
from battlekeep_hub.games.sensors.times import ON_ITS_WAY_MS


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
            for timer, due_at in _running(state).items():
                if due_at <= given.at:
                    _on_timer(ruling, timer)
    if ruling.state is not state:
        sparing.set_timer(ruling)
    return ruling.decision()


def _on_timer(ruling: Ruling, timer: str) -> None:
    if timer == PUT_BACK_TIMER:
        sparing.on_timer(ruling)
    elif timer == WIN_TIMER:
        _wait_longer_if_the_win_looks_accidental(ruling)
    elif timer == LAST_SHOT_TIMER:
        ruling.stop_timer(timer)
    else:
        walkers.ask_still_down(ruling, timer)


def _wait_longer_if_the_win_looks_accidental(ruling: Ruling) -> None:
    """The fanfare then waits to see whether one of the loser's last casualties is put back."""
    state, win = ruling.state, ruling.state.score.win
    ruling.stop_timer(WIN_TIMER)
    waits_until = [
        casualty.at + ruling.times.put_back_ms
        for figure, casualty in state.score.fallen.items()
        if win and ARMY_OF[figure] != win.army and state.player_ruled_at.get(figure, -1) < casualty.at
        if sign_of_accident(state.sensors, Hit((figure,), casualty.at, casualty.turn), ruling.times)
    ]
    if max(waits_until, default=0) > ruling.now:
        ruling.add(TimerSet(WIN_TIMER, max(waits_until) + ON_ITS_WAY_MS))


def deadline(state: State) -> int | None:
    return min(_running(state).values(), default=None)


def _running(state: State) -> dict[str, int]:
    """The timers that are running. A walker's waits while play is stopped, so that nobody is asked about him then."""
    playing = state.phase == "playing"
    return {timer: due_at for timer, due_at in state.timers.items() if playing or timer not in state.sensors}
