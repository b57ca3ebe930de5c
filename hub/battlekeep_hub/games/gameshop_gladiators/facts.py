"""What can happen, as it is stored, and what each fact does to the match."""

from dataclasses import replace
from typing import Any, assert_never

from battlekeep_hub.games.by_tap.play import Fact
from battlekeep_hub.games.gameshop_gladiators.match import Dice, Match, Round


class Paired(Fact, frozen=True, tag="paired"):
    players: tuple[str, ...]


class Attacked(Fact, frozen=True, tag="attacked"):
    player: str
    dice: Dice


class Flipped(Fact, frozen=True, tag="flipped"):
    first: str
    """The player whose ability the coin put first."""


class HealthSet(Fact, frozen=True, tag="health-set"):
    player: str
    health: int


class SignatureEntered(Fact, frozen=True, tag="signature-entered"):
    player: str
    dice: Dice


class RoundEnded(Fact, frozen=True, tag="round-ended"):
    loser: str | None
    signatures: tuple[str, ...]
    """Those who rolled their Signature Move."""
    health: dict[str, int]
    """Each fighter's health after the round."""


class Fell(Fact, frozen=True, tag="fell"):
    players: tuple[str, ...]


class PickerNamed(Fact, frozen=True, tag="picker-named"):
    player: str


class Ended(Fact, frozen=True, tag="ended"):
    winner: str | None


AnyFact = Paired | Attacked | Flipped | HealthSet | SignatureEntered | RoundEnded | Fell | PickerNamed | Ended


def apply(match: Match, fact: AnyFact) -> Match:
    match fact:
        case Paired():
            return replace(_between_rounds(match), fighters=fact.players, last_round=None)
        case Attacked():
            return replace(match, attacks={**match.attacks, fact.player: fact.dice}, last_round=None)
        case Flipped():
            return replace(match, coin=fact.first, last_round=None)
        case HealthSet():
            return replace(_with_gladiator(match, fact.player, health=fact.health), last_round=None)
        case SignatureEntered():
            return replace(_with_gladiator(match, fact.player, signature=fact.dice), last_round=None)
        case RoundEnded():
            changes = {player: health - match.gladiators[player].health for player, health in fact.health.items()}
            fought = Round(match.attacks, fact.loser, fact.signatures, changes)
            for player, health in fact.health.items():
                match = _with_gladiator(match, player, health=health)
            return replace(_between_rounds(match), last_round=fought, turns=match.turns + 1)
        case Fell():
            for player in fact.players:
                match = _with_gladiator(match, player, out=True)
            return match
        case PickerNamed():
            return replace(_between_rounds(match), fighters=(), picker=fact.player)
        case Ended():
            return replace(_between_rounds(match), fighters=(), over=True, winner=fact.winner)
        case _:
            assert_never(fact)


def _between_rounds(match: Match) -> Match:
    return replace(match, attacks={}, coin=None)


def _with_gladiator(match: Match, player: str, **changes: Any) -> Match:
    return replace(match, gladiators={**match.gladiators, player: replace(match.gladiators[player], **changes)})
