"""The hub's one connection that writes. When a write returns, it is on the disk."""

import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from msgspec.structs import astuple

from battlekeep_hub.games.contract import Contest, Revision, Summary
from battlekeep_hub.journal import bests, schema, sittings, standings
from battlekeep_hub.journal.migration import migrate, migrate_in_memory
from battlekeep_hub.journal.replay import CurrentGame, GameFault, current_row, summarise
from battlekeep_hub.journal.schema import Damaged, Entry, GameRow, NotSaved, classify, plain_errors, to_json

# A larger journal would hold up the start. It is checked with each backup, on the backups' thread.
CHECKED_AT_START_BYTES = 2 * 1024 * 1024
APPEND = "INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?)"
SET_META = "INSERT OR REPLACE INTO meta VALUES (?, ?)"

Edit = Callable[[sqlite3.Connection], None]
"""A change to earlier games, which is saved with an entry."""


class Journal:
    """Raises Damaged or NotSaved, never SQLite's own errors. On a disk that takes no writes it still reads."""

    def __init__(self, path: Path, check_in_full: bool = False) -> None:
        self.path = path
        self._meta: dict[str, str] = {}
        self._unsaved_meta: dict[str, str] = {}
        self._writable = self._migrated = False
        with plain_errors():
            found = self._inspect(check_in_full)
            try:
                self._db = schema.open_to_write(path)
                self._writable = True
            except sqlite3.Error as error:
                if not found or isinstance(classify(error), Damaged):
                    raise
                self._db = schema.open_untouched(path)
            try:
                migrate_in_memory(self._db)
            except BaseException:
                self._db.close()
                raise

    def _inspect(self, check_in_full: bool) -> bool:
        """Whether a journal exists. This only reads, since the file may be damaged or from a newer release."""
        if not self.path.exists():
            return False
        with closing(schema.open_untouched(self.path)) as db:
            found = schema.format_of(db, self.path)
        if check_in_full or self.path.stat().st_size <= CHECKED_AT_START_BYTES:
            schema.verify(self.path)
        return found > 0

    def close(self) -> None:
        self._db.close()

    def load_current_game(self) -> CurrentGame | GameFault | None:
        with plain_errors():
            row = current_row(self._db, self.path)
            try:
                return CurrentGame.stored(self._db, row) if row else None
            except GameFault as fault:
                return fault

    def next_game_id(self) -> int:
        with plain_errors():
            return int(self._db.execute("SELECT ifnull(max(game), 0) + 1 FROM sittings").fetchone()[0])

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        with plain_errors():
            yield self._db

    def last_entry(self) -> tuple[int, int]:
        with plain_errors():
            return schema.last_entry(self._db)

    def verify(self) -> None:
        with plain_errors():
            schema.verify_open(self._db)

    def records_with_zeros(self) -> int:
        """How many stored values are damaged by zero bytes, which JSON never has. SQLite's own check misses them."""
        with suppress(sqlite3.Error):
            (count,) = self._db.execute(
                "SELECT count(*) FROM (SELECT facts AS json FROM entries UNION ALL SELECT input FROM entries"
                " UNION ALL SELECT text FROM entries UNION ALL SELECT setup FROM games"
                " UNION ALL SELECT summary FROM games) WHERE instr(CAST(json AS BLOB), x'00')"
            ).fetchone()
            return int(count)
        return 0

    def holds(self, entry_id: int, at: int) -> bool:
        with plain_errors():
            return bool(self._db.execute("SELECT 1 FROM entries WHERE id = ? AND at = ?", (entry_id, at)).fetchone())

    def earlier_best(self, kind: str, contest: Contest, name: str) -> int | None:
        """None if there is none, or if it cannot be read: a game can be played without it."""
        with suppress(sqlite3.Error):
            return bests.earlier_best(self._db, kind, contest, name)
        return None

    def has(self, key: str) -> bool:
        with plain_errors():
            return self._db.execute("SELECT 1 FROM entries WHERE key = ?", (key,)).fetchone() is not None

    def meta(self, key: str) -> str:
        """A stored value that the hub can do without, or "" if it is missing or unreadable."""
        with suppress(sqlite3.Error, UnicodeError):
            for (value,) in self._db.execute("SELECT CAST(value AS TEXT) FROM meta WHERE key = ?", (key,)).fetchall():
                return value or ""
        return ""

    def set_meta_with_next_write(self, key: str, value: str) -> None:
        if self._meta.get(key) != value:
            self._meta[key] = self._unsaved_meta[key] = value

    def write_meta(self, key: str, value: str) -> None:
        self.set_meta_with_next_write(key, value)
        with self._transaction():
            pass

    def migrate_if_possible(self) -> None:
        """If the file cannot be migrated now, it is migrated before the first write."""
        with suppress(NotSaved), self._transaction():
            pass

    def append(
        self, entry: Entry, revisions: Sequence[Revision] = (), meta: Mapping[str, str] = {}, edit: Edit | None = None
    ) -> None:
        """`meta` and `edit` are saved with the entry, or not at all."""
        with self._transaction() as db:
            if edit:
                edit(db)
            for revision in revisions:
                _revise(db, revision, entry.id)
            db.execute(APPEND, entry.columns())
            db.executemany(SET_META, meta.items())

    def begin_game(
        self, row: GameRow, entry: Entry, previous: CurrentGame | None, meta: Mapping[str, str] = {}
    ) -> None:
        """Make a new or a reopened game the current one. Each other game gets its summary, unless its code fails."""
        with self._transaction() as db:
            replaced = sittings.current_row(db)
            for earlier in schema.games_without_summary(db):
                summary = None
                # An old game's unreadable facts must not block every new game.
                with suppress(Damaged), plain_errors():
                    summary = summarise(db, earlier, previous)
                if summary:
                    _store_summary(db, earlier, summary, is_newest=earlier == replaced)
            db.execute("INSERT OR REPLACE INTO games VALUES (?, ?, ?, ?, ?, ?, ?)", astuple(row))
            db.execute("INSERT INTO sittings VALUES (?, ?)", (entry.id, row.id))
            db.execute(APPEND, entry.columns())
            db.executemany(SET_META, meta.items())

    def try_a_write(self) -> None:
        """Write more than any entry needs, to learn whether there is room again."""
        with self._transaction() as db:
            db.execute("INSERT OR REPLACE INTO meta VALUES ('probe', randomblob(32768))")

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            if not self._writable:
                self._db.close()
                self._db, self._writable = schema.open_to_write(self.path), True
                migrate_in_memory(self._db)
            if not self._migrated:
                migrate(self._db, self.path)
                self._migrated = True
            with self._db as db:
                db.execute("BEGIN IMMEDIATE")
                if self._unsaved_meta:
                    db.executemany(SET_META, self._unsaved_meta.items())
                yield db
        except sqlite3.Error as error:
            # SQLite stays read-only on a file that it opened read-only, so the next write must open it afresh.
            # After any other failure it stays open, since reopening could bring back a commit whose sync had failed.
            if not self._writable or getattr(error, "sqlite_errorname", "").startswith("SQLITE_READONLY"):
                self._db.close()
                self._writable = False
                with suppress(sqlite3.Error):
                    self._db = schema.open_to_read(self.path)
                    migrate_in_memory(self._db)
            raise classify(error) from error
        self._unsaved_meta.clear()


