"""What it means for the score that a figure has been put back."""

from typing import Literal, NamedTuple

from battlekeep_hub.games.castle_combat.evidence.hits import in_own_turn
from battlekeep_hub.games.castle_combat.model.facts import QuestionKind
from battlekeep_hub.games.castle_combat.model.state import State
from battlekeep_hub.games.playset.pieces import WALKERS
from battlekeep_hub.games.sensors.accidents import Hit
from battlekeep_hub.games.sensors.put_back import set_again_at, sign_of_accident, was_fumbled, was_put_straight_back

TARGETS_THAT_SHOW_TIDYING = 3


class Verdict(NamedTuple):
    """Something that the referee has yet to do about one figure."""

    action: Literal["spare", "ask", "stop-asking"]
    hit: Hit
    set_at: int
    due_at: int
    """When he will have stayed put back for long enough."""
    reason: str = ""


def verdicts(state: State) -> list[Verdict]:
    """A verdict for each figure whose score or question does not yet fit what his sensors have reported."""
    found = []
    for hit, asked in _unconfirmed_hits(state):
        set_at = _put_back_at(state, hit, asked)
        if set_at is None:
            if asked == "put-back" and _evidence_is_gone(state, hit):
                found.append(Verdict("stop-asking", hit, hit.at, hit.at))
        elif state.options.free_fire:
            found += _free_fire_verdict(state, hit, set_at)
        elif (reason := _reason_to_spare(state, hit, set_at, asked)) is not None:
            found.append(Verdict("spare", hit, set_at, set_at + state.times.stays_set_ms, reason))
        elif not asked:
            found.append(Verdict("ask", hit, set_at, set_at + state.times.stays_set_ms))
    return found


def _evidence_is_gone(state: State, hit: Hit) -> bool:
    """True if newer news is why he no longer seems put back. False after an Undo, or if his sensor has forgotten."""
    sensors = [sensor for sensor in state.sensors.values() if hit.figures[0] in sensor.figures]
    return hit.at > state.player_ruled_at.get(hit.figures[0], -1) and all(s.remembers(hit.at) for s in sensors)


def _free_fire_verdict(state: State, hit: Hit, set_at: int) -> list[Verdict]:
    """There is nobody to ask, so a figure who is put straight back stands again."""
    times = state.times
    if not was_put_straight_back(state.sensors, hit, set_at, times):
        return []
    if not _would_undo_a_fanfare(state, hit, set_at):
        return [Verdict("spare", hit, set_at, set_at + times.stays_set_ms)]
    if state.score.ending and state.score.ending.why != "goal":
        return []  # The players have stopped, so they are tidying up.
    if set_at - hit.at > times.back_after_a_win_ms:
        return []
    # Wait twice as long, in case other targets are set too, which would show that the players are tidying up.
    return [Verdict("spare", hit, set_at, set_at + 2 * times.stays_set_ms)]


def _unconfirmed_hits(state: State) -> list[tuple[Hit, QuestionKind | None]]:
    """The hits that a put-back could still change, one for each figure, with the kind of his question if any."""
    # Most figures are ruled out here, since this runs after every input.
    set_since_falling = {
        figure
        for sensor in state.sensors.values()
        if sensor.changes and sensor.has_reported_set
        for figure in sensor.figures
    }
    hits: dict[str, tuple[Hit, QuestionKind | None]] = {
        figure: (Hit((figure,), casualty.at, casualty.turn, figure in WALKERS), None)
        for figure, casualty in state.score.fallen.items()
        if figure in set_since_falling and state.is_down_unconfirmed(figure)
    }
    for question in state.questions:
        for hit in question.hits:
            hits |= {figure: (hit.only([figure])[0], question.kind) for figure in hit.figures}
    return list(hits.values())


def _put_back_at(state: State, hit: Hit, asked: QuestionKind | None) -> int | None:
    figure = hit.figures[0]
    set_at = set_again_at(state.sensors, figure, hit.at, state.times)
    if set_at is None or set_at <= state.player_ruled_at.get(figure, -1):
        return None
    if asked == "own" and hit.is_walker:
        return set_at  # A child may hold his own walker for as long as he likes.
    if set_at - hit.at > state.times.put_back_ms and not _is_slow_but_in_doubt(state, hit, set_at):
        return None
    ending = state.score.ending
    if asked in (None, "put-back") and ending and set_at > ending.at and _is_tidying(state, ending.at):
        return None
    return set_at


def _is_slow_but_in_doubt(state: State, hit: Hit, set_at: int) -> bool:
    sensors, times = state.sensors, state.times
    if set_at - hit.at > times.slow_put_back_ms:
        return False
    return bool(sign_of_accident(sensors, hit, times)) or was_fumbled(sensors, hit, times)


def _is_tidying(state: State, ended_at: int) -> bool:
    """Whether targets are being set again for a rematch: an old casualty's since the end, or many at once."""
    fell_at = set()
    for figure, casualty in state.score.fallen.items():
        set_at = None if figure in WALKERS else set_again_at(state.sensors, figure, casualty.at, state.times)
        if set_at is not None and set_at > ended_at:
            if set_at - casualty.at > state.times.put_back_ms:
                return True
            fell_at.add(casualty.at)
    return len(fell_at) >= TARGETS_THAT_SHOW_TIDYING


def _reason_to_spare(state: State, hit: Hit, set_at: int, asked: QuestionKind | None) -> str | None:
    """Why he was not hit, or None if the players must say. It is "" if he is in a question, which is doubt enough."""
    if asked == "own" and hit.is_walker:
        return ""
    if not was_put_straight_back(state.sensors, hit, set_at, state.times):
        return None
    if asked not in (None, "put-back"):
        return ""
    if _would_undo_a_fanfare(state, hit, set_at):
        return None
    if hit.is_walker and set_at - hit.at <= state.times.lifted_ms:
        return "he was only lifted"
    turn = state.turn(hit.turn)
    if turn and not in_own_turn(state, hit) and any(abs(at - hit.at) <= state.times.nearby_ms for at in turn.steps):
        return "a walker was being moved"
    return sign_of_accident(state.sensors, hit, state.times)


def _would_undo_a_fanfare(state: State, hit: Hit, set_at: int) -> bool:
    """Whether the result rests on him, and he was put back so late that the win may have been announced."""
    ending = state.score.ending
    return bool(ending and ending.rests_on(hit.figures[0]) and set_at > ending.at + state.times.bump_ms)
