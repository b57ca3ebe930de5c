"""Judging a hit that a trusted sensor reports: what is plain is scored, and what is doubtful is asked."""

from battlekeep_hub.games.castle_combat import casualties, questions, shots, timing, trust, walkers
from battlekeep_hub.games.castle_combat.facts import Knock, Mark, QuestionKind, Sensor
from battlekeep_hub.games.castle_combat.knocks import bump_around, is_own, knocks_of
from battlekeep_hub.games.castle_combat.pieces import ARMY_OF
from battlekeep_hub.games.castle_combat.questions import army_of, only
from battlekeep_hub.games.castle_combat.ruling import Ruling
from battlekeep_hub.games.castle_combat.state import State, Turn
from battlekeep_hub.games.castle_combat.words import are, named

Doubt = tuple[QuestionKind, str]


def judge(ruling: Ruling, sensor: Sensor, at: int) -> None:
    for whole in knocks_of(ruling.state, sensor, at):
        untimed = [question for question in ruling.state.questions if question.kind in questions.UNTIMED]
        if not (whole.tilt and is_own(ruling.state, whole) and sensor.level == "set"):
            questions.withdraw(ruling, whole.figures, untimed)
        if whole in (bump := bump_around(ruling.state, at)) and _ask_bump(ruling, bump):
            continue
        standing = ruling.state.standing(whole.figures)
        fresh = only(whole, _not_overruled(ruling.state, standing, at))
        if not standing:
            ruling.log(f"Only logged: {are(whole.figures)} already down.")
        elif not fresh:
            ruling.log(f"Only logged: it happened before a player corrected {named(standing)}.")
        elif questions.is_walker(whole) and is_own(ruling.state, whole):
            walkers.tilted(ruling, sensor, at)
        else:
            _judge_knock(ruling, sensor, fresh[0])
    review_shots(ruling, at)


def _not_overruled(state: State, figures: tuple[str, ...], at: int) -> list[str]:
    return [figure for figure in figures if state.overruled.get(figure, at) <= at]


def _sensed(state: State, figures: tuple[str, ...], at: int) -> list[str]:
    """Those of the figures that a sensor felled at that time, on no player's word."""
    fallen = state.score.fallen
    return [f for f in figures if f in fallen and fallen[f].at == at and state.overruled.get(f, at - 1) < at]


def _ask_bump(ruling: Ruling, bump: list[Knock]) -> bool:
    state, knocks = ruling.state, []
    named_already: set[str] = set()
    for knock in bump:
        standing = _not_overruled(state, state.standing(knock.figures), knock.at)
        figures = {*standing, *_sensed(state, knock.figures, knock.at)} - named_already
        knocks += only(knock, figures)
        named_already |= figures
    if knocks:
        questions.ask(ruling, "bump", *knocks)
    return bool(knocks)


def _judge_knock(ruling: Ruling, sensor: Sensor, knock: Knock) -> None:
    state = ruling.state
    doubt = _doubt(state, knock, sensor.node)
    if trust.is_slipping(sensor, knock.at) and not (doubt and doubt[0] == "hand"):
        doubt = "slip", "It had only just been set again."
    # A second report of one fall cannot settle the doubt about the first, but a plain hit later on does.
    waiting = {
        figure
        for question in state.questions
        for asked in question.knocks
        for figure in asked.figures
        if doubt
        or (question.kind == "slip" and _just_set(sensor, knock))
        or 0 <= knock.at - asked.at <= timing.SAME_BALL
    }
    news = only(knock, set(knock.figures) - waiting)
    if news:
        _settle(ruling, news[0], doubt)
    else:
        ruling.log(f"There is already a question about {named(knock.figures)}.")


def _settle(ruling: Ruling, knock: Knock, doubt: Doubt | None) -> None:
    if doubt:
        ruling.log(doubt[1])
        questions.ask(ruling, doubt[0], knock)
    else:
        _score(ruling, knock)


def _just_set(sensor: Sensor, knock: Knock) -> bool:
    return sensor.set_at is not None and 0 <= knock.at - sensor.set_at <= timing.SLIPPING


