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
        self._blues = {figure for figure in figures_on(targets) if figure.startswith("blue")}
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
        self.pi.until(lambda: self.fallen <= self.pi.fallen(), f"word of {targets}")
        self.check_score()

    def count_shot(self, *targets):
        self.points -= 1
        self.fallen |= figures_on(targets)

    def hold_roll_call(self):
        """Blue has nobody left. There is no winner until the players say so. Returns the figures that were marked."""
        (question,) = self.pi.until(lambda: self.pi.game()["questions"], "the roll call")
        assert (question["kind"], question["army"], self.pi.game()["winner"]) == ("roll-call", "blue", None)
        self.pi.act(type="answer", question=question["id"], answer="count", standing=[])
        assert (self.pi.game()["phase"], self.pi.game()["winner"]) == ("over", "red")
        return question["figures"]

    def check_score(self):
        state = self.pi.state()
        game = state["game"]
        fallen = {name for name, figure in game["figures"].items() if not figure["standing"]}
        assert (game["turn"], game["points"], fallen) == (self.turn, self.points, self.fallen)
        assert state["problems"] == []
        assert self._blues <= fallen or game["questions"] == []
