"""The match as the API shows it."""

from battlekeep_hub.games.contract import Json
from battlekeep_hub.games.gameshop_gladiators.match import Dice, Match


def view(match: Match) -> Json:
    cards: Json = {
        player: {"name": one.name, "gladiator": one.kind, "signature": _listed(one.signature)}
        for player, one in match.gladiators.items()
    }
    last = match.last_round
    return {
        # With any Signature Move entered since the start, so that a rematch has it.
        "setup": {"players": list(cards.values()), "options": {"youngest": match.youngest}},
        "players": {
            player: cards[player] | {"health": one.health, "out": one.out, "dice": _listed(match.attacks.get(player))}
            for player, one in match.gladiators.items()
        },
        "round": match.turns + 1,
        "picker": None if match.fighters or match.over else match.picker,
        "fighters": list(match.fighters) or None,
        "coin": match.coin,
        "last_round": last
        and {
            "dice": {player: list(dice) for player, dice in last.attacks.items()},
            "loser": last.loser,
            "signatures": list(last.signatures),
            "changes": dict(last.changes),
        },
    }


def _listed(dice: Dice | None) -> list[int] | None:
    return list(dice) if dice else None


def can(match: Match) -> Json:
    offers: Json = {"health": match.standing, "signature": match.standing}
    if not match.fighters:
        return offers | {"fight": {"among": match.standing, "youngest": match.must_fight}}
    return offers | {"attack": list(match.fighters)} | ({} if match.coin else {"flip": True})
