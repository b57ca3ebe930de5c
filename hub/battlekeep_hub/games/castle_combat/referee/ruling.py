"""`Ruling` collects the facts and the log's sentences while the referee decides on one `Input`."""

from collections.abc import Sequence

from battlekeep_hub.games.castle_combat.evidence import outcomes
from battlekeep_hub.games.castle_combat.model.facts import Call, Fact, Question, TimerSet, UndoPoint
from battlekeep_hub.games.castle_combat.model.state import State
from battlekeep_hub.games.castle_combat.rulebook import fold
from battlekeep_hub.games.castle_combat.rulebook.rules import Objection
from battlekeep_hub.games.contract import Decision, Input, Refusal, Revision, Tap
from battlekeep_hub.games.playset.words import are, named
from battlekeep_hub.games.sensors.known import SensorsUpdated
from battlekeep_hub.games.sensors.sensor import Sensor


def refuse(objection: Objection | None) -> None:
    if objection:
        raise Refusal(*objection)


class Ruling:
    """Each fact is applied to `state` as it is added, so that the next is decided on the result."""

    def __init__(self, state: State, given: Input) -> None:
        self.state = state
        self.given = given
        self.id = given.id
        self.now = given.at
        self.times = state.times
        self.names = state.names
        self.because = ""
        """Why the ruling on an earlier hit has changed, as a sentence for its row on the Sensors page."""
        self.revisions: list[Revision] = []
        self._before = state
        self._facts: list[Fact] = []
        self._sentences: list[str] = []
        self._undo_text = ""
        self._open_before: tuple[Question, ...] = ()

    def add(self, fact: Fact) -> None:
        self._facts.append(fact)
        self.state = fold.apply(self.state, fact)

    def log(self, sentence: str) -> None:
        if sentence not in self._sentences:
            self._sentences.append(sentence)

    def named(self, figures: Sequence[str]) -> str:
        return named(figures, self.names)

    def are(self, figures: Sequence[str]) -> str:
        return are(figures, self.names)

    def undoable(self, text: str, by_referee: bool = False) -> None:
        """Make this ruling one change for Undo. Call it before closing a question. The first text is kept."""
        if not self._undo_text:
            self._undo_text = text
            # Undo reopens the questions that this closes. After a sensor's hit it does not: that Undo means "no hit".
            self._open_before = self.state.questions if by_referee or isinstance(self.given, Tap) else ()

    def call(self, sound: str, text: str = "") -> None:
        self.add(Call(self.id, sound, text))

    def is_stale(self, at: int) -> bool:
        return self.now - at > self.times.stale_ms

    def update_sensors(self, *sensors: Sensor) -> None:
        if changed := tuple(sensor for sensor in sensors if self.state.sensors.get(sensor.key) != sensor):
            self.add(SensorsUpdated(changed))

    def stop_timer(self, timer: str) -> None:
        if timer in self.state.timers:
            self.add(TimerSet(timer))

    def decision(self) -> Decision[Fact]:
        facts, before = self._facts, self._before
        if self._undo_text:
            settles = tuple(question for question in self._open_before if question not in self.state.questions)
            facts = [UndoPoint(self.id, self._undo_text, settles), *facts]
        if (ending := self.state.score.ending) and (
            not before.score.ending or before.score.ending.winner != ending.winner
        ):
            self.log(f"{self.names[ending.winner]} wins." if ending.winner else "It is a draw.")
        revisions = [*self.revisions, *outcomes.revisions(before, self.state, self.because, self.given)]
        # A hit that is dated now is this input's own, and has no earlier row.
        return Decision(facts, " ".join(self._sentences), [each for each in revisions if each.happened_at != self.now])
