"""What the voice says of a hit. It cheers whoever hit, and never speaks ill of whoever is losing."""

from itertools import accumulate

from battlekeep_hub.games.castle_combat.endings import losses, outcome
from battlekeep_hub.games.castle_combat.state import State
from battlekeep_hub.games.castle_combat.turns import turns_since
from battlekeep_hub.games.playset.pieces import ENEMY, Army
from battlekeep_hub.games.playset.words import Words
from battlekeep_hub.language.text import Text, joined, tr, tr_plural

# A player who was this many figures behind, and draws level, has made a comeback.
COMEBACK_FROM = 3


def announcement(state: State, figures: tuple[str, ...]) -> Text:
    """The words for a shot that has just felled these figures, who are all of one army."""
    army = state.playset.army_of[figures[0]]
    turn = len(state.score.fallen) - len(figures)
    moments = ["hit"] if outcome(state) else ["hit", *_best_moment(state, army, figures)]
    choices = (_sentences(moment, state.words, army, figures) for moment in moments)
    return joined(sentences[turn % len(sentences)] for sentences in choices)


def _sentences(moment: str, words: Words, army: Army, figures: tuple[str, ...]) -> tuple[Text, ...]:
    """They are used in turn."""
    name, owner, named = words.names[ENEMY[army]], words.names[army], words.named(figures)
    match moment:
        case "first":
            return tr("First hit, {name}!", name=name), tr("{name} is off the mark!", name=name)
        case "three":
            return (
                tr("Three in a row, {name}!", name=name),
                tr("That's three in a row!"),
                tr("{name} is on fire! Three in a row!", name=name),
            )
        case "general":
            return tr("What a shot, {name}!", name=name), tr("Great shot, {name}!", name=name)
        case "comeback":
            return tr("What a comeback, {name}!", name=name), tr("A comeback! {name} is level!", name=name)
        case "last":
            return tr("{owner}'s last figure stands firm!", owner=owner), tr(
                "One brave figure left for {owner}!", owner=owner
            )
    return (
        tr_plural("{figures} is down!", "{figures} are down!", len(figures), figures=named),
        tr("{name} hit {figures}!", name=name, figures=named),
        tr_plural("Down goes {figures}!", "Down go {figures}!", len(figures), figures=named),
        joined([tr("Direct hit!"), words.down(figures)]),
    )


def _best_moment(state: State, army: Army, figures: tuple[str, ...]) -> list[str]:
    """The one thing that is most worth a cheer, or nothing."""
    moments = {
        "last": len(state.standing(state.armies[army])) == 1,
        "general": state.playset.leaders.get(army) in figures,
        "comeback": _is_comeback(state, army, len(figures)),
        "three": _is_third_in_a_row(state, army, figures),
        "first": losses(state, army) == len(figures),
    }
    return [moment for moment, has_come in moments.items() if has_come][:1]


def _is_comeback(state: State, army: Army, just_fallen: int) -> bool:
    """Whether this army's enemy has just drawn level, from well behind."""
    leads = list(accumulate(1 if state.playset.army_of[figure] == army else -1 for figure in state.score.fallen))
    worst = 0
    for lead in leads[:-just_fallen]:
        worst = min(worst, lead) if lead < 0 else 0
    return leads[-1] >= 0 and worst <= -COMEBACK_FROM


def _is_third_in_a_row(state: State, army: Army, figures: tuple[str, ...]) -> bool:
    """Whether this is the third ball to hit this army since it last hit back, with no miss reported between."""
    balls_at: list[int] = []
    for figure in state.score.fallen:
        is_new_ball = not balls_at or abs(state.fell_at(figure) - balls_at[-1]) > state.times.same_ball_ms
        if state.playset.army_of[figure] != army:
            balls_at = []
        elif is_new_ball:
            balls_at.append(state.fell_at(figure))
    if len(balls_at) != 3 or balls_at[-1] != state.fell_at(figures[0]):
        return False
    plays = (play for turn in turns_since(state, balls_at[0]) if turn.army != army for play in turn.plays)
    return not any(play.by == "miss" and play.at > balls_at[0] for play in plays)
