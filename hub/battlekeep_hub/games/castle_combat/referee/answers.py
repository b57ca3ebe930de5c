"""The players overrule the referee: answers to its questions, and Undo."""

from msgspec.structs import replace

from battlekeep_hub.games.castle_combat.evidence import shots
from battlekeep_hub.games.castle_combat.model import actions
from battlekeep_hub.games.castle_combat.model.facts import Closed, Knock, Question, Rolled, Undone
from battlekeep_hub.games.castle_combat.referee import asking as questions
from battlekeep_hub.games.castle_combat.referee import casualties, turns, walkers
from battlekeep_hub.games.castle_combat.referee.asking import army_of, only
from battlekeep_hub.games.castle_combat.referee.ruling import Ruling, refuse
from battlekeep_hub.games.castle_combat.rulebook import rules
from battlekeep_hub.games.contract import Refusal
from battlekeep_hub.games.playset.pieces import ARMIES, ENEMY
from battlekeep_hub.games.playset.words import named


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
            ruling.add(Closed(question.id))
            _count(ruling, question)
        case "ignore":
            ruling.undoable(f"sparing {named(figures)}")
            ruling.log("Not counted.")
            ruling.add(Closed(question.id))
            if down := tuple(figure for figure in figures if figure in ruling.state.score.fallen):
                casualties.restore(ruling, down, shots.without)
        case "their-turn":
            figures = _their_turn(ruling, question, action.dice, action.total)
    casualties.overrule(ruling, figures)


def _count(ruling: Ruling, question: Question) -> None:
    knocks = list(question.knocks)
    if question.kind in questions.UNTIMED:
        # Nobody knows how many shots these were, so each army's count as one.
        latest = knocks[-1]
        by_army = [[f for knock in knocks if army_of(knock) == army for f in knock.figures] for army in ARMIES]
        knocks = [replace(latest, figures=tuple(figures)) for figures in by_army if figures]
    for knock in knocks:
        turn = ruling.state.turn(knock.turn)
        under_fire = ENEMY[turn.army] if turn else "blue"
        if question.kind != "bump" or army_of(knock) == under_fire:
            for standing in only(knock, ruling.state.standing(knock.figures)):
                casualties.score(ruling, standing)


def _their_turn(ruling: Ruling, question: Question, dice: tuple[int, ...] | None, total: int | None) -> tuple[str, ...]:
    """Begin the forgotten turn at its first hit, and score the hits in it. Returns their figures."""
    state, army = ruling.state, questions.forgetful_army(ruling.state, question)
    if not army or not state.score.turn:
        raise Refusal("wrong-answer", "That answer does not fit this question now. Choose another.")
    refuse(rules.why_not_dice(state, army, dice, total))
    total = sum(dice) if dice else total
    points = max(rules.totals(state, army)) if total is None else total
    began = max(question.knocks[0].at, state.score.turn.roll.at)
    knocked = [knock for key in state.timers for knock in walkers.lying(state, key) if knock.at >= began]
    # Walkers who have only just fallen join the question first, so that Undo asks about them too.
    question = replace(question, knocks=(*question.knocks, *knocked))
    questions.put(ruling, question)
    turns.begin(ruling, Rolled(ruling.id, army, began, points, total is not None, dice or ()))
    ruling.add(Closed(question.id))
    for knock in question.knocks:
        for standing in only(knock, ruling.state.standing(knock.figures)):
            casualties.score(ruling, replace(standing, turn=ruling.state.turn_number))
    walkers.ask_all_still_down(ruling)
    return question.figures


def undo(ruling: Ruling, target: int | None) -> None:
    last, fallen = ruling.state.undo, ruling.state.score.fallen
    if not last:
        raise Refusal("nothing-to-undo", "There is nothing to undo.")
    if target is not None and target != last.change.id:
        raise Refusal("undo-changed", "Something else has happened since. Look at Undo again.")
    ruling.add(Undone())
    changed = tuple(sorted(fallen.keys() ^ ruling.state.score.fallen.keys()))
    questions.withdraw(ruling, changed, ruling.state.questions)
    casualties.overrule(ruling, changed)
    for question in last.change.settles:
        _reopen(ruling, question)
    ruling.call("undo")
    ruling.log(f"Undid {last.change.text}.")


def _reopen(ruling: Ruling, question: Question) -> None:
    """Ask again, with any knocks that have joined since, and without any walker who has stood up since."""
    state = ruling.state
    upright = {figure for sensor in state.sensors.values() if sensor.level == "set" for figure in sensor.figures}
    knocks: list[Knock] = [
        knock
        for knock in question.knocks
        if not (question.kind == "own" and questions.is_walker(knock) and upright.issuperset(knock.figures))
    ]
    for current in state.questions:
        if current.id == question.id:
            since = set(current.figures) - set(question.figures)
            knocks += [kept for knock in current.knocks for kept in only(knock, since)]
    if knocks:
        questions.put(ruling, replace(question, knocks=tuple(knocks)))
