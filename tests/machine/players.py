"""Two players of Castle Combat, who keep their own score and compare it with the hub's."""

from battlekeep_hub.games.playset.pieces import FIGURES
from machine.pi import INPUTS, OPEN, PINS

# Longer than the 1.5 s in which two hits are one ball.
RELOAD_S = 2


def figures_on(targets):
    return {figure for target in targets for figure in INPUTS[target]["figures"]}


class Players:
    def __init__(self, pi, targets=tuple(INPUTS)):
        """Set the table and start a game, with only the figures on those targets."""
        self.pi = pi
        self.turn, self.points, self.fallen = None, 0, set()
        pi.set_targets()
        pi.new_game(options={"left_out": sorted(set(FIGURES) - figures_on(targets))})
        pi.act(type="start")

    def roll(self, army, *dice):
        self.pi.act(type="roll", army=army, dice=dice)
        self.turn, self.points = army, sum(dice)
        self.check_score()

    def miss(self):
        self.pi.act(type="miss")
        self.points -= 1
        self.check_score()

    def fire(self, *targets):
        """One ball springs those targets."""
        self.pi.switch([PINS[target] for target in targets], OPEN, then_wait_s=RELOAD_S)
        self.count_shot(*targets)
        self.pi.until(lambda: self.fallen <= self.pi.fallen() or self.pi.game()["questions"], f"word of {targets}")
        self.check_score()

    def count_shot(self, *targets):
        self.points -= 1
        self.fallen |= figures_on(targets)

    def check_score(self):
        state = self.pi.state()
        game = state["game"]
        fallen = {name for name, figure in game["figures"].items() if not figure["standing"]}
        assert (game["turn"], game["points"], fallen) == (self.turn, self.points, self.fallen)
        assert (game["questions"], state["problems"]) == ([], [])
