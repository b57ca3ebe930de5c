"""What can happen, as it is stored, and what each fact does to the match."""

from dataclasses import replace
from typing import Any, Literal, assert_never

from battlekeep_hub.games.by_tap.play import Fact
from battlekeep_hub.games.lucha_wars.match import Blow, Combo, Face, Match, Move, Pin


class HitsEntered(Fact, frozen=True, tag="hits-entered"):
    player: str
    hits: int


class RoundEnded(Fact, frozen=True, tag="round-ended"):
    tracks: dict[str, int]
    """Each wrestler who dealt damage, and the step of the special track that he is now on."""
    damage: dict[str, int]


class MoveBegun(Fact, frozen=True, tag="move-begun"):
    """A special move, which puts the player's special track back to 0."""

    move: Move
    player: str
    target: str


class ComboRolled(Fact, frozen=True, tag="combo-rolled"):
    damage: int


class Struck(Fact, frozen=True, tag="struck"):
    """The end of a special attack or a combo."""

    player: str
    target: str
    damage: int


class PinRolled(Fact, frozen=True, tag="pin-rolled"):
    player: str
    dice: tuple[Face, ...]
    kept: tuple[Face, ...]
    """The misses and dodges of all his rolls in this pin, which are not rolled again."""


class PinEnded(Fact, frozen=True, tag="pin-ended"):
    player: str
    target: str
    outcome: Literal["escaped", "reversed", "held"]


class HealthSet(Fact, frozen=True, tag="health-set"):
    player: str
    health: int


class Fell(Fact, frozen=True, tag="fell"):
    players: tuple[str, ...]


class Won(Fact, frozen=True, tag="won"):
    side: str


AnyFact = HitsEntered | RoundEnded | MoveBegun | ComboRolled | Struck | PinRolled | PinEnded | HealthSet | Fell | Won


def apply(match: Match, fact: AnyFact) -> Match:
    match fact:
        case HitsEntered():
            return replace(match, hits={**match.hits, fact.player: fact.hits})
        case RoundEnded():
            for player, track in fact.tracks.items():
                match = _with_wrestler(match, player, track=track)
            blow = Blow(tuple(fact.tracks), fact.damage, match.hits)
            return replace(_end_turn(match, blow), hits={}, rounds=match.rounds + 1)
        case MoveBegun():
            moves: dict[Move, Combo | Pin] = {
                "combo": Combo(fact.player, fact.target),
                "pin": Pin(fact.player, fact.target),
            }
            return replace(_with_wrestler(match, fact.player, track=0), move=moves.get(fact.move), last=None)
        case ComboRolled():
            assert isinstance(match.move, Combo)
            return replace(match, move=replace(match.move, rolls=(*match.move.rolls, fact.damage)))
        case Struck():
            return _end_turn(match, Blow((fact.player,), {fact.target: fact.damage}))
        case PinRolled():
            assert isinstance(match.move, Pin)
            return replace(match, move=replace(match.move, rolls=match.move.rolls + 1, kept=fact.kept))
        case PinEnded(outcome="reversed"):
            return replace(match, move=Pin(fact.target, fact.player))
        case PinEnded():
            return _end_turn(match, Blow((fact.player if fact.outcome == "held" else fact.target,)))
        case HealthSet():
            return replace(_with_wrestler(match, fact.player, health=fact.health), last=None)
        case Fell():
            for player in fact.players:
                match = _with_wrestler(match, player, out=True)
            return replace(match, hits={player: n for player, n in match.hits.items() if player not in fact.players})
        case Won():
            return replace(match, winner=fact.side, hits={})
        case _:
            assert_never(fact)


def _end_turn(match: Match, blow: Blow) -> Match:
    for player, damage in blow.damage.items():
        match = _with_wrestler(match, player, health=max(0, match.wrestlers[player].health - damage))
    return replace(match, move=None, last=blow, turns=match.turns + 1)


def _with_wrestler(match: Match, player: str, **changes: Any) -> Match:
    return replace(match, wrestlers={**match.wrestlers, player: replace(match.wrestlers[player], **changes)})
