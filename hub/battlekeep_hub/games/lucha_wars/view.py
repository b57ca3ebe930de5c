"""The match as the API shows it."""

from battlekeep_hub.games.contract import Json
from battlekeep_hub.games.lucha_wars.match import MOVES, PIN_ROLLS, Combo, Match, Pin


def view(match: Match) -> Json:
    last = match.last
    return {
        "setup": match.setup,
        "players": {
            player: {
                "name": wrestler.name,
                "side": wrestler.side,
                "health": wrestler.health,
                "weak": wrestler.weak,
                "track": wrestler.track,
                "out": wrestler.out,
                "hits": match.hits.get(player),
            }
            for player, wrestler in match.wrestlers.items()
        },
        "round": match.rounds + 1,
        "move": match.move and _move(match.move),
        "last": last and {"strikers": list(last.strikers), "damage": dict(last.damage), "hits": dict(last.hits)},
    }


def _move(move: Combo | Pin) -> Json:
    who = {"player": move.player, "target": move.target}
    if isinstance(move, Combo):
        return {"type": "combo", **who, "rolls": list(move.rolls), "damage": sum(move.rolls)}
    return {"type": "pin", **who, "rolls_left": PIN_ROLLS - move.rolls, "kept": list(move.kept), "dice": move.dice}


def can(match: Match) -> Json:
    if isinstance(match.move, Combo):
        return {"combo-roll": True} | ({"combo-stop": True} if match.move.rolls else {})
    if isinstance(match.move, Pin):
        return {"escape": match.move.target}
    offers: Json = {"hits": match.standing, "health": match.standing}
    for move in () if match.hits else MOVES:
        for player in match.standing:
            targets = [other for other in match.opponents(player) if move != "pin" or match.wrestlers[other].weak]
            if targets and match.wrestlers[player].has_reached(move):
                offers.setdefault(move, {})[player] = targets
    return offers
