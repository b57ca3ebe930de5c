"""Runs a game's code on what the journal stores, and tells a fault in that code from damage to the file."""

import logging
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import reduce
from itertools import chain
from pathlib import Path
from typing import Any, Self

import msgspec

from battlekeep_hub.games import KINDS, game_of
from battlekeep_hub.games.contract import Decision, Game, Input, Json, Refusal, Summary, Tap
from battlekeep_hub.journal import sittings
from battlekeep_hub.journal.renaming import Renaming, renamings_of, reworded
from battlekeep_hub.journal.schema import GameRow, from_json, to_json, too_new
from battlekeep_hub.language.catalogue import ENGLISH, Language
from battlekeep_hub.language.text import from_stored

log = logging.getLogger(__name__)


class GameFault(Exception):
    """A game's code went wrong. That is no reason to change or replace the journal."""


@contextmanager
def game_code(allow: type[Exception] | tuple[()] = ()) -> Iterator[None]:
    """Goes around every call into a game. Whatever that raises, except `allow`, becomes a GameFault."""
    try:
        yield
    except Exception as error:
        if isinstance(error, allow):
            raise
        raise GameFault(repr(error)) from error


class Past(msgspec.Struct, frozen=True):
    """What has been done to a game from the History page. The sentences in its facts know nothing of that."""

    renamings: tuple[Renaming, ...] = ()
    reopened_by: int = 0

    def after(self, renaming: Renaming) -> Self:
        return msgspec.structs.replace(self, renamings=(*self.renamings, renaming))

    def shown_in(self, view: Json) -> Json:
        """The view with today's names in its undo and calls. Earlier calls are late, so none is spoken again."""
        last_change = max(self.reopened_by, self.renamings[-1].entry if self.renamings else 0)
        if not last_change:
            return view

        def renamed(said: Json) -> Json:
            return said | {"text": reworded(said["text"], said["id"], self.renamings)}

        calls = [renamed(call) | {"late": True} if call["id"] < last_change else call for call in view["calls"]]
        return view | {"undo": view["undo"] and renamed(view["undo"]), "calls": calls}


class CurrentGame(msgspec.Struct, frozen=True):
    """The current game's state, with its view and deadline already worked out."""

    row: GameRow
    past: Past
    rules: Game[Any, Any]
    state: Any
    view: msgspec.Raw
    """In English."""
    untranslated_view: Json
    is_over: bool
    tick_at: int | None
    clock_is_running: bool
    whose_turn: object
    """The view's `turn` and `player`, which change when the turn passes."""

    @classmethod
    def load(cls, row: GameRow, facts: Iterable[str] = (), past: Past | None = None) -> Self:
        state = _fold(row, facts)
        with game_code():
            return cls._with_state(row, past or Past(), game_of(row.kind), state)

    @classmethod
    def stored(cls, db: sqlite3.Connection, row: GameRow, reopened_by: int = 0) -> Self:
        for sitting in sittings.of_game(db, row)[1:]:
            reopened_by = max(reopened_by, sitting.first_entry)
        return cls.load(row, sittings.StoredFacts(db, row), Past(tuple(renamings_of(db, row.id)), reopened_by))

    def view_in(self, language: Language) -> msgspec.Raw:
        return self.view if language is ENGLISH else msgspec.Raw(language.encode(self.untranslated_view))

    def decide(self, given: Input) -> tuple[Self, str | None, Decision[Any]]:
        """The game after this input, the facts as JSON if there are any, and the whole decision."""
        with game_code(allow=Refusal if isinstance(given, Tap) else ()):
            decision = self.rules.decide(self.state, given)
        if not decision.facts:
            return self, None, decision
        with game_code():
            state = reduce(self.rules.apply, decision.facts, self.state)
            after = self._with_state(self.row, self.past, self.rules, state)
            return after, to_json(decision.facts), decision

    @classmethod
    def _with_state(cls, row: GameRow, past: Past, rules: Game[Any, Any], state: Any) -> Self:
        view = {"id": row.id, "kind": row.kind, **past.shown_in(rules.view(state))}
        tick_at = None if (deadline := rules.deadline(state)) is None else int(deadline)
        encoded, clock_is_running = msgspec.Raw(ENGLISH.encode(view)), (view.get("clock") or {}).get("running")
        whose_turn = view.get("turn"), view.get("player")
        is_over = view["phase"] == "over"
        return cls(row, past, rules, state, encoded, view, is_over, tick_at, bool(clock_is_running), whose_turn)


def current_row(db: sqlite3.Connection, path: Path) -> GameRow | None:
    row = sittings.current_row(db)
    if row and row.kind not in KINDS:
        raise too_new(path)
    return row


def summarise(db: sqlite3.Connection, row: GameRow, current: CurrentGame | None = None) -> Summary | None:
    """A game's summary from its facts, or None if its code goes wrong. `current` saves replaying that game."""
    try:
        state = current.state if current and current.row == row else _fold(row, sittings.StoredFacts(db, row))
        with game_code():
            # Through JSON, so that a summary which could not be stored and read back counts as a fault too.
            return from_json(to_json(game_of(row.kind).summary(state)), Summary)
    except GameFault as fault:
        log.warning("Battlekeep went wrong working out the result of game %d: %s", row.id, fault)
        return None


def _fold(row: GameRow, facts: Iterable[str]) -> Any:
    try:
        # The facts are read as they are folded, and a failure to read is no fault of the game's.
        with game_code(allow=sqlite3.Error):
            rules = game_of(row.kind)
            decode = msgspec.json.Decoder(list[rules.fact_type], dec_hook=from_stored).decode  # type: ignore[name-defined]
            state = rules.new(msgspec.json.decode(row.setup), row.at)
            return reduce(rules.apply, (fact for stored in facts for fact in decode(stored)), state)
    except GameFault:
        # Text that is not JSON at all is damage, and raises DecodeError here. JSON that the game cannot use is not.
        for stored in chain([row.setup], facts):
            msgspec.json.decode(str(stored))
        raise
