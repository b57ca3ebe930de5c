"""The players overrule the referee: answers to its questions, and Undo."""

from msgspec.structs import replace

from battlekeep_hub.games.castle_combat.evidence import questions
from battlekeep_hub.games.castle_combat.evidence.hits import turn_that_fired
from battlekeep_hub.games.castle_combat.model import actions
from battlekeep_hub.games.castle_combat.model.facts import UNTIMED, Question, QuestionClosed, Rolled, Spared, Undone
from battlekeep_hub.games.castle_combat.referee import asking, casualties, turns, walkers
from battlekeep_hub.games.castle_combat.referee.ruling import Ruling, refuse
from battlekeep_hub.games.castle_combat.rulebook import rules
from battlekeep_hub.games.contract import Refusal
from battlekeep_hub.games.playset.pieces import ARMIES
from battlekeep_hub.games.requests import Undo


def answer(ruling: Ruling, action: actions.Answer) -> None:
    question = next((question for question in ruling.state.questions if question.id == action.question), None)
    if not question:
        raise Refusal("no-such-question", "That question has already been settled.")
    ruling.log(questions.text(ruling.state, question))
    figures = question.figures
    ruling.because = "A player said so."
    match action.answer:
        case "count":
            ruling.undoable(f"counting {ruling.named(figures)}")
            ruling.log("Counted.")
            ruling.add(QuestionClosed(question.id))
            _count(ruling, question)
        case "ignore":
            ruling.undoable(f"sparing {ruling.named(figures)}")
            ruling.log("Not counted.")
            ruling.because = "A player answered that no ball hit him."
            casualties.spare(ruling, figures)
            ruling.add(Spared(ruling.id, figures, "player"))
        case "their-turn":
            _their_turn(ruling, question, action.dice, action.total)
    casualties.player_ruled(ruling, figures)


def _count(ruling: Ruling, question: Question) -> None:
    hits = questions.hits_at_stake(ruling.state, question)
    if question.kind in UNTIMED:
        # Nobody knows how many shots these were, so each army's count as one.
        latest = hits[-1]
        by_army = [[f for hit in hits if hit.army == army for f in hit.figures] for army in ARMIES]
        hits = [replace(latest, figures=tuple(figures)) for figures in by_army if figures]
    for hit in hits:
        for standing in hit.only(ruling.state.standing(hit.figures)):
            casualties.score(ruling, replace(standing, turn=turn_that_fired(ruling.state, hit)))


def _their_turn(ruling: Ruling, question: Question, dice: tuple[int, ...] | None, total: int | None) -> None:
    """Begin the forgotten turn at its first hit, and score the hits in it."""
    state, army = ruling.state, questions.forgetful_army(ruling.state, question)
    if not army or not state.score.turn:
        raise Refusal("wrong-answer", "That answer does not fit this question now. Choose another.")
    refuse(rules.why_not_dice(state, army, dice, total))
    total = sum(dice) if dice else total
    points = max(rules.totals(state, army)) if total is None else total
    began_at = max(question.hits[0].at, state.score.turn.roll.at)
    # The same army's later falls were in that turn too. They join the question first, so that Undo asks about them.
    # The player has not confirmed those, so they can still be put back.
    lying = [hit for key in state.timers for hit in walkers.lying(state, key)]
    others = [q for q in state.questions if q is not question and questions.forgetful_army(state, q)]
    later = [hit for hit in [*lying, *(hit for other in others for hit in other.hits)] if hit.at >= began_at]
    question = replace(question, hits=(*question.hits, *later))
    asking.put(ruling, question)
    turns.begin(ruling, Rolled(ruling.id, army, began_at, points, total is not None, dice or ()))
    ruling.add(QuestionClosed(question.id))
    for hit in question.hits:
        for standing in hit.only(ruling.state.standing(hit.figures)):
            casualties.score(ruling, replace(standing, turn=ruling.state.turn_number))
    walkers.ask_all_still_down(ruling)


def undo(ruling: Ruling, action: Undo) -> None:
    last, fallen = ruling.state.undo, ruling.state.score.fallen
    action.check(last.change.id if last else None, "undo-changed")
    assert last
    spared = ruling.state.score.spared
    ruling.add(Undone())
    ruling.because = f"A player undid {last.change.text}."
    changed = tuple(sorted(fallen.keys() ^ ruling.state.score.fallen.keys()))
    asking.withdraw(ruling, changed, ruling.state.questions)
    # If the referee spared them, mark them as ruled on by a player, or it would spare them again.
    was_spared = spared.figures if spared and spared.id == last.change.id and spared.by == "referee" else ()
    casualties.player_ruled(ruling, tuple(sorted({*changed, *was_spared})))
    for question in last.change.settles:
        _reopen(ruling, question)
    ruling.call("undo")
    ruling.log(f"Undid {last.change.text}.")


def _reopen(ruling: Ruling, question: Question) -> None:
    """Ask again, with any hits that have joined the question since."""
    current = [hit for other in ruling.state.questions if other.id == question.id for hit in other.hits]
    joined = [kept for hit in current for kept in hit.only(set(hit.figures) - set(question.figures))]
    asking.put(ruling, replace(question, hits=(*question.hits, *joined)))
