"""How a question is put to the players, and which answers it offers."""

from battlekeep_hub.games.castle_combat.model.facts import Question
from battlekeep_hub.games.castle_combat.model.state import State
from battlekeep_hub.games.playset.pieces import ENEMY, Army
from battlekeep_hub.games.playset.words import are, named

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


def shown_kind(question: Question) -> str:
    return "walker" if question.kind == "own" and all(hit.is_walker for hit in question.hits) else question.kind


def text(question: Question) -> str:
    kind, figures = shown_kind(question), question.figures
    if kind in ("walker", "unexplained"):
        return f"{are(figures)} not standing. {WORDING[kind][0]}"
    return f"{named(figures)} fell{' some time ago' if kind == 'late' else ''}. {WORDING[kind][0]}"


def forgetful_army(state: State, question: Question) -> Army | None:
    """The army that may have fired without rolling, while its turn can still be begun."""
    turn, hit = state.score.turn, question.hits[0]
    if question.kind == "own" and state.phase == "playing" and turn and turn.army == hit.army:
        return ENEMY[turn.army] if hit.turn == turn.number else None
    return None
