"""A game of Wrestling Challenge as it stands."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from battlekeep_hub.games.contract import Json, Result
from battlekeep_hub.games.requests import seated

Card = Literal[1, 2, 3, 4, 5, "hold"]

DECK = 24
CHIPS_TO_WIN = 3
STAND_INS = (
    "Captain Crumpet",
    "Baron Beetroot",
    "Disco Doris",
    "Viking Vera",
    "Tin Can Stan",
    "Grizzly Gran",
    "Pirate Pickle",
    "Chef Suplex",
    "Professor Pretzel",
)


@dataclass(frozen=True, slots=True)
class Wrestler:
    player: str
    name: str
    placeholder: bool
    """True if nobody typed a name, so that he has one of `STAND_INS`."""
    cards: int = 1
    out: bool = False


@dataclass(frozen=True, slots=True)
class Corner:
    """One side of a battle, in the round being fought."""

    player: str
    wrestler: str
    chips: int = 0
    committed: bool = False
    """True once the player has chosen a Power card, or none, for this round."""
    card: Card | None = None
    dice: tuple[int, ...] | None = None
    roll: int | None = None

    @property
    def dice_count(self) -> int:
        return 2 if self.card == "hold" else 1


@dataclass(frozen=True, slots=True)
class Round:
    corners: tuple[Corner, ...]
    scores: tuple[int, ...]
    winner: str | None


@dataclass(frozen=True, slots=True)
class Match:
    setup: Json
    players: Mapping[str, str]
    wrestlers: Mapping[str, Wrestler]
    opening: Mapping[str, int | None] = field(default_factory=dict)
    """Those still rolling to go first, and their rolls."""
    turn: str | None = None
    battle: tuple[Corner, ...] = ()
    """The challenger, then the defender."""
    last_round: Round | None = None
    throws: int = 0
    """How many times everyone awaited has rolled, to go first or in a battle. It names the hub's next roll."""
    turns: int = 0
    winner: str | None = None

    @property
    def over(self) -> bool:
        return self.winner is not None

    @property
    def cards_left(self) -> int:
        return DECK - sum(wrestler.cards for wrestler in self.wrestlers.values())

    def stable(self, player: str) -> list[str]:
        """The ids of this player's wrestlers who are still in the game."""
        return [key for key, wrestler in self.wrestlers.items() if wrestler.player == player and not wrestler.out]

    def next_to_choose_card(self) -> Corner | None:
        """Who may play a Power card now. The first die of a round ends the choosing."""
        if any(corner.roll is not None for corner in self.battle):
            return None
        return next((c for c in self.battle if not c.committed and self.wrestlers[c.wrestler].cards), None)

    def awaited_rolls(self) -> dict[str, int]:
        """Whose roll is awaited, and of how many dice."""
        if self.opening:
            return {player: 1 for player, roll in self.opening.items() if roll is None}
        return {corner.player: corner.dice_count for corner in self.battle if corner.roll is None}

    def results(self) -> list[Result]:
        return [Result(player, name, player == self.winner) for player, name in self.players.items()]

    def strength(self) -> dict[str, int]:
        return {player: len(self.stable(player)) for player in self.players}

    def remember(self) -> Json:
        return {wrestler.name: {} for wrestler in self.wrestlers.values() if not wrestler.placeholder}


def new(setup: Json) -> Match:
    players: dict[str, Json] = seated(setup["players"])
    dealt = [(player, name) for player, entrant in players.items() for name in entrant["wrestlers"]]
    wrestlers = {
        f"w{place + 1}": Wrestler(player, name or STAND_INS[place], placeholder=name is None)
        for place, (player, name) in enumerate(dealt)
    }
    names = {player: entrant["name"] for player, entrant in players.items()}
    return Match(setup, names, wrestlers, opening=dict.fromkeys(players))
