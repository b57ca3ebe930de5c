"""Who plays which gladiator, and who is the youngest."""

from typing import Annotated, Literal, get_args

from msgspec import Meta

from battlekeep_hub.games.contract import Json, Malformed
from battlekeep_hub.games.requests import Named, Request, find, read_options, read_players, seated
from battlekeep_hub.language.text import tr

Kind = Literal["ccger", "rpger", "eurogamer", "wargamer", "18xxer"]
Die = Annotated[int, Meta(ge=1, le=6)]

KINDS = get_args(Kind)


class Entrant(Named, frozen=True):
    gladiator: Kind | None = None
    signature: tuple[Die, Die] | None = None


class Options(Request, frozen=True):
    youngest: str = "p1"


def setup(players: object, options: object) -> Json:
    entrants = read_players(players, Entrant, 2, len(KINDS))
    youngest = read_options(options, Options).youngest
    find(seated(entrants), youngest, "player")
    taken = [entrant.gladiator for entrant in entrants if entrant.gladiator]
    if len(set(taken)) < len(taken):
        raise Malformed(tr("Two players have the same gladiator. There is only one card of each."), "same-gladiator")
    free = (kind for kind in KINDS if kind not in taken)
    return {
        "players": [
            {
                "name": one.name,
                "gladiator": one.gladiator or next(free),
                "signature": one.signature and list(one.signature),
            }
            for one in entrants
        ],
        "options": {"youngest": youngest},
    }
