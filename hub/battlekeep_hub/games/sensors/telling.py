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
from battlekeep_hub.games.sensors.state import NO_WORDS, Asking, UndoPointDropped
from battlekeep_hub.games.sensors.verdict import Verdict, Verdicts
from battlekeep_hub.language.text import Text, joined, tr, tr_plural

Figures = tuple[str, ...]
# Gives the words for a clean hit on some figures of one army.
Cheer = Callable[[Figures], Text] | None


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
        ruling.undoable(words.hit_on(fell), fell + stood)
    for army in ARMIES:
        if figures := tuple(figure for figure in fell if ruling.playset.army_of[figure] == army):
            _tell_of_hit(ruling, figures, after[figures[0]], cheer)
    if stood:
        ruling.undoable(tr("putting {figures} back", figures=words.named(stood)), stood)
        ruling.call(
            "heal",
            NO_WORDS
            if ruling.by_tap
            else tr_plural("{figures} is back up!", "{figures} are back up!", len(stood), figures=words.named(stood)),
        )
        ruling.log(words.standing_again(stood))
    return stood


def _tell_of_hit(ruling: Ruling[Any], figures: Figures, verdict: Verdict, cheer: Cheer) -> None:
    army, doubt, words = ruling.playset.army_of[figures[0]], verdict.falls[-1].doubt, ruling.words
    leader = ruling.playset.leaders.get(army)
    said = (
        cheer(figures)
        if cheer and not doubt
        else tr_plural("{figures} is down!", "{figures} are down!", len(figures), figures=words.named(figures))
    )
    ruling.call("general" if leader in figures else "hit", said, figures)
    ruling.log(down := words.down(figures))
    if doubt:
        ruling.log(REASONS[doubt])
    ruling.news.append(News("hit", army, down, figures))
    if leader and leader in figures:
        ruling.news.append(News("general", army, words.down([leader]), (leader,)))


def _tell_of_cable(ruling: Ruling[Any], figures: Figures, after: Verdicts) -> None:
    """A pulled cable is no part of play, so it is not announced, and Undo knows nothing of it."""
    if down := [figure for figure in figures if after[figure].unplugged]:
        ruling.log(
            tr_plural(
                "{figures} is down for now.", "{figures} are down for now.", len(down), figures=ruling.words.named(down)
            )
        )
        ruling.log(REASONS[after[down[0]].falls[-1].doubt or "cable"])
    if back := [figure for figure in figures if not after[figure].down]:
        ruling.log(ruling.words.standing_again(back))
    # A cable's first events each looked like a hit.
    while (step := ruling.state.undo) and step.change.figures and set(step.change.figures) <= set(down):
        ruling.add(UndoPointDropped(step.change.id))


def _revise_rows(ruling: Ruling[Any], figures: list[str], before: Verdicts, after: Verdicts) -> None:
    """The Sensors page shows each hit event with how it has ended."""
    own = ruling.given if isinstance(ruling.given, SensorEvent) and ruling.given.kind == "hit" else None
    for sensor in ruling.state.sensors.values():
        if sensor.figures and sensor.figures[0] in figures:
            was, now = before[sensor.figures[0]], after[sensor.figures[0]]
            for at in sorted({fall.at for fall in (*was.falls[-1:], *now.falls[-1:])}):
                is_own_row = own and own.input == sensor.input and at in (own.happened_at, own.at)
                has_changed = (not was.fall_at(at), was.unsure) != (not now.fall_at(at), now.unsure)
                if has_changed and not is_own_row and sensor.between(at, at):
                    text = _outcome(ruling.words, sensor.figures, now, at)
                    ruling.revisions.append(Revision(sensor.node, sensor.input, at, text))


def _outcome(words: Words, figures: Figures, verdict: Verdict, at: int) -> Text:
    fall = verdict.fall_at(at)
    if not fall:
        why = tr("A player said so.") if verdict.said_at >= at else tr("He was put back.")
        return joined([tr("Not counted. No hit on {figures}.", figures=words.named(figures)), why])
    if verdict.unsure:
        return joined([tr("Unsure:"), _came_back_up(figures, words)])
    return joined([tr("Counted:"), words.down(figures), REASONS[fall.doubt] if fall.doubt else ""])


