"""Opens games from journals of formats 1 and 2, whose referee stored other facts. Nothing new is written this way.

Each such fact is folded as its nearest of today. Its casualties count as a player's word, so no result changes.
"""

from typing import Literal

from msgspec import field
from msgspec.structs import asdict, replace

from battlekeep_hub.games.castle_combat import actions, casualties, endings, facts, fold, rules
from battlekeep_hub.games.castle_combat.state import OlderQuestion, State
from battlekeep_hub.games.contract import Json, Refusal
from battlekeep_hub.games.playset.pieces import ENEMY
from battlekeep_hub.games.sensors.format_2 import SensorsNoted, apply_noted
from battlekeep_hub.games.sensors.ruling import Ruling
from battlekeep_hub.games.sensors.sensor import Stored
from battlekeep_hub.games.sensors.state import Undone
from battlekeep_hub.games.sensors.verdict import STANDING
from battlekeep_hub.language.text import joined, tr


class Rolled(facts.Roll, frozen=True, tag="rolled"):
    pass


class Charged(Stored, frozen=True, tag="charged"):
    turn: int
    signs: tuple[facts.Play, ...] = field(name="marks")
    shots: int
    shots_that_hit: int = field(name="hits")


class Moved(facts.Placed, frozen=True, tag="moved"):
    step_at: int | None = None


class Fell(Stored, frozen=True, tag="fell"):
    id: int
    figures: tuple[str, ...]
    at: int


class Restored(Stored, frozen=True, tag="restored"):
    figures: tuple[str, ...]


class Asked(Stored, frozen=True, tag="asked"):
    question: Json


class Closed(Stored, frozen=True, tag="closed"):
    question: int


class Stopped(Stored, frozen=True, tag="stopped"):
    id: int
    at: int
    why: Literal["finish", "time"]


class TimeUp(Stored, frozen=True, tag="time-up"):
    id: int
    at: int


class TakenBack(Stored, frozen=True, tag="undone"):
    pass


class Tapped(Stored, frozen=True, tag="tapped"):
    pass


class Overruled(Stored, frozen=True, tag="overruled"):
    pass


class TimerSet(Stored, frozen=True, tag="timed"):
    pass


Fact = (
    Rolled | Charged | Moved | Fell | Restored | Asked | Closed | Stopped | TimeUp | TakenBack
    | Tapped | Overruled | TimerSet | SensorsNoted
)  # fmt: skip


def apply(state: State, fact: Fact | facts.Fact) -> State:
    """Folds a fact of any format."""
    turn = state.score.turn
    match fact:
        case SensorsNoted():
            return apply_noted(state, fact)
        case Rolled():
            state = fold.apply(state, facts.RollEntered(fact.army, bool(fact.drawn)))
            return _with_turns(state, facts.Turn(turn.number + 1, fact.at, facts.Roll(**asdict(fact))))
        case Charged():
            *later, turn = (each for each in state.turns() if each.number >= fact.turn)
            signs = [replace(sign, army=turn.army, begins_turn=bool(sign.figures)) for sign in fact.signs]
            plays = (*signs, *(play for play in turn.plays if play.by == "step"))
            turn = replace(turn, plays=plays, shots=fact.shots, shots_that_hit=fact.shots_that_hit)
            return _with_turns(state, turn, *reversed(later))
        case Moved(figure, space, step_at):
            if step_at is not None:
                step = facts.Play("step", step_at, army=turn.army)
                state = _with_turns(state, replace(turn, plays=(*turn.plays, step), steps=turn.steps + 1))
            return fold.apply(state, facts.Placed(figure, space))
        case Fell():
            return _with_result(state, facts.Judged(fact.id, dict.fromkeys(fact.figures, STANDING.said(True, fact.at))))
        case Restored():
            return _with_result(state, facts.Judged(0, dict.fromkeys(fact.figures, STANDING)))
        case Stopped():
            return _with_result(state, facts.PlayStopped(fact.at, fact.why), fact.id)
        case TimeUp():
            return _with_result(state, facts.TimeRanOut(fact.at), fact.id)
        case TakenBack():
            return _with_result(state, Undone())
        case Asked(stored):
            fell_at = {figure: hit["at"] for hit in stored["knocks"] for figure in hit["figures"]}
            others = (each for each in state.older_questions if each.id != stored["id"])
            questions = sorted([*others, OlderQuestion(stored["id"], stored["kind"], fell_at)], key=lambda q: q.id)
            return replace(
                state, older_questions=tuple(questions), last_question=max(state.last_question, stored["id"])
            )
        case Closed(closed):
            return replace(state, older_questions=tuple(each for each in state.older_questions if each.id != closed))
        case Tapped() | Overruled() | TimerSet():
            return state
    return fold.apply(state, fact)


def _with_turns(state: State, *turns: facts.Turn) -> State:
    return fold.apply(state, facts.TurnsCounted(turns[0].number, turns))


def _with_result(state: State, fact: facts.Fact, entry: int = 0) -> State:
    """These formats stored no ending. A game was over as soon as its casualties said so."""
    state = fold.apply(state, fact)
    if result := endings.outcome(state):
        result = replace(result, id=max([entry, *state.score.fallen.values()]), closed_at=-1)
    return fold.apply(state, facts.Ended(result))


def open_questions(state: State) -> list[OlderQuestion]:
    """The questions from before the upgrade, without the figures on whom there has been a later fall or word."""
    questions = []
    for question in state.older_questions:
        fell_at = {}
        for figure, at in question.fell_at.items():
            verdict = state.score.verdicts[figure]
            if max([verdict.said_at, *(fall.at for fall in verdict.falls)]) <= at:
                fell_at[figure] = at
        if fell_at:
            questions.append(replace(question, fell_at=fell_at))
    return questions


def answer(ruling: Ruling[State], action: actions.Answer) -> None:
    state = ruling.state
    question = next(question for question in open_questions(state) if question.id == action.question)
    figures, is_hit = tuple(question.fell_at), action.answer != "ignore"
    shooter, at = ENEMY[state.playset.army_of[figures[0]]], min(question.fell_at.values())
    plays: list[facts.Play | facts.Roll] = []
    if is_hit and (standing := state.standing(figures)):
        plays.append(facts.Play("tap", at, standing, shooter, begins_turn=action.answer == "their-turn"))
    if action.answer == "their-turn":
        if question.kind != "own":
            raise Refusal("wrong-answer", tr("That answer does not fit this question. Choose another."))
        rules.refuse(rules.why_not_dice(state, shooter, action.dice, action.total))
        if (total := sum(action.dice) if action.dice else action.total) is not None:
            bonus = state.options.bonus.get(shooter, 0)
            plays.append(facts.Roll(ruling.id, shooter, at, total + bonus, dice=action.dice or (), bonus=bonus))
    ruling.undoable(ruling.words.ruling_on(figures, down=is_hit))
    ruling.log(joined([ruling.words.did_a_ball_hit(figures), tr("Yes.") if is_hit else tr("No.")]))
    casualties.say(ruling, dict.fromkeys(figures, is_hit))
    casualties.count(ruling, plays)
