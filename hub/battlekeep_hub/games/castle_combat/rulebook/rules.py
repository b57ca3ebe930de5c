"""The rulebook: dice, Battle Points and the path. It knows nothing of sensors.

Each `why_not_…` gives the code and the sentence of a refusal, or None. The view and the referee ask the same
functions, so that what the tablet offers is what the hub accepts.
"""

from functools import lru_cache

from battlekeep_hub.games.castle_combat.model.state import Phase, State
from battlekeep_hub.games.playset.pieces import ARMY_OF, ENEMY, GENERALS, Army, Board
from battlekeep_hub.games.words import listed

Objection = tuple[str, str]

DICE = 2
NOT_NOW: dict[Phase, Objection] = {
    "setup": ("not-started", "The game has not started yet. Tap Start first."),
    "playing": ("already-playing", "The game is already going."),
    "paused": ("paused", "The game is paused. Tap Resume first."),
    "over": ("game-over", "The game is over."),
}


def next_army(state: State) -> Army:
    return ENEMY[state.score.turn.army] if state.score.turn else "red"


def dice_count(state: State, army: Army) -> int:
    return 1 if state.options.general_is_dead and GENERALS[army] in state.score.fallen else DICE


def totals(state: State, army: Army) -> tuple[int, ...]:
    return _totals(state.options.dice.faces, dice_count(state, army))


@lru_cache(maxsize=8)
def _totals(faces: tuple[int, ...], count: int) -> tuple[int, ...]:
    sums = {0}
    for _ in range(count):
        sums = {total + face for total in sums for face in faces}
    return tuple(sorted(sums))


def reach(board: Board, army: Army) -> range:
    """The spaces that an army may stand on, from its own end to the far edge of the Woods."""
    first, last = board.woods
    return range(1, last + 1) if army == "red" else range(board.spaces, first - 1, -1)


def occupied(state: State) -> dict[int, str]:
    return {space: figure for figure, space in state.score.spaces.items() if figure not in state.score.fallen}


def firing_line(army: Army, taken: dict[int, str]) -> int | None:
    held = [space for space, figure in taken.items() if ARMY_OF[figure] == army]
    return (max if army == "red" else min)(held) if held else None


def steps(state: State, walker: str) -> dict[str, int | None]:
    """Where a step each way would land, were the space free. None is the walker's circle."""
    path = reach(state.options.board, ARMY_OF[walker])
    space = state.score.spaces.get(walker)
    if space is None:
        return {"forward": path[0]}
    ways: dict[str, int | None] = {"forward": space + path.step} if space != path[-1] else {}
    ways["back"] = space - path.step if space != path[0] else None
    return ways


def why_not_now(state: State, *phases: Phase) -> Objection | None:
    return None if state.phase in phases else NOT_NOW[state.phase]


def why_no_turns(state: State) -> Objection | None:
    return ("free-fire", "Free fire has no dice, turns or steps. Just shoot!") if state.options.free_fire else None


def why_not_roll(state: State, army: Army, again: bool) -> Objection | None:
    if objection := why_not_now(state, "playing") or why_no_turns(state):
        return objection
    if army == next_army(state):
        return None
    if not state.score.turn:
        return "not-your-turn", f"{state.names['red']} goes first."
    return (
        None
        if again
        else ("not-your-turn", f"{state.names[army]} has just rolled. Now {state.names[ENEMY[army]]} rolls.")
    )


def why_not_dice(state: State, army: Army, dice: tuple[int, ...] | None, total: int | None) -> Objection | None:
    faces, count = state.options.dice.faces, dice_count(state, army)
    if dice is not None and len(dice) != count:
        rolls = "has no General, and rolls only one die" if count == 1 else "rolls two dice"
        return "wrong-dice", f"{state.names[army]} {rolls}."
    if dice is not None and not set(dice) <= set(faces):
        return "wrong-dice", f"A die in this game can only show {listed(sorted(set(faces)), 'or')}."
    if total is not None and total not in totals(state, army):
        return "wrong-dice", f"{state.names[army]} can only roll {listed(totals(state, army), 'or')}."
    return None


def why_not_spend(state: State, paid: bool = False) -> Objection | None:
    """`paid` is true if the tap describes a shot that has already cost its point."""
    turn = state.score.turn
    if objection := why_not_now(state, "playing") or why_no_turns(state):
        return objection
    if not turn:
        return "no-roll", f"Roll the dice first. {state.names['red']} begins."
    if not turn.points and not paid:
        return "no-points", f"{state.names[turn.army]} has no Battle Points left."
    return None


def why_not_fire(state: State, paid: bool = False) -> Objection | None:
    turn = state.score.turn
    if objection := why_not_spend(state, paid):
        return objection
    if turn and turn.steps:
        return "already-moved", f"{state.names[turn.army]} has started moving, and cannot fire again this turn."
    return None
