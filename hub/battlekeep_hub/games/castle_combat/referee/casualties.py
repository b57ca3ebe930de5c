"""Felling figures and standing them up, with all that follows: points, questions, calls and sensors."""

from collections.abc import Callable

from battlekeep_hub.games.castle_combat.evidence import shots
from battlekeep_hub.games.castle_combat.evidence.shots import Marks
from battlekeep_hub.games.castle_combat.model.facts import Called, Fell, Knock, Mark, Moved, Overruled, Restored
from battlekeep_hub.games.castle_combat.model.state import Turn
from battlekeep_hub.games.castle_combat.referee import asking as questions
from battlekeep_hub.games.castle_combat.referee.ruling import Ruling
from battlekeep_hub.games.castle_combat.rulebook import rules
from battlekeep_hub.games.playset.pieces import GENERALS
from battlekeep_hub.games.playset.words import are
from battlekeep_hub.games.sensors import sensor as trust


def charge(ruling: Ruling, turn: Turn, mark: Mark) -> None:
    fact = shots.charged(turn.number, (*turn.marks, mark))
    ruling.add(fact)
    if fact.shots == turn.shots:
        ruling.log("The same shot, so no further point.")
    elif turn.points:
        when = "" if turn.number == ruling.state.turn_number else f" of turn {turn.number}"
        ruling.log(f"It cost {turn.army.title()} 1 point{when}.")


def fell(ruling: Ruling, figures: tuple[str, ...], at: int, turn: int, late: bool = False) -> None:
    ruling.add(Fell(ruling.id, figures, at, turn))
    questions.withdraw_fallen(ruling, figures)
    generals = tuple(figure for figure in figures if figure in GENERALS.values())
    soldiers = tuple(figure for figure in figures if figure not in generals)
    for sound, group in (("hit", soldiers), ("general", generals)):
        if group:
            ruling.add(Called(ruling.id, sound, f"{are(group)} down!", late, group))
    ruling.log(f"{are(figures)} down.")


def score(ruling: Ruling, knock: Knock, late: bool = False) -> None:
    """Fell a knock's figures, and charge its turn if that was their enemy's."""
    turn = ruling.state.turn(knock.turn)
    fell(ruling, knock.figures, knock.at, turn.number if turn else 0, late)
    if turn and turn.army != questions.army_of(knock):
        charge(ruling, turn, Mark("sensor", knock.at, knock.figures))


def restore(ruling: Ruling, figures: tuple[str, ...], recount: Callable[[Marks, tuple[str, ...]], Marks]) -> None:
    """`recount` gives what is left of the marks of a turn that felled them."""
    fallen = ruling.state.score.fallen
    ruling.log(f"{are(figures)} standing again.")
    for number in sorted({fallen[figure].turn for figure in figures}):
        turn = ruling.state.turn(number)
        if turn and (marks := recount(turn.marks, figures)) != turn.marks:
            fact = shots.charged(turn.number, marks)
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
    questions.withdraw(ruling, figures, ruling.state.questions)


def overrule(ruling: Ruling, figures: tuple[str, ...]) -> None:
    """A player has had the last word on these figures: no older event may change it."""
    if not figures:
        return
    ruling.add(Overruled(figures, ruling.now))
    standing = set(ruling.state.standing(figures))
    sensors = [sensor for sensor in ruling.state.sensors.values() if not standing.isdisjoint(sensor.figures)]
    ruling.note(*map(trust.corrected, sensors))
    for sensor in sensors:
        ruling.stop(sensor.key)
