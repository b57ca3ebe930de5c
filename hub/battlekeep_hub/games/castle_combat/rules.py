"""The rulebook: dice, Battle Points and the path. It knows nothing of sensors.

Each `why_not_…` gives the code and the sentence of a refusal, or None. The view and the referee ask the same
functions, so that what the tablet offers is what the hub accepts.
"""

from collections.abc import Sequence
from functools import lru_cache

from battlekeep_hub.games.castle_combat.state import State
from battlekeep_hub.games.contract import Refusal
from battlekeep_hub.games.playset.pieces import ENEMY, Army, Board
from battlekeep_hub.games.sensors.state import Phase
from battlekeep_hub.language.text import Text, joined, tr

Objection = tuple[str, str]

DICE = 2
NOT_NOW: dict[Phase, Objection] = {
    "setup": ("not-started", tr("The game has not started yet. Tap Start first.")),
    "playing": ("already-playing", tr("The game is already going.")),
    "paused": ("paused", tr("The game is paused. Tap Resume first.")),
    "over": ("game-over", tr("The game is over.")),
}
STOPPED = "roll-call", tr("Play has stopped. Answer the roll call to see who won.")


def refuse(objection: Objection | None) -> None:
    if objection:
        raise Refusal(*objection)


def next_army(state: State) -> Army:
    return ENEMY[state.score.turn.army]


def forgot_to_roll(state: State, army: Army) -> bool:
    """Whether this army's turn began by itself, so that its roll can still be entered."""
    turn = state.score.turn
    return turn.number > 0 and turn.army == army and not turn.roll.known


def ends_at_next_roll(state: State, army: Army) -> bool:
    """Once the time is up, the game ends where Red would next roll, so that both have had as many turns."""
    return state.time_up_at is not None and army == "red" and not forgot_to_roll(state, army)


def dice_count(state: State, army: Army, at: int | None = None) -> int:
    """How many dice this army rolls now, or rolled at that time."""
    general = state.playset.leaders.get(army, "")
    is_dead = general in state.score.fallen and (at is None or state.fell_at(general) < at)
    return 1 if state.options.general_is_dead and is_dead else DICE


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


def firing_line(state: State, army: Army) -> int | None:
    held = [space for space, figure in occupied(state).items() if figure in state.armies[army]]
    return (max if army == "red" else min)(held) if held else None


def steps(state: State, walker: str) -> dict[str, int | None]:
    """Where a step each way would land, were the space free. None is the walker's circle."""
    path = reach(state.options.board, state.playset.army_of[walker])
    space = state.score.spaces.get(walker)
    if space is None:
        return {"forward": path[0]}
    ways: dict[str, int | None] = {"forward": space + path.step} if space != path[-1] else {}
    ways["back"] = space - path.step if space != path[0] else None
    return ways


def why_not_now(state: State, *phases: Phase) -> Objection | None:
    return None if state.phase in phases else NOT_NOW[state.phase]


def why_no_turns(state: State) -> Objection | None:
    return ("free-fire", tr("Free fire has no dice, turns or steps. Just shoot!")) if state.options.free_fire else None


def why_not_play(state: State) -> Objection | None:
    if state.phase == "playing" and state.stopped:
        return STOPPED
    return why_not_now(state, "playing")


def why_not_roll(state: State, army: Army, again: bool) -> Objection | None:
    names = state.words.names
    if objection := why_not_play(state) or why_no_turns(state):
        return objection
    if army == next_army(state) or forgot_to_roll(state, army):
        return None
    if not state.score.turn.number:
        return "not-your-turn", tr("{name} goes first.", name=names["red"])
    return (
        None
        if again
        else (
            "not-your-turn",
            tr("{name} has just rolled. Now {other} rolls.", name=names[army], other=names[ENEMY[army]]),
        )
    )


def why_not_begin_a_turn(state: State) -> Objection | None:
    """Whether the next army may fire with no roll entered."""
    if ends_at_next_roll(state, next_army(state)):
        return why_not_play(state) or ("time-up", tr("The time is up, and this is the last turn."))
    return why_not_play(state) or why_no_turns(state)


def why_not_dice(state: State, army: Army, dice: tuple[int, ...] | None, total: int | None) -> Objection | None:
    faces, count = state.options.dice.faces, dice_count(state, army)
    if dice is not None and len(dice) != count:
        if count == 1:
            return "wrong-dice", tr("{name} has no General, and rolls only one die.", name=state.words.names[army])
        return "wrong-dice", tr("{name} rolls two dice.", name=state.words.names[army])
    if dice is not None and not set(dice) <= set(faces):
        return "wrong-dice", tr("A die in this game can only show {numbers}.", numbers=_one_of(sorted(set(faces))))
    if total is not None and total not in totals(state, army):
        name, numbers = state.words.names[army], _one_of(totals(state, army))
        return "wrong-dice", tr("{name} can only roll {numbers}.", name=name, numbers=numbers)
    return None


def _one_of(numbers: Sequence[int]) -> Text:
    *others, last = numbers
    return tr("{others} or {last}", others=joined(others, ", "), last=last) if others else joined([last])


def why_not_spend(state: State, paid: bool = False) -> Objection | None:
    """`paid` is true if the tap describes a shot that has already cost its point."""
    turn = state.score.turn
    if objection := why_not_play(state) or why_no_turns(state):
        return objection
    if not turn.number:
        return "no-roll", tr("Roll the dice first. {name} begins.", name=state.words.names["red"])
    if not turn.points and not paid:
        return "no-points", tr("{name} has no Battle Points left.", name=state.words.names[turn.army])
    return None


def why_not_fire(state: State) -> Objection | None:
    turn = state.score.turn
    # One Hit or Miss tap may describe a shot that a weapon's switch has reported, and so has paid for.
    signs = [play.by for play in turn.plays if play.by != "sensor"]
    if objection := why_not_spend(state, paid=signs[-1:] == ["weapon"]):
        return objection
    if turn.steps:
        return "already-moved", tr(
            "{name} has started moving, and cannot fire again this turn.", name=state.words.names[turn.army]
        )
    return None


def why_not_hit(state: State) -> Objection | None:
    return why_not_play(state) if state.options.free_fire else why_not_fire(state)
