"""Which entries belong to which game. A sitting runs from a game's start, or its reopening, up to the next sitting."""

import sqlite3
from collections.abc import Iterator
from typing import NamedTuple

from battlekeep_hub.journal.schema import LAST_ID, Damaged, GameRow, game_row


class Sitting(NamedTuple):
    first_entry: int
    end_entry: int
    """The first entry that is not its own."""
    ended_at: int | None
    """None for the current game's present sitting."""


def of_game(db: sqlite3.Connection, row: GameRow) -> list[Sitting]:
    """Oldest first."""
    rows = db.execute(
        "SELECT first_entry, ifnull(end_entry, ?), at FROM (SELECT first_entry,"
        " (SELECT min(first_entry) FROM sittings WHERE first_entry > own.first_entry) AS end_entry"
        " FROM sittings AS own WHERE game = ?) LEFT JOIN entries ON id = end_entry ORDER BY first_entry",
        (LAST_ID, row.id),
    ).fetchall()
    if not rows:
        raise Damaged(f"game {row.id} has no entries")
    return [Sitting(*each) for each in rows]


def current_row(db: sqlite3.Connection) -> GameRow | None:
    """The game that was started or reopened last."""
    last = db.execute("SELECT game FROM sittings ORDER BY first_entry DESC LIMIT 1").fetchone()
    row = game_row(db, last[0]) if last else None
    if last and not row:
        raise Damaged(f"game {last[0]} is missing")
    return row


class StoredFacts:
    """A JSON list of facts for each of the game's entries that has any. Each pass over them reads them afresh."""

    def __init__(self, db: sqlite3.Connection, row: GameRow) -> None:
        self._db, self._sittings = db, of_game(db, row)

    def __iter__(self) -> Iterator[str]:
        query = "SELECT facts FROM entries WHERE id >= ? AND id < ? AND facts IS NOT NULL ORDER BY id"
        return (facts for first, end, _ in self._sittings for (facts,) in self._db.execute(query, (first, end)))


def stored_facts(db: sqlite3.Connection, row: GameRow) -> list[str]:
    return list(StoredFacts(db, row))
