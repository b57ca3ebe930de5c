"""Where the referee starts: `decide` passes each kind of `Input` to the file that handles it."""

from battlekeep_hub.games.castle_combat.evidence.hits import grace_after_the_end_ms
from battlekeep_hub.games.castle_combat.model.facts import LAST_SHOT_TIMER, PUT_BACK_TIMER, WIN_TIMER, Fact, TimerSet
from battlekeep_hub.games.castle_combat.model.state import State
from battlekeep_hub.games.castle_combat.referee import events, levels, sparing, taps, timekeeping, walkers
from battlekeep_hub.games.castle_combat.referee.ruling import Ruling
from battlekeep_hub.games.contract import Decision, HubStarted, Input, SensorEvent, SensorLevels, Tap, Tick
from battlekeep_hub.games.play_clock import HubWasOff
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
        ending = ruling.state.score.ending
        if ending and ending != state.score.ending and (ending.why == "time" or not isinstance(given, Tap)):
            # The fanfare waits for the rest of a bump, and for any hit that is still on its way.
            last_hit_at = ending.at + max(ruling.times.bump_ms, grace_after_the_end_ms(state, ending))
            ruling.add(TimerSet(WIN_TIMER, max(last_hit_at, ruling.now) + ON_ITS_WAY_MS))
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
    """Hold the fanfare while one of the loser's last casualties may yet be put back."""
    state, ending = ruling.state, ruling.state.score.ending
    ruling.stop_timer(WIN_TIMER)
    if state.options.free_fire:
        return  # Both armies' figures fall all the time, among hands, so nothing looks accidental.
    waits_until = [
        casualty.at + ruling.times.put_back_ms
        for figure, casualty in state.score.fallen.items()
        if ending and ending.rests_on(figure) and state.player_ruled_at.get(figure, -1) < casualty.at
        if sign_of_accident(state.sensors, Hit((figure,), casualty.at, casualty.turn), ruling.times)
    ]
    if max(waits_until, default=0) > ruling.now:
        ruling.add(TimerSet(WIN_TIMER, max(waits_until) + ON_ITS_WAY_MS))


def deadline(state: State) -> int | None:
    due_at = timekeeping.deadline(state)
    return min([*_running_timers(state).values(), *([] if due_at is None else [due_at])], default=None)


def _running_timers(state: State) -> dict[str, int]:
    """A walker's timer, named by his sensor's key, is left out while play is stopped, so that nobody is asked then."""
    playing = state.phase == "playing"
    return {timer: due_at for timer, due_at in state.timers.items() if playing or timer not in state.sensors}
