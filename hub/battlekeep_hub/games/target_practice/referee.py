"""Where a decision starts. Hear the input, judge the figures, see whether the go has ended, and tell of it all."""

from functools import partial

from battlekeep_hub.games.contract import Decision, HubStarted, Input, News, SensorEvent, SensorLevels, Tap, Tick
from battlekeep_hub.games.play_clock import HubWasOff
from battlekeep_hub.games.sensors import hearing, telling
from battlekeep_hub.games.sensors.roll_call import Question
from battlekeep_hub.games.sensors.ruling import Ruling
from battlekeep_hub.games.sensors.state import WasOver
from battlekeep_hub.games.target_practice import goes, results, taps, words
from battlekeep_hub.games.target_practice.facts import Fact, GoEnded, GoReopened, Paused, Warned
from battlekeep_hub.games.target_practice.state import Go, State, apply
from battlekeep_hub.language.text import tr

WARNING_MS = 10_000
# A go with no limit pauses after this long without a hit, so that the hub can rest when a child wanders off.
ABANDONED_MS = 600_000


def decide(state: State, given: Input) -> Decision[Fact]:
    ruling = Ruling(state, given, apply, deadline(state) if isinstance(given, Tick) else None)
    match given:
        case Tap():
            taps.tap(ruling, given)
        case SensorEvent():
            return _sensor_event(ruling, given)
        case SensorLevels() if state.phase != "over":
            hearing.hear_levels(ruling, given.readings, state.figures)
            if ruling.state is state:
                return Decision()
        case HubStarted():
            ruling.add(HubWasOff(given.off_since, given.at))
            ruling.log(tr("The clock was stopped while the hub was off."))
    if state.go and isinstance(given, SensorLevels | Tick):
        goes.judge(ruling, ruling.state.goes[-1], ruling.now)
    if isinstance(given, Tick):
        _on_tick(ruling)
    _conclude(ruling)
    return ruling.decision()


def deadline(state: State) -> int | None:
    go, limit_ms = state.go, state.options.limit_ms
    if not go:
        return None
    timers = [_warn_at(state), _abandoned_at(state), *(verdict.due_at for verdict in go.verdicts.values())]
    if not state.questions:
        end = goes.end_of(state, go, now=go.began_at)
        timers.append(state.times.sure_at(end[0]) if end else go.clock.reaches(limit_ms) if limit_ms else None)
    return min((at for at in timers if at is not None), default=None)


def _sensor_event(ruling: Ruling[State], event: SensorEvent) -> Decision[Fact]:
    """It belongs to the go that was being played when it happened, whenever the news of it arrives."""
    change = hearing.hear_event(ruling, event, ruling.state.figures)
    if not change:
        return Decision(text=tr("Only logged: it watches nobody who is shot at in this game."))
    go = next((go for go in reversed(ruling.state.goes) if go.began_at <= change.at), None)
    if not go or (go.ended and change.at > go.ended.closed_at):
        telling.explain_event(ruling, event, {}, in_play=False)
        return ruling.decision()
    goes.judge(ruling, go, change.at)
    _conclude(ruling)
    in_play = goes.in_play_at(ruling.state, go, change.at)
    telling.explain_event(ruling, event, ruling.state.goes[go.number].verdicts, in_play)
    return ruling.decision()


def _on_tick(ruling: Ruling[State]) -> None:
    warn_at, abandoned_at = _warn_at(ruling.state), _abandoned_at(ruling.state)
    if warn_at is not None and warn_at <= ruling.now:
        ruling.add(Warned())
        ruling.call("question", tr("Ten seconds left!"))
    if abandoned_at is not None and abandoned_at <= ruling.now:
        ruling.add(Paused(True, ruling.now))
        ruling.log(tr("Paused, since nothing was hit for ten minutes."))


def _warn_at(state: State) -> int | None:
    go, limit_ms = state.go, state.options.limit_ms
    if not go or go.warned or not limit_ms or limit_ms < 2 * WARNING_MS or not go.standing:
        return None
    return go.clock.reaches(limit_ms - WARNING_MS)


def _abandoned_at(state: State) -> int | None:
    go = state.go
    if not go or go.clock.running_since is None:
        return None
    hits_at = (fall.at for verdict in go.verdicts.values() for fall in verdict.falls)
    return max([go.clock.running_since, *hits_at]) + ABANDONED_MS + (state.options.limit_ms or 0)


def _conclude(ruling: Ruling[State]) -> None:
    roll_calls: list[Question] = []
    for before, go in zip(ruling.before.goes, ruling.state.goes, strict=False):
        if go.verdicts is not before.verdicts:
            telling.tell_of_changes(ruling, before.verdicts, go.verdicts, partial(words.cheer, ruling.state, go))
        if not go.ended or go.verdicts is not before.verdicts:
            roll_calls = _end_if_sure(ruling, go)
        if before.ended and ruling.by_tap and not go.ended:
            ruling.add(WasOver((before.ended.closed_at, ruling.now)))
    telling.ask(ruling, roll_calls)
    state = ruling.state
    if state.go and state.options.mode == "called" and not roll_calls:
        goes.call_the_next(ruling, state.go)
    if (winner := results.winner(state)) and winner != results.winner(ruling.before):
        ruling.news.append(News("win", winner, words.verdict(state)))


def _end_if_sure(ruling: Ruling[State], go: Go) -> list[Question]:
    """Ends the go, or opens it again, as its casualties and its clock now say. Returns the roll calls that it needs."""
    state, was = ruling.state, go.ended
    end = goes.end_of(state, go, ruling.now)
    # Once the next player has started, late news can still correct a score, but nobody is asked.
    is_latest = go.number == len(state.goes) - 1
    roll_calls = goes.roll_calls(state, go, end[0]) if end and is_latest else []
    if not end or roll_calls:
        if was and is_latest:
            ruling.add(GoReopened(was.at))
        return roll_calls
    at, how = end
    by_itself = how == "all-down" and not ruling.by_tap and not ruling.before.questions
    if by_itself and not was and ruling.now < state.times.sure_at(at):
        return []
    if not was or (was.at, was.how) != end:
        closed_at = was.closed_at if was else at + state.times.bump_ms if by_itself else ruling.now
        ruling.add(GoEnded(was.id if was else ruling.id, go.number, at, how, closed_at))
        ruling.log(words.result(ruling.state, ruling.state.goes[go.number]))
    return []
