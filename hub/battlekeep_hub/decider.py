"""The one door for every input: decide, save, and only then apply."""

import logging
import secrets
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, Literal

import msgspec

from battlekeep_common.protocol.messages import Event
from battlekeep_common.protocol.wiring import InputSpec
from battlekeep_common.system.clock import Clock
from battlekeep_hub.games import KINDS, game_of
from battlekeep_hub.games.contract import (
    Decision,
    Input,
    Json,
    Malformed,
    Reading,
    Refusal,
    SensorEvent,
    SensorLevels,
    Tap,
    Tick,
)
from battlekeep_hub.journal.replay import Playing
from battlekeep_hub.journal.schema import Damaged, Entry, GameRow, NotSaved, to_json
from battlekeep_hub.journal.writer import Journal

log = logging.getLogger(__name__)

MAX_ID_LENGTH = 128
Source = Literal["tap", "sensor", "hub"]


META_KEY = "timeline"


class Timeline:
    """The monotonic clock, with each boot of the machine laid after the last entry of the boot before."""

    def __init__(self, clock: Clock, journal: Journal) -> None:
        self._clock = clock
        # If the note is unreadable, this start counts as a new boot.
        boot_id, self._booted = "", 0
        with suppress(msgspec.MsgspecError):
            boot_id, self._booted = msgspec.json.decode(journal.meta(META_KEY), type=tuple[str, int])
        _, last = journal.last_entry()
        if boot_id != clock.boot_id or self.now() < last:
            self._booted = last
            journal.set_meta_with_next_write(META_KEY, to_json((clock.boot_id, last)))

    def now(self) -> int:
        return self._booted + int(self._clock.now() * 1000)

    def place(self, seconds: float | None) -> int | None:
        """A clock reading on the timeline. None if before this boot: we cannot know how long we were off."""
        return None if seconds is None or seconds < 0 else self._booted + int(seconds * 1000)


class Heard(msgspec.Struct, frozen=True):
    """A node's event, with what the hub knows about it."""

    node: str
    event: Event
    spec: InputSpec | None
    happened: float | None
    """By the hub's clock."""
    latest: bool


