"""How each fact changes the state. This is bookkeeping: it holds no ruling."""

from msgspec.structs import replace

from battlekeep_hub.games.castle_combat.model import facts
from battlekeep_hub.games.castle_combat.model.state import Score, State, Turn, Undo
from battlekeep_hub.games.castle_combat.rulebook import rules

CALLS_KEPT = 6


def apply(state: State, fact: facts.Fact) -> State:
    match fact:
        case facts.Called():
            return replace(state, calls=(*state.calls, fact)[-CALLS_KEPT:])
        case facts.Changed():
            return replace(state, undo=Undo(fact, state.score, state.undo))
        case facts.Tapped():
            return replace(state, tapped=fact.at)
        case facts.Charged():
            return replace(state, score=_charged(state.score, fact))
        case facts.Moved():
            return replace(state, score=_moved(state.score, fact))
        case facts.Rolled():
            return _rolled(state, fact)
        case facts.Noted():
            sensors = state.sensors | {sensor.key: sensor for sensor in fact.sensors}
            for key in fact.unwired:
                del sensors[key]
            return replace(state, sensors=sensors)
        case facts.Fell():
            return _with_fallen(state, state.score.fallen | dict.fromkeys(fact.figures, fact))
        case facts.Restored():
            fallen = {figure: fell for figure, fell in state.score.fallen.items() if figure not in fact.figures}
            calls = tuple(call for call in state.calls if set(call.figures).isdisjoint(fact.figures))
            return _with_fallen(replace(state, calls=calls), fallen)
        case facts.Overruled():
            return replace(state, overruled=state.overruled | dict.fromkeys(fact.figures, fact.at))
        case facts.Asked(question):
            others = [other for other in state.questions if other.id != question.id]
            questions = tuple(sorted([*others, question], key=lambda each: each.id))
            return replace(state, questions=questions, last_question=max(state.last_question, question.id))
        case facts.Closed(closed):
            questions = tuple(question for question in state.questions if question.id != closed)
            return replace(state, questions=questions, calls=tuple(c for c in state.calls if c.question != closed))
        case facts.Timed(timer, until):
            timers = {name: due for name, due in state.timers.items() if name != timer}
            return replace(state, timers=timers if until is None else timers | {timer: until})
        case facts.Phased():
            return replace(state, phases=(*state.phases, fact))
        case facts.Undone():
            return _undone(state)


def _rolled(state: State, roll: facts.Rolled) -> State:
    score = replace(state.score, turn=Turn(state.turn_number + 1, roll, state.score.turn))
    owed = state.owed_dice
    if roll.drawn and owed.get(roll.army):
        owed = owed | {roll.army: owed[roll.army][:-1]}
    return replace(state, score=score, owed_dice=owed)


def _charged(score: Score, fact: facts.Charged) -> Score:
    later = []
    turn = score.turn
    while turn and turn.number > fact.turn:
        later.append(turn)
        turn = turn.before
    assert turn
    turn = replace(turn, marks=fact.marks, shots=fact.shots, hits=fact.hits)
    for following in reversed(later):
        turn = replace(following, before=turn)
    counting = score.counting_misses or any(mark.by in ("miss", "weapon") for mark in fact.marks)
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


def _with_fallen(state: State, fallen: dict[str, facts.Fell]) -> State:
    return replace(state, score=replace(state.score, fallen=fallen, win=rules.win(state.armies, fallen)))


def _undone(state: State) -> State:
    undo, turn, owed = state.undo, state.score.turn, state.owed_dice
    assert undo
    if turn and turn.roll.id == undo.change.id and turn.roll.drawn:
        owed = owed | {turn.army: (*owed.get(turn.army, ()), turn.roll.drawn)}
    calls = tuple(call for call in state.calls if call.id != undo.change.id)
    return replace(state, score=undo.score, undo=undo.before, owed_dice=owed, calls=calls)
