"""Each fact in words and sound."""

from collections.abc import Iterable, Sequence
from typing import assert_never

from battlekeep_hub.games.by_tap.play import Description, health_set
from battlekeep_hub.games.contract import Json
from battlekeep_hub.games.lucha_wars import facts
from battlekeep_hub.games.lucha_wars.match import Match, Move
from battlekeep_hub.language.text import Text, joined, listed, tr, tr_context, tr_plural

FACE_NAMES = {
    "hit": tr_context("a face of a wrestling die", "hit"),
    "miss": tr_context("a face of a wrestling die", "miss"),
    "dodge": tr_context("a face of a wrestling die", "dodge"),
}


def describe(match: Match, fact: facts.AnyFact) -> Description:
    def names(players: Iterable[str]) -> str:
        return listed(match.wrestlers[player].name for player in players)

    def blow(strikers: Sequence[str], hurt: Sequence[str], damage: int) -> str:
        values: Json = {"names": names(strikers), "targets": names(hurt), "damage": damage}
        return tr_plural(
            "{names} hits {targets} for {damage}!", "{names} hit {targets} for {damage}!", len(strikers), **values
        )

    name = {player: wrestler.name for player, wrestler in match.wrestlers.items()}
    match fact:
        case facts.HitsEntered():
            who = name[fact.player]
            text = tr_plural("{name} has {count} hit.", "{name} has {count} hits.", fact.hits, name=who)
            undo = tr_plural("{name}'s {count} hit", "{name}'s {count} hits", fact.hits, name=who)
            return Description(text, "roll", spoken=False, undo=undo)
        case facts.RoundEnded() if not fact.damage:
            return Description(tr("All level. Nobody is hurt."), "miss")
        case facts.RoundEnded():
            groups = _who_hurt_whom(match, fact).items()
            return Description(joined(blow(strikers, hurt, fact.damage[hurt[0]]) for strikers, hurt in groups), "punch")
        case facts.MoveBegun():
            text, undo = _move_begun(fact.move, name[fact.player], name[fact.target])
            return Description(text, "bell", undo=undo)
        case facts.ComboRolled(damage=0):
            return Description(
                tr("A blank! The combo is lost."), "question", undo=tr_context("a die's empty face", "the blank")
            )
        case facts.ComboRolled():
            text = tr("The combo die shows {damage}.", damage=fact.damage)
            return Description(text, "roll", spoken=False, undo=tr("the combo's {damage}", damage=fact.damage))
        case facts.Struck(damage=0):
            return Description(tr("{name} is not hurt.", name=name[fact.target]), "miss")
        case facts.Struck():
            text = tr("{name} takes {damage}!", name=name[fact.target], damage=fact.damage)
            return Description(text, "punch", undo=tr("the end of the combo"))
        case facts.PinRolled():
            faces = listed(FACE_NAMES[face] for face in fact.dice)
            text = tr("{name} rolls {faces}.", name=name[fact.player], faces=faces)
            return Description(text, "roll", spoken=False, undo=tr("{name}'s roll", name=name[fact.player]))
        case facts.PinEnded():
            who, target = name[fact.player], name[fact.target]
            return {
                "reversed": Description(tr("Three alike! Now {name} pins {target}!", name=target, target=who), "bell"),
                "escaped": Description(tr("{name} escapes!", name=target), "chime"),
                "held": Description(tr("One, two, three! {name} holds the pin.", name=who), "punch"),
            }[fact.outcome]
        case facts.HealthSet():
            return health_set(name[fact.player], match.wrestlers[fact.player].health, fact.health)
        case facts.Fell():
            text = tr_plural("{names} is out!", "{names} are out!", len(fact.players), names=names(fact.players))
            return Description(text, "bell")
        case facts.Won():
            team = [player for player, wrestler in match.wrestlers.items() if wrestler.side == fact.side]
            text = tr_plural("{names} wins the match!", "{names} win the match!", len(team), names=names(team))
            return Description(text, "win")
        case _:
            assert_never(fact)


def _move_begun(move: Move, name: str, target: str) -> tuple[Text, Text]:
    """What is said, and what Undo calls it."""
    if move == "special":
        text = tr("{name} makes a special attack on {target}!", name=name, target=target)
        return text, tr("{name}'s special", name=name)
    if move == "combo":
        return tr("{name} starts a combo on {target}!", name=name, target=target), tr("{name}'s combo", name=name)
    return tr("{name} pins {target}!", name=name, target=target), tr_context("wrestling", "{name}'s pin", name=name)


def _who_hurt_whom(match: Match, ended: facts.RoundEnded) -> dict[tuple[str, ...], list[str]]:
    """The round's losers, grouped by the strikers who are their opponents."""
    hurt_by: dict[tuple[str, ...], list[str]] = {}
    for loser in ended.damage:
        strikers = tuple(player for player in ended.tracks if player in match.opponents(loser))
        hurt_by.setdefault(strikers, []).append(loser)
    return hurt_by
