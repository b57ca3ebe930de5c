"""Who plays, on which team, and the numbers from their wrestler boards."""

from typing import Annotated, Literal

from msgspec import Meta

from battlekeep_hub.games.contract import Json, Malformed
from battlekeep_hub.games.requests import Named, Request, player_name, read_options, read_players
from battlekeep_hub.language.text import joined, tr

Number = Annotated[int, Meta(ge=1, le=99)]


class Board(Request, frozen=True):
    """The numbers printed on a wrestler's board. `placeholders` names those that Battlekeep made up."""

    health: Number | None = None
    weak: Annotated[int, Meta(ge=0, le=99)] | None = None
    special: Number | None = None
    combo: Number | None = None
    pin: Number | None = None
    placeholders: frozenset[Literal["health", "weak", "special", "combo", "pin"]] = frozenset()


class Entrant(Named, frozen=True):
    wrestler: str | None = None
    team: Annotated[int, Meta(ge=1, le=4)] | None = None
    board: Board = Board()


def setup(players: object, options: object) -> Json:
    read_options(options, Request)
    entrants = read_players(players, Entrant, 2, 8)
    teams = {entrant.team for entrant in entrants}
    if None in teams and len(teams) > 1:
        raise Malformed(tr("Put every player in a team, or nobody."), "wrong-teams")
    if None not in teams and len(teams) == 1:
        raise Malformed(tr("Everyone is in the same team. Move someone to another."), "wrong-teams")
    return {
        "players": [
            {
                "name": one.name,
                "wrestler": player_name(one.wrestler, "") or None,
                "team": one.team,
                "board": _board(one),
            }
            for one in entrants
        ],
        "options": {},
    }


def _board(entrant: Entrant) -> Json:
    # These are no real board's numbers. They only make a game playable, and are marked as placeholders.
    health = entrant.board.health or 12
    stand_ins = {"health": health, "weak": health // 3, "special": 2, "combo": 3, "pin": 4}
    entered = {key: value for key in stand_ins if (value := getattr(entrant.board, key)) is not None}
    numbers = stand_ins | entered
    if numbers["weak"] >= health:
        text = tr('{name} must start with more health than "Weak at".', name=str(entrant.name))
        empty = "" if entrant.board.health else tr('An empty "Health" counts as {health}.', health=health)
        raise Malformed(joined([text, empty]), "wrong-board")
    return {**numbers, "placeholders": [k for k in numbers if k not in entered or k in entrant.board.placeholders]}
