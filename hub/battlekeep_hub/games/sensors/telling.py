"""Tells of what a ruling has changed: in the log, aloud, in the news and on the Sensors page. Also asks questions."""

from collections.abc import Callable, Iterable
from typing import Any

from msgspec.structs import replace

from battlekeep_hub.games.contract import News, Refusal, Revision, SensorEvent
from battlekeep_hub.games.playset.pieces import ARMIES
from battlekeep_hub.games.playset.words import Words
from battlekeep_hub.games.sensors.doubts import REASONS
from battlekeep_hub.games.sensors.roll_call import Answer, Question, settled_by
from battlekeep_hub.games.sensors.ruling import Ruling
from battlekeep_hub.games.sensors.state import Asking, UndoPointDropped
from battlekeep_hub.games.sensors.verdict import Verdict, Verdicts

Figures = tuple[str, ...]
# Gives the words for a clean hit on some figures of one army.
Cheer = Callable[[Figures], str] | None


def tell_of_changes(ruling: Ruling[Any], before: Verdicts, after: Verdicts, cheer: Cheer) -> Figures:
    """Returns those who stand again."""
    changed = [figure for figure in after if after[figure] != before[figure]]
    _revise_rows(ruling, changed, before, after)
    if ruling.undone:
        return ()
    words = ruling.words
    unplugged = tuple(f for f in changed if after[f].unplugged or (before[f].unplugged and not ruling.by_tap))
    fell = tuple(f for f in changed if len(after[f].falls) > len(before[f].falls) and f not in unplugged)
    stood = tuple(f for f in changed if before[f].down and not after[f].down and f not in unplugged)
    _tell_of_cable(ruling, unplugged, after)
    if fell:
        ruling.undoable(f"the hit on {words.named(fell)}", fell + stood)
    for army in ARMIES:
        if figures := tuple(figure for figure in fell if ruling.playset.army_of[figure] == army):
            _tell_of_hit(ruling, figures, after[figures[0]], cheer)
    if stood:
        ruling.undoable(f"putting {words.named(stood)} back", stood)
        ruling.call("heal", "" if ruling.by_tap else f"{words.are(stood)} back up!")
        ruling.log(f"{words.are(stood)} standing again.")
    return stood


def _tell_of_hit(ruling: Ruling[Any], figures: Figures, verdict: Verdict, cheer: Cheer) -> None:
    army, doubt, down = ruling.playset.army_of[figures[0]], verdict.falls[-1].doubt, f"{ruling.words.are(figures)} down"
    leader = ruling.playset.leaders.get(army)
    ruling.call(
        "general" if leader in figures else "hit", cheer(figures) if cheer and not doubt else f"{down}!", figures
    )
    ruling.log(f"{down}. {REASONS[doubt]}" if doubt else f"{down}.")
    ruling.news.append(News("hit", army, f"{down}.", figures))
    if leader and leader in figures:
        ruling.news.append(News("general", army, f"{ruling.words.are([leader])} down.", (leader,)))


def _tell_of_cable(ruling: Ruling[Any], figures: Figures, after: Verdicts) -> None:
    """A pulled cable is no part of play, so it is not announced, and Undo knows nothing of it."""
    if down := [figure for figure in figures if after[figure].unplugged]:
        ruling.log(f"{ruling.words.are(down)} down for now. {REASONS[after[down[0]].falls[-1].doubt or 'cable']}")
    if back := [figure for figure in figures if not after[figure].down]:
        ruling.log(f"{ruling.words.are(back)} standing again.")
    # A cable's first events each looked like a hit.
    while (step := ruling.state.undo) and step.change.figures and set(step.change.figures) <= set(down):
        ruling.add(UndoPointDropped(step.change.id))


def _revise_rows(ruling: Ruling[Any], figures: list[str], before: Verdicts, after: Verdicts) -> None:
    """The Sensors page shows each hit event with how it has ended."""
    own = ruling.given if isinstance(ruling.given, SensorEvent) else None
    for sensor in ruling.state.sensors.values():
        if figure := next((figure for figure in sensor.figures if figure in figures), None):
            was, now = before[figure], after[figure]
            for at in sorted({fall.at for fall in (*was.falls[-1:], *now.falls[-1:])}):
                text = _outcome(ruling, sensor.figures, now, at)
                is_own_row = own and (own.input, own.kind) == (sensor.input, "hit") and at in (own.happened_at, own.at)
                if not is_own_row and sensor.between(at, at) and text != _outcome(ruling, sensor.figures, was, at):
                    ruling.revisions.append(Revision(sensor.node, sensor.input, at, text))


