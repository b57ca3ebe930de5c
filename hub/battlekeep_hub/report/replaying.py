"""Judges a report's game again, and says where the score differs from the one that the players saw."""

from functools import reduce
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import asdict, replace

from battlekeep_hub.games import game_of
from battlekeep_hub.games.contract import Json, Refusal
from battlekeep_hub.games.playset.pieces import playset_of
from battlekeep_hub.games.playset.words import Words
from battlekeep_hub.games.sensors.times import Times
from battlekeep_hub.journal.given import Given, HubStarted, Tap, Tick, as_input
from battlekeep_hub.journal.replay import GameFault, game_code
from battlekeep_hub.report.format import Asked, Report, Step
from battlekeep_hub.report.score import FIGURE, Score, Value, changes, down, in_words, score_of

# With other times, timers run on after the last step for as long as any time was changed by, and this much more.
RUN_ON_MS = 5000


class _Game(NamedTuple):
    state: Any
    view: Json
    score: Score
    timer: int | None


class Replay:
    """Judges the whole game as it is made. "Then" is the game in the report, and "now" is this judging of it.

    Raises GameFault if the report's setup cannot be played.
    """

    def __init__(self, report: Report, times: Times | None = None) -> None:
        self.differences: list[str] = []
        """A line for each ruling that differs, and for each tap that had to be left out."""
        self.texts: dict[int, str] = {}
        """What the game says now of each step, by its id."""
        self._began_at = self._at = report.began_at
        with game_code():
            self._rules, playset = game_of(report.kind), playset_of(report.setup)
            self._words = Words(playset, playset.sides)
            old, new = asdict(msgspec.convert(report.setup["referee"], Times)), asdict(times) if times else {}
            self.changed_times = {key: (old[key], new[key]) for key in new if new[key] != old[key]}
            self._now = self._look_at(self._rules.new(report.setup | {"referee": old | new}, report.began_at))
        self._then, self._timer_then = self._now.score, self._now.timer
        # For each part of the score: when either game last changed it and why, and the difference last told of.
        self._last_change: dict[str, tuple[int, str]] = {}
        self._told: dict[str, tuple[Value, Value]] = {}

        for step in report.steps:
            if step.given:
                self._take(step)
        if report.steps and self.changed_times:
            most_ms = max(abs(now - then) for then, now in self.changed_times.values())
            self._run_timers(self._at + most_ms + RUN_ON_MS, report.steps[-1].id + 1)
        self._compare()

    def result(self) -> Json:
        score = self._now.score
        return {"down": down(score), "winner": score.get("winner"), "differences": len(self.differences)}

    def _take(self, step: Step) -> None:
        first = step.given[0]
        self._run_timers(first.off_since if isinstance(first, HubStarted) else first.at, step.id)
        # A timer that only runs out a little sooner or later is no difference, so a tick is not compared by itself.
        is_tick = isinstance(first, Tick)
        if not is_tick:
            self._compare()
        self._then = {key: value for key, value in (self._then | step.ruling).items() if value is not None}
        self._timer_then = step.timer
        self._last_change |= dict.fromkeys(step.ruling, (first.at, step.text and f"Then: {step.text}"))
        for given in step.given:
            if not is_tick or (self._now.timer is not None and self._now.timer <= given.at):
                self.texts[step.id] = self._give(given, step)
        self._at = max(self._at, step.given[-1].at)
        if not is_tick:
            self._compare()

    def _run_timers(self, until: int, next_id: int) -> None:
        """Runs those that fall elsewhere than they did then. For the others, the report has the hub's own ticks."""
        while (timer := self._now.timer) is not None and timer <= until and timer != self._timer_then:
            before, self._at = self._now.state, max(self._at, timer)
            self._give(Tick(self._at), Step(next_id))
            if self._now.state is before:
                return

    def _give(self, given: Given, step: Step) -> str:
        """Returns what the game says of it."""
        before = self._now
        try:
            with game_code(allow=Refusal):
                decision = self._rules.decide(before.state, as_input(self._fitted(given, step), step.id))
                state = reduce(self._rules.apply, decision.facts, before.state)
                after = self._look_at(state) if decision.facts else before
            changed = changes(before.score, after.score)
            if step.undid is not None and step.undid != (before.view["undo"] or {}).get("id"):
                _check_undo(changed, step)
        except Refusal as refusal:
            tap = given.action.get("type") if isinstance(given, Tap) else None
            self._tell(given.at, f'The tap "{tap}" no longer fits, and is left out. {refusal.message}')
            return ""
        except GameFault as fault:
            self._tell(given.at, f"Battlekeep went wrong in step {step.id}, which is left out: {fault}")
            return ""
        self._now = after
        self._last_change |= dict.fromkeys(changed, (given.at, decision.text and f"Now: {decision.text}"))
        return str(decision.text)

    def _fitted(self, given: Given, step: Step) -> Given:
        """An answer or an Undo, without the id that it had then."""
        if isinstance(given, Tap) and step.answered:
            return replace(given, action=given.action | {"question": _same_question(step.answered, self._now.view)})
        if isinstance(given, Tap) and step.undid is not None:
            return replace(given, action={"type": "undo"})
        return given

    def _look_at(self, state: Any) -> _Game:
        view = self._rules.view(state)
        return _Game(state, view, score_of(view, self._rules.has_sensors), self._rules.deadline(state))

    def _compare(self) -> None:
        """Tells of each difference once, when it begins."""
        differing = {key: (self._then.get(key), now) for key, now in changes(self._then, self._now.score).items()}
        new = [key for key in differing if differing[key] != self._told.get(key)]
        told_why = set()
        for key in sorted(new, key=lambda key: (self._last_change[key][0], not key.startswith(FIGURE))):
            at, why = self._last_change[key]
            self._tell(at, in_words(key, *differing[key], self._words) + ("" if why in told_why else f" {why}"))
            told_why.add(why)
        self._told = differing

    def _tell(self, at: int, text: str) -> None:
        minutes, seconds = divmod((at - self._began_at) // 1000, 60)
        self.differences.append(f"{minutes}:{seconds:02}  {text.strip()}")


def _same_question(asked: Asked, view: Json) -> int:
    for question in view["questions"]:
        overlap = asked.kind == "roll-call" or not set(asked.figures).isdisjoint(question["figures"])
        if (question["kind"], question.get("army")) == (asked.kind, asked.army) and overlap:
            return int(question["id"])
    raise Refusal("no-such-question", "That question is not asked now.")


def _check_undo(changed: Score, step: Step) -> None:
    """A timer's ruling can have another id now. An Undo still fits if it does to the score what it did then."""
    if changed != step.ruling:
        raise Refusal("stale-undo", "It would take back something else now.")
