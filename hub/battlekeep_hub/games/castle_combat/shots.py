"""Which signs of firing belong to one shot. The answer depends on when they happened, not on when they came."""

from collections.abc import Iterable

from battlekeep_hub.games.castle_combat import timing
from battlekeep_hub.games.castle_combat.facts import SHOT, Charged, Mark
from battlekeep_hub.games.castle_combat.state import State

Shot = list[Mark]


def shots_of(marks: Iterable[Mark]) -> list[Shot]:
    shots: list[Shot] = []
    for mark in sorted(marks, key=lambda mark: mark.at + (timing.CLOCK_SLACK if mark.by == "sensor" else 0)):
        shot = next((shot for shot in reversed(shots) if _describes(mark, shot)), None)
        if shot:
            shot.append(mark)
        else:
            shots.append([mark])
    return shots


def _describes(mark: Mark, shot: Shot) -> bool:
    fired = shot[0].by == "weapon" and mark.at - shot[0].at <= timing.SAME_SHOT
    if mark.by == "sensor":
        first = next((other.at for other in shot if other.by in ("sensor", "tap")), None)
        return fired or (first is not None and mark.at - first <= timing.SAME_BALL)
    return fired and mark.by != "weapon" and not _tapped(shot)


def _tapped(shot: Shot) -> bool:
    return any(mark.by in ("tap", "miss") for mark in shot)


def place_of(mark: Mark, marks: tuple[Mark, ...]) -> tuple[int, Shot]:
    """The shot that a new mark would belong to, and how many come before it."""
    shots = enumerate(shots_of((*marks, mark)))
    return next((before, shot) for before, shot in shots if any(other is mark for other in shot))


def charged(turn: int, marks: tuple[Mark, ...]) -> Charged:
    shots = shots_of(marks)
    return Charged(turn, marks, len(shots), sum(any(mark.figures for mark in shot) for shot in shots))


def without(marks: tuple[Mark, ...], figures: tuple[str, ...], refund: bool) -> tuple[Mark, ...]:
    """The marks once these figures were not hit after all. With no refund, their shot was still fired."""
    kept = []
    for mark in marks:
        left = tuple(figure for figure in mark.figures if figure not in figures)
        if left or not mark.figures or not refund:
            kept.append(Mark(mark.by, mark.at, left))
    return tuple(kept)


def awaits_tap(state: State) -> bool:
    """Whether a weapon has just fired, so that a Hit or a Miss would describe a shot that is paid for."""
    turn = state.score.turn
    if not turn or SHOT not in state.timers:
        return False
    return len(place_of(Mark("tap", state.timers[SHOT] - 1), turn.marks)[1]) > 1