def _outcome(ruling: Ruling[Any], figures: Figures, verdict: Verdict, at: int) -> str:
    named, fall = ruling.words.named(figures), next((fall for fall in verdict.falls if fall.at == at), None)
    if not fall:
        why = "A player said so." if verdict.said_at >= at else "He was put back."
        return f"Not counted. No hit on {named}. {why}"
    if verdict.unsure:
        return f"Unsure: {named} fell, and came back up."
    return f"Counted: {ruling.words.are(figures)} down. {REASONS[fall.doubt] if fall.doubt else ''}".strip()


def explain_event(ruling: Ruling[Any], event: SensorEvent, verdicts: Verdicts, in_play: bool) -> None:
    """Every event needs words for the Sensors page, also if it has changed no verdict."""
    sensor = ruling.state.sensors[f"{event.node}/{event.input}"]
    figures, words = [figure for figure in sensor.figures if figure in verdicts], ruling.words
    if sensor.guards:
        owner = words.names["red" if sensor.guards == "red" else "blue"]
        text = f"A hand {'is near' if event.kind == 'hit' else 'has left'} {owner}'s targets."
    elif event.kind == "set":
        text = f"The sensor of {words.named(sensor.figures)} is set."
    elif ruling.sentences:
        return
    elif not in_play:
        text = "Only logged: nobody was playing then."
    elif not figures:
        text = f"Only logged: {words.are(sensor.figures)} sitting out."
    elif verdicts[figures[0]].down:
        text = f"Only logged: {words.are(figures)} already down."
    elif verdicts[figures[0]].due_at is not None:
        text = f"{words.are(figures)} probably being moved."
    elif event.happened_at is not None and event.happened_at <= verdicts[figures[0]].said_at:
        text = "Only logged: a player has since said that he stands."
    elif sensor.level == "set":
        text = "Not counted: he was put straight back."
    else:
        text = "Only logged: he is scored by tap until his sensor reads set."
    ruling.sentences.insert(0, text)


def ask(ruling: Ruling[Any], wanted: Iterable[Question]) -> None:
    """Leaves exactly these questions open. One that was open already keeps its id, though its figures may change."""
    questions, next_id = [], max(ruling.id, ruling.state.last_question + 1)
    for question in wanted:
        if same := next((each for each in ruling.state.questions if _is_same(each, question)), None):
            questions.append(replace(same, figures=question.figures))
            continue
        questions.append(replace(question, id=next_id, late=ruling.late))
        next_id += 1
        text = question_text(question, ruling.words)
        ruling.log(f"Asked: {text}")
        if not ruling.undone:
            ruling.news.append(News("question", None, text, question.figures))
    if (asking := tuple(sorted(questions, key=lambda question: question.id))) != ruling.state.questions:
        ruling.add(Asking(asking))


def take_answer(ruling: Ruling[Any], action: Answer, verdicts: Verdicts) -> dict[str, bool]:
    """Returns each figure whom it settles, and whether he is down."""
    question = next((each for each in ruling.state.questions if each.id == action.question), None)
    if not question:
        raise Refusal("no-such-question", "That question has already been settled.")
    is_down, words = settled_by(action, question, verdicts, ruling.playset), ruling.words
    standing = [figure for figure, down in is_down.items() if not down]
    ruling.log(question_text(question, words))
    if question.kind == "roll-call":
        ruling.undoable(f"the roll call for {words.names[question.army]}")
        ruling.log(f"{words.are(standing)} still in the game." if standing else "Nobody is.")
    else:
        ruling.undoable(f"{'sparing' if standing else 'counting'} {words.named(question.figures)}")
        ruling.log("No." if standing else "Yes.")
    return is_down


def _is_same(one: Question, other: Question) -> bool:
    overlap = one.kind == "roll-call" or not set(one.figures).isdisjoint(other.figures)
    return (one.kind, one.army) == (other.kind, other.army) and overlap


def question_text(question: Question, words: Words) -> str:
    if question.kind == "roll-call":
        return f"Roll call for {words.names[question.army]}. Is anybody still standing?"
    whom = "him" if len(question.figures) == 1 else "them"
    return f"{words.named(question.figures)} fell, and came back up. Did a ball hit {whom}?"
