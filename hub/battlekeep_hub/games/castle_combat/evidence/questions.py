"""How a question is put to the players, and what its answers would do.

Every question asks the same thing, "Did a ball hit him?", so that yes and no always have the same effect.
"""

from battlekeep_hub.games.castle_combat.evidence.hits import played_on_after
from battlekeep_hub.games.castle_combat.model.facts import Question
from battlekeep_hub.games.castle_combat.model.state import State
from battlekeep_hub.games.castle_combat.rulebook.endings import ends_at_next_roll
from battlekeep_hub.games.playset.pieces import ENEMY, Army
from battlekeep_hub.games.playset.words import are, named
from battlekeep_hub.games.sensors.accidents import Hit

# Why the question is asked, for each kind that the view shows.
WHAT_HAPPENED = {
    "shot": "{named} fell.",
    "hand": "{named} fell near a hand.",
    "own": "{named} fell out of turn.",
    "walker": "{are} not standing.",
    "bump": "The table shook, and {named} fell.",
    "unexplained": "{are} not standing.",
    "slip": "{named} fell again.",
    "late": "{named} fell some time ago.",
    "put-back": "{named} fell, and came back up.",
}


def shown_kind(question: Question) -> str:
    return "walker" if question.kind == "own" and all(hit.is_walker for hit in question.hits) else question.kind


def text(state: State, question: Question) -> str:
    figures, at_stake = question.figures, figures_at_stake(state, question)
    why = WHAT_HAPPENED[shown_kind(question)].format(named=named(figures, state.names), are=are(figures, state.names))
    whom = named(at_stake, state.names) if at_stake != figures else "him" if len(figures) == 1 else "them"
    return f"{why} Did a ball hit {whom}?"


def spoken(state: State, question: Question) -> str:
    return f"Did a ball hit {named(figures_at_stake(state, question), state.names)}?"


def hits_at_stake(state: State, question: Question) -> list[Hit]:
    """The hits that the answer "Yes" scores. Of a bump that shook both armies, only those on the army under fire."""
    under_fire = [hit for hit in question.hits if hit.army == _under_fire(state, hit)]
    return under_fire if question.kind == "bump" and under_fire else list(question.hits)


def figures_at_stake(state: State, question: Question) -> tuple[str, ...]:
    return tuple(figure for hit in hits_at_stake(state, question) for figure in hit.figures)


def _under_fire(state: State, hit: Hit) -> Army:
    turn = state.turn(hit.turn)
    return ENEMY[turn.army] if turn else "blue"


def forgetful_army(state: State, question: Question) -> Army | None:
    """The army that may have fired without rolling, while its turn can still be begun."""
    turn, hit = state.score.turn, question.hits[0]
    if question.kind == "own" and state.phase == "playing" and turn and turn.army == hit.army:
        army = ENEMY[turn.army]
        if hit.turn == turn.number and not played_on_after(state, hit) and not ends_at_next_roll(state, army):
            return army
    return None
