"""The hub's one connection that writes. A method that returns has reached the disk."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from msgspec.structs import astuple

from battlekeep_hub.journal import schema
from battlekeep_hub.journal.replay import Playing, UnknownKind, replay_newest
from battlekeep_hub.journal.schema import Damaged, Entry, GameRow, NotSaved, classify, to_json

# A larger journal would hold up the start. It is checked off the scoring thread, with each backup.
CHECKED_AT_START_BYTES = 2 * 1024 * 1024
APPEND = "INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?)"


class Journal:
    """Raises Damaged or NotSaved, never SQLite's own errors. On a disk that takes no writes it still reads."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._meta: dict[str, str] = {}
        self._unsaved_meta: dict[str, str] = {}
        self._writable = False
        with self._errors():
            found = self._inspect()
            try:
                self._db = schema.open_to_write(path)
                self._writable = True
            except sqlite3.Error as error:
                if not found or isinstance(classify(error), Damaged):
                    raise
                self._db = schema.open_untouched(path)

    def _inspect(self) -> bool:
        """Whether a journal is there. Nothing is written before it is known to be ours."""
        if not self.path.exists():
            return False
        with closing(schema.open_untouched(self.path)) as db:
            found = schema.format_of(db, self.path)
        if self.path.stat().st_size <= CHECKED_AT_START_BYTES:
            schema.verify(self.path)
        return found > 0

    def close(self) -> None:
        self._db.close()

    def resume(self) -> Playing | None:
        with self._errors():
            try:
                return replay_newest(self._db)
            except UnknownKind:
                raise schema.too_new(self.path) from None

    def last_entry(self) -> tuple[int, int]:
        """Its id and time, or zeros."""
        with self._errors():
            return self._db.execute("SELECT id, at FROM entries ORDER BY id DESC LIMIT 1").fetchone() or (0, 0)

    def has(self, key: str) -> bool:
        with self._errors():
            return self._db.execute("SELECT 1 FROM entries WHERE key = ?", (key,)).fetchone() is not None

    def meta(self, key: str) -> str | None:
        with self._errors():
            found = self._db.execute("SELECT value FROM meta WHERE key = ?", (key,)).fetchone()
        return found[0] if found else None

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
            trouble = classify(error)
            if isinstance(trouble, NotSaved):
                # SQLite stays read-only on a file that it opened read-only, so the next write opens it afresh.
                self._db.close()
                self._db, self._writable = schema.open_to_read(self.path), False
            raise trouble from error
        self._unsaved_meta.clear()

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise classify(error) from error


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
