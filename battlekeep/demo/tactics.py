"""What a child does next, and how long it takes. Given the same luck and the same game, always the same."""

from dataclasses import dataclass
from random import Random

from battlekeep_hub.games.contract import Json
from battlekeep_hub.games.playset.pieces import ARMY_OF, ENEMY

AIM = 0.62
# Whoever is behind aims better by this much a figure, which makes for a close game.
COMEBACK = 0.06
RICOCHET = 0.15
# The chance of walking and not firing, by the points left.
WALKS = {1: 0.6, 2: 0.25}
# However well Red first rolls, Blue soon has a turn: walking is quicker than firing.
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
    """At most two, since a ball that sprang four targets would be taken for a bump."""
    pause_s = 1.5
    """From when the hub has heard. With the next ball's flight, well past the 1.5 s in which hits are one ball."""


Move = Roll | Step | Miss | Hit


def standing(game: Json, army: str | None = None) -> list[str]:
    """The figures that are standing: those of one army, or of both."""
    figures = game["figures"]
    return sorted(name for name in figures if army in (None, ARMY_OF[name]) and figures[name]["standing"])


def next_move(game: Json, luck: Random) -> Move:
    """For a game that is being played."""
    points = game["points"]
    reach = {name: steps["forward"] for name, steps in sorted(game["can"]["step"].items()) if "forward" in steps}
    if not points or (game["moving"] and not reach):
        army = game["can"]["roll"]["army"]
        return Roll(army, luck.choices(game["options"]["dice"]["faces"], k=game["armies"][army]["dice"]))

    enemy = ENEMY[game["turn"]]
    targets = standing(game, enemy)
    # The first ball always hits, so that a visitor sees at once what the demo is about.
    unhurt = len(targets) == sum(ARMY_OF[name] == enemy for name in game["figures"])
    long_opening = game["turn_number"] == 1 and (game["roll"]["total"] or 0) - points >= OPENING_SHOTS
    if reach and (game["moving"] or long_opening or (not unhurt and luck.random() < WALKS.get(points, 0))):
        foremost = max if game["turn"] == "red" else min
        return Step(foremost(reach, key=reach.__getitem__) if luck.random() < 0.7 else luck.choice(list(reach)))
    behind = len(targets) - len(standing(game, game["turn"]))
    if not unhurt and luck.random() > AIM + COMEBACK * behind:
        return Miss(luck.choice(targets))
    return Hit(luck.sample(targets, 2 if len(targets) > 4 and luck.random() < RICOCHET else 1))
