"""Who plays, and with which wrestlers."""

from battlekeep_hub.games.contract import Json, Malformed
from battlekeep_hub.games.requests import Named, Request, all_different, player_name, read_options, read_players

WRESTLERS_EACH = {2: 4, 3: 3, 4: 2}


class Entrant(Named, frozen=True):
    wrestlers: tuple[str | None, ...] = ()


def setup(players: object, options: object) -> Json:
    """A wrestler whom nobody named stays None, so that he is never mistaken for one from a card."""
    read_options(options, Request)
    entrants = read_players(players, Entrant, min(WRESTLERS_EACH), max(WRESTLERS_EACH))
    each = WRESTLERS_EACH[len(entrants)]
    if any(len(entrant.wrestlers) > each for entrant in entrants):
        raise Malformed(f"With {len(entrants)} players, each has {each} wrestlers.", "too-many-wrestlers")
    stables = [
        [player_name(name, "") or None for name in (*entrant.wrestlers, *[None] * each)[:each]] for entrant in entrants
    ]
    all_different((name for stable in stables for name in stable if name), "wrestlers")
    return {
        "players": [{"name": one.name, "wrestlers": stable} for one, stable in zip(entrants, stables, strict=True)],
        "options": {},
    }
