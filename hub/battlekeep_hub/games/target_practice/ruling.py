"""`Ruling` collects the facts and the log's sentences while the referee decides on one input."""

from battlekeep_hub.games.contract import Decision, Input, Revision
from battlekeep_hub.games.sensors.known import SensorsUpdated
from battlekeep_hub.games.sensors.sensor import Sensor
from battlekeep_hub.games.target_practice.facts import Fact
from battlekeep_hub.games.target_practice.state import State, apply


class Ruling:
    def __init__(self, state: State, given: Input) -> None:
        self.state = state
        """As it is after the facts so far."""
        self.id, self.now, self.times = given.id, given.at, state.times
        self.log: list[str] = []
        self.revisions: list[Revision] = []
        self._facts: list[Fact] = []

    def add(self, *facts: Fact) -> None:
        for fact in facts:
            self.state = apply(self.state, fact)
        self._facts += facts

    def keep(self, *sensors: Sensor) -> None:
        if news := tuple(sensor for sensor in sensors if sensor != self.state.sensors.get(sensor.key)):
            self.add(SensorsUpdated(news))

    def decision(self) -> Decision[Fact]:
        return Decision(self._facts, " ".join(self.log), self.revisions)
