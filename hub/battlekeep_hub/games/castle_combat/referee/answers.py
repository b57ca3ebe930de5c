"""The players overrule the referee: answers to its questions, and Undo."""

from msgspec.structs import replace

from battlekeep_hub.games.castle_combat.evidence import questions, shots
from battlekeep_hub.games.castle_combat.model import actions
from battlekeep_hub.games.castle_combat.model.facts import Question, QuestionClosed, Rolled, Undone
from battlekeep_hub.games.castle_combat.referee import asking, casualties, turns, walkers
from battlekeep_hub.games.castle_combat.referee.ruling import Ruling, refuse
from battlekeep_hub.games.castle_combat.rulebook import rules
from battlekeep_hub.games.contract import Refusal
from battlekeep_hub.games.playset.pieces import ARMIES, ENEMY
from battlekeep_hub.games.playset.words import named
from battlekeep_hub.games.requests import Undo
from battlekeep_hub.games.sensors.accidents import Hit


def answer(ruling: Ruling, action: actions.Answer) -> None:
    question = next((question for question in ruling.state.questions if question.id == action.question), None)
    if not question:
        raise Refusal("no-such-question", "That question has already been settled.")
    ruling.log(questions.text(question))
    figures = question.figures
    match action.answer:
        case "count":
            ruling.undoable(f"counting {named(figures)}")
            ruling.log("Counted.")
            ruling.add(QuestionClosed(question.id))
            _count(ruling, question)
        case "ignore":
            ruling.undoable(f"sparing {named(figures)}")
            ruling.log("Not counted.")
            ruling.add(QuestionClosed(question.id))
            if down := tuple(figure for figure in figures if figure in ruling.state.score.fallen):
                casualties.restore(ruling, down, shots.without)
        case "their-turn":
            figures = _their_turn(ruling, question, action.dice, action.total)
    casualties.player_ruled(ruling, figures)


def _count(ruling: Ruling, question: Question) -> None:
    hits = list(question.hits)
    if question.kind in asking.UNTIMED:
        # Nobody knows how many shots these were, so each army's count as one.
        latest = hits[-1]
        by_army = [[f for hit in hits if hit.army == army for f in hit.figures] for army in ARMIES]
        hits = [replace(latest, figures=tuple(figures)) for figures in by_army if figures]
    for hit in hits:
        turn = ruling.state.turn(hit.turn)
        under_fire = ENEMY[turn.army] if turn else "blue"
        if question.kind != "bump" or hit.army == under_fire:
            for standing in hit.only(ruling.state.standing(hit.figures)):
                casualties.score(ruling, standing)


def _their_turn(ruling: Ruling, question: Question, dice: tuple[int, ...] | None, total: int | None) -> tuple[str, ...]:
    """Begin the forgotten turn at its first hit, and score the hits in it. Returns their figures."""
    state, army = ruling.state, questions.forgetful_army(ruling.state, question)
    if not army or not state.score.turn:
        raise Refusal("wrong-answer", "That answer does not fit this question now. Choose another.")
    refuse(rules.why_not_dice(state, army, dice, total))
    total = sum(dice) if dice else total
    points = max(rules.totals(state, army)) if total is None else total
    began_at = max(question.hits[0].at, state.score.turn.roll.at)
    lying = [hit for key in state.timers for hit in walkers.lying(state, key) if hit.at >= began_at]
    # Walkers who have only just fallen join the question first, so that Undo asks about them too.
    question = replace(question, hits=(*question.hits, *lying))
    asking.put(ruling, question)
    turns.begin(ruling, Rolled(ruling.id, army, began_at, points, total is not None, dice or ()))
    ruling.add(QuestionClosed(question.id))
    for hit in question.hits:
        for standing in hit.only(ruling.state.standing(hit.figures)):
            casualties.score(ruling, replace(standing, turn=ruling.state.turn_number))
    walkers.ask_all_still_down(ruling)
    return question.figures


def undo(ruling: Ruling, action: Undo) -> None:
    last, fallen = ruling.state.undo, ruling.state.score.fallen
    action.check(last.change.id if last else None, "undo-changed")
    assert last
    ruling.add(Undone())
    changed = tuple(sorted(fallen.keys() ^ ruling.state.score.fallen.keys()))
    asking.withdraw(ruling, changed, ruling.state.questions)
    casualties.player_ruled(ruling, changed)
    for question in last.change.settles:
        _reopen(ruling, question)
    ruling.call("undo")
    ruling.log(f"Undid {last.change.text}.")


def _reopen(ruling: Ruling, question: Question) -> None:
    """Ask again, with any hits that have joined since, and without any walker who has stood up since."""
    state = ruling.state
    upright = {figure for sensor in state.sensors.values() if sensor.level == "set" for figure in sensor.figures}
    hits: list[Hit] = [
        hit
        for hit in question.hits
        if not (question.kind == "own" and hit.is_walker and upright.issuperset(hit.figures))
    ]
    for current in state.questions:
        if current.id == question.id:
            since = set(current.figures) - set(question.figures)
            hits += [kept for hit in current.hits for kept in hit.only(since)]
    if hits:
        asking.put(ruling, replace(question, hits=tuple(hits)))
