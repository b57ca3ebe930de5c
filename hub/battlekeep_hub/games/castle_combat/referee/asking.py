"""Opening, joining and closing questions. A figure is in one question at most."""

from collections.abc import Iterable

from msgspec.structs import replace

from battlekeep_hub.games.castle_combat.evidence import questions
from battlekeep_hub.games.castle_combat.evidence.hits import played_on_after
from battlekeep_hub.games.castle_combat.model.facts import (
    UNTIMED,
    Call,
    Question,
    QuestionAsked,
    QuestionClosed,
    QuestionKind,
)
from battlekeep_hub.games.castle_combat.model.state import State
from battlekeep_hub.games.castle_combat.referee.ruling import Ruling
from battlekeep_hub.games.sensors.accidents import Hit


def ask(ruling: Ruling, kind: QuestionKind, *hits: Hit) -> None:
    """Ask about these hits, in the open question about the same mishap if there is one."""
    joined = [question for question in ruling.state.questions if _is_same_mishap(question, kind, hits, ruling.state)]
    figures = {figure for hit in hits for figure in hit.figures}
    earlier = [kept for old in joined for hit in old.hits for kept in hit.only(set(hit.figures) - figures)]
    number = joined[0].id if joined else max(ruling.id, ruling.state.last_question + 1)
    question = Question(number, kind, tuple(sorted([*earlier, *hits], key=lambda k: (k.at, k.figures))))
    put(ruling, question)
    if not joined:
        late = ruling.is_stale(question.hits[-1].at) and kind not in ("own", "put-back")
        ruling.add(Call(ruling.id, "question", questions.spoken(ruling.state, question), late, question=number))
    ruling.log(f"Asked: {questions.text(ruling.state, question)}")


def put(ruling: Ruling, question: Question) -> None:
    """Open this question, taking its figures out of any other."""
    withdraw(ruling, question.figures, [other for other in ruling.state.questions if other.id != question.id])
    if question not in ruling.state.questions:
        ruling.add(QuestionAsked(question))


def _is_same_mishap(question: Question, kind: QuestionKind, hits: tuple[Hit, ...], state: State) -> bool:
    if question.kind != kind or kind in UNTIMED:
        return question.kind == kind
    pairs = [(old, new) for old in question.hits for new in hits]
    if kind == "bump":
        return any(abs(old.at - new.at) <= state.times.bump_ms for old, new in pairs)
    for old, new in pairs:
        # Targets that go off one after another out of turn are most likely one forgotten roll.
        forgotten_roll = kind == "own" and not old.is_walker and not new.is_walker and not played_on_after(state, old)
        same_ball = abs(old.at - new.at) <= state.times.same_ball_ms
        if (old.army, old.turn) == (new.army, new.turn) and (same_ball or forgotten_roll):
            return True
    return False


def withdraw(ruling: Ruling, figures: Iterable[str], open_questions: Iterable[Question]) -> None:
    """Stop asking about these figures in those questions."""
    for question in open_questions:
        left = set(question.figures).difference(figures)
        if len(left) < len(question.figures):
            hits = tuple(kept for hit in question.hits for kept in hit.only(left))
            ruling.add(QuestionAsked(replace(question, hits=hits)) if hits else QuestionClosed(question.id))


def withdraw_fallen(ruling: Ruling, figures: tuple[str, ...]) -> None:
    """These figures are down for certain. A question closes when that leaves none of its figures standing."""
    for question in ruling.state.questions:
        if not set(question.figures).isdisjoint(figures) and not ruling.state.standing(question.figures):
            ruling.add(QuestionClosed(question.id))
    withdraw(ruling, figures, ruling.state.questions)
