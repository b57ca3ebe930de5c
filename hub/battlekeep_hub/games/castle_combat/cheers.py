"""What the voice says of a hit. It cheers whoever hit, and never speaks ill of whoever is losing."""

from itertools import accumulate

from battlekeep_hub.games.castle_combat.endings import losses, outcome
from battlekeep_hub.games.castle_combat.state import State
from battlekeep_hub.games.castle_combat.turns import turns_since
from battlekeep_hub.games.playset.pieces import ENEMY, Army

# A player who was this many figures behind, and draws level, has made a comeback.
COMEBACK_FROM = 3

# Each moment's sentences are used in turn.
SENTENCES = {
    "hit": ("{are} down!", "{shooter} hit {named}!", "Down goes {named}!", "Direct hit! {are} down."),
    "first": ("First hit, {shooter}!", "{shooter} is off the mark!"),
    "three": ("Three in a row, {shooter}!", "That's three in a row!", "{shooter} is on fire! Three in a row!"),
    "general": ("What a shot, {shooter}!", "Great shot, {shooter}!"),
    "comeback": ("What a comeback, {shooter}!", "A comeback! {shooter} is level!"),
    "last": ("{owner}'s last figure stands firm!", "One brave figure left for {owner}!"),
}


def announcement(state: State, figures: tuple[str, ...]) -> str:
    """The words for a shot that has just felled these figures, who are all of one army."""
    army = state.playset.army_of[figures[0]]
    moments = ["hit"] if outcome(state) else ["hit", *_best_moment(state, army, figures)]
    earlier_casualties = len(state.score.fallen) - len(figures)
    sentences = (SENTENCES[moment][earlier_casualties % len(SENTENCES[moment])] for moment in moments)
    words, names = state.words, state.words.names
    return " ".join(sentences).format(
        are=words.are(figures), named=words.named(figures), shooter=names[ENEMY[army]], owner=names[army]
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
