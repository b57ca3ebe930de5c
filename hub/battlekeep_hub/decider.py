"""Asks the current game what each input leads to, and returns that as a Change for the hub to save."""

import logging
import secrets
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from typing import NamedTuple

import msgspec

from battlekeep_common.protocol.messages import Event
from battlekeep_common.protocol.wiring import InputSpec
from battlekeep_common.system.clock import Clock
from battlekeep_hub import history
from battlekeep_hub.games import KINDS, game_of
from battlekeep_hub.games.contract import (
    HubStarted,
    Input,
    Json,
    Malformed,
    Reading,
    Refusal,
    Revision,
    SensorEvent,
    SensorLevels,
    Tap,
    Tick,
)
from battlekeep_hub.journal.replay import CurrentGame, GameFault, game_code
from battlekeep_hub.journal.schema import Entry, GameRow, Source, event_input, to_json
from battlekeep_hub.journal.writer import Edit, Journal
from battlekeep_hub.moment import Moment

log = logging.getLogger(__name__)

MAX_ID_LENGTH = 128
NOTE_HUB_IS_ON_EVERY_MS = 2000
GAME_IS_CLOSED = "Battlekeep went wrong and cannot open the last game, but it is safe. History and New game still work."


class Change(msgspec.Struct, frozen=True):
    """A journal entry that is not saved yet, and the game as it will be once it is."""

    entry: Entry
    game: CurrentGame | None
    begins_game: bool = False
    revisions: Sequence[Revision] = ()
    moment: Moment | None = None
    """The moment that it begins, if it is a player's action or passes the turn."""
    edit: Edit | None = None
    given: Input | None = None
    """What the game decided on. None for a new game, and for a change to the history."""


class HeardEvent(NamedTuple):
    """A sensor event that the journal does not have yet."""

    key: str
    node: str
    event: Event
    happened_at: float | None
    """By the hub's clock."""
    is_latest: bool
    judged_as: tuple[str, str, InputSpec] | None
    """The node, name and wiring of its input, which may have been renamed since. None if it is unknown."""


