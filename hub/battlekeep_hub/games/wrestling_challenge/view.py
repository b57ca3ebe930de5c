"""The match as the API shows it."""

from typing import get_args

from battlekeep_hub.games.contract import Json
from battlekeep_hub.games.wrestling_challenge.match import Card, Corner, Match


def view(match: Match) -> Json:
    in_ring = {corner.wrestler for corner in match.battle}
    last = match.last_round
    return {
        "setup": match.setup,
        "players": {player: {"name": name, "out": not match.stable(player)} for player, name in match.players.items()},
        "wrestlers": {
            key: {
                "player": wrestler.player,
                "name": wrestler.name,
                "placeholder": wrestler.placeholder,
                "out": wrestler.out,
                "cards": wrestler.cards if key in in_ring else None,
            }
            for key, wrestler in match.wrestlers.items()
        },
        "opening": dict(match.opening) or None,
        "turn": match.turn,
        "battle": [_corner(corner) | {"chips": corner.chips} for corner in match.battle] or None,
        "last_round": last
        and {
            "corners": [_corner(c) | {"score": score} for c, score in zip(last.corners, last.scores, strict=True)],
            "winner": last.winner,
        },
    }


def _corner(corner: Corner) -> Json:
    return {
        "player": corner.player,
        "wrestler": corner.wrestler,
        "card": corner.card,
        "dice": corner.dice and list(corner.dice),
        "roll": corner.roll,
    }


def can(match: Match) -> Json:
    offers: Json = {}
    if waiting := match.awaited_rolls():
        offers["roll"] = {player: list(range(count, 6 * count + 1)) for player, count in waiting.items()}
    if corner := match.next_to_choose_card():
        offers["card"] = {"player": corner.player, "cards": [None, *get_args(Card)]}
    if match.turn and not match.battle:
        own = match.stable(match.turn)
        offers["pass"] = match.turn
        others = [key for player in match.players if player != match.turn for key in match.stable(player)]
        offers["battle"] = {"challengers": own, "defenders": others}
        if match.cards_left:
            offers["draw"] = own
    return offers
