"""A game of Gameshop Gladiators as it stands."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from battlekeep_hub.games.contract import Json, Result
from battlekeep_hub.games.requests import seated

Dice = tuple[int, ...]

FULL_HEALTH = 10
COST_OF_LOSING = 2
COST_OF_A_TIE = 1
SIGNATURE_GAIN = 1


@dataclass(frozen=True, slots=True)
class Gladiator:
    name: str
    kind: str
    signature: Dice | None
    health: int = FULL_HEALTH
    out: bool = False


@dataclass(frozen=True, slots=True)
class Round:
    attacks: Mapping[str, Dice]
    loser: str | None
    signatures: tuple[str, ...]
    changes: Mapping[str, int]
    """The health that each fighter gained or lost."""


@dataclass(frozen=True, slots=True)
class Match:
    gladiators: Mapping[str, Gladiator]
    youngest: str
    picker: str
    """Who chooses the next two fighters."""
    fighters: tuple[str, ...]
    """Empty while the picker chooses."""
    attacks: Mapping[str, Dice] = field(default_factory=dict)
    coin: str | None = None
    """Whose ability comes first in this round, if the coin was flipped."""
    last_round: Round | None = None
    turns: int = 0
    over: bool = False
    winner: str | None = None

    @property
    def standing(self) -> list[str]:
        return [player for player, gladiator in self.gladiators.items() if not gladiator.out]

    @property
    def must_fight(self) -> str | None:
        """The youngest must be one of the first round's fighters. In later rounds any two may fight."""
        return self.picker if self.turns == 0 and self.picker in self.standing else None

    def results(self) -> list[Result]:
        return [Result(player, one.name, player == self.winner) for player, one in self.gladiators.items()]

    def strength(self) -> dict[str, int]:
        return {player: gladiator.health for player, gladiator in self.gladiators.items()}

    def remember(self) -> Json:
        return {one.kind: {"signature": list(one.signature)} for one in self.gladiators.values() if one.signature}


def new(setup: Json) -> Match:
    gladiators = seated(
        Gladiator(one["name"], one["gladiator"], one["signature"] and tuple(one["signature"]))
        for one in setup["players"]
    )
    youngest = setup["options"]["youngest"]
    return Match(gladiators, youngest, picker=youngest, fighters=tuple(gladiators) if len(gladiators) == 2 else ())
