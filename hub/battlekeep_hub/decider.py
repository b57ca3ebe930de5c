"""Asks the current game what each input leads to, and returns that as a Change for the hub to save."""

import logging
import secrets
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial

import msgspec

from battlekeep_common.system.version import VERSION
from battlekeep_hub import history
from battlekeep_hub.games import KINDS, game_of
from battlekeep_hub.games.contract import (
    HubStarted,
    Input,
    Json,
    Malformed,
    News,
    Reading,
    Refusal,
    SensorEvent,
    SensorLevels,
    Tap,
    Tick,
)
from battlekeep_hub.journal.given import with_given
from battlekeep_hub.journal.replay import CurrentGame, GameFault, game_code
from battlekeep_hub.journal.schema import Entry, GameRow, Source, event_input, to_json
from battlekeep_hub.language.text import tr
from battlekeep_hub.moment import Moment
from battlekeep_hub.nodes.intake import HeardEvent
from battlekeep_hub.store import Change, Store

log = logging.getLogger(__name__)

MAX_ID_LENGTH = 128
GAME_IS_CLOSED = tr(
    "Battlekeep went wrong and cannot open the last game, but it is safe. History and New game still work."
)


class Decider:
    """Reads the store, and never writes. None in place of a Change means that there is nothing to save.

    A Change already holds the new state, deadline and view, so an input that breaks one of them is never saved.
    """

    def __init__(self, store: Store) -> None:
        self._store = store
        self._fault_text: str | None = None

    @property
    def fault_text(self) -> str | None:
        """What the tablet says about a fault in a game's code, until a tap or a new game succeeds."""
        return GAME_IS_CLOSED if self._store.game_is_closed else self._fault_text

    def is_repeat(self, request: Json) -> bool:
        """Whether a request with this `id` has been saved already."""
        key = _tap_key(request)
        return key is not None and self._store.journal.has(key)

    def new_game(self, request: Json, table: Json, readings: tuple[Reading, ...]) -> Change | None:
        if self.is_repeat(request):
            return None
        kind, current = request.get("kind"), self._store.game
        if kind not in KINDS:
            raise Malformed(f"Choose a kind of game: {', '.join(KINDS)}.", "unknown-kind")
        if "game" in request and _game_id(request) != (current.row.id if current else None):
            raise Refusal("other-game", tr("Somebody else has already started a new game."))
        self._store.moment.check(request)
        started, day = _start_and_day(request.get("now"))
        with game_code(allow=Refusal):
            rules = game_of(kind)
            setup = to_json(rules.setup(request.get("players"), request.get("options"), table) | {"day": day})
        levels = SensorLevels(*self._id_time_and_bits(), readings)
        row = GameRow(self._store.journal.next_game_id(), kind, started, levels.at, setup, levels.id)
        game, facts = CurrentGame.load(row), None
        # The game can begin without its sensors' levels. A node's next status brings them, and reports the fault.
        with suppress(GameFault):
            game, facts, _ = game.decide(levels)
        self._fault_text = None
        text = tr("A new game of {title}.", title=rules.title)
        stored = with_given({"kind": kind, "version": VERSION}, levels)
        entry = Entry(levels.id, _tap_key(request), levels.at, "tap", stored, facts, text)
        # A game with sensors waits for Start. Any other is being played from now.
        news = [] if rules.has_sensors else [News("start", None, tr("{title} has begun.", title=rules.title))]
        return Change(entry, game, begins_game=True, moment=Moment.begin(request.get("id")), news=news)

    def tap(self, request: Json) -> Change | None:
        if self.is_repeat(request):
            return None
        game, game_id = self._store.game, _game_id(request)
        if not isinstance(request.get("type"), str):
            raise Malformed('An action needs a `type`, such as "roll".')
        if game is None:
            raise Refusal("no-game", self.fault_text or tr("There is no game yet. Start a new game first."))
        if game_id not in (None, game.row.id):
            raise Refusal("other-game", tr("That was meant for another game."))
        self._store.moment.check(request)
        action = {name: value for name, value in request.items() if name not in ("id", "game", "seen")}
        given = Tap(*self._id_time_and_bits(), action, partial(self._store.journal.earlier_best, game.row.kind))
        try:
            change = _decide(game, given, _tap_key(request), "tap", action)
        except GameFault:
            self._fault_text = tr("Battlekeep went wrong, so the last tap did not count. The score is as it was.")
            raise
        self._fault_text = None
        return msgspec.structs.replace(change, moment=Moment.begin(request.get("id")))

    def pause(self) -> Change | None:
        """As a tap on Pause. None if there is no game in play."""
        with suppress(Refusal, GameFault):
            return self.tap({"type": "pause"})
        return None

    def change_history(self, request: Json, readings: tuple[Reading, ...]) -> Change | None:
        if self.is_repeat(request):
            return None
        asked = {name: value for name, value in request.items() if name != "id"}
        levels = SensorLevels(*self._id_time_and_bits(), readings)
        with self._store.journal.reading() as db:
            outcome = history.decide(db, asked, self._store.game, levels)
        if outcome is None:
            return None
        # Renaming and deleting are no part of play, so their entries are the hub's.
        source: Source = "tap" if outcome.reopens else "hub"
        stored = with_given(asked, *outcome.given)
        entry = Entry(levels.id, _tap_key(request), levels.at, source, stored, outcome.facts, outcome.text)
        moment = Moment.begin(request.get("id")) if outcome.reopens else None
        return Change(entry, outcome.game, begins_game=outcome.reopens, moment=moment, edit=outcome.edit)

    def switched_off(self, request: Json) -> Change:
        """It is saved so that the same request, repeated after the next boot, leaves the table on."""
        entry_id, at, _ = self._id_time_and_bits()
        entry = Entry(entry_id, _tap_key(request), at, "hub", '{"type":"off"}', None, tr("The table was switched off."))
        return Change(entry, self._store.game)

    def sensor_event(self, heard: HeardEvent) -> Change:
        """Every event is saved, scored or not. Otherwise its node would send it for ever."""
        game, key, event = self._store.game, heard.key, heard.event
        entry_id, at, bits = self._id_time_and_bits()
        happened_at = self._store.timeline.from_clock(heard.happened_at)
        stored = event_input(heard.node, event.input, event.kind, happened_at)
        node, name, spec = heard.judged_as or (heard.node, event.input, None)
        given = None
        if spec is None:
            why = tr("Not scored: the table file has no input {input} on {node}.", input=event.input, node=node)
        elif not spec.enabled:
            why = tr("Not scored: {input} is switched off.", input=event.input)
        elif spec.button == "power":
            why = tr("Not scored: it is the power button.")
        elif game is None:
            why = (
                tr("Not scored: the game could not be opened.")
                if self._store.game_is_closed
                else tr("Not scored: there is no game yet.")
            )
        else:
            given = SensorEvent(entry_id, at, bits, node, name, spec, event.kind, happened_at, heard.is_latest)
            try:
                return _decide(game, given, key, "sensor", stored)
            except GameFault as fault:
                why = tr("Battlekeep went wrong judging {input}. If that was a hit, tap the figure.", input=event.input)
                self._report(fault, why)
                why = tr("Not scored: {reason}", reason=why)
        saved = with_given(stored, given) if given else to_json(stored)
        return Change(Entry(entry_id, key, at, "sensor", saved, None, why), game)

    def sensor_levels(self, readings: tuple[Reading, ...]) -> Change | None:
        """Saved only if they lead to facts, so an idle table writes nothing."""
        if (game := self._store.game) is None:
            return None
        try:
            change = _decide(game, SensorLevels(*self._id_time_and_bits(), readings), None, "hub", {"type": "survey"})
        except GameFault as fault:
            # Levels come every second. Reporting each fault would fill the log, and hide any message about a hit.
            if not self._fault_text:
                self._report(
                    fault, tr("Battlekeep went wrong checking the sensors. Check the score against the table.")
                )
            return None
        return change if change.entry.facts else None

    def hub_started(self) -> Change | None:
        """Tells a game whose clock was running how long the hub was off."""
        if not ((game := self._store.game) and self._clock_ran_while_off()):
            return None
        given, stored = HubStarted(*self._id_time_and_bits(), self._store.timeline.last_on_at), {"type": "started"}
        try:
            return _decide(game, given, None, "hub", stored)
        except GameFault as fault:
            self._report(fault, tr("Battlekeep went wrong stopping the clock, so it ran on while the hub was off."))
            return Change(Entry(given.id, None, given.at, "hub", with_given(stored, given), None, ""), game)

    def seconds_to_tick(self) -> float | None:
        """How soon `hub_started` or `tick_if_due` has something to save. None if no timer runs."""
        if self._clock_ran_while_off():
            return 0
        tick_at = self._store.game.tick_at if self._store.game else None
        return None if tick_at is None else (tick_at - self._store.timeline.now()) / 1000

    def tick_if_due(self) -> Change | None:
        """Raises GameFault if the game's code goes wrong."""
        game = self._store.game
        if game is None or game.tick_at is None or game.tick_at > self._store.timeline.now():
            return None
        change = _decide(game, Tick(*self._id_time_and_bits()), None, "hub", {"type": "tick"})
        if change.game and (change.game.tick_at, change.game.state) == (game.tick_at, game.state):
            raise GameFault("a tick changed nothing, so it would be due for ever")
        return change

    def _clock_ran_while_off(self) -> bool:
        return bool(self._store.is_just_opened and self._store.game and self._store.game.clock_is_running)

    def _id_time_and_bits(self) -> tuple[int, int, int]:
        """The fields that every Input begins with."""
        return self._store.last_entry_id + 1, self._store.timeline.now(), secrets.randbits(64)

    def _report(self, fault: GameFault, text: str) -> None:
        log.error("%s", text, exc_info=fault)
        self._fault_text = text


def _decide(game: CurrentGame, given: Input, key: str | None, source: Source, stored: Json) -> Change:
    after, facts, decision = game.decide(given)
    # A press of the Roll or Miss button is a player's action, unless it did nothing.
    pressed = isinstance(given, SensorEvent) and given.spec.button and facts
    moment = Moment.begin() if pressed or after.whose_turn != game.whose_turn else None
    # Levels come every second, and are saved only if they lead to facts.
    saved = with_given(stored, given) if facts or not isinstance(given, SensorLevels) else ""
    entry = Entry(given.id, key, given.at, source, saved, facts, decision.text)
    return Change(entry, after, revisions=decision.revisions, moment=moment, news=decision.news)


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
