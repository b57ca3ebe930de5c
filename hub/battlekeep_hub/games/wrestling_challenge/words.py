"""Each fact in words and sound."""

from typing import assert_never

from battlekeep_hub.games.by_tap.play import Description
from battlekeep_hub.games.words import listed
from battlekeep_hub.games.wrestling_challenge import facts
from battlekeep_hub.games.wrestling_challenge.match import Match


def describe(match: Match, fact: facts.AnyFact) -> Description:
    players, wrestlers = match.players, match.wrestlers
    match fact:
        case facts.Rolled():
            name = players[fact.player]
            return Description(
                f"{name} rolls {fact.total}.", "roll", spoken=False, undo=f"{name}'s roll of {fact.total}"
            )
        case facts.OpeningTied():
            return Description(f"{listed(players[player] for player in fact.players)} tie, and roll again.", "question")
        case facts.OpeningWon():
            return Description(f"{players[fact.player]} rolled {match.opening[fact.player]}, and goes first!", "bell")
        case facts.Passed():
            name = players[fact.player]
            return Description(f"Nothing happens for {name}.", spoken=False, undo=f"{name}'s turn")
        case facts.Drew():
            name = wrestlers[fact.wrestler].name
            return Description(f"{name} gets a Power card.", "card", undo=f"{name}'s new card")
        case facts.Challenged():
            name, defender = wrestlers[fact.challenger].name, wrestlers[fact.defender].name
            return Description(f"{name} challenges {defender}!", "bell", undo=f"{name}'s challenge")
        case facts.Committed(card=None):
            name = players[fact.player]
            return Description(f"{name} plays no card.", "step", spoken=False, undo=f"{name}'s choice of no card")
        case facts.Committed():
            name, card = players[fact.player], "Hold card" if fact.card == "hold" else f"{fact.card} card"
            return Description(f"{name} plays a {card}.", "card", undo=f"{name}'s {card}")
        case facts.RoundEnded():
            high, low = max(fact.scores), min(fact.scores)
            if fact.winner is None:
                return Description(f"A tie at {high}! Play the round again.", "miss")
            return Description(f"{wrestlers[fact.winner].name} wins the round, {high} to {low}.", "punch")
        case facts.BattleEnded():
            prize = f" {wrestlers[fact.winner].name} wins a Power card." if fact.cards_won else ""
            return Description(f"{wrestlers[fact.loser].name} is out!{prize}", "bell")
        case facts.TurnEnded():
            return Description(f"{players[fact.next]}'s turn.", "step")
        case facts.Won():
            return Description(f"{players[fact.player]} is the champion!", "win")
        case _:
            assert_never(fact)
