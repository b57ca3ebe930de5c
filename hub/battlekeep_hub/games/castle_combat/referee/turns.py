"""Rolling and missing, which a tap and a button both do."""

from msgspec.structs import replace

from battlekeep_hub.games.castle_combat.model.facts import Rolled, ShotSign
from battlekeep_hub.games.castle_combat.referee import casualties, timekeeping, walkers
from battlekeep_hub.games.castle_combat.referee.ruling import Ruling
from battlekeep_hub.games.castle_combat.rulebook import rules
from battlekeep_hub.games.castle_combat.rulebook.endings import ends_at_next_roll
from battlekeep_hub.games.playset.pieces import Army


def roll(ruling: Ruling, army: Army, dice: tuple[int, ...] | None = None, total: int | None = None) -> None:
    """Begin a turn now. With neither dice nor a total, the tablet rolls."""
    state = ruling.state
    if ends_at_next_roll(state, army):
        timekeeping.end_after_last_round(ruling)
    else:
        drawn: tuple[int, ...] = ()
        if dice is None and total is None:
            undone = state.undone_dice.get(army)
            drawn = undone[-1] if undone else ruling.given.roll(state.options.dice.faces, rules.DICE)
            dice = drawn[: rules.dice_count(state, army)]
        begin(ruling, Rolled(ruling.id, army, ruling.now, sum(dice) if dice else total or 0, True, dice or (), drawn))
    walkers.ask_all_still_down(ruling)


def begin(ruling: Ruling, rolled: Rolled) -> None:
    """Begin a turn with this roll of the dice, to which the army's bonus is added."""
    player, bonus = ruling.names[rolled.army], ruling.state.options.bonus.get(rolled.army, 0)
    ruling.add(replace(rolled, points=rolled.points + bonus, bonus=bonus))
    if rolled.known:
        with_bonus = f", and a bonus of {bonus} makes {rolled.points + bonus}" if bonus else ""
        ruling.undoable(f"{player}'s roll of {rolled.points}")
        ruling.call("roll", f"{player} rolled {rolled.points}{with_bonus}.")
        ruling.log(f"{player} rolled {rolled.points}{with_bonus}.")
    else:
        ruling.undoable(f"{player}'s turn")
        ruling.call("roll", f"{player}'s turn.")
        ruling.log(f"{player}'s turn began, with the roll unknown.")


def miss(ruling: Ruling, at: int) -> None:
    turn = ruling.state.score.turn
    assert turn
    ruling.undoable(f"{ruling.names[turn.army]}'s miss")
    ruling.log(f"{ruling.names[turn.army]} missed.")
    ruling.call("miss")
    casualties.charge(ruling, turn, ShotSign("miss", at))