class Scorer:
    """A method that raises has changed nothing."""

    def __init__(self, journal: Journal, playing: Playing | None, timeline: Timeline) -> None:
        self.journal = journal
        self.playing = playing
        self.timeline = timeline
        self.last_id, _ = journal.last_entry()
        self.unjudged: str | None = None
        """What to tell the players, until their next tap, if the referee failed on an event."""

    def new_game(self, request: Json, table: Json, readings: tuple[Reading, ...]) -> None:
        key = _key_of(request)
        if key and self.journal.has(key):
            return
        kind = request.get("kind")
        if kind not in KINDS:
            raise Malformed(f"Choose a kind of game: {', '.join(KINDS)}.", "unknown-kind")
        rules = game_of(kind)
        setup = to_json(rules.setup(request.get("players"), request.get("options"), table))
        entry_id, at, random_bits = self._stamp()
        started = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        row = GameRow(self.playing.row.id + 1 if self.playing else 1, kind, started, at, setup, entry_id)
        playing = Playing.begin(row)
        facts = rules.decide(playing.state, SensorLevels(entry_id, at, random_bits, readings)).facts
        playing = playing.after(facts)
        entry = Entry(
            entry_id, key, at, "tap", to_json({"kind": kind}), to_json(facts), f"A new game of {rules.title}."
        )
        self.journal.begin_game(row, entry, self.playing)
        self.playing, self.last_id = playing, entry_id

    def tap(self, request: Json) -> None:
        key = _key_of(request)
        if key and self.journal.has(key):
            return
        game = request.get("game")
        if game is not None and type(game) is not int:
            raise Malformed("`game` must be a game's number.")
        if not isinstance(request.get("type"), str):
            raise Malformed('An action needs a `type`, such as "roll".')
        if self.playing is None:
            raise Refusal("no-game", "There is no game yet. Start a new game first.")
        if game not in (None, self.playing.row.id):
            raise Refusal("other-game", "That was meant for another game.")
        action = {name: value for name, value in request.items() if name not in ("id", "game")}
        tap = Tap(*self._stamp(), action)
        self._save(tap, key, "tap", action, self.playing.rules.decide(self.playing.state, tap))
        self.unjudged = None

    def sensed(self, heard: Heard) -> bool:
        """False for a copy of an event that is already saved."""
        node, event, spec = heard.node, heard.event, heard.spec
        key = f"{_event_prefix(node, event.boot)}{event.seq}"
        if self.journal.has(key):
            return False
        happened = self.timeline.place(heard.happened)
        given = Input(*self._stamp())
        if spec is None:
            decision: Decision[Any] = Decision(text=f"Not scored: the table file has no input {event.input} on {node}.")
        elif not spec.enabled:
            decision = Decision(text=f"Not scored: {event.input} is switched off.")
        elif self.playing is None:
            decision = Decision(text="Not scored: there is no game yet.")
        else:
            given = SensorEvent(
                given.id, given.at, given.random_bits, node, event.input, spec, event.kind, happened, heard.latest
            )
            try:
                decision = self.playing.rules.decide(self.playing.state, given)
            except Exception:
                # Left unacknowledged, it would come back for ever, and in the end hold up the events behind it.
                log.exception("The referee failed on %s", given)
                self.unjudged = f"Battlekeep went wrong judging {event.input}. If that was a hit, tap the figure."
                decision = Decision(text=f"Not scored: {self.unjudged}")
        stored = {"node": node, "input": event.input, "kind": event.kind, "happened": happened}
        self._save(given, key, "sensor", stored, decision)
        return True

    def saved_seqs(self, node: str, boot: str) -> list[tuple[str, int]]:
        """The input and seq of that run's recent events."""
        with suppress(Damaged, NotSaved):
            saved = self.journal.recent_events(_event_prefix(node, boot))
            return [(name, int(seq)) for seq, name in saved if seq.isdecimal()]
        return []

    def survey(self, readings: tuple[Reading, ...]) -> None:
        self._prompt(SensorLevels(*self._stamp(), readings), "survey")

    def seconds_to_tick(self) -> float | None:
        deadline = self.playing.rules.deadline(self.playing.state) if self.playing else None
        return None if deadline is None else (deadline - self.timeline.now()) / 1000

    def tick(self) -> None:
        self._prompt(Tick(*self._stamp()), "tick")

    def _stamp(self) -> tuple[int, int, int]:
        return self.last_id + 1, self.timeline.now(), secrets.randbits(64)

    def _prompt(self, given: Input, name: str) -> None:
        """The hub's own inputs are saved only when they change something, so an idle table writes nothing."""
        if self.playing and (decision := self.playing.rules.decide(self.playing.state, given)).facts:
            self._save(given, None, "hub", {"type": name}, decision)

    def _save(self, given: Input, key: str | None, source: Source, stored: Json, decision: Decision[Any]) -> None:
        playing, facts = self.playing, None
        if playing and decision.facts:
            playing, facts = playing.after(decision.facts), to_json(decision.facts)
        self.journal.append(Entry(given.id, key, given.at, source, to_json(stored), facts, decision.text))
        self.playing, self.last_id = playing, given.id


def _event_prefix(node: str, boot: str) -> str:
    return f"event:{node}/{boot}/"


def _key_of(request: Json) -> str | None:
    request_id = request.get("id")
    if request_id is None:
        return None
    if type(request_id) not in (str, int) or not 0 < len(str(request_id)) <= MAX_ID_LENGTH:
        raise Malformed(f"`id` must be a whole number, or text of 1 to {MAX_ID_LENGTH} characters.")
    return f"tap:{request_id}"
