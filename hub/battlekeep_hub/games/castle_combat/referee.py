"""Where a decision starts. Hear the input, judge the figures, see whether the game has ended, and tell of it all."""

from functools import partial

from msgspec.structs import replace

from battlekeep_hub.games.castle_combat import buttons, casualties, cheers, endings, fold, taps, timekeeping
from battlekeep_hub.games.castle_combat.facts import Ended, Ending, Fact, Spared
from battlekeep_hub.games.castle_combat.state import State
from battlekeep_hub.games.castle_combat.turns import turns_since
from battlekeep_hub.games.contract import Decision, HubStarted, Input, News, SensorEvent, SensorLevels, Tap, Tick
from battlekeep_hub.games.play_clock import HubWasOff
from battlekeep_hub.games.sensors import hearing, telling
from battlekeep_hub.games.sensors.roll_call import Question
from battlekeep_hub.games.sensors.ruling import Ruling
from battlekeep_hub.games.sensors.state import WasOver
from battlekeep_hub.language.text import tr


def decide(state: State, given: Input) -> Decision[Fact]:
    ruling = Ruling(state, given, fold.apply, deadline(state) if isinstance(given, Tick) else None)
    ending = state.score.ending
    match given:
        case Tap():
            taps.tap(ruling, given.action)
        case SensorEvent():
            return _sensor_event(ruling, given)
        case SensorLevels() if not ending:
            hearing.hear_levels(ruling, given.readings, _watched(state))
            if ruling.state is state:
                return Decision()
            casualties.judge(ruling, ruling.now)
        case HubStarted() if state.clock.running_since is not None:
            ruling.add(HubWasOff(given.off_since, given.at))
        case Tick():
            timekeeping.on_tick(ruling)
            casualties.judge(ruling, ruling.now)
        case _:
            return Decision()
    _conclude(ruling)
    return ruling.decision()


def deadline(state: State) -> int | None:
    if state.score.ending:
        return None
    timers = [timekeeping.deadline(state), *(verdict.due_at for verdict in state.score.verdicts.values())]
    if state.options.free_fire and not state.questions and (result := endings.outcome(state)):
        timers.append(state.times.sure_at(result.at))
    return min((at for at in timers if at is not None), default=None)


def _watched(state: State) -> set[str]:
    return state.playset.figures.keys() - state.options.left_out


def _sensor_event(ruling: Ruling[State], event: SensorEvent) -> Decision[Fact]:
    change, ending = hearing.hear_event(ruling, event, _watched(ruling.state)), ruling.state.score.ending
    # A result is final against whatever happens after it, such as tidying up.
    is_after_result = ending is not None and (change is None or change.at > ending.closed_at)
    if not change:
        buttons.sensor_event(ruling, event)
    elif not is_after_result:
        casualties.judge(ruling, change.at)
    if not is_after_result:
        _conclude(ruling)
    if change:
        in_play = not is_after_result and ruling.state.in_play_at(change.at)
        telling.explain_event(ruling, event, ruling.state.score.verdicts, in_play)
    return ruling.decision()


def _conclude(ruling: Ruling[State]) -> None:
    _tell_of_figures_and_turns(ruling)
    roll_calls = endings.roll_calls(ruling.state)
    was = ruling.before.score.ending
    _set_ending(ruling, None if roll_calls else endings.outcome(ruling.state))
    state = ruling.state
    if was and ruling.by_tap and state.score.ending != was:
        ruling.add(WasOver((was.closed_at, ruling.now)))
    called = {question.army for question in roll_calls}
    telling.ask(
        ruling, [] if state.score.ending else [*roll_calls, *(q for q in _put_backs(state) if q.army not in called)]
    )
    timekeeping.keep_clock_in_step(ruling)


def _tell_of_figures_and_turns(ruling: Ruling[State]) -> None:
    before, state, names = ruling.before.score, ruling.state, ruling.words.names
    turn = state.score.turn
    if turn.number > before.turn.number and not ruling.undone:
        ruling.news.append(News("turn", turn.army, tr("{name}'s turn.", name=names[turn.army])))
        if not turn.roll.known:
            ruling.log(tr("{name}'s turn began, with no roll entered.", name=names[turn.army]))
    if state.score.verdicts is before.verdicts:
        return
    is_correction = isinstance(ruling.given, Tap) and ruling.given.action["type"] != "hit"
    cheer = None if is_correction else partial(cheers.announcement, state)
    stood = telling.tell_of_changes(ruling, before.verdicts, state.score.verdicts, cheer)
    if stood:
        ruling.add(Spared(ruling.id, stood, "player" if ruling.by_tap else "referee"))
    if isinstance(ruling.given, SensorEvent) and (at := ruling.given.happened_at) is not None:
        paid = {each.began_at: each.shots for each in turns_since(ruling.before, at)}
        for each in turns_since(state, at):
            if each.shots > paid.get(each.began_at, 0):
                name = names[each.army]
                ruling.log(
                    tr("It cost {name} 1 point.", name=name)
                    if each is turn
                    else tr("It cost {name} 1 point of turn {number}.", name=name, number=each.number)
                )


def _set_ending(ruling: Ruling[State], result: Ending | None) -> None:
    state, was = ruling.state, ruling.state.score.ending
    if result and was and (result.winner, result.why) == (was.winner, was.why):
        return
    if result:
        by_itself = result.why == "goal" and not ruling.by_tap and not ruling.before.questions
        if by_itself and state.options.free_fire and ruling.now < state.times.sure_at(result.at):
            result = None
        else:
            closed_at = min(ruling.now, result.at + state.times.bump_ms) if by_itself else ruling.now
            result = replace(result, id=ruling.id, closed_at=closed_at)
    if result != was:
        ruling.add(Ended(result))
    if result:
        ruling.log(endings.in_words(state, result))
    if result and result.winner:
        ruling.news.append(News("win", result.winner, endings.in_words(state, result)))


def _put_backs(state: State) -> list[Question]:
    """Figures that one target threw are one question. Free fire asks none."""
    asked: dict[tuple[int, str], list[str]] = {}
    for figure, verdict in state.score.verdicts.items():
        if verdict.asked and not state.options.free_fire:
            asked.setdefault((verdict.falls[-1].at, state.playset.army_of[figure]), []).append(figure)
    return [Question("put-back", tuple(figures), state.playset.army_of[figures[0]]) for figures in asked.values()]
