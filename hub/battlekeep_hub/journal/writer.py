"""The hub's one connection that writes. A method that returns has reached the disk."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from msgspec.structs import astuple

from battlekeep_hub.journal import schema
from battlekeep_hub.journal.replay import Playing, UnknownKind, replay_newest
from battlekeep_hub.journal.schema import Damaged, Entry, GameRow, classify, plain_errors, to_json

# A larger journal would hold up the start. It is checked off the scoring thread, with each backup.
CHECKED_AT_START_BYTES = 2 * 1024 * 1024
APPEND = "INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?)"


class Journal:
    """Raises Damaged or NotSaved, never SQLite's own errors. On a disk that takes no writes it still reads."""

    def __init__(self, path: Path, suspect: bool = False) -> None:
        self.path = path
        self._meta: dict[str, str] = {}
        self._unsaved_meta: dict[str, str] = {}
        self._writable = False
        with plain_errors():
            found = self._inspect(suspect)
            try:
                self._db = schema.open_to_write(path)
                self._writable = True
            except sqlite3.Error as error:
                if not found or isinstance(classify(error), Damaged):
                    raise
                self._db = schema.open_untouched(path)

    def _inspect(self, suspect: bool) -> bool:
        """Whether a journal is there. Nothing is written before it is known to be ours."""
        if not self.path.exists():
            return False
        with closing(schema.open_untouched(self.path)) as db:
            found = schema.format_of(db, self.path)
        if suspect or self.path.stat().st_size <= CHECKED_AT_START_BYTES:
            schema.verify(self.path)
        return found > 0

    def close(self) -> None:
        self._db.close()

    def resume(self) -> Playing | None:
        with plain_errors():
            try:
                return replay_newest(self._db)
            except UnknownKind:
                raise schema.too_new(self.path) from None

    def last_entry(self) -> tuple[int, int]:
        """Its id and time, or zeros."""
        with plain_errors():
            return schema.last_entry(self._db)

    def checkpoint(self) -> int | None:
        """Copy the WAL into the file, and return how many of its frames were sound, if the disk allows."""
        with suppress(sqlite3.Error):
            if self._writable:
                return int(self._db.execute("PRAGMA wal_checkpoint").fetchone()[1])
        return None

    def recent_events(self, key_prefix: str) -> list[tuple[str, str]]:
        """The rest of the key, and the input's name, of each such event among the latest entries."""
        with plain_errors():
            return self._db.execute(
                "SELECT substr(key, length(?1) + 1), json_extract(input, '$.input') FROM entries"
                " WHERE id > (SELECT max(id) - 500 FROM entries) AND substr(key, 1, length(?1)) = ?1",
                (key_prefix,),
            ).fetchall()

    def has(self, key: str) -> bool:
        with plain_errors():
            return self._db.execute("SELECT 1 FROM entries WHERE key = ?", (key,)).fetchone() is not None

    def meta(self, key: str) -> str:
        """A note that the hub can do without, or "" if it is missing or unreadable."""
        with suppress(sqlite3.Error, UnicodeError):
            for (value,) in self._db.execute("SELECT CAST(value AS TEXT) FROM meta WHERE key = ?", (key,)).fetchall():
                return value or ""
        return ""

    def set_meta_with_next_write(self, key: str, value: str) -> None:
        if self._meta.get(key) != value:
            self._meta[key] = self._unsaved_meta[key] = value

    def append(self, entry: Entry) -> None:
        with self._transaction() as db:
            db.execute(APPEND, astuple(entry))

    def begin_game(self, row: GameRow, entry: Entry, before: Playing | None) -> None:
        with self._transaction() as db:
            if before:
                _shelve(db, before)
            db.execute("INSERT INTO games VALUES (?, ?, ?, ?, ?, ?, ?)", astuple(row))
            db.execute(APPEND, astuple(entry))

    def probe(self) -> None:
        """Write more than any entry needs, to learn whether there is room again."""
        with self._transaction() as db:
            db.execute("INSERT OR REPLACE INTO meta VALUES ('probe', randomblob(32768))")

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            if not self._writable:
                self._db.close()
                self._db, self._writable = schema.open_to_write(self.path), True
            with self._db as db:
                db.execute("BEGIN IMMEDIATE")
                if self._unsaved_meta:
                    db.executemany("INSERT OR REPLACE INTO meta VALUES (?, ?)", self._unsaved_meta.items())
                yield db
        except sqlite3.Error as error:
            # SQLite stays read-only on a file that it opened read-only, so the next write must open it afresh.
            # After any other failure it must not: recovery could bring back a commit whose sync was refused.
            if not self._writable or getattr(error, "sqlite_errorname", "").startswith("SQLITE_READONLY"):
                self._db.close()
                self._writable = False
                with suppress(sqlite3.Error):
                    self._db = schema.open_to_read(self.path)
            raise classify(error) from error
        self._unsaved_meta.clear()


def _shelve(db: sqlite3.Connection, game: Playing) -> None:
    summary, kind = game.summary(), game.row.kind
    db.execute("UPDATE games SET summary = ? WHERE id = ?", (to_json(summary), game.row.id))
    db.executemany(
        "INSERT OR REPLACE INTO remembered VALUES (?, ?, ?)",
        [(kind, key, to_json(value)) for key, value in summary.remember.items()],
    )
    db.executemany(
        "INSERT INTO players VALUES (?, ?, 1, ?, ?, ?) ON CONFLICT DO UPDATE SET games = games + 1,"
        " wins = wins + excluded.wins, shots = shots + excluded.shots, hits = hits + excluded.hits",
        [
            (kind, one.name, one.won, one.shots or 0, one.hits or 0)
            for one in summary.players
            if summary.phase == "over"
        ],
    )
