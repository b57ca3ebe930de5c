"""Wrestling Challenge: stables of wrestlers, Power cards, and battles to three chips."""

from battlekeep_hub.games.by_tap.game import Rules, TapGame
from battlekeep_hub.games.wrestling_challenge import facts, match, rules, setup, view, words

GAME = TapGame(
    title="Wrestling Challenge",
    actions=rules.AnyAction,
    facts=facts.AnyFact,
    rules=Rules(
        setup.setup, match.new, rules.decide, facts.apply, words.describe, view.view, view.can, lambda now: now.turn
    ),
)
