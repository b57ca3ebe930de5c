"""A game of Lucha Wars as it stands."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, get_args

from battlekeep_hub.games.contract import Json, Result
from battlekeep_hub.games.requests import seated

Move = Literal["special", "combo", "pin"]
Face = Literal["hit", "miss", "dodge"]

MOVES: tuple[Move, ...] = get_args(Move)
MOST_HITS = 6
PIN_DICE = 4
PIN_ROLLS = 3
SAVES_TO_ESCAPE = 3
ALIKE_TO_REVERSE = 3


@dataclass(frozen=True, slots=True)
class Wrestler:
    name: str
    side: str
    """His team, such as `team-1`, or his own id if he plays alone."""
    board: Json
    health: int
    track: int = 0
    """The step that his marker has reached on the special track."""
    out: bool = False

    @property
    def weak(self) -> bool:
        return not self.out and bool(self.health <= self.board["weak"])

    @property
    def track_end(self) -> int:
        return int(max(self.board[move] for move in MOVES))

    def has_reached(self, move: Move) -> bool:
        return bool(self.track >= self.board[move])


@dataclass(frozen=True, slots=True)
class Combo:
    player: str
    target: str
    rolls: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class Pin:
    player: str
    target: str
    rolls: int = 0
    kept: tuple[Face, ...] = ()

    @property
    def dice(self) -> int:
        """How many dice the pinned wrestler rolls next."""
        return PIN_DICE - len(self.kept)


@dataclass(frozen=True, slots=True)
class Blow:
    """The latest round or move: who struck, and what it did to whom."""

    strikers: tuple[str, ...] = ()
    damage: Mapping[str, int] = field(default_factory=dict)
    hits: Mapping[str, int] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Match:
    setup: Json
    wrestlers: Mapping[str, Wrestler]
    hits: Mapping[str, int] = field(default_factory=dict)
    """The hits of each player who has entered them in this round."""
    move: Combo | Pin | None = None
    """The special move that is being rolled for."""
    last: Blow | None = None
    rounds: int = 0
    turns: int = 0
    """How many rounds and special moves are finished."""
    winner: str | None = None

    @property
    def over(self) -> bool:
        return self.winner is not None

    @property
    def standing(self) -> list[str]:
        return [player for player, wrestler in self.wrestlers.items() if not wrestler.out]

    def opponents(self, player: str) -> list[str]:
        return [other for other in self.standing if self.wrestlers[other].side != self.wrestlers[player].side]

    def results(self) -> list[Result]:
        return [Result(player, one.name, one.side == self.winner) for player, one in self.wrestlers.items()]

    def strength(self) -> dict[str, int]:
        return {player: 0 if wrestler.out else wrestler.health for player, wrestler in self.wrestlers.items()}

    def remember(self) -> Json:
        """Each board, under its wrestler's name or else its player's.

        A board with only placeholders is left out, so that it cannot replace real numbers from an earlier game.
        """
        return {
            entrant["wrestler"] or entrant["name"]: entrant["board"]
            for entrant in self.setup["players"]
            if entrant["board"].keys() - {"placeholders", *entrant["board"]["placeholders"]}
        }


def new(setup: Json) -> Match:
    players: dict[str, Json] = seated(setup["players"])
    return Match(
        setup,
        {
            player: Wrestler(
                one["name"], f"team-{one['team']}" if one["team"] else player, one["board"], one["board"]["health"]
            )
            for player, one in players.items()
        },
    )