def delete_game(db: sqlite3.Connection, row: GameRow) -> None:
    """Its entries are emptied, but keep their keys, so that a tap or an event that comes again is still a repeat."""
    for first, end, _ in sittings.of_game(db, row):
        db.execute("UPDATE entries SET facts = NULL, text = '' WHERE id >= ? AND id < ?", (first, end))
        db.execute("DELETE FROM revisions WHERE entry >= ? AND entry < ?", (first, end))
    db.execute("DELETE FROM renamings WHERE game = ?", (row.id,))
    db.execute("DELETE FROM games WHERE id = ?", (row.id,))
    db.execute(
        "DELETE FROM remembered WHERE NOT EXISTS (SELECT 1 FROM games WHERE games.kind = remembered.kind"
        " AND (instr(setup, json_quote(key)) OR instr(summary, json_quote(key))))"
    )
    standings.count_again(db)


def _revise(db: sqlite3.Connection, revision: Revision, revised_by: int) -> None:
    """Finds the entry of the hit, searching back no further than the hit's time, and stores its new text."""
    at = revision.happened_at
    timed, untimed = (to_json(schema.event_input(revision.node, revision.input, "hit", when)) for when in (at, None))
    found = db.execute(
        "SELECT id, at FROM entries WHERE at < ?1 OR json_remove(input, '$.given') = ?2"
        " OR (at = ?1 AND json_remove(input, '$.given') = ?3) ORDER BY id DESC LIMIT 1",
        (at, timed, untimed),
    ).fetchone()
    if found and found[1] >= at:
        text = schema.text_to_column(revision.text)
        db.execute("INSERT OR REPLACE INTO revisions VALUES (?, ?, ?)", (found[0], revised_by, text))


def _store_summary(db: sqlite3.Connection, row: GameRow, summary: Summary, is_newest: bool) -> None:
    db.execute("UPDATE games SET summary = ? WHERE id = ?", (to_json(summary), row.id))
    db.executemany(
        f"INSERT OR {'REPLACE' if is_newest else 'IGNORE'} INTO remembered VALUES (?, ?, ?)",
        [(row.kind, key, to_json(value)) for key, value in summary.remember.items()],
    )
    standings.store_game(db, row.kind, summary)
