"""A game's log: a row for each of its entries that has a text. It is read in parts, since it can be of any length."""

import sqlite3
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import msgspec

from battlekeep_hub.games.contract import Json
from battlekeep_hub.journal import schema, sittings
from battlekeep_hub.journal.renaming import Renaming, renamings_of, reworded
from battlekeep_hub.journal.schema import GameRow
from battlekeep_hub.language.text import joined, tr

ROWS_READ_AT_ONCE = 100


class Part(NamedTuple):
    """The entries from `first` up to but not including `end`, all of one sitting."""

    first: int
    end: int
    zero_at: int
    """What the rows' `seconds` count from. It leaves out the time for which other games took this one's place."""


def oldest_first(db: sqlite3.Connection, game: GameRow) -> Iterator[Json]:
    """Reads the rows in batches, so that no query stays open while the caller sends them."""
    renamings = renamings_of(db, game.id)
    for part in _parts(db, game):
        while rows := _read(db, part, "ASC", ROWS_READ_AT_ONCE, renamings):
            part = part._replace(first=rows[-1]["id"] + 1)
            yield from rows


def newest_first(db: sqlite3.Connection, game: GameRow, before: int, limit: int) -> list[Json]:
    renamings = renamings_of(db, game.id)
    rows: list[Json] = []
    for part in reversed(_parts(db, game)):
        rows += _read(db, part._replace(end=min(part.end, before)), "DESC", limit - len(rows), renamings)
    return rows


def _parts(db: sqlite3.Connection, game: GameRow) -> list[Part]:
    parts, earlier_ms = [], 0
    # The present sitting has no end yet, and later entries may be another game's.
    next_entry = schema.last_entry(db)[0] + 1
    for first, end, ended_at in sittings.of_game(db, game):
        (began_at,) = db.execute("SELECT at FROM entries WHERE id >= ? LIMIT 1", (first,)).fetchone()
        parts.append(Part(first, min(end, next_entry), began_at - earlier_ms))
        earlier_ms += (ended_at or began_at) - began_at
    return parts


def _read(
    db: sqlite3.Connection, part: Part, order: Literal["ASC", "DESC"], limit: int, renamings: Sequence[Renaming]
) -> list[Json]:
    entries = db.execute(
        "SELECT id, at, source, input, entries.text, revised_by, revisions.text"
        " FROM entries LEFT JOIN revisions ON entry = id"
        f" WHERE id >= ? AND id < ? AND entries.text != '' ORDER BY id {order} LIMIT ?",
        (part.first, part.end, limit),
    )
    rows = []
    for entry_id, at, source, stored_input, written, revised_by, revised in entries:
        text = reworded(schema.text_from_column(written), entry_id, renamings)
        if source == "sensor":
            event = msgspec.json.decode(stored_input)
            text = tr("{input} on {node}: {ruling}", input=event.get("input"), node=event.get("node"), ruling=text)
        if revised:
            later = reworded(schema.text_from_column(revised), revised_by, renamings)
            text = joined([text, tr("Later: {ruling}", ruling=later)])
        rows.append({"id": entry_id, "seconds": (at - part.zero_at) / 1000, "source": source, "text": text})
    return rows
