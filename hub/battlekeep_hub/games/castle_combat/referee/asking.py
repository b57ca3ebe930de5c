"""Opening, joining and closing questions, and their wording. A figure is in one question at most."""

from collections.abc import Iterable

from msgspec.structs import replace

from battlekeep_hub.games.castle_combat.model.facts import Asked, Called, Closed, Knock, Question, QuestionKind
from battlekeep_hub.games.castle_combat.model.state import State
from battlekeep_hub.games.castle_combat.referee.ruling import Ruling
from battlekeep_hub.games.playset.pieces import ARMY_OF, ENEMY, WALKERS, Army
from battlekeep_hub.games.playset.words import are, named
from battlekeep_hub.games.sensors import times as timing

# These say only that something happened at some time, so they give way to an event that says when.
UNTIMED = ("unexplained", "late")

# For each kind that the view shows: what is asked, and the labels of `count` and `ignore`.
WORDING = {
    "shot": ("Was that a shot?", "A hit!", "Not a shot"),
    "hand": ("Was that a hand?", "A hit!", "It was a hand"),
    "own": ("An accident, or a forgotten roll?", "Count it", "An accident"),
    "walker": ("Was that a hit?", "A hit!", "Only moving"),
    "bump": ("Was the table bumped?", "A real shot!", "It was a bump"),
    "unexplained": ("Was that a hit?", "A hit!", "Not a hit"),
    "slip": ("Did the target slip?", "A hit!", "It slipped"),
    "late": ("Was that a hit in this game?", "A hit!", "Not a hit"),
}


def army_of(knock: Knock) -> Army:
    return ARMY_OF[knock.figures[0]]


def is_walker(knock: Knock) -> bool:
    return all(figure in WALKERS for figure in knock.figures)


def shown_kind(question: Question) -> str:
    return "walker" if question.kind == "own" and all(map(is_walker, question.knocks)) else question.kind


def text(question: Question) -> str:
    kind, figures = shown_kind(question), question.figures
    if kind in ("walker", "unexplained"):
        return f"{are(figures)} not standing. {WORDING[kind][0]}"
    return f"{named(figures)} fell{' some time ago' if kind == 'late' else ''}. {WORDING[kind][0]}"


def forgetful_army(state: State, question: Question) -> Army | None:
    """The army that may have fired without rolling, while its turn can still be begun."""
    turn, knock = state.score.turn, question.knocks[0]
    if question.kind == "own" and state.phase == "playing" and turn and turn.army == army_of(knock):
        return ENEMY[turn.army] if knock.turn == turn.number else None
    return None


def asked_about(state: State) -> set[str]:
    return {figure for question in state.questions for figure in question.figures}


def only(knock: Knock, figures: Iterable[str]) -> tuple[Knock, ...]:
    """The knock with just those of its figures, or nothing if it has none of them."""
    kept = tuple(figure for figure in knock.figures if figure in figures)
    return (replace(knock, figures=kept),) if kept else ()


def ask(ruling: Ruling, kind: QuestionKind, *knocks: Knock) -> None:
    """Ask about these knocks, in the open question about the same mishap if there is one."""
    joined = [question for question in ruling.state.questions if _joins(question, kind, knocks)]
    figures = {figure for knock in knocks for figure in knock.figures}
    earlier = [kept for old in joined for knock in old.knocks for kept in only(knock, set(knock.figures) - figures)]
    number = joined[0].id if joined else max(ruling.id, ruling.state.last_question + 1)
    question = Question(number, kind, tuple(sorted([*earlier, *knocks], key=lambda k: (k.at, k.figures))))
    put(ruling, question)
    if not joined:
        late = ruling.is_stale(question.knocks[-1].at) and kind != "own"
        ruling.add(Called(ruling.id, "question", WORDING[shown_kind(question)][0], late, question=number))
    ruling.log(f"Asked: {text(question)}")


def put(ruling: Ruling, question: Question) -> None:
    """Open this question, taking its figures out of any other."""
    withdraw(ruling, question.figures, [other for other in ruling.state.questions if other.id != question.id])
    if question not in ruling.state.questions:
        ruling.add(Asked(question))


def _joins(question: Question, kind: QuestionKind, knocks: tuple[Knock, ...]) -> bool:
    if question.kind != kind or kind in UNTIMED:
        return question.kind == kind
    pairs = [(old, new) for old in question.knocks for new in knocks]
    if kind == "bump":
        return any(abs(old.at - new.at) <= timing.BUMP for old, new in pairs)
    return any(
        (army_of(old), old.turn) == (army_of(new), new.turn)
        and (kind == "own" or abs(old.at - new.at) <= timing.SAME_BALL)
        for old, new in pairs
    )


def withdraw(ruling: Ruling, figures: Iterable[str], questions: Iterable[Question]) -> None:
    """Stop asking about these figures in those questions."""
    for question in questions:
        left = set(question.figures).difference(figures)
        if len(left) < len(question.figures):
            knocks = tuple(kept for knock in question.knocks for kept in only(knock, left))
            ruling.add(Asked(replace(question, knocks=knocks)) if knocks else Closed(question.id))


def withdraw_fallen(ruling: Ruling, figures: tuple[str, ...]) -> None:
    """These figures are down for certain. A question closes when that leaves none of its figures standing."""
    for question in ruling.state.questions:
        if not set(question.figures).isdisjoint(figures) and not ruling.state.standing(question.figures):
            ruling.add(Closed(question.id))
    withdraw(ruling, figures, ruling.state.questions)
