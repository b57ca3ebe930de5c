"""Wrestling Challenge: stables of wrestlers, Power cards, and battles to three chips."""

from battlekeep_hub.games.by_tap.game import TapGame
from battlekeep_hub.games.wrestling_challenge import facts, match, rules, setup, telling, view

GAME = TapGame(
    title="Wrestling Challenge",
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
