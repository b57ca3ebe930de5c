"""Judging a hit that a trusted sensor reports: what is plain is scored, and what is doubtful is asked."""

from collections.abc import Sequence

from battlekeep_hub.games.castle_combat.evidence.hits import Doubt, bump_around, doubt_about, hits_of, in_own_turn
from battlekeep_hub.games.castle_combat.model.facts import UNTIMED, QuestionKind
from battlekeep_hub.games.castle_combat.model.state import State
from battlekeep_hub.games.castle_combat.referee import asking, casualties, walkers
from battlekeep_hub.games.castle_combat.referee.ruling import Ruling
from battlekeep_hub.games.playset.pieces import FIGURES
from battlekeep_hub.games.sensors.accidents import Hit
from battlekeep_hub.games.sensors.sensor import Sensor


def sensor_hit(ruling: Ruling, sensor: Sensor, at: int) -> None:
    bump, shots_before = bump_around(ruling.state, at)
    for hit in hits_of(ruling.state, sensor, at):
        being_moved = hit.is_walker and in_own_turn(ruling.state, hit)
        # This event says when he fell, so it replaces a question that did not know. A walker's finished move does not.
        if sensor.last_said_hit or not being_moved:
            untimed = [question for question in ruling.state.questions if question.kind in UNTIMED]
            asking.withdraw(ruling, _not_ruled_on_since(ruling.state, hit.figures, at), untimed)
        if hit in bump and _ask_bump(ruling, bump):
            continue
        standing = ruling.state.standing(hit.figures)
        fresh = hit.only(_not_ruled_on_since(ruling.state, standing, at))
        if not standing:
            ruling.log(f"Only logged: {ruling.are(hit.figures)} already down.")
        elif not fresh:
            ruling.log(f"Only logged: it happened before a player corrected {ruling.named(standing)}.")
        elif being_moved:
            walkers.tilted(ruling, sensor, at)
        else:
            _judge_one(ruling, sensor, fresh[0])
    review(ruling, min((hit.at for hit in [*shots_before, *bump]), default=at + 1), shots_before)


def untimed_hits(ruling: Ruling, kind: QuestionKind, figures: set[str]) -> None:
    """Nobody knows when these figures fell, so their hits are dated now."""
    hits = [Hit((figure,), ruling.now, ruling.state.turn_number) for figure in FIGURES if figure in figures]
    if not ruling.state.options.free_fire:
        asking.ask(ruling, kind, *hits)
        return
    for hit in hits:
        _score_or_ask(ruling, hit, None)


def review(ruling: Ruling, since: int, not_bumped: Sequence[Hit] = ()) -> None:
    """Judge again, in order, the hits from this time on, because an earlier event or ruling has come in.

    One that was asked about may prove plain, and is scored. One that was scored may prove doubtful, and is asked
    about: it stays scored until a player answers. What a player has ruled on is left alone, and so is a bump's
    question, except for the hits in `not_bumped`.
    """
    later = [
        (s.trusted_hit_at, s)
        for s in ruling.state.sensors.values()
        if s.trusted_hit_at is not None and s.trusted_hit_at >= since
    ]
    for at, sensor in sorted(later, key=lambda pair: pair[0]):
        for whole in hits_of(ruling.state, sensor, at):
            if whole.is_walker and in_own_turn(ruling.state, whole):
                continue
            state = ruling.state
            kinds = {f: q.kind for q in state.questions for k in q.hits if k.at == at for f in k.figures}
            scored = set(_scored(state, whole)) - state.asked_about
            may_change = ("shot", "hand", "own", "bump") if whole in not_bumped else ("shot", "hand", "own")
            asked = [f for f in _not_ruled_on_since(state, whole.figures, at) if kinds.get(f) in may_change]
            for hit in whole.only({*scored, *asked}):
                doubt = doubt_about(state, sensor, hit)
                if any(kinds.get(figure) != (doubt and doubt.kind) for figure in hit.figures):
                    ruling.log(f"That changes the ruling on {ruling.named(hit.figures)}.")
                    asking.withdraw(ruling, hit.figures, [q for q in ruling.state.questions if q.kind == "bump"])
                    _score_or_ask(ruling, hit, doubt)


def _not_ruled_on_since(state: State, figures: tuple[str, ...], at: int) -> list[str]:
    return [figure for figure in figures if state.player_ruled_at.get(figure, at) <= at]


def _scored(state: State, hit: Hit) -> list[str]:
    """The figures that are down because of this hit, and that no player has confirmed."""
    return [f for f in hit.figures if state.is_down_unconfirmed(f) and state.score.fallen[f].at == hit.at]


def _ask_bump(ruling: Ruling, bump: list[Hit]) -> bool:
    state = ruling.state
    hits: list[Hit] = []
    included: set[str] = set()
    for hit in bump:
        figures = {*_not_ruled_on_since(state, state.standing(hit.figures), hit.at), *_scored(state, hit)} - included
        hits += hit.only(figures)
        included |= figures
    if hits:
        asking.ask(ruling, "bump", *hits)
    return bool(hits)


def _judge_one(ruling: Ruling, sensor: Sensor, hit: Hit) -> None:
    doubt = doubt_about(ruling.state, sensor, hit)
    just_set = sensor.set_at is not None and 0 <= hit.at - sensor.set_at <= ruling.times.slipping_ms
    # A figure who is in a question stays in it, unless this is a new fall with no doubt about it.
    already_asked = {
        figure
        for question in ruling.state.questions
        for asked in question.hits
        for figure in asked.figures
        if doubt or (question.kind == "slip" and just_set) or 0 <= hit.at - asked.at <= ruling.times.same_ball_ms
    }
    if unasked := hit.only(set(hit.figures) - already_asked):
        _score_or_ask(ruling, unasked[0], doubt)
    else:
        ruling.log(f"There is already a question about {ruling.named(hit.figures)}.")


def _score_or_ask(ruling: Ruling, hit: Hit, doubt: Doubt | None) -> None:
    if doubt:
        ruling.log(doubt.reason)
        asking.ask(ruling, doubt.kind, hit)
        return
    asking.withdraw(ruling, hit.figures, [q for q in ruling.state.questions if q.kind != "bump"])
    for standing in hit.only(ruling.state.standing(hit.figures)):
        ruling.undoable(f"the hit on {ruling.named(standing.figures)}")
        casualties.score(ruling, standing, ruling.is_stale(hit.at))
