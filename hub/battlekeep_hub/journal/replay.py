"""A game's state is a fold of its facts."""

import sqlite3
from functools import reduce
from typing import Any

import msgspec

from battlekeep_hub.games import KINDS, game_of
from battlekeep_hub.games.contract import Game, Json, Summary
from battlekeep_hub.journal.schema import Damaged, GameRow


class Playing(msgspec.Struct, frozen=True):
    row: GameRow
    rules: Game[Any, Any]
    state: Any

    @classmethod
    def begin(cls, row: GameRow) -> "Playing":
        rules = game_of(row.kind)
        return cls(row, rules, rules.new(msgspec.json.decode(row.setup), row.at))

    def after(self, facts: Any) -> "Playing":
        return Playing(self.row, self.rules, reduce(self.rules.apply, facts, self.state))

    def view(self) -> Json:
        return {"id": self.row.id, "kind": self.row.kind, **self.rules.view(self.state)}

    def summary(self) -> Summary:
        return self.rules.summary(self.state)


class UnknownKind(Exception):
    """A game that only a newer Battlekeep has."""


def replay_newest(db: sqlite3.Connection) -> Playing | None:
    found = db.execute("SELECT * FROM games ORDER BY id DESC LIMIT 1").fetchone()
    if found is None:
        return None
    row = GameRow(*found)
    if row.kind not in KINDS:
        raise UnknownKind(row.kind)
    fact_type = game_of(row.kind).fact_type
    decode = msgspec.json.Decoder(list[fact_type]).decode  # type: ignore[valid-type]
    stored = db.execute("SELECT facts FROM entries WHERE id >= ? AND facts IS NOT NULL ORDER BY id", (row.first_entry,))
    try:
        return Playing.begin(row).after(fact for (facts,) in stored for fact in decode(facts))
    except (msgspec.MsgspecError, LookupError, TypeError, ValueError) as error:
        raise Damaged(f"game {row.id} cannot be replayed: {error!r}") from error
