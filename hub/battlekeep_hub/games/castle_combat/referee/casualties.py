"""Felling figures and standing them up, with all that follows: points, questions, calls and sensors."""

from collections.abc import Callable

from battlekeep_hub.games.castle_combat.evidence import shots
from battlekeep_hub.games.castle_combat.evidence.cheers import announcement
from battlekeep_hub.games.castle_combat.evidence.shots import Signs
from battlekeep_hub.games.castle_combat.model.facts import Call, Casualty, Moved, PlayerRuled, Restored, ShotSign
from battlekeep_hub.games.castle_combat.model.state import Turn
from battlekeep_hub.games.castle_combat.referee import asking
from battlekeep_hub.games.castle_combat.referee.ruling import Ruling
from battlekeep_hub.games.castle_combat.rulebook import rules
from battlekeep_hub.games.playset.pieces import GENERALS
from battlekeep_hub.games.sensors.accidents import Hit


def charge(ruling: Ruling, turn: Turn, sign: ShotSign) -> None:
    """Add a sign of firing to a turn. It costs a point, unless it belongs to a shot that is already paid for."""
    fact = shots.counted(turn.number, (*turn.signs, sign), ruling.times)
    ruling.add(fact)
    if fact.shots == turn.shots:
        ruling.log("The same shot, so no further point.")
    elif turn.points:
        when = "" if turn.number == ruling.state.turn_number else f" of turn {turn.number}"
        ruling.log(f"It cost {ruling.names[turn.army]} 1 point{when}.")


def fell(ruling: Ruling, figures: tuple[str, ...], at: int, turn: int, cheer: bool, late: bool = False) -> None:
    """Make them casualties. `cheer` is true if the enemy's ball did it, and false for a correction or an accident."""
    ruling.add(Casualty(ruling.id, figures, at, turn))
    asking.withdraw_fallen(ruling, figures)
    sound = "hit" if set(figures).isdisjoint(GENERALS.values()) else "general"
    words = announcement(ruling.state, figures) if cheer else f"{ruling.are(figures)} down!"
    ruling.add(Call(ruling.id, sound, words, late, figures))
    ruling.log(f"{ruling.are(figures)} down.")


def score(ruling: Ruling, hit: Hit, late: bool = False) -> None:
    """Fell a hit's figures, and charge its turn for the shot. An army never pays for its own figures."""
    turn = ruling.state.turn(hit.turn)
    by_the_enemy = not turn or turn.army != hit.army
    fell(ruling, hit.figures, hit.at, turn.number if turn else 0, by_the_enemy, late)
    if turn and by_the_enemy:
        charge(ruling, turn, ShotSign("sensor", hit.at, hit.figures))


def restore(ruling: Ruling, figures: tuple[str, ...], recount: Callable[[Signs, tuple[str, ...]], Signs]) -> None:
    """Stand these figures up. `recount` says which signs of firing remain in each turn that felled them."""
    fallen = ruling.state.score.fallen
    ruling.log(f"{ruling.are(figures)} standing again.")
    for number in sorted({fallen[figure].turn for figure in figures}):
        turn = ruling.state.turn(number)
        if turn and (signs := recount(turn.signs, figures)) != turn.signs:
            fact = shots.counted(turn.number, signs, ruling.times)
            ruling.add(fact)
            if fact.shots < turn.shots:
                ruling.log(f"Turn {turn.number} is not charged for it.")
    taken = set(rules.occupied(ruling.state))
    for figure in figures:
        space = ruling.state.score.spaces.get(figure)
        if space in taken:
            ruling.add(Moved(figure, None))
        elif space is not None:
            taken.add(space)
    ruling.add(Restored(figures))
    asking.withdraw(ruling, figures, ruling.state.questions)


def spare(ruling: Ruling, figures: tuple[str, ...]) -> None:
    """These figures were not hit: stop asking about them, and restore any that were scored."""
    asking.withdraw(ruling, figures, ruling.state.questions)
    if down := tuple(figure for figure in figures if figure in ruling.state.score.fallen):
        restore(ruling, down, shots.without)


def player_ruled(ruling: Ruling, figures: tuple[str, ...]) -> None:
    """A player has said whether these figures stand. The sensors of those who stand are ignored until they read set."""
    if not figures:
        return
    ruling.add(PlayerRuled(figures, ruling.now))
    standing = set(ruling.state.standing(figures))
    sensors = [sensor for sensor in ruling.state.sensors.values() if not standing.isdisjoint(sensor.figures)]
    ruling.update_sensors(*(sensor.taken_back() for sensor in sensors))
    for sensor in sensors:
        ruling.stop_timer(sensor.key)
