"""Runs a game's code on what the journal stores, and tells a fault in that code from damage to the file."""

import logging
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import reduce
from pathlib import Path
from typing import Any, Self

import msgspec

from battlekeep_hub.games import KINDS, game_of
from battlekeep_hub.games.contract import Game, Input, Refusal, Revision, Summary, Tap
from battlekeep_hub.journal.schema import GameRow, stored_facts, to_json, too_new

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


class CurrentGame(msgspec.Struct, frozen=True):
    """The newest game's state, with its view and deadline already worked out."""

    row: GameRow
    rules: Game[Any, Any]
    state: Any
    view: msgspec.Raw
    is_over: bool
    tick_at: int | None
    clock_is_running: bool
    whose_turn: object
    """The view's `turn` and `player`, which change when the turn passes."""

    @classmethod
    def load(cls, row: GameRow, facts: Sequence[str] = ()) -> Self:
        state = _fold(row, facts)
        with game_code():
            return cls._with_state(row, game_of(row.kind), state)

    def decide(self, given: Input) -> tuple[Self, str | None, str, Sequence[Revision]]:
        """The game after this input, the facts as JSON if there are any, the text for the log, and any revisions."""
        with game_code(allow=Refusal if isinstance(given, Tap) else ()):
            decision = self.rules.decide(self.state, given)
        if not decision.facts:
            return self, None, decision.text, decision.revisions
        with game_code():
            state = reduce(self.rules.apply, decision.facts, self.state)
            after = self._with_state(self.row, self.rules, state)
            return after, to_json(decision.facts), decision.text, decision.revisions

    @classmethod
    def _with_state(cls, row: GameRow, rules: Game[Any, Any], state: Any) -> Self:
        view = {"id": row.id, "kind": row.kind, **rules.view(state)}
        tick_at = None if (deadline := rules.deadline(state)) is None else int(deadline)
        encoded, clock_is_running = msgspec.Raw(msgspec.json.encode(view)), (view.get("clock") or {}).get("running")
        whose_turn = view.get("turn"), view.get("player")
        return cls(row, rules, state, encoded, view["phase"] == "over", tick_at, bool(clock_is_running), whose_turn)


def newest_row(db: sqlite3.Connection, path: Path) -> GameRow | None:
    found = db.execute("SELECT * FROM games ORDER BY id DESC LIMIT 1").fetchone()
    if found and GameRow(*found).kind not in KINDS:
        raise too_new(path)
    return GameRow(*found) if found else None


def summarise(db: sqlite3.Connection, row: GameRow, current: CurrentGame | None = None) -> Summary | None:
    """A game's summary from its facts, or None if its code goes wrong. `current` saves replaying that game."""
    try:
        state = current.state if current and current.row.id == row.id else _fold(row, stored_facts(db, row))
        with game_code():
            # Through JSON, so that a summary which could not be stored and read back counts as a fault too.
            return msgspec.json.decode(to_json(game_of(row.kind).summary(state)), type=Summary)
    except GameFault as fault:
        log.warning("Battlekeep went wrong working out the result of game %d: %s", row.id, fault)
        return None


def _fold(row: GameRow, facts: Sequence[str]) -> Any:
    try:
        with game_code():
            rules = game_of(row.kind)
            decode = msgspec.json.Decoder(list[rules.fact_type]).decode  # type: ignore[name-defined]
            state = rules.new(msgspec.json.decode(row.setup), row.at)
            return reduce(rules.apply, (fact for stored in facts for fact in decode(stored)), state)
    except GameFault:
        # Text that is not JSON at all is damage, and raises DecodeError here. JSON that the game cannot use is not.
        for stored in (row.setup, *facts):
            msgspec.json.decode(str(stored))
        raise
