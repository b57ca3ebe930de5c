"""Rolling and missing, which a tap and a button both do."""

from battlekeep_hub.games.castle_combat.model.facts import Rolled, ShotSign
from battlekeep_hub.games.castle_combat.referee import casualties, walkers
from battlekeep_hub.games.castle_combat.referee.ruling import Ruling
from battlekeep_hub.games.castle_combat.rulebook import rules
from battlekeep_hub.games.playset.pieces import Army


def roll(ruling: Ruling, army: Army, dice: tuple[int, ...] | None = None, total: int | None = None) -> None:
    """Begin a turn now. With neither dice nor a total, the tablet rolls."""
    state = ruling.state
    drawn: tuple[int, ...] = ()
    if dice is None and total is None:
        undone = state.undone_dice.get(army)
        drawn = undone[-1] if undone else ruling.given.roll(state.options.dice.faces, rules.DICE)
        dice = drawn[: rules.dice_count(state, army)]
    begin(ruling, Rolled(ruling.id, army, ruling.now, sum(dice) if dice else total or 0, True, dice or (), drawn))
    walkers.ask_all_still_down(ruling)


def begin(ruling: Ruling, rolled: Rolled) -> None:
    player = ruling.names[rolled.army]
    ruling.add(rolled)
    if rolled.known:
        ruling.undoable(f"{player}'s roll of {rolled.points}")
        ruling.call("roll", f"{player} rolled {rolled.points}.")
        ruling.log(f"{player} rolled {rolled.points}.")
    else:
        ruling.undoable(f"{player}'s turn")
        ruling.call("roll", f"{player}'s turn.")
        ruling.log(f"{player}'s turn began, with its roll unknown.")


def miss(ruling: Ruling, at: int) -> None:
    turn = ruling.state.score.turn
    assert turn
    ruling.undoable(f"{ruling.names[turn.army]}'s miss")
    ruling.log(f"{ruling.names[turn.army]} missed.")
    ruling.call("miss")
    casualties.charge(ruling, turn, ShotSign("miss", at))
