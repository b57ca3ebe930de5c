"""Each fact in words and sound."""

from typing import assert_never

from battlekeep_hub.games.by_tap.play import Description, health_set
from battlekeep_hub.games.gameshop_gladiators import facts
from battlekeep_hub.games.gameshop_gladiators.match import Match
from battlekeep_hub.language.text import joined, listed, tr, tr_plural


def describe(match: Match, fact: facts.AnyFact) -> Description:
    name = {player: gladiator.name for player, gladiator in match.gladiators.items()}
    match fact:
        case facts.Paired():
            one, other = (name[player] for player in fact.players)
            undo = tr("{name} against {other}", name=one, other=other)
            return Description(tr("{name} against {other}!", name=one, other=other), "bell", undo=undo)
        case facts.Attacked():
            who, total = name[fact.player], sum(fact.dice)
            text = tr("{name} attacks with {total}.", name=who, total=total)
            return Description(text, "roll", spoken=False, undo=tr("{name}'s attack of {total}", name=who, total=total))
        case facts.Flipped():
            text = tr("The coin says {name}'s ability goes first.", name=name[fact.first])
            return Description(text, "chime", undo=tr("the coin flip"))
        case facts.HealthSet():
            return health_set(name[fact.player], match.gladiators[fact.player].health, fact.health)
        case facts.SignatureEntered():
            who = name[fact.player]
            text = tr("{name}'s Signature Move is {dice}.", name=who, dice=listed(fact.dice))
            return Description(text, "card", spoken=False, undo=tr("{name}'s Signature Move", name=who))
        case facts.RoundEnded():
            totals = [sum(dice) for dice in match.attacks.values()]
            result = tr("A tie: both are hit!")
            if fact.loser:
                result = tr(
                    "{high} beats {low}: {name} is hit!", high=max(totals), low=min(totals), name=name[fact.loser]
                )
            moves = [tr("Signature Move by {name}!", name=name[player]) for player in fact.signatures]
            return Description(joined([result, *moves]), "heal" if moves else "punch")
        case facts.Fell():
            fallen = listed(name[player] for player in fact.players)
            return Description(
                tr_plural("{names} is out!", "{names} are out!", len(fact.players), names=fallen), "bell"
            )
        case facts.PickerNamed():
            return Description(tr("{name} picks the next fight.", name=name[fact.player]), "step")
        case facts.Ended():
            return Description(
                tr("{name} is Top Gamer!", name=name[fact.winner]) if fact.winner else tr("It is a draw!"), "win"
            )
        case _:
            assert_never(fact)