class Decider:
    """Writes nothing. None in place of a Change means that there is nothing to save, as for a repeated tap.

    A Change already holds the new state, deadline and view, so an input that breaks one of them is never saved.
    """

    def __init__(self, journal: Journal, game: CurrentGame | GameFault | None, clock: Clock) -> None:
        self._journal = journal
        self._last_entry_id, _ = journal.last_entry()
        self.timeline = Timeline(clock, journal)
        self.game = game if isinstance(game, CurrentGame) else None
        """None before the first game, and while a fault keeps the last one closed."""
        self._moment = Moment.load(journal.meta("moment"), self.game)
        self.fault_text: str | None = None
        """What the tablet says about a fault in a game's code, until a tap or a new game succeeds."""
        if isinstance(game, GameFault):
            self._report(game, GAME_IS_CLOSED)
        self._must_tell_of_start = bool(self.game and self.game.clock_is_running)

    def accept(self, change: Change) -> None:
        """Call this once the change is on disk."""
        self.game, self._last_entry_id = change.game, change.entry.id
        self._moment = change.moment or self._moment
        self._must_tell_of_start = False
        if change.entry.source == "tap":
            self.fault_text = None

    def view(self) -> msgspec.Raw | None:
        """The state's `game`."""
        return self._moment.added_to(self.game.view) if self.game else None

    def new_game(self, request: Json, table: Json, readings: tuple[Reading, ...]) -> Change | None:
        key = _tap_key(request)
        if key and self._journal.has(key):
            return None
        kind = request.get("kind")
        if kind not in KINDS:
            raise Malformed(f"Choose a kind of game: {', '.join(KINDS)}.", "unknown-kind")
        if "game" in request and _game_id(request) != (self.game.row.id if self.game else None):
            raise Refusal("other-game", "Somebody else has already started a new game.")
        self._moment.check(request)
        started, day = _start_and_day(request.get("now"))
        with game_code(allow=Refusal):
            rules = game_of(kind)
            setup = to_json(rules.setup(request.get("players"), request.get("options"), table) | {"day": day})
        levels = SensorLevels(*self._id_time_and_bits(), readings)
        game = CurrentGame.load(GameRow(self._journal.next_game_id(), kind, started, levels.at, setup, levels.id))
        facts = None
        # The game can begin without its sensors' levels. A node's next status brings them, and reports the fault.
        with suppress(GameFault):
            game, facts, _, _ = game.decide(levels)
        text = f"A new game of {rules.title}."
        entry = Entry(levels.id, key, levels.at, "tap", to_json({"kind": kind}), facts, text)
        return Change(entry, game, begins_game=True, moment=Moment.begin(request.get("id")))

    def tap(self, request: Json) -> Change | None:
        key = _tap_key(request)
        if key and self._journal.has(key):
            return None
        game_id = _game_id(request)
        if not isinstance(request.get("type"), str):
            raise Malformed('An action needs a `type`, such as "roll".')
        if self.game is None:
            raise Refusal("no-game", self.fault_text or "There is no game yet. Start a new game first.")
        if game_id not in (None, self.game.row.id):
            raise Refusal("other-game", "That was meant for another game.")
        self._moment.check(request)
        action = {name: value for name, value in request.items() if name not in ("id", "game", "seen")}
        given = Tap(*self._id_time_and_bits(), action, partial(self._journal.earlier_best, self.game.row.kind))
        try:
            change = _decide(self.game, given, key, "tap", action)
        except GameFault:
            self.fault_text = "Battlekeep went wrong, so the last tap did not count. The score is as it was."
            raise
        return msgspec.structs.replace(change, moment=Moment.begin(request.get("id")))

    def change_history(self, request: Json, readings: tuple[Reading, ...]) -> Change | None:
        key = _tap_key(request)
        if key and self._journal.has(key):
            return None
        asked = {name: value for name, value in request.items() if name != "id"}
        levels = SensorLevels(*self._id_time_and_bits(), readings)
        with self._journal.reading() as db:
            outcome = history.decide(db, asked, self.game, levels)
        if outcome is None:
            return None
        # Renaming and deleting are no part of play, so their entries are the hub's.
        source: Source = "tap" if outcome.reopens else "hub"
        entry = Entry(levels.id, key, levels.at, source, to_json(asked), outcome.facts, outcome.text)
        moment = Moment.begin(request.get("id")) if outcome.reopens else None
        return Change(entry, outcome.game, begins_game=outcome.reopens, moment=moment, edit=outcome.edit)

    def is_repeat(self, request: Json) -> bool:
        key = _tap_key(request)
        return key is not None and self._journal.has(key)

    def switched_off(self, request: Json) -> Change:
        """It is saved so that the same request, repeated after the next boot, leaves the table on."""
        entry_id, at, _ = self._id_time_and_bits()
        entry = Entry(entry_id, _tap_key(request), at, "hub", '{"type":"off"}', None, "The table was switched off.")
        return Change(entry, self.game)

    def sensor_event(self, heard: HeardEvent) -> Change:
        """Every event is saved, scored or not. Otherwise its node would send it for ever."""
        key, event = heard.key, heard.event
        entry_id, at, bits = self._id_time_and_bits()
        happened_at = self.timeline.from_clock(heard.happened_at)
        stored = event_input(heard.node, event.input, event.kind, happened_at)
        node, name, spec = heard.judged_as or (heard.node, event.input, None)
        if spec is None:
            why = f"the table file has no input {event.input} on {node}."
        elif not spec.enabled:
            why = f"{event.input} is switched off."
        elif spec.button == "power":
            why = "it is the power button."
        elif self.game is None:
            why = "the game could not be opened." if self.fault_text else "there is no game yet."
        else:
            given = SensorEvent(entry_id, at, bits, node, name, spec, event.kind, happened_at, heard.is_latest)
            try:
                return _decide(self.game, given, key, "sensor", stored)
            except GameFault as fault:
                why = f"Battlekeep went wrong judging {event.input}. If that was a hit, tap the figure."
                self._report(fault, why)
        return Change(Entry(entry_id, key, at, "sensor", to_json(stored), None, f"Not scored: {why}"), self.game)

    def sensor_levels(self, readings: tuple[Reading, ...]) -> Change | None:
        """Saved only if they lead to facts, so an idle table writes nothing."""
        if self.game is None:
            return None
        try:
            levels = SensorLevels(*self._id_time_and_bits(), readings)
            change = _decide(self.game, levels, None, "hub", {"type": "survey"})
        except GameFault as fault:
            # Levels come every second, and must neither fill the log nor hide a message about a hit.
            if not self.fault_text:
                self._report(fault, "Battlekeep went wrong checking the sensors. Check the score against the table.")
            return None
        return change if change.entry.facts else None

    def hub_started(self) -> Change | None:
        """Tells a game whose clock was running how long the hub was off. It must be saved before any other input."""
        if not (self._must_tell_of_start and self.game):
            return None
        try:
            given = HubStarted(*self._id_time_and_bits(), self.timeline.last_on_at)
            return _decide(self.game, given, None, "hub", {"type": "started"})
        except GameFault as fault:
            self._must_tell_of_start = False
            self._report(fault, "Battlekeep went wrong stopping the clock, so it ran on while the hub was off.")
            return None

    def seconds_to_tick(self) -> float | None:
        if self._must_tell_of_start:
            return 0
        tick_at = self.game.tick_at if self.game else None
        return None if tick_at is None else (tick_at - self.timeline.now()) / 1000

    def tick_if_due(self) -> Change | None:
        game = self.game
        if game is None or game.tick_at is None or game.tick_at > self.timeline.now():
            return None
        try:
            change = _decide(game, Tick(*self._id_time_and_bits()), None, "hub", {"type": "tick"})
            if change.game and (change.game.tick_at, change.game.state) == (game.tick_at, game.state):
                raise GameFault("a tick changed nothing, so it would be due for ever")
        except GameFault as fault:
            # Later inputs would be judged as if the timer had not run out, so play cannot go on.
            self.game = None
            self._report(fault, GAME_IS_CLOSED)
            return None
        return change

    def _id_time_and_bits(self) -> tuple[int, int, int]:
        """The fields that every Input begins with."""
        return self._last_entry_id + 1, self.timeline.now(), secrets.randbits(64)

    def _report(self, fault: GameFault, text: str) -> None:
        log.error("%s", text, exc_info=fault)
        self.fault_text = text


