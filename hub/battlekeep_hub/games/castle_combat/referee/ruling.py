"""A decision in the making. Each fact is applied as it is added, so that the next is decided on the result."""

from battlekeep_hub.games.castle_combat.model.facts import Called, Changed, Fact, Noted, Sensor, Timed
from battlekeep_hub.games.castle_combat.model.state import State
from battlekeep_hub.games.castle_combat.rulebook.fold import apply
from battlekeep_hub.games.castle_combat.rulebook.rules import Objection
from battlekeep_hub.games.contract import Decision, Input, Refusal, Tap
from battlekeep_hub.games.sensors import times as timing


def refuse(objection: Objection | None) -> None:
    if objection:
        raise Refusal(*objection)


class Ruling:
    def __init__(self, state: State, given: Input) -> None:
        self.state = state
        self.given = given
        self.id = given.id
        self.now = given.at
        self._before = state
        self._facts: list[Fact] = []
        self._sentences: list[str] = []
        self._change = ""
        self._asked = state.questions

    def add(self, fact: Fact) -> None:
        self._facts.append(fact)
        self.state = apply(self.state, fact)

    def log(self, sentence: str) -> None:
        if sentence not in self._sentences:
            self._sentences.append(sentence)

    def undoable(self, text: str) -> None:
        """Name the change for the Undo button, before it settles any question. The first name stands."""
        if not self._change:
            self._change, self._asked = text, self.state.questions

    def call(self, sound: str, text: str = "") -> None:
        self.add(Called(self.id, sound, text))

    def is_stale(self, at: int) -> bool:
        return self.now - at > timing.STALE

    def note(self, *sensors: Sensor) -> None:
        if changed := tuple(sensor for sensor in sensors if self.state.sensors.get(sensor.key) != sensor):
            self.add(Noted(changed))

    def stop(self, timer: str) -> None:
        if timer in self.state.timers:
            self.add(Timed(timer))

    def decision(self) -> Decision[Fact]:
        facts, before = self._facts, self._before
        if self._change:
            # Undoing a sensor's hit is the player's answer to any question that the hit closed.
            asked = self._asked if isinstance(self.given, Tap) else ()
            settles = tuple(question for question in asked if question not in self.state.questions)
            facts = [Changed(self.id, self._change, settles), *facts]
        if (win := self.state.score.win) and not (before.score.win and before.score.win.army == win.army):
            self.log(f"{win.army.title()} wins.")
        return Decision(facts, " ".join(self._sentences))
