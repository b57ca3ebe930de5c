"""Plays both sides of the demo, as two children would. It reads the state before each move, so a person can join in."""

from collections.abc import Iterator
from random import Random

from battlekeep.demo.tablet import KIND, Tablet
from battlekeep.demo.tactics import FLIGHT_S, Hit, Miss, Move, Roll, Step, figures_of, next_move, standing
from battlekeep.demo.toy import Toy
from battlekeep_hub.games.contract import Json
from battlekeep_hub.games.playset.pieces import ARMIES

# Only a broken node takes this long, even on a slow machine.
SENSORS_TIMEOUT_S = 30.0
IDLE_S = 0.3
BEFORE_THE_START_S = 2.0
# A person gets the first chance to answer a question, and the time to enjoy a win.
QUESTION_S = 5.0
CHEERING_S = 7.0


def wait_for_sensors(toy: Toy, tablet: Tablet) -> Json:
    """Waits until every input reads at the hub as it does on the toy, and returns the state."""

    def agrees(state: Json) -> bool:
        return all(state["nodes"][node]["inputs"].get(name) == level for (node, name), level in toy.levels().items())

    return tablet.until(agrees, SENSORS_TIMEOUT_S)


def result(game: Json) -> str:
    winner, turns = game["winner"], game["turn_number"]
    how = "in free fire" if game["options"]["free_fire"] else f"after {turns} turn{'s' * (turns != 1)}"
    if not winner:
        return f"A draw {how}."
    left = len(standing(game, winner))
    return f"{game['names'][winner]} wins {how}, with {left} figure{'s' * (left != 1)} left."


class Autoplayer:
    def __init__(self, toy: Toy, tablet: Tablet, seed: int | None) -> None:
        self._toy = toy
        self._tablet = tablet
        self._rng = Random(seed)

    def play(self) -> Iterator[Json]:
        """Plays for ever, and yields each game as it ends."""
        last_won = None
        while True:
            fallen = self._toy.down
            game = wait_for_sensors(self._toy, self._tablet)["game"]
            if game["phase"] == "over":
                if game["kind"] == KIND and game["id"] != last_won:
                    last_won = game["id"]
                    yield game
                self._rematch(game)
            elif game["kind"] != KIND or game["phase"] == "paused":
                self._tablet.wait(IDLE_S)
            elif game["phase"] == "setup":
                self._start(game)
            elif game["questions"]:
                self._answer(game)
            elif not all(standing(game, army) for army in ARMIES):
                # The hub is making sure that the last fall was no bump.
                self._tablet.wait(IDLE_S)
            elif unset := fallen.intersection(standing(game)):
                self._toy.stand(unset)
                self._tablet.wait(IDLE_S)
            else:
                self._play_move(next_move(game, self._rng), game)

    def _start(self, game: Json) -> None:
        self._toy.set_up()
        wait_for_sensors(self._toy, self._tablet)
        self._tablet.wait(BEFORE_THE_START_S)
        self._tablet.act(game, type="start")

    def _rematch(self, game: Json) -> None:
        if self._nobody_acts(game, CHEERING_S):
            self._tablet.new_game(
                **({key: game[key] for key in ("players", "options")} if game["kind"] == KIND else {})
            )

    def _answer(self, game: Json) -> None:
        """Answers the first question as the toy shows it: whoever is on his feet was not hit."""
        if not self._nobody_acts(game, QUESTION_S):
            return
        question = game["questions"][0]
        if question["kind"] == "roll-call":
            may_stand = {*standing(game), *question["figures"]} - self._toy.down
            upright = [figure for figure in figures_of(game, question["army"]) if figure in may_stand]
            self._tablet.act(game, type="answer", question=question["id"], answer="count", standing=upright)
        else:
            self._tablet.act(game, type="answer", question=question["id"], answer="ignore")

    def _nobody_acts(self, game: Json, seconds: float) -> bool:
        """Waits that long, and returns whether the game, its phase and its first question stayed the same."""

        def summary(game: Json) -> object:
            return game["id"], game["phase"], [question["id"] for question in game["questions"][:1]]

        latest = self._tablet.until(lambda state: summary(state["game"]) != summary(game), seconds)["game"]
        return summary(latest) == summary(game)

    def _play_move(self, move: Move, game: Json) -> None:
        match move:
            case Roll(army, dice):
                self._tablet.act(game, type="roll", army=army, dice=dice)
            case Step(figure):
                self._toy.jiggle([figure])
                self._tablet.act(game, type="step", figure=figure, direction="forward")
            case Miss(past):
                if self._fire(game, past, hits=False) and not game["options"]["free_fire"]:
                    self._tablet.act(game, type="miss")
            case Hit(figures):
                if self._fire(game, figures[0], hits=True):
                    self._knock_down(game, figures)
        self._tablet.wait(move.pause_s)

    def _fire(self, game: Json, figure: str, hits: bool) -> bool:
        """Throws a ball. Returns whether it is still the same turn when the ball lands."""
        self._toy.throw(figure, hits, FLIGHT_S)
        self._tablet.wait(FLIGHT_S)
        now = self._tablet.state()["game"]
        return all(now.get(key) == game[key] for key in ("id", "phase", "turn_number"))

    def _knock_down(self, game: Json, figures: list[str]) -> None:
        by_tap = set(figures) - (self._toy.figures_with_sensors() - set(game["by_tap"]))
        if by_tap:
            # Knock down only this one. If a sensed figure fell too, the tap and the sensor would each cost a point.
            felled = self._toy.with_shared_sensors([min(by_tap)]).intersection(standing(game))
            self._toy.knock(felled)
            self._tablet.act(game, type="hit", figures=sorted(felled))
        else:
            self._toy.knock(figures)
        wait_for_sensors(self._toy, self._tablet)
