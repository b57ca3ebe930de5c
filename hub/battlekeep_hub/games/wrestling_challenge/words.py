"""Each fact in words and sound."""

from typing import assert_never

from battlekeep_hub.games.by_tap.play import Description
from battlekeep_hub.games.wrestling_challenge import facts
from battlekeep_hub.games.wrestling_challenge.match import Match
from battlekeep_hub.language.text import joined, listed, tr, tr_context


def describe(match: Match, fact: facts.AnyFact) -> Description:
    players, wrestlers = match.players, match.wrestlers
    match fact:
        case facts.Rolled():
            name = players[fact.player]
            undo = tr("{name}'s roll of {total}", name=name, total=fact.total)
            return Description(
                tr("{name} rolls {total}.", name=name, total=fact.total), "roll", spoken=False, undo=undo
            )
        case facts.OpeningTied():
            names = listed(players[player] for player in fact.players)
            return Description(tr("{names} tie, and roll again.", names=names), "question")
        case facts.OpeningWon():
            name, total = players[fact.player], str(match.opening[fact.player])
            return Description(tr("{name} rolled {total}, and goes first!", name=name, total=total), "bell")
        case facts.Passed():
            name = players[fact.player]
            return Description(
                tr("Nothing happens for {name}.", name=name),
                spoken=False,
                undo=tr_context("what Undo takes back", "{name}'s turn", name=name),
            )
        case facts.Drew():
            name = wrestlers[fact.wrestler].name
            return Description(
                tr("{name} gets a Power card.", name=name), "card", undo=tr("{name}'s new card", name=name)
            )
        case facts.Challenged():
            name, defender = wrestlers[fact.challenger].name, wrestlers[fact.defender].name
            return Description(
                tr("{name} challenges {defender}!", name=name, defender=defender),
                "bell",
                undo=tr("{name}'s challenge", name=name),
            )
        case facts.Committed(card=None):
            name = players[fact.player]
            return Description(
                tr("{name} plays no card.", name=name),
                "step",
                spoken=False,
                undo=tr("{name}'s choice of no card", name=name),
            )
        case facts.Committed(card=int(number)):
            name = players[fact.player]
            undo = tr("{name}'s {number} card", name=name, number=number)
            return Description(tr("{name} plays a {number} card.", name=name, number=number), "card", undo=undo)
        case facts.Committed():
            name = players[fact.player]
            return Description(
                tr("{name} plays a Hold card.", name=name), "card", undo=tr("{name}'s Hold card", name=name)
            )
        case facts.RoundEnded():
            high, low = max(fact.scores), min(fact.scores)
            if fact.winner is None:
                return Description(tr("A tie at {high}! Play the round again.", high=high), "miss")
            return Description(
                tr("{name} wins the round, {high} to {low}.", name=wrestlers[fact.winner].name, high=high, low=low),
                "punch",
            )
        case facts.BattleEnded():
            prize = tr("{name} wins a Power card.", name=wrestlers[fact.winner].name) if fact.cards_won else ""
            return Description(joined([tr("{name} is out!", name=wrestlers[fact.loser].name), prize]), "bell")
        case facts.TurnEnded():
            return Description(tr("{name}'s turn.", name=players[fact.next]), "step")
        case facts.Won():
            return Description(tr("{name} is the champion!", name=players[fact.player]), "win")
        case _:
            assert_never(fact)