def _decide(game: CurrentGame, given: Input, key: str | None, source: Source, stored: Json) -> Change:
    after, facts, text, revisions = game.decide(given)
    # A press of the Roll or Miss button is a player's action, unless it did nothing.
    pressed = isinstance(given, SensorEvent) and given.spec.button and facts
    moment = Moment.begin() if pressed or after.whose_turn != game.whose_turn else None
    entry = Entry(given.id, key, given.at, source, to_json(stored), facts, text)
    return Change(entry, after, revisions=revisions, moment=moment, given=given)


def _start_and_day(now: object) -> tuple[str, str]:
    """A new game's start in UTC, and the players' own date. A Pi with no internet knows neither, so a tablet says."""
    with suppress(ValueError, OverflowError):
        local = datetime.now().astimezone() if now is None else datetime.fromisoformat(str(now))
        if local.tzinfo:
            started = local.astimezone(UTC).isoformat(timespec="seconds").replace("+00:00", "Z")
            return started, local.date().isoformat()
    raise Malformed('`now` must be a date and time with its offset from UTC, such as "2027-01-02T19:30:00+01:00".')


def _game_id(request: Json) -> int | None:
    game_id = request.get("game")
    if game_id is not None and type(game_id) is not int:
        raise Malformed("`game` must be a game's number.")
    return game_id


def _tap_key(request: Json) -> str | None:
    request_id = request.get("id")
    if request_id is None:
        return None
    if type(request_id) not in (str, int) or not 0 < len(str(request_id)) <= MAX_ID_LENGTH:
        raise Malformed(f"`id` must be a whole number, or text of 1 to {MAX_ID_LENGTH} characters.")
    return f"tap:{request_id}"


class Timeline:
    """The time that games see, in milliseconds. It never goes back, and ignores the date.

    It is the machine's uptime plus an offset. After a reboot, the offset is when the hub was last known to be on.
    """

    def __init__(self, clock: Clock, journal: Journal) -> None:
        self._clock, self._journal = clock, journal
        # If the saved offset is unreadable, this start counts as a reboot.
        boot_id, self._booted_at = "", 0
        with suppress(msgspec.MsgspecError):
            boot_id, self._booted_at = msgspec.json.decode(journal.meta("timeline"), type=tuple[str, int])
        _, self.last_on_at = journal.last_entry()
        with suppress(msgspec.MsgspecError):
            self.last_on_at = max(self.last_on_at, msgspec.json.decode(journal.meta("last_on_at"), type=int))
        if boot_id != clock.boot_id or self.now() < self.last_on_at:
            self._booted_at = self.last_on_at
            journal.set_meta_with_next_write("timeline", to_json((clock.boot_id, self.last_on_at)))

    def note_hub_is_on(self) -> None:
        """Call this often while a game's clock runs, so that little of its time is lost if the hub is killed."""
        if (now := self.now()) - self.last_on_at >= NOTE_HUB_IS_ON_EVERY_MS:
            self._journal.write_meta("last_on_at", str(now))
            self.last_on_at = now

    def now(self) -> int:
        return self._booted_at + int(self._clock.now() * 1000)

    def from_clock(self, uptime_s: float | None) -> int | None:
        """None for a time before this boot, since nobody knows how long the machine was off."""
        return None if uptime_s is None or uptime_s < 0 else self._booted_at + int(uptime_s * 1000)
