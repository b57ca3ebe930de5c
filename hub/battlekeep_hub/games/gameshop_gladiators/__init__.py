"""Gameshop Gladiators: two gamers fight a round at a time, until one has health left."""

from battlekeep_hub.games.by_tap.game import TapGame
from battlekeep_hub.games.gameshop_gladiators import facts, match, rules, setup, telling, view

GAME = TapGame(
    title="Gameshop Gladiators",
    actions=rules.AnyAction,
    facts=facts.AnyFact,
    check=setup.check,
    begin=match.begin,
    rule=rules.rule,
    change=facts.change,
    tell=telling.tell,
    show=view.show,
    offer=view.offer,
)
