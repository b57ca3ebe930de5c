"""Which signs of firing belong to one shot. The answer depends on when they happened, not on when they came."""

from battlekeep_hub.games.castle_combat.model.facts import SHOT, Charged, Mark
from battlekeep_hub.games.castle_combat.model.state import State
from battlekeep_hub.games.sensors import times as timing

Shot = list[Mark]
Marks = tuple[Mark, ...]


def shots_of(marks: Marks) -> list[Shot]:
    firings = [mark.at for mark in marks if mark.by == "weapon"]

    def order(mark: Mark) -> tuple[int, bool]:
        # A hit that seems a moment older than a weapon's switch came after it.
        causes = [at for at in firings if mark.by == "sensor" and 0 <= at - mark.at <= timing.CLOCK_SLACK]
        return min(causes, default=mark.at), bool(causes)

    shots: list[Shot] = []
    for mark in sorted(marks, key=order):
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


def place_of(mark: Mark, marks: Marks) -> tuple[int, Shot]:
    """The shot that a new mark would belong to, and how many come before it."""
    shots = enumerate(shots_of((*marks, mark)))
    return next((before, shot) for before, shot in shots if any(other is mark for other in shot))


def charged(turn: int, marks: Marks) -> Charged:
    shots = shots_of(marks)
    return Charged(turn, marks, len(shots), sum(any(mark.figures for mark in shot) for shot in shots))


def still_fired(marks: Marks, figures: tuple[str, ...]) -> Marks:
    """The marks if these figures were not hit after all, but every shot was fired."""
    return tuple(Mark(mark.by, mark.at, tuple(f for f in mark.figures if f not in figures)) for mark in marks)


def without(marks: Marks, figures: tuple[str, ...]) -> Marks:
    """The marks had these figures never been reported. A shot with any other sign is still paid for."""
    pairs = zip(marks, still_fired(marks, figures), strict=True)
    return tuple(left for mark, left in pairs if left.figures or not mark.figures)


def refunded(marks: Marks, figures: tuple[str, ...]) -> Marks:
    """The marks once a player says "Not a shot" of these figures. A shot's point goes with its first casualties."""
    kept = []
    for shot in shots_of(marks):
        first = next((mark.figures for mark in shot if mark.figures), ())
        if set(first).isdisjoint(figures):
            kept += shot
    return without(tuple(kept), figures)


def awaits_tap(state: State) -> bool:
    """Whether a weapon has just fired, so that a Hit or a Miss would describe a shot that is paid for."""
    turn = state.score.turn
    if not turn or SHOT not in state.timers:
        return False
    return len(place_of(Mark("tap", state.timers[SHOT] - 1), turn.marks)[1]) > 1