def _doubt(state: State, knock: Knock, node: str | None) -> Doubt | None:
    turn, at = state.turn(knock.turn), knock.at
    if trust.hand_near(state, army_of(knock), at, node):
        return "hand", "A hand was near."
    if not turn:
        return "shot", "Nobody had rolled yet."
    army = turn.army.title()
    if turn.army == army_of(knock):
        return "own", f"It was {army}'s own turn."
    stepped = bool(turn.steps) and turn.steps[0] <= at
    if not knock.tilt and (state.turn_at(at) is not turn or (stepped and at - turn.steps[0] <= timing.STILL_ROLLING)):
        return None
    mark = Mark("sensor", at, knock.figures)
    before, shot = shots.place_of(mark, turn.marks)
    if stepped and not any(other.figures and other is not mark for other in shot):
        return "shot", f"{army} had started moving."
    if shot[0] is not mark:
        return None
    if before >= turn.roll.points:
        return "shot", f"{army} had no Battle Points left."
    if at - _last_play(state, turn, at) > timing.LULL:
        return "shot", "Nobody had played for a long time."
    return None


def _last_play(state: State, turn: Turn, at: int) -> int:
    resumed = state.phase_at(at)
    times = (turn.roll.at, state.tapped, resumed.at if resumed else 0, *(mark.at for mark in turn.marks))
    return max((time for time in times if time <= at), default=at)


def _score(ruling: Ruling, knock: Knock) -> None:
    before = ruling.state.turn(knock.turn)
    ruling.undoable(f"the hit on {named(knock.figures)}")
    casualties.score(ruling, knock, ruling.is_stale(knock.at))
    if before:
        doubt_overspending(ruling, before, knock.at)


def doubt_overspending(ruling: Ruling, before: Turn, at: int) -> None:
    """A late shot may show that a hit scored after it had no point to pay for it."""
    turn = ruling.state.turn(before.number)
    if not turn or turn.shots <= turn.roll.points:
        return
    unpaid = [mark for shot in shots.shots_of(before.marks)[turn.roll.points :] for mark in shot]
    for shot in shots.shots_of(turn.marks)[turn.roll.points :]:
        for mark in shot:
            figures = tuple(_sensed(ruling.state, mark.figures, mark.at))
            if figures and mark.at > at and mark not in unpaid:
                ruling.log(f"That leaves {turn.army.title()} no point for a later hit.")
                questions.ask(ruling, "shot", Knock(figures, mark.at, turn.number))


def review_shots(ruling: Ruling, at: int) -> None:
    """A late shot may remove the doubt about a hit that followed it, as when they prove to be one ball."""
    for knock in _asked(ruling.state, "shot", at - timing.CLOCK_SLACK):
        for standing in only(knock, ruling.state.standing(knock.figures)):
            if not _doubt(ruling.state, standing, None):
                _score(ruling, standing)


def review_hands(ruling: Ruling, guard: Sensor, at: int) -> None:
    """A guard's late word may clear a hit that was asked about, or cast doubt on one that was scored."""
    for knock in _asked(ruling.state, "hand", at):
        if army_of(knock) != guard.guards or trust.hand_near(ruling.state, army_of(knock), knock.at, guard.node):
            continue
        ruling.log(f"No hand was near {named(knock.figures)} after all.")
        questions.withdraw(ruling, knock.figures, ruling.state.questions)
        for standing in only(knock, ruling.state.standing(knock.figures)):
            _settle(ruling, standing, _doubt(ruling.state, standing, guard.node))
    state, asked = ruling.state, questions.asked_about(ruling.state)
    for figure, fell in state.score.fallen.items():
        army = ARMY_OF[figure]
        open_to_doubt = army == guard.guards and fell.at >= at and figure not in asked
        if open_to_doubt and _sensed(state, (figure,), fell.at) and trust.hand_near(state, army, fell.at, guard.node):
            questions.ask(ruling, "hand", Knock((figure,), fell.at, fell.turn))


def _asked(state: State, kind: QuestionKind, since: int) -> list[Knock]:
    knocks = [knock for question in state.questions if question.kind == kind for knock in question.knocks]
    return sorted((knock for knock in knocks if knock.at >= since), key=lambda knock: knock.at)
