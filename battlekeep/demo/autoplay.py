"""Two children at the table. They look at the scoreboard before each move, so a person may join in at any time."""

from collections.abc import Iterator
from random import Random

from battlekeep.demo.tablet import KIND, Tablet
from battlekeep.demo.tactics import FLIGHT_S, Hit, Miss, Move, Roll, Step, next_move, standing
from battlekeep.demo.toy import Toy
from battlekeep_hub.games.contract import Json

# Only a broken node uses this up. A slow machine just makes a slow game.
HEARD_WITHIN_S = 30.0
IDLE_S = 0.3
BEFORE_THE_START_S = 2.0
# A person gets the first chance to answer a question, and the time to enjoy a win.
QUESTION_S = 5.0
CHEERING_S = 7.0


def heard(toy: Toy, tablet: Tablet) -> Json:
    """The state, once the hub knows how the toy stands."""

    def agrees(state: Json) -> bool:
        return all(state["nodes"][node]["inputs"].get(name) == level for (node, name), level in toy.levels().items())

    return tablet.until(agrees, HEARD_WITHIN_S)


def result(game: Json) -> str:
    winner, turns, left = game["winner"], game["turn_number"], len(standing(game))
    return f"{winner.title()} wins after {turns} turn{'s' * (turns != 1)}, with {left} figure{'s' * (left != 1)} left."


class Children:
    def __init__(self, toy: Toy, tablet: Tablet, seed: int | None) -> None:
        self._toy = toy
        self._tablet = tablet
        self._luck = Random(seed)

    def play(self) -> Iterator[Json]:
        """Plays for ever, and yields each game as it is won."""
        last_won = None
        while True:
            fallen = self._toy.down
            game = heard(self._toy, self._tablet)["game"]
            if game["phase"] == "over" and game.get("settled", True):
                if game["kind"] == KIND and game["id"] != last_won:
                    last_won = game["id"]
                    yield game
                self._rematch(game)
            elif game["kind"] != KIND or game["phase"] == "paused":
                self._tablet.wait(IDLE_S)
            elif game["phase"] == "setup":
                self._begin(game)
            elif game["questions"]:
                self._answer(game)
            elif game["phase"] == "over":
                self._tablet.wait(IDLE_S)
            elif unset := fallen.intersection(standing(game)):
                self._toy.stand(unset)
                self._tablet.wait(IDLE_S)
            else:
                self._make(next_move(game, self._luck), game)

    def _begin(self, game: Json) -> None:
        self._toy.set_up()
        heard(self._toy, self._tablet)
        self._tablet.wait(BEFORE_THE_START_S)
        self._tablet.act(game, type="start")

    def _rematch(self, game: Json) -> None:
        if self._left_alone(game, CHEERING_S):
            self._tablet.new_game(
                **({key: game[key] for key in ("players", "options")} if game["kind"] == KIND else {})
            )

    def _answer(self, game: Json) -> None:
        if self._left_alone(game, QUESTION_S):
            question = game["questions"][0]
            accident = question["kind"] in ("hand", "bump", "own", "walker")
            self._tablet.act(game, type="answer", question=question["id"], answer="ignore" if accident else "count")
            self._toy.reach(None)

    def _left_alone(self, game: Json, seconds: float) -> bool:
        def gist(game: Json) -> object:
            return game["id"], game["phase"], [question["id"] for question in game["questions"][:1]]

        return gist(self._tablet.until(lambda state: gist(state["game"]) != gist(game), seconds)["game"]) == gist(game)

    def _make(self, move: Move, game: Json) -> None:
        match move:
            case Roll(army, dice):
                self._tablet.act(game, type="roll", army=army, dice=dice)
            case Step(figure):
                self._toy.jiggle([figure])
                self._tablet.act(game, type="step", figure=figure, direction="forward")
            case Miss(past):
                if self._fire(game, past, hits=False):
                    self._tablet.act(game, type="miss")
            case Hit(figures):
                if self._fire(game, figures[0], hits=True):
                    self._fell(game, figures)
        self._tablet.wait(move.pause_s)

    def _fire(self, game: Json, figure: str, hits: bool) -> bool:
        """Whether the turn was still theirs when the ball came down."""
        self._toy.throw(figure, hits, FLIGHT_S)
        self._tablet.wait(FLIGHT_S)
        now = self._tablet.state()["game"]
        return all(now.get(key) == game[key] for key in ("id", "phase", "turn_number"))

    def _fell(self, game: Json, figures: list[str]) -> None:
        unseen = set(figures) - (self._toy.sensed() - set(game["by_tap"]))
        if unseen:
            # One figure a ball, or the tap and a sensor would each be charged a point.
            felled = self._toy.thrown_with([min(unseen)]).intersection(standing(game))
            self._toy.knock(felled)
            self._tablet.act(game, type="hit", figures=sorted(felled))
        else:
            self._toy.knock(figures)
        heard(self._toy, self._tablet)
