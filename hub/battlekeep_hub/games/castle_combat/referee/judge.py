"""Judging a hit that a trusted sensor reports: what is plain is scored, and what is doubtful is asked."""

from battlekeep_hub.games.castle_combat.evidence.doubts import Doubt, doubt_about
from battlekeep_hub.games.castle_combat.evidence.hits import bump_around, is_own, knocks_of
from battlekeep_hub.games.castle_combat.model.facts import Knock, Sensor
from battlekeep_hub.games.castle_combat.model.state import State
from battlekeep_hub.games.castle_combat.referee import asking as questions
from battlekeep_hub.games.castle_combat.referee import casualties, walkers
from battlekeep_hub.games.castle_combat.referee.asking import only
from battlekeep_hub.games.castle_combat.referee.ruling import Ruling
from battlekeep_hub.games.playset.words import are, named
from battlekeep_hub.games.sensors import times as timing


def judge(ruling: Ruling, sensor: Sensor, at: int) -> None:
    bump = bump_around(ruling.state, at)
    for knock in knocks_of(ruling.state, sensor, at):
        moved = questions.is_walker(knock) and is_own(ruling.state, knock)
        # A move that is over does not explain why a walker reads hit now.
        if sensor.sprung or not moved:
            untimed = [question for question in ruling.state.questions if question.kind in questions.UNTIMED]
            questions.withdraw(ruling, _not_overruled(ruling.state, knock.figures, at), untimed)
        if knock in bump and _ask_bump(ruling, bump):
            continue
        standing = ruling.state.standing(knock.figures)
        fresh = only(knock, _not_overruled(ruling.state, standing, at))
        if not standing:
            ruling.log(f"Only logged: {are(knock.figures)} already down.")
        elif not fresh:
            ruling.log(f"Only logged: it happened before a player corrected {named(standing)}.")
        elif moved:
            walkers.tilted(ruling, sensor, at)
        else:
            _judge_knock(ruling, sensor, fresh[0])
    review(ruling, bump[0].at if bump else at + 1)


def review(ruling: Ruling, since: int) -> None:
    """Judge again, in order, the hits from this time on, now that more is known of what came before them.

    One that was asked about may prove plain, and is scored. One that was scored may prove doubtful, and is asked
    about: it stays scored until a player answers. What a player has ruled on is left alone.
    """
    later = [(s.believed, s) for s in ruling.state.sensors.values() if s.believed is not None and s.believed >= since]
    for at, sensor in sorted(later, key=lambda heard: heard[0]):
        for whole in knocks_of(ruling.state, sensor, at):
            if questions.is_walker(whole) and is_own(ruling.state, whole):
                continue
            state = ruling.state
            kinds = {f: q.kind for q in state.questions for k in q.knocks if k.at == at for f in k.figures}
            scored = set(_scored(state, whole)) - questions.asked_about(state)
            asked = [f for f in _not_overruled(state, whole.figures, at) if kinds.get(f) in ("shot", "hand", "own")]
            for knock in only(whole, {*scored, *asked}):
                doubt = doubt_about(state, sensor, knock)
                if any(kinds.get(figure) != (doubt and doubt[0]) for figure in knock.figures):
                    ruling.log(f"That changes the ruling on {named(knock.figures)}.")
                    _settle(ruling, knock, doubt)


def _not_overruled(state: State, figures: tuple[str, ...], at: int) -> list[str]:
    return [figure for figure in figures if state.overruled.get(figure, at) <= at]


def _scored(state: State, knock: Knock) -> list[str]:
    """Those of its figures that this knock felled, on no player's word."""
    fallen, at = state.score.fallen, knock.at
    return [f for f in knock.figures if f in fallen and fallen[f].at == at and state.overruled.get(f, at - 1) < at]


def _ask_bump(ruling: Ruling, bump: list[Knock]) -> bool:
    state = ruling.state
    knocks: list[Knock] = []
    included: set[str] = set()
    for knock in bump:
        figures = {*_not_overruled(state, state.standing(knock.figures), knock.at), *_scored(state, knock)} - included
        knocks += only(knock, figures)
        included |= figures
    if knocks:
        questions.ask(ruling, "bump", *knocks)
    return bool(knocks)


def _judge_knock(ruling: Ruling, sensor: Sensor, knock: Knock) -> None:
    doubt = doubt_about(ruling.state, sensor, knock)
    just_set = sensor.set_at is not None and 0 <= knock.at - sensor.set_at <= timing.SLIPPING
    # A second report of one fall cannot settle the doubt about the first, but a plain hit later on does.
    waiting = {
        figure
        for question in ruling.state.questions
        for asked in question.knocks
        for figure in asked.figures
        if doubt or (question.kind == "slip" and just_set) or 0 <= knock.at - asked.at <= timing.SAME_BALL
    }
    if news := only(knock, set(knock.figures) - waiting):
        _settle(ruling, news[0], doubt)
    else:
        ruling.log(f"There is already a question about {named(knock.figures)}.")


def _settle(ruling: Ruling, knock: Knock, doubt: Doubt | None) -> None:
    if doubt:
        ruling.log(doubt[1])
        questions.ask(ruling, doubt[0], knock)
        return
    questions.withdraw(ruling, knock.figures, [q for q in ruling.state.questions if q.kind != "bump"])
    for standing in only(knock, ruling.state.standing(knock.figures)):
        ruling.undoable(f"the hit on {named(standing.figures)}")
        casualties.score(ruling, standing, ruling.is_stale(knock.at))
