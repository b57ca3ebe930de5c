"""Chooses autoplay's next move, and the pause after it. The same random numbers and game give the same move."""

from dataclasses import dataclass
from random import Random

from battlekeep_hub.games.contract import Json
from battlekeep_hub.games.playset.pieces import ARMIES, ENEMY, Army

HIT_CHANCE = 0.62
# Added to HIT_CHANCE for each figure that an army is behind, which makes for a close game.
COMEBACK_BONUS = 0.06
RICOCHET_CHANCE = 0.15
# The chance of walking and not firing, by the points left.
WALK_CHANCE = {1: 0.6, 2: 0.25}
# After this many shots in the first turn, Red spends the rest on walking, which is quicker, so that Blue soon plays.
OPENING_SHOTS = 4

FLIGHT_S = 0.7


@dataclass(frozen=True)
class Roll:
    army: str
    dice: list[int]
    pause_s = 1.5


@dataclass(frozen=True)
class Step:
    figure: str
    pause_s = 1.0


@dataclass(frozen=True)
class Miss:
    past: str
    pause_s = 0.8


@dataclass(frozen=True)
class Hit:
    figures: list[str]
    """At most two, since more would be taken for a bump."""
    pause_s = 1.5
    """Together with FLIGHT_S, this keeps two shots from being counted as one ball."""


Move = Roll | Step | Miss | Hit


def figures_of(game: Json, army: str | None = None) -> list[str]:
    """The figures that are in the game: those of one army, or of both."""
    return sorted(name for name in game["figures"] if army in (None, game["playset"]["figures"][name]["side"]))


def standing(game: Json, army: str | None = None) -> list[str]:
    return [name for name in figures_of(game, army) if game["figures"][name]["standing"]]


def next_move(game: Json, rng: Random) -> Move:
    """The game must be in its playing phase, and both armies must have a figure standing."""
    if game["options"]["free_fire"]:
        return _shot(game, rng.choice(ARMIES), rng)
    points = game["points"]
    forward = {name: steps["forward"] for name, steps in sorted(game["can"]["step"].items()) if "forward" in steps}
    if not points or (game["moving"] and not forward):
        army = game["can"]["roll"]["army"]
        return Roll(army, rng.choices(game["options"]["dice"]["faces"], k=game["armies"][army]["dice"]))

    enemy = ENEMY[game["turn"]]
    spent = (game["roll"]["total"] or 0) + game["roll"]["bonus"] - points
    long_opening = game["turn_number"] == 1 and spent >= OPENING_SHOTS
    if forward and (
        game["moving"] or long_opening or (not _is_unhurt(game, enemy) and rng.random() < WALK_CHANCE.get(points, 0))
    ):
        foremost = max if game["turn"] == "red" else min
        return Step(foremost(forward, key=forward.__getitem__) if rng.random() < 0.7 else rng.choice(list(forward)))
    return _shot(game, enemy, rng)


def _is_unhurt(game: Json, army: Army) -> bool:
    return len(standing(game, army)) == len(figures_of(game, army))


def _shot(game: Json, enemy: Army, rng: Random) -> Miss | Hit:
    enemies = standing(game, enemy)
    behind = len(enemies) - len(standing(game, ENEMY[enemy]))
    # The first ball always hits, so that a visitor sees at once what the demo is about.
    if not _is_unhurt(game, enemy) and rng.random() > HIT_CHANCE + COMEBACK_BONUS * behind:
        return Miss(rng.choice(enemies))
    return Hit(rng.sample(enemies, 2 if len(enemies) > 4 and rng.random() < RICOCHET_CHANCE else 1))
