"""What can happen, as it is stored, and what each fact does to the match."""

from dataclasses import replace
from typing import Any, assert_never

from battlekeep_hub.games.by_tap.play import Fact
from battlekeep_hub.games.wrestling_challenge.match import Card, Corner, Match, Round


class Rolled(Fact, frozen=True, tag="rolled"):
    player: str
    total: int
    dice: tuple[int, ...] | None


class OpeningTied(Fact, frozen=True, tag="opening-tied"):
    players: tuple[str, ...]


class OpeningWon(Fact, frozen=True, tag="opening-won"):
    player: str


class Passed(Fact, frozen=True, tag="passed"):
    player: str


class Drew(Fact, frozen=True, tag="drew"):
    wrestler: str


class Challenged(Fact, frozen=True, tag="challenged"):
    challenger: str
    defender: str


class Committed(Fact, frozen=True, tag="committed"):
    """A player chose his Power card for this round, or chose to play none."""

    player: str
    card: Card | None


class RoundEnded(Fact, frozen=True, tag="round-ended"):
    scores: tuple[int, ...]
    """The challenger's, then the defender's."""
    winner: str | None
    """A wrestler, or None for a tie."""


class BattleEnded(Fact, frozen=True, tag="battle-ended"):
    winner: str
    loser: str
    cards_won: int


class TurnEnded(Fact, frozen=True, tag="turn-ended"):
    next: str


class Won(Fact, frozen=True, tag="won"):
    player: str


AnyFact = (
    Rolled
    | OpeningTied
    | OpeningWon
    | Passed
    | Drew
    | Challenged
    | Committed
    | RoundEnded
    | BattleEnded
    | TurnEnded
    | Won
)


def apply(match: Match, fact: AnyFact) -> Match:
    match fact:
        case Rolled() if match.opening:
            return replace(match, opening={**match.opening, fact.player: fact.total})
        case Rolled():
            return _with_corner(match, fact.player, roll=fact.total, dice=fact.dice)
        case OpeningTied():
            return replace(match, opening=dict.fromkeys(fact.players), throws=match.throws + 1)
        case OpeningWon():
            return replace(match, opening={}, turn=fact.player, throws=match.throws + 1)
        case Passed():
            return replace(match, last_round=None)
        case Drew():
            return replace(_add_cards(match, fact.wrestler, +1), last_round=None)
        case Challenged():
            corners = tuple(Corner(match.wrestlers[key].player, key) for key in (fact.challenger, fact.defender))
            return replace(match, battle=corners, last_round=None)
        case Committed():
            wrestler = next(corner.wrestler for corner in match.battle if corner.player == fact.player)
            match = _with_corner(match, fact.player, committed=True, card=fact.card)
            return match if fact.card is None else _add_cards(match, wrestler, -1)
        case RoundEnded():
            corners = tuple(Corner(c.player, c.wrestler, c.chips + (c.wrestler == fact.winner)) for c in match.battle)
            fought = Round(match.battle, fact.scores, fact.winner)
            return replace(match, battle=corners, last_round=fought, throws=match.throws + 1)
        case BattleEnded():
            match = _add_cards(match, fact.winner, fact.cards_won)
            beaten = replace(match.wrestlers[fact.loser], cards=0, out=True)
            return replace(match, wrestlers={**match.wrestlers, fact.loser: beaten}, battle=())
        case TurnEnded():
            return replace(match, turn=fact.next, turns=match.turns + 1)
        case Won():
            return replace(match, winner=fact.player, turn=None, turns=match.turns + 1)
        case _:
            assert_never(fact)


def _with_corner(match: Match, player: str, **changes: Any) -> Match:
    return replace(match, battle=tuple(replace(c, **changes) if c.player == player else c for c in match.battle))


def _add_cards(match: Match, key: str, more: int) -> Match:
    wrestler = match.wrestlers[key]
    return replace(match, wrestlers={**match.wrestlers, key: replace(wrestler, cards=wrestler.cards + more)})
