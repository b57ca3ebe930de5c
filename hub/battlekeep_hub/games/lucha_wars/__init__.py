"""Lucha Wars: everyone throws at once, and the most hits hurt the fewest."""

from battlekeep_hub.games.by_tap.game import TapGame
from battlekeep_hub.games.lucha_wars import facts, match, rules, setup, telling, view

GAME = TapGame(
    title="Lucha Wars",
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