def _came_back_up(figures: Figures, words: Words) -> Text:
    return tr_plural(
        "{figures} fell, and came back up.",
        "{figures} fell, and came back up.",
        len(figures),
        figures=words.named(figures),
    )


def explain_event(ruling: Ruling[Any], event: SensorEvent, verdicts: Verdicts, in_play: bool) -> None:
    """Every event needs words for the Sensors page, also if it has changed no verdict."""
    sensor = ruling.state.sensors[f"{event.node}/{event.input}"]
    figures, words = [figure for figure in sensor.figures if figure in verdicts], ruling.words
    if sensor.guards:
        owner = words.names["red" if sensor.guards == "red" else "blue"]
        text = (
            tr("A hand is near {owner}'s targets.", owner=owner)
            if event.kind == "hit"
            else tr("A hand has left {owner}'s targets.", owner=owner)
        )
    elif event.kind == "set":
        text = tr("The sensor of {figures} is set.", figures=words.named(sensor.figures))
    elif ruling.sentences:
        return
    elif not in_play:
        text = tr("Only logged: nobody was playing then.")
    elif not figures:
        text = tr_plural(
            "Only logged: {figures} is sitting out.",
            "Only logged: {figures} are sitting out.",
            len(sensor.figures),
            figures=words.named(sensor.figures),
        )
    elif verdicts[figures[0]].down:
        text = tr_plural(
            "Only logged: {figures} is already down.",
            "Only logged: {figures} are already down.",
            len(figures),
            figures=words.named(figures),
        )
    elif verdicts[figures[0]].due_at is not None:
        text = tr_plural(
            "{figures} is probably being moved.",
            "{figures} are probably being moved.",
            len(figures),
            figures=words.named(figures),
        )
    elif event.happened_at is not None and event.happened_at <= verdicts[figures[0]].said_at:
        text = tr("Only logged: a player has since said that he stands.")
    elif sensor.level == "set":
        text = tr("Not counted: he was put straight back.")
    else:
        text = tr("Only logged: he is scored by tap until his sensor reads set.")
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
        ruling.log(joined([tr("Asked:"), text]))
        if not ruling.undone:
            ruling.news.append(News("question", None, text, question.figures))
    if (asking := tuple(sorted(questions, key=lambda question: question.id))) != ruling.state.questions:
        ruling.add(Asking(asking))


def take_answer(ruling: Ruling[Any], action: Answer, verdicts: Verdicts) -> dict[str, bool]:
    """Returns each figure whom it settles, and whether he is down."""
    question = next((each for each in ruling.state.questions if each.id == action.question), None)
    if not question:
        raise Refusal("no-such-question", tr("That question has already been settled."))
    is_down, words = settled_by(action, question, verdicts, ruling.playset), ruling.words
    standing = [figure for figure, down in is_down.items() if not down]
    ruling.log(question_text(question, words))
    if question.kind == "roll-call":
        ruling.undoable(tr("the roll call for {name}", name=words.names[question.army]))
        ruling.log(
            tr_plural(
                "{figures} is still in the game.",
                "{figures} are still in the game.",
                len(standing),
                figures=words.named(standing),
            )
            if standing
            else tr("Nobody is.")
        )
    else:
        ruling.undoable(words.ruling_on(question.figures, down=not standing))
        ruling.log(tr("No.") if standing else tr("Yes."))
    return is_down


def _is_same(one: Question, other: Question) -> bool:
    overlap = one.kind == "roll-call" or not set(one.figures).isdisjoint(other.figures)
    return (one.kind, one.army) == (other.kind, other.army) and overlap


def question_text(question: Question, words: Words) -> Text:
    if question.kind == "roll-call":
        return tr("Roll call for {name}. Is anybody still standing?", name=words.names[question.army])
    did_a_ball_hit = tr_plural("Did a ball hit him?", "Did a ball hit them?", len(question.figures))
    return joined([_came_back_up(question.figures, words), did_a_ball_hit])
