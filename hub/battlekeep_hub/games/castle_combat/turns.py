"""Whose turn it is, and what each turn has spent.

Turns are counted afresh from the rolls and plays, in the order in which they happened. So a late hit is charged to its
own turn, a hit begins a turn whose roll was forgotten, and that turn goes when the hit is taken back.
"""

from collections.abc import Sequence
from itertools import takewhile

from msgspec.structs import replace

from battlekeep_hub.games.castle_combat import rules
from battlekeep_hub.games.castle_combat.facts import Play, Roll, Turn, TurnsCounted
from battlekeep_hub.games.castle_combat.shots import shots_of
from battlekeep_hub.games.castle_combat.state import State
from battlekeep_hub.games.playset.pieces import Army


def turns_since(state: State, at: int) -> list[Turn]:
    """Oldest first, every turn that a play at that time or later can belong to."""
    first = state.turn_at(at).number - 1
    return [*takewhile(lambda turn: turn.number >= first, state.turns())][::-1]


def counted_again(state: State, added: Sequence[Play | Roll], removed: Sequence[Play] = ()) -> TurnsCounted:
    old = turns_since(state, min(each.at for each in (*added, *removed)))
    happenings: list[Play | Roll] = []
    for turn in old:
        happenings += [turn.roll] if turn.roll.id else []
        happenings += [play for play in turn.plays if play not in removed]
    happenings += added
    # The first of these turns is older than the change, so it still begins as it did.
    turns = [Turn(old[0].number, old[0].began_at, old[0].roll)]
    for each in sorted(happenings, key=lambda each: each.at):
        if isinstance(each, Play):
            _add_play(state, turns, each)
        elif each is not old[0].roll:
            _add_roll(turns, each)
    turns = [_with_costs(state, turn) for turn in turns]
    same = takewhile(lambda pair: replace(pair[0], before=None) == pair[1], zip(old, turns, strict=False))
    unchanged = len(list(same))
    return TurnsCounted(old[0].number + unchanged, tuple(turns[unchanged:]))


def _add_roll(turns: list[Turn], roll: Roll) -> None:
    last = turns[-1]
    if last.number and last.army == roll.army and not last.roll.known:
        turns[-1] = replace(last, roll=roll)
    else:
        turns.append(Turn(last.number + 1, roll.at, roll))


def _add_play(state: State, turns: list[Turn], play: Play) -> None:
    last, index = turns[-1], -1
    if play.begins_turn and play.army and (play.army != last.army or not last.number):
        just_rolled = last.roll.known and play.at - last.began_at <= state.times.still_rolling_ms
        if play.by == "sensor" and just_rolled and len(turns) > 1 and turns[-2].number and turns[-2].army == play.army:
            index = -2  # The last turn's ball was still rolling.
        else:
            turns.append(Turn(last.number + 1, play.at, _forgotten_roll(state, play.army, play.at)))
    turns[index] = replace(turns[index], plays=(*turns[index].plays, play))


def _forgotten_roll(state: State, army: Army, at: int) -> Roll:
    bonus = state.options.bonus.get(army, 0)
    dice = rules.dice_count(state, army, at)
    return Roll(0, army, at, dice * max(state.options.dice.faces) + bonus, known=False, bonus=bonus)


def _with_costs(state: State, turn: Turn) -> Turn:
    shots = shots_of(turn, state.times) if turn.number else []
    that_hit = sum(any(sign.figures for sign in shot) for shot in shots)
    return replace(turn, shots=len(shots), shots_that_hit=that_hit, steps=sum(play.by == "step" for play in turn.plays))
