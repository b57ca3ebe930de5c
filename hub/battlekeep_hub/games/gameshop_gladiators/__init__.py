"""Gameshop Gladiators: two gamers fight a round at a time, until one has health left."""

from battlekeep_hub.games.by_tap.game import Rules, TapGame
from battlekeep_hub.games.gameshop_gladiators import facts, match, rules, setup, view, words

GAME = TapGame(
    title="Gameshop Gladiators",
    actions=rules.AnyAction,
    facts=facts.AnyFact,
    rules=Rules(setup.setup, match.new, rules.decide, facts.apply, words.describe, view.view, view.can),
)
