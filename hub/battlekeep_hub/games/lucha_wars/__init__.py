"""Lucha Wars: everyone throws at once, and the most hits hurt the fewest."""

from battlekeep_hub.games.by_tap.game import Rules, TapGame
from battlekeep_hub.games.lucha_wars import facts, match, rules, setup, view, words

GAME = TapGame(
    title="Lucha Wars",
    actions=rules.AnyAction,
    facts=facts.AnyFact,
    rules=Rules(setup.setup, match.new, rules.decide, facts.apply, words.describe, view.view, view.can),
)
