"""The fold: how each fact changes the state. It is bookkeeping, and decides nothing."""

from msgspec.structs import replace

from battlekeep_hub.games.castle_combat import facts
from battlekeep_hub.games.castle_combat.state import State
from battlekeep_hub.games.play_clock import HubWasOff
from battlekeep_hub.games.sensors.state import Undone, apply_shared, without_calls_about


def apply(state: State, fact: facts.Fact) -> State:
    match fact:
        case facts.Judged():
            return _judged(state, fact)
        case facts.TurnsCounted():
            return _turns_counted(state, fact)
        case facts.RollEntered(army, by_tablet):
            undone = (
                state.undone_dice | {army: state.undone_dice.get(army, ())[:-1]} if by_tablet else state.undone_dice
            )
            return with_score(replace(state, undone_dice=undone), spared=None)
        case facts.Placed(figure, space):
            spaces = {walker: at for walker, at in state.score.spaces.items() if walker != figure}
            return with_score(state, spaces=spaces if space is None else spaces | {figure: space})
        case facts.Spared():
            return with_score(state, spared=fact)
        case facts.Ended(ending):
            return with_score(state, ending=ending)
        case facts.PlayStopped():
            return with_score(state, stopped=fact)
        case facts.PhaseChanged():
            return replace(state, phases=(*state.phases, fact))
        case facts.SatOut(figures):
            armies = {army: tuple(f for f in playing if f not in figures) for army, playing in state.armies.items()}
            verdicts = {figure: verdict for figure, verdict in state.score.verdicts.items() if figure not in figures}
            return with_score(replace(state, armies=armies, sitting_out=figures), verdicts=verdicts)
        case facts.ClockSwitched(running, at):
            return replace(state, clock=state.clock.started(at) if running else state.clock.stopped(at))
        case HubWasOff():
            return replace(state, clock=state.clock.without(fact))
        case facts.TimeWarned():
            return replace(state, warned=True)
        case facts.TimeRanOut(at):
            return replace(state, time_up_at=at)
        case Undone():
            roll, undone = state.score.turn.roll, state.undone_dice
            if state.undo and roll.id == state.undo.change.id and roll.drawn:
                undone = undone | {roll.army: (*undone.get(roll.army, ()), roll.drawn)}
            return apply_shared(replace(state, undone_dice=undone), fact)
    return apply_shared(state, fact)


def with_score(state: State, **changes: object) -> State:
    return replace(state, score=replace(state.score, **changes))


def _judged(state: State, fact: facts.Judged) -> State:
    score = state.score
    fallen, spared = dict(score.fallen), score.spared
    for figure, verdict in fact.verdicts.items():
        if len(verdict.falls) > len(score.verdicts[figure].falls):
            fallen.pop(figure, None)
            fallen[figure], spared = fact.id, None
        elif not verdict.down:
            fallen.pop(figure, None)
    state = without_calls_about(state, fact.verdicts)
    return with_score(state, verdicts=score.verdicts | fact.verdicts, fallen=fallen, spared=spared)


def _turns_counted(state: State, fact: facts.TurnsCounted) -> State:
    score = state.score
    turn = next((turn for turn in state.turns() if turn.number < fact.kept), None)
    for following in fact.turns:
        turn = replace(following, before=turn)
    counting = score.counting_misses or any(play.by in ("miss", "weapon") for each in fact.turns for play in each.plays)
    return with_score(state, turn=turn, counting_misses=counting)
