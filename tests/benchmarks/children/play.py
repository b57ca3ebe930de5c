"""Two children play one game: their turns, their taps and their answers."""

import random
from dataclasses import dataclass

from battlekeep_hub.games.contract import Refusal
from battlekeep_hub.games.playset.pieces import ARMIES, ARMY_OF, ENEMY, WALKERS, Dice
from benchmarks.children.rates import CLUMSINESS
from benchmarks.children.room import Nodes, Room
from benchmarks.children.score import Score
from benchmarks.children.toy import Toy

# How long the children leave a false win on the tablet before they give the game up.
PATIENCE_S = 60
MAX_TURNS = 200


@dataclass
class Turn:
    army: str
    points: int
    entered: bool = False
    """Whether its child has told the tablet of it."""


def play(seed, wiring, rate_set):
    """Returns the game's Score. `rate_set` is one of RATE_SETS' values."""
    children = Children(seed, wiring, rate_set(random.Random(f"rates {seed}")))
    children.room.begin(children.game())
    children.room.run()
    children.room.wait(PATIENCE_S)
    children.score.finish()
    return children.score


class Children:
    def __init__(self, seed, wiring, rates):
        self.rates, self.room = rates, Room(wiring)
        self.score = Score(self.room)
        self.luck = random.Random(f"play {seed}")
        # Answers draw on luck of their own, so that one more question does not change the shots that follow.
        self.answer_luck = random.Random(f"answers {seed}")
        nodes = Nodes(self.room, rates, random.Random(f"nodes {seed}"))
        self.toy = Toy(self.room, nodes, self.score, rates, random.Random(f"toy {seed}"))
        self.clumsiness = dict(zip(ARMIES, self.luck.sample(CLUMSINESS, 2), strict=True))
        self.between = self.luck.uniform
        self._noticed = set()
        self.room.watchers.append(self._notice_questions)

    def happens(self, chance):
        return self.luck.random() < chance

    def tap(self, type, **fields):
        self.room.tell("tap", " ".join([type, *(f"{name}={value}" for name, value in fields.items())]))
        self.room.tap(type, **fields)

    # Play

    def game(self):
        army = "red"
        while not self.score.winner:
            yield self.between(3, 10)
            if not (yield from self._may_play_on()):
                self.score.turn_begins(None)
                return
            self.score.turns += 1
            assert self.score.turns < MAX_TURNS, "the game must end"
            yield from self._turn(army)
            army = ENEMY[army]
        self.score.turn_begins(None)
        self.room.tell("truth", f"{self.score.winner} has won")
        yield self.between(4, 30)
        # If the tablet shows no win, the game is judged as it stands: tidying would only add to its mistakes.
        yield from self._until_answered()
        if self.room.screen["winner"]:
            yield from self.toy.tidy_up()

    def _until_answered(self):
        while self.room.screen["questions"]:
            yield 1

    def _may_play_on(self):
        """A win on the tablet stops play. Returns whether it was taken back in time."""
        for _ in range(PATIENCE_S):
            if not self.room.screen["winner"]:
                return True
            yield from self._until_answered()
            yield 1
        return False

    def _turn(self, army):
        rates, clumsiness = self.rates, self.clumsiness[army]
        turn = Turn(army, sum(self.luck.choices(Dice().faces, k=2)))
        steps = self.luck.randint(1, min(3, turn.points)) if self.happens(rates.moves) else 0
        steps = steps if self.toy.in_place(army, WALKERS) else 0
        forgets = self.happens(rates.forgets_roll * clumsiness)
        remembers_after = self.luck.randrange(turn.points) if self.happens(rates.remembers_roll) else None
        if self.happens(rates.answers_before_roll) and not forgets:
            yield from self._until_answered()
        self.room.tell("truth", f"turn {self.score.turns}: {army} rolls {turn.points}{', and forgets' * forgets}")
        self.score.turn_begins(army)
        if not forgets:
            self._enter_roll(turn)
        if self.happens(rates.bump * clumsiness):
            self.room.begin(self.toy.bump(), self.between(0, 7 * turn.points))
        for point in range(turn.points):
            if self.score.winner or self.room.screen["winner"]:
                return
            yield from self._shot(turn) if point < turn.points - steps else self._step(army)
            if forgets and point == remembers_after:
                yield self.between(1, 4)
                self._enter_roll(turn)

    def _shot(self, turn):
        rates, toy, army, enemy = self.rates, self.toy, turn.army, ENEMY[turn.army]
        clumsiness = self.clumsiness[army]
        aiming_s = self.between(3, 12)
        if self.happens(rates.sleeve * clumsiness):
            self.room.begin(toy.sleeve(self.luck.choice(ARMIES)), self.between(0, aiming_s))
        yield aiming_s
        if self.room.screen["winner"]:
            return
        self.room.tell("truth", f"{army} fires")
        felled = []
        if self.happens(rates.own_ball * clumsiness):
            toy.knock_one(toy.in_place(army), "own ball")
        elif self.happens(rates.hits):
            ricochet = self.happens(rates.ricochet)
            yield self.between(0.5, 2) if ricochet else 0.3
            felled += self._fell_one(turn, "ricochet" if ricochet else "ball")
            if self.happens(rates.fells_two):
                yield self.between(0.05, 1.8)
                felled += self._fell_one(turn, "same ball")
        elif self.happens(rates.taps_miss):
            yield self.between(1, 3)
            if self.room.screen["can"]["miss"] and self.room.screen["turn"] == army:
                self.tap("miss")
        if self.happens(rates.fetches):
            fetcher = self.luck.choice(CLUMSINESS)
            self.room.begin(toy.fetch_ball(enemy if self.happens(0.85) else army, fetcher), self.between(0.7, 7))
        if unwired := [piece for piece in felled if piece not in self.room.wiring]:
            yield self.between(2, 5)
            yield from self._tap_casualties(turn, unwired)

    def _fell_one(self, turn, how):
        pieces = self.toy.in_place(ENEMY[turn.army])
        if not pieces:
            return []
        piece = self.luck.choice(pieces)
        self.toy.ball_hits(piece, how + self.toy.roll_note(turn.army))
        return [piece]

    def _step(self, army):
        yield self.between(1, 3)
        if walkers := self.toy.in_place(army, WALKERS):
            walker = self.luck.choice(walkers)
            taps, taps_first = self.happens(self.rates.taps_step), self.happens(0.3)
            if taps and taps_first:
                self._tap_step(walker)
            yield from self.toy.step(walker, self.clumsiness[army])
            if taps and not taps_first:
                yield self.between(0.5, 3)
                self._tap_step(walker)

    # The tablet

    def _tap_step(self, walker):
        if ways := self.room.screen["can"]["step"].get(walker):
            self.tap("step", figure=walker, direction=next(iter(ways)))

    def _enter_roll(self, turn):
        can = self.room.screen["can"]
        if turn.entered or not can["roll"]:
            return
        turn.entered = True
        if can["roll"]["army"] == turn.army:
            self.tap("roll", army=turn.army, total=turn.points)
        elif can["again"] and self.answer_luck.random() >= self.rates.wrong_pad * self.clumsiness[turn.army]:
            self.tap("roll", army=turn.army, total=turn.points, again=True)
        else:
            self.room.tell("truth", f"{turn.army} uses the other army's dice pad")
            self.tap("roll", army=can["roll"]["army"], total=turn.points)

    def _tap_casualties(self, turn, walkers):
        """Finding no Hit button reminds a child of the roll. If there is still none, they use Remove."""
        yield from self._may_play_on()
        if walkers[0] not in self.room.screen["can"]["hit"]:
            self._enter_roll(turn)
        for walker in walkers:
            can = self.room.screen["can"]
            if walker == walkers[0] and walker in can["hit"]:
                self.tap("hit", figures=[walker])
            elif walker in can["remove"]:
                self.tap("remove", figure=walker)

    def _notice_questions(self, screen):
        for question in screen["questions"]:
            if question["id"] not in self._noticed:
                self._noticed.add(question["id"])
                luck = self.answer_luck
                seconds = luck.uniform(12, 40) if luck.random() < self.rates.answers_slowly else luck.uniform(3, 12)
                self.room.begin(self._answer(question["id"]), seconds)

    def _answer(self, question_id):
        """If "Did a ball hit him?" names several figures, the answer is true of at least half."""
        yield 0
        self._noticed.remove(question_id)
        question = next((each for each in self.room.screen["questions"] if each["id"] == question_id), None)
        if not question:
            return
        if question["kind"] == "roll-call":
            fields = {"answer": "count", "standing": self._said_to_stand(question)}
        else:
            hit = [figure for figure in question["figures"] if figure in self.score.casualties]
            fields = {"answer": "count" if 2 * len(hit) >= len(question["figures"]) else "ignore"}
        try:
            self.tap("answer", question=question_id, **fields)
        except Refusal as refusal:
            # It can close by itself in the moment of the tap. The children still had to answer it.
            if refusal.code != "no-such-question":
                raise
        self.score.answered(question)

    def _said_to_stand(self, roll_call):
        """The children tell the truth about the marked figures, and do not look at the others."""
        return [
            figure
            for figure, shown in self.room.screen["figures"].items()
            if ARMY_OF[figure] == roll_call["army"]
            and (figure not in self.score.casualties if figure in roll_call["figures"] else shown["standing"])
        ]
