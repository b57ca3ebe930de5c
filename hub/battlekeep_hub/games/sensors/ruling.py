"""`Ruling` collects the facts, the log's sentences and the news while a game decides on one `Input`."""

from collections.abc import Callable
from typing import Any, Generic

from battlekeep_hub.games.contract import Decision, Input, News, Revision, SensorEvent, Tap, Tick
from battlekeep_hub.games.requests import Undo
from battlekeep_hub.games.sensors.state import NO_WORDS, Call, State, Undone, UndoPoint
from battlekeep_hub.games.sensors.verdict import Evidence, Verdict, Verdicts, changed_verdicts
from battlekeep_hub.language.text import Text, joined, tr


class Ruling(Generic[State]):
    """Each fact is applied to `state` as it is added, so that the next is decided on the result."""

    def __init__(self, state: State, given: Input, apply: Callable[[State, Any], State], due_at: int | None) -> None:
        self.before = self.state = state
        self.given, self.id, self.now = given, given.id, given.at
        self.playset, self.times, self.words = state.playset, state.times, state.words
        self.by_tap = isinstance(given, Tap)
        happened_at = (
            given.happened_at if isinstance(given, SensorEvent) else due_at if isinstance(given, Tick) else None
        )
        self.late = not self.by_tap and (happened_at is None or self.now - happened_at > self.times.stale_ms)
        """True if this comes too late to be spoken, or to be news."""
        self.undone: UndoPoint | None = None
        """The change that this ruling takes back, if it is an Undo."""
        self.sentences: list[str] = []
        self.revisions: list[Revision] = []
        self.news: list[News] = []
        self._apply = apply
        self._facts: list[Any] = []
        self._undo_point: UndoPoint | None = None

    def add(self, *facts: Any) -> None:
        for fact in facts:
            self.state = self._apply(self.state, fact)
        self._facts += facts

    def log(self, sentence: str) -> None:
        if sentence not in self.sentences:
            self.sentences.append(sentence)

    def call(self, sound: str, text: Text = NO_WORDS, figures: tuple[str, ...] = ()) -> None:
        self.add(Call(self.id, sound, text, self.late, figures))

    def undoable(self, text: Text, figures: tuple[str, ...] = ()) -> None:
        """Makes this ruling one change for Undo. The first text is kept."""
        self._undo_point = self._undo_point or UndoPoint(self.id, text, figures)

    def undo(self, action: Undo, code_if_changed: str) -> None:
        """Brings back the score from before the last change. Follow it with `verdicts_after_undo`."""
        step = self.state.undo
        action.check(step.change.id if step else None, code_if_changed)
        assert step
        self.undone = step.change
        self.add(Undone())
        self.call("undo")
        self.log(said := tr("Undid {change}.", change=step.change.text))
        self.news.append(News("undo", None, said))

    def verdicts_after_undo(self, verdicts: Verdicts, evidence: Evidence) -> dict[str, Verdict]:
        """Undo is a player's word that the score was right as it stood, so the sensors must not change it back."""
        assert self.undone
        changed = changed_verdicts(verdicts, evidence, since=0)
        still_unplugged = {f for sensor in evidence.sensors.values() if sensor.level != "set" for f in sensor.figures}
        for figure, was in verdicts.items():
            now = changed.get(figure, was)
            differs = len(now.falls) != len(was.falls) and not (was.unplugged or now.unplugged)
            if differs or figure in self.undone.figures:
                changed[figure] = was.said(was.down, self.now)
            elif now.unplugged and figure not in still_unplugged:
                changed[figure] = was.said(False, self.now)  # He was plugged in again while there was a result.
        return changed

    def decision(self) -> Decision[Any]:
        facts = [self._undo_point, *self._facts] if self._undo_point else self._facts
        return Decision(facts, joined(self.sentences), self.revisions, [] if self.late else self.news)
