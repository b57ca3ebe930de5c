"""The fold: how each fact changes the state. It is bookkeeping, and decides nothing."""

from msgspec.structs import replace

from battlekeep_hub.games.castle_combat.model import facts
from battlekeep_hub.games.castle_combat.model.state import Score, State, Turn, UndoStep
from battlekeep_hub.games.castle_combat.rulebook import endings
from battlekeep_hub.games.contract import CALLS_KEPT
from battlekeep_hub.games.play_clock import HubWasOff
from battlekeep_hub.games.sensors.known import SensorsUpdated


def apply(state: State, fact: facts.Fact) -> State:
    match fact:
        case facts.Call():
            return replace(state, calls=(*state.calls, fact)[-CALLS_KEPT:])
        case facts.UndoPoint():
            return replace(state, undo=UndoStep(fact, state.score, state.undo))
        case facts.PlayerTapped():
            return replace(state, tapped_at=fact.at)
        case facts.ShotsCounted():
            return replace(state, score=_with_shots(state.score, fact))
        case facts.Moved():
            return replace(state, score=_moved(state.score, fact))
        case facts.Rolled():
            return _rolled(state, fact)
        case SensorsUpdated():
            return replace(state, sensors=fact.applied_to(state.sensors))
        case facts.Casualty():
            return _with_score(state, fallen=state.score.fallen | dict.fromkeys(fact.figures, fact), spared=None)
        case facts.Spared():
            return replace(state, score=replace(state.score, spared=fact))
        case facts.Restored():
            fallen = {figure: casualty for figure, casualty in state.score.fallen.items() if figure not in fact.figures}
            calls = tuple(call for call in state.calls if set(call.figures).isdisjoint(fact.figures))
            return _with_score(replace(state, calls=calls), fallen=fallen)
        case facts.PlayerRuled():
            return replace(state, player_ruled_at=state.player_ruled_at | dict.fromkeys(fact.figures, fact.at))
        case facts.QuestionAsked(question):
            others = [other for other in state.questions if other.id != question.id]
            questions = tuple(sorted([*others, question], key=lambda each: each.id))
            return replace(state, questions=questions, last_question=max(state.last_question, question.id))
        case facts.QuestionClosed(closed):
            questions = tuple(question for question in state.questions if question.id != closed)
            return replace(state, questions=questions, calls=tuple(c for c in state.calls if c.question != closed))
        case facts.TimerSet(timer, due_at):
            timers = {name: due for name, due in state.timers.items() if name != timer}
            return replace(state, timers=timers if due_at is None else timers | {timer: due_at})
        case facts.PhaseChanged():
            return replace(state, phases=(*state.phases, fact))
        case facts.Undone():
            return _with_score(_undone(state))
        case facts.SatOut(figures):
            armies = {army: tuple(f for f in playing if f not in figures) for army, playing in state.armies.items()}
            return replace(state, armies=armies, sitting_out=figures)
        case facts.Stopped():
            return _with_score(state, stopped=fact)
        case facts.ClockSwitched(running, at):
            return replace(state, clock=state.clock.started(at) if running else state.clock.stopped(at))
        case HubWasOff():
            return replace(state, clock=state.clock.without(fact))
        case facts.TimeWarned():
            return replace(state, warned=True)
        case facts.TimeUp():
            return _with_score(replace(state, time_up=facts.Stopped(fact.id, fact.at, "time")))


def _rolled(state: State, roll: facts.Rolled) -> State:
    score = replace(state.score, turn=Turn(state.turn_number + 1, roll, state.score.turn), spared=None)
    undone = state.undone_dice
    if roll.drawn and undone.get(roll.army):
        undone = undone | {roll.army: undone[roll.army][:-1]}
    return replace(state, score=score, undone_dice=undone)


def _with_shots(score: Score, fact: facts.ShotsCounted) -> Score:
    later = []
    turn = score.turn
    while turn and turn.number > fact.turn:
        later.append(turn)
        turn = turn.before
    assert turn
    turn = replace(turn, signs=fact.signs, shots=fact.shots, shots_that_hit=fact.shots_that_hit)
    for following in reversed(later):
        turn = replace(following, before=turn)
    counting = score.counting_misses or any(sign.by in ("miss", "weapon") for sign in fact.signs)
    return replace(score, turn=turn, counting_misses=counting)


def _moved(score: Score, fact: facts.Moved) -> Score:
    spaces = dict(score.spaces)
    if fact.space is None:
        spaces.pop(fact.figure, None)
    else:
        spaces[fact.figure] = fact.space
    turn = score.turn
    if turn and fact.step_at is not None:
        turn = replace(turn, steps=(*turn.steps, fact.step_at))
    return replace(score, spaces=spaces, turn=turn)


def _with_score(state: State, **changes: object) -> State:
    """The state with these changes to its score, and with the ending that they lead to."""
    state = replace(state, score=replace(state.score, **changes))
    return replace(state, score=replace(state.score, ending=endings.ending_of(state)))


def _undone(state: State) -> State:
    undo, turn, undone = state.undo, state.score.turn, state.undone_dice
    assert undo
    if turn and turn.roll.id == undo.change.id and turn.roll.drawn:
        undone = undone | {turn.army: (*undone.get(turn.army, ()), turn.roll.drawn)}
    calls = tuple(call for call in state.calls if call.id != undo.change.id)
    return replace(state, score=undo.score, undo=undo.before, undone_dice=undone, calls=calls)
