"""Each fact in words and sound."""

from typing import assert_never

from battlekeep_hub.games.by_tap.play import Description
from battlekeep_hub.games.gameshop_gladiators import facts
from battlekeep_hub.games.gameshop_gladiators.match import Match
from battlekeep_hub.games.words import listed


def describe(match: Match, fact: facts.AnyFact) -> Description:
    name = {player: gladiator.name for player, gladiator in match.gladiators.items()}
    match fact:
        case facts.Paired():
            fight = " against ".join(name[player] for player in fact.players)
            return Description(f"{fight}!", "bell", undo=fight)
        case facts.Attacked():
            who, total = name[fact.player], sum(fact.dice)
            return Description(f"{who} attacks with {total}.", "roll", spoken=False, undo=f"{who}'s attack of {total}")
        case facts.Flipped():
            return Description(f"The coin says {name[fact.first]}'s ability goes first.", "chime", undo="the coin flip")
        case facts.HealthSet():
            who, more = name[fact.player], fact.health - match.gladiators[fact.player].health
            sound = "heal" if more > 0 else "punch"
            return Description(f"{who}'s health is now {fact.health}.", sound, undo=f"{who}'s {more:+} health")
        case facts.SignatureEntered():
            move = f"{name[fact.player]}'s Signature Move"
            return Description(f"{move} is {listed(map(str, fact.dice))}.", "card", spoken=False, undo=move)
        case facts.RoundEnded():
            totals = sorted((sum(dice) for dice in match.attacks.values()), reverse=True)
            result = (
                f"{totals[0]} beats {totals[-1]}: {name[fact.loser]} is hit!" if fact.loser else "A tie: both are hit!"
            )
            moves = "".join(f" Signature Move by {name[player]}!" for player in fact.signatures)
            return Description(result + moves, "heal" if moves else "punch")
        case facts.Fell():
            fallen = listed(name[player] for player in fact.players)
            return Description(f"{fallen} {'is' if len(fact.players) == 1 else 'are'} out!", "bell")
        case facts.PickerNamed():
            return Description(f"{name[fact.player]} picks the next fight.", "step")
        case facts.Ended():
            return Description(f"{name[fact.winner]} is Top Gamer!" if fact.winner else "It is a draw!", "win")
        case _:
            assert_never(fact)
