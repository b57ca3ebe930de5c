"""Where the referee starts. It asks nothing, since a child may be alone at the table."""

from battlekeep_hub.games.contract import Decision, HubStarted, Input, SensorEvent, SensorLevels, Tap, Tick
from battlekeep_hub.games.play_clock import HubWasOff
from battlekeep_hub.games.target_practice import goes, sensing, taps
from battlekeep_hub.games.target_practice.facts import Call, Fact, Paused, Warned
from battlekeep_hub.games.target_practice.ruling import Ruling
from battlekeep_hub.games.target_practice.state import State

WARNING_MS = 10_000
# A go with no limit pauses after this long without a hit, so that the hub can rest when a child wanders off.
ABANDONED_MS = 600_000


def decide(state: State, given: Input) -> Decision[Fact]:
    ruling = Ruling(state, given)
    match given:
        case Tap():
            taps.tap(ruling, given)
        case SensorEvent():
            sensing.sensor_event(ruling, given)
        case SensorLevels():
            sensing.sensor_levels(ruling, given.readings)
        case HubStarted():
            ruling.add(HubWasOff(given.off_since, given.at))
            ruling.log.append("The clock was stopped while the hub was off.")
        case Tick():
            _on_timer(ruling)
    goes.bring_up_to_date(ruling, reopen_at=ruling.now if isinstance(given, Tap) else None)
    sensing.set_put_back_timer(ruling)
    return ruling.decision()


def deadline(state: State) -> int | None:
    go, limit_ms = state.go, state.options.limit_ms
    time_up_at = go.clock.reaches(limit_ms) if go and limit_ms else None
    timers = (state.put_back_due_at, time_up_at, _warn_at(state), _abandoned_at(state))
    return min((at for at in timers if at is not None), default=None)


def _on_timer(ruling: Ruling) -> None:
    def is_due(at: int | None) -> bool:
        return at is not None and at <= ruling.now

    if is_due(ruling.state.put_back_due_at):
        sensing.on_put_back_timer(ruling)
    if is_due(warn_at := _warn_at(ruling.state)):
        late = is_due((warn_at or 0) + ruling.times.stale_ms)
        ruling.add(Warned(), Call(ruling.id, "question", "Ten seconds left!", late))
    if is_due(_abandoned_at(ruling.state)):
        ruling.add(Paused(True, ruling.now))
        ruling.log.append("Paused, since nothing was hit for ten minutes.")


def _warn_at(state: State) -> int | None:
    go, limit_ms = state.go, state.options.limit_ms
    if not go or go.warned or not limit_ms or limit_ms < 2 * WARNING_MS:
        return None
    return go.clock.reaches(limit_ms - WARNING_MS)


def _abandoned_at(state: State) -> int | None:
    go = state.go
    if not go or state.options.limit_ms or go.clock.running_since is None:
        return None
    return max([go.clock.running_since, *(casualty.at for casualty in go.fallen.values())]) + ABANDONED_MS
