"""The truth of one game, and how far the tablet strayed from it."""

from collections import Counter
from typing import NamedTuple

from battlekeep_hub.games.playset.pieces import ARMIES, ARMY_OF, ENEMY, FIGURES, WALKERS

# A wrong casualty whom a ball truly hits this soon is not held against the referee, which may yet have put him right.
GRACE_MS = 30_000


class Mistake(NamedTuple):
    began_at: int
    cause: str


class Score:
    """Each list holds one cause for each thing that it counts."""

    def __init__(self, room):
        self.room = room
        self.casualties = set()
        self.turns = 0
        self.wrong_unasked, self.wrong_answered = [], []
        self.questions = []
        self.false_wins, self.false_wins_kept, self.wins_missed = [], [], []
        self.roll_calls, self.marked = [], []
        self.turn_ms = Counter()
        """For how long the tablet showed the `right` turn, and the `wrong` one."""
        self._turn = self._turn_shown = None
        self._turn_timed_at = room.now
        self._history = dict.fromkeys(FIGURES, "untouched")
        self._mistakes = {}
        self._answered_at = {}
        self._shown = set()
        room.watchers.append(self.compare)

    @property
    def winner(self):
        standing = {ARMY_OF[figure] for figure in FIGURES if figure not in self.casualties}
        return next((ENEMY[army] for army in ARMIES if army not in standing), None)

    def shows_false_win(self, screen):
        return screen["settled"] and screen["winner"] not in (None, self.winner)

    def turn_begins(self, army):
        """None when the children stop playing."""
        self._time_the_turn()
        self._turn = army

    def _time_the_turn(self):
        if self._turn:
            self.turn_ms["right" if self._turn_shown == self._turn else "wrong"] += self.room.now - self._turn_timed_at
        self._turn_timed_at, self._turn_shown = self.room.now, self.room.screen["turn"]

    def befell(self, figures, what, follows=False):
        """Note the last thing that happened to them. With `follows` it adds to the one before."""
        self.room.tell("truth", f"{', '.join(figures)}: {what}")
        for figure in figures:
            self._history[figure] = f"{self._history[figure]}, {what}" if follows else what

    def ball_hit(self, figures, what):
        asked = {figure for question in self.room.screen["questions"] for figure in question["figures"]}
        for figure in figures:
            mistake = self._mistakes.pop(figure, None)
            if mistake and figure not in asked and self.room.now - mistake.began_at > GRACE_MS:
                self._count_wrong(figure, mistake)
        self.casualties.update(figures)
        self.befell(figures, what)
        self.compare(self.room.screen)

    def answered(self, question):
        if question["kind"] == "roll-call":
            self.marked += [self._history[figure] for figure in question["figures"]]
        self._answered_at |= dict.fromkeys(question["figures"], self.room.now)

    def cause_of(self, question):
        causes = {self._history[figure].split(",")[0] for figure in question["figures"]}
        return f"{question['kind']}: {' + '.join(sorted(causes))}"

    def compare(self, screen):
        self._time_the_turn()
        for figure, shown in screen["figures"].items():
            if shown["standing"] != (figure in self.casualties):
                self._mistakes.pop(figure, None)
            elif figure not in self._mistakes:
                self._mistakes[figure] = Mistake(self.room.now, self._history[figure])
        for question in screen["questions"]:
            if question["id"] not in self._shown:
                self._shown.add(question["id"])
                shown = self.roll_calls if question["kind"] == "roll-call" else self.questions
                shown.append(self.cause_of(question))
        if not self.false_wins and self.shows_false_win(screen):
            self.false_wins.append(self._cause_of_false_win(screen))
            self.room.tell("WRONG", f"a false win for {screen['winner']}")

    def finish(self):
        screen = self.room.screen
        for figure, mistake in self._mistakes.items():
            self._count_wrong(figure, mistake)
        if self.shows_false_win(screen):
            self.false_wins_kept.append(self._cause_of_false_win(screen))
        if self.winner and not (screen["settled"] and screen["winner"] == self.winner):
            self.wins_missed.append("not settled" if screen["winner"] == self.winner else "not shown")

    def _cause_of(self, figure, mistake):
        # If nothing else has befallen him since, his history goes on to tell how he was put back.
        history = self._history[figure]
        cause = history if history.startswith(mistake.cause) else mistake.cause
        shown = "standing" if figure in self.casualties else "down"
        return f"{'walker' if figure in WALKERS else 'target'} shown {shown}: {cause}"

    def _cause_of_false_win(self, screen):
        """The latest of the mistakes that it rests on."""
        losers = [figure for figure in self._mistakes if ARMY_OF[figure] != screen["winner"]]
        return self._cause_of(losers[-1], self._mistakes[losers[-1]]) if losers else "no figure is wrong"

    def _count_wrong(self, figure, mistake):
        answered = self._answered_at.get(figure, 0) >= mistake.began_at
        cause = self._cause_of(figure, mistake)
        (self.wrong_answered if answered else self.wrong_unasked).append(cause)
        since_s = (mistake.began_at - self.room.began) / 1000
        self.room.tell("WRONG", f"{figure} since {since_s:.1f} s, {'answered' if answered else 'unasked'}; {cause}")
