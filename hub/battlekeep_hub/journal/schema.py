"""The journal's file format, and the ways to open it."""

import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Literal, TypeVar

import msgspec

from battlekeep_common.system.errors import CannotRun
from battlekeep_hub.language.text import Text, from_stored, to_stored

FILE_NAME = "journal.sqlite3"
FORMAT = 3
LAST_ID = 2**63 - 1
# Far more than any entry needs. A journal from elsewhere could otherwise fill the memory with one value.
MAX_VALUE_BYTES = 16 * 1024**2
Source = Literal["tap", "sensor", "hub"]
Shape = TypeVar("Shape")

# Every journal begins like this. migration.py then brings it up to the newest format.
FORMAT_1 = """
BEGIN;
-- A game's summary is filled in when another game takes its place, or later if a fault in its code prevents that.
CREATE TABLE games (
    id INTEGER PRIMARY KEY, kind TEXT NOT NULL, started TEXT NOT NULL, at INTEGER NOT NULL,
    setup TEXT NOT NULL, first_entry INTEGER NOT NULL, summary TEXT
);
CREATE INDEX games_by_kind ON games (kind);
-- Appended to, and emptied if their game is deleted. The key is what makes an event or an action apply once.
CREATE TABLE entries (
    id INTEGER PRIMARY KEY, key TEXT, at INTEGER NOT NULL, source TEXT NOT NULL,
    input TEXT NOT NULL, facts TEXT, text TEXT NOT NULL
);
CREATE UNIQUE INDEX entries_by_key ON entries (key) WHERE key IS NOT NULL;
-- Format 2 has `standings` in its place.
CREATE TABLE players (
    kind TEXT, name TEXT, games INTEGER NOT NULL, wins INTEGER NOT NULL, shots INTEGER NOT NULL,
    hits INTEGER NOT NULL, PRIMARY KEY (kind, name)
);
CREATE TABLE remembered (kind TEXT, key TEXT, value TEXT NOT NULL, PRIMARY KEY (kind, key));
CREATE TABLE meta (key TEXT PRIMARY KEY, value NOT NULL);
PRAGMA user_version = 1;
COMMIT;
"""


class Entry(msgspec.Struct, frozen=True):
    """A row of `entries`. `input` and `facts` are JSON."""

    id: int
    key: str | None
    at: int
    source: Source
    input: str
    facts: str | None
    text: str

    def columns(self) -> tuple[object, ...]:
        return self.id, self.key, self.at, self.source, self.input, self.facts, text_to_column(self.text)


class GameRow(msgspec.Struct, frozen=True):
    """A row of `games`. `setup` and `summary` are JSON."""

    id: int
    kind: str
    started: str
    at: int
    setup: str
    first_entry: int
    summary: str | None = None


class Damaged(Exception):
    """SQLite reports the file as damaged, or it holds bytes that cannot be decoded."""


class NotSaved(Exception):
    """The disk is full, read-only or failing. Nothing was changed."""


def to_json(value: object) -> str:
    return msgspec.json.encode(value, enc_hook=to_stored).decode()


def from_json(stored: str | bytes, shape: type[Shape]) -> Shape:
    """For a shape that may hold a Text."""
    return msgspec.json.decode(stored, type=shape, dec_hook=from_stored)


def text_to_column(text: str) -> str | bytes:
    """A `text` column holds a Text as a BLOB of JSON. A plain string, as in formats 1 and 2, stays as it is."""
    return to_json(text).encode() if text and isinstance(text, Text) else str(text)


def text_from_column(stored: str | bytes) -> str:
    return from_json(stored, Text) if isinstance(stored, bytes) else stored


def event_key(node: str, boot: str, seq: int | str) -> str:
    return f"event:{node}/{boot}/{seq}"


def event_input(node: str, input_name: str, kind: str, happened_at: int | None) -> dict[str, object]:
    """A sensor event, as an entry's `input`. Events are looked up by its JSON, so the keys must keep their order."""
    return {"node": node, "input": input_name, "kind": kind, "happened": happened_at}


@contextmanager
def plain_errors() -> Iterator[None]:
    """Turns SQLite's errors, and failures to decode, into Damaged or NotSaved."""
    try:
        yield
    except sqlite3.Error as error:
        raise classify(error) from error
    except (UnicodeDecodeError, msgspec.DecodeError) as error:
        raise Damaged(str(error)) from error


def classify(error: sqlite3.Error) -> Damaged | NotSaved:
    """Whether the file or the disk is to blame."""
    if isinstance(error, sqlite3.ProgrammingError):
        return NotSaved("has a journal that cannot be opened")
    match getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF:
        case sqlite3.SQLITE_FULL:
            return NotSaved("is full")
        case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_PERM:
            return NotSaved("is read-only")
        case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED:
            return NotSaved("has a journal that another program holds open")
        case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB | sqlite3.SQLITE_ERROR | sqlite3.SQLITE_CONSTRAINT:
            return Damaged(str(error))
        case sqlite3.SQLITE_TOOBIG:
            return Damaged("it holds a value that is too large")
        case _:
            return NotSaved("is full or failing")


def open_to_write(path: Path) -> sqlite3.Connection:
    db = sqlite3.connect(path, timeout=0.5, isolation_level=None, check_same_thread=False)
    try:
        db.execute("PRAGMA journal_mode = WAL")
        db.execute("PRAGMA synchronous = FULL")
        db.execute("PRAGMA cache_size = -512")
        # Otherwise a deleted name could stay in the file's unused space.
        db.execute("PRAGMA secure_delete = ON")
        # A short WAL is soon reused from its start, and overwriting syncs faster than growing a file.
        db.execute("PRAGMA wal_autocheckpoint = 200")
        if format_of(db, path) == 0:
            db.executescript(FORMAT_1 + "PRAGMA wal_checkpoint;")
    except BaseException:
        db.close()
        raise
    return db


def open_to_read(path: Path) -> sqlite3.Connection:
    """A read-only connection that is safe while a hub is writing."""
    db = _connect(path, "mode=ro")
    try:
        db.execute("PRAGMA user_version")
    except sqlite3.Error:
        db.close()
        return open_untouched(path)
    return db


def open_untouched(path: Path) -> sqlite3.Connection:
    """A reader that creates no file and takes no lock, for a read-only disk or a file that may not be ours."""
    wal = Path(f"{path}-wal")
    if not (wal.exists() and wal.stat().st_size):
        return _connect(path, "immutable=1")
    db = _connect(path, f"mode=ro&vfs={'win32' if sys.platform == 'win32' else 'unix'}-none")
    # This keeps the WAL's index in memory, and not in a -shm file.
    db.execute("PRAGMA locking_mode = EXCLUSIVE")
    return db


def _connect(path: Path, query: str) -> sqlite3.Connection:
    uri = f"{path.absolute().as_uri()}?{query}"
    db = sqlite3.connect(uri, uri=True, isolation_level=None, check_same_thread=False)
    db.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_VALUE_BYTES)
    return db


def format_of(db: sqlite3.Connection, path: Path) -> int:
    """The format's number, or 0 for an empty file. A newer format is refused."""
    found: int = db.execute("PRAGMA user_version").fetchone()[0]
    if found > FORMAT:
        raise too_new(path)
    return found


def too_new(path: Path) -> CannotRun:
    return CannotRun(f"{path} was written by a newer Battlekeep, and is left as it is. Upgrade, or use another --data.")


def last_entry(db: sqlite3.Connection) -> tuple[int, int]:
    """The last entry's id and time, or zeros."""
    found = db.execute("SELECT id, at FROM entries ORDER BY id DESC LIMIT 1").fetchone() or (0, 0)
    return msgspec.convert(found, tuple[int, int])


def game_row(db: sqlite3.Connection, game_id: int) -> GameRow | None:
    found = db.execute("SELECT * FROM games WHERE id = ?", (game_id,)).fetchone()
    return GameRow(*found) if found else None


def games_without_summary(db: sqlite3.Connection) -> list[GameRow]:
    """The current game, and any whose summary a fault has held up."""
    return [GameRow(*row) for row in db.execute("SELECT * FROM games WHERE summary IS NULL ORDER BY id")]


def verify(path: Path) -> None:
    """Read every page of a file that nobody is writing, or raise Damaged."""
    with plain_errors(), closing(open_untouched(path)) as db:
        verify_open(db)


def verify_open(db: sqlite3.Connection) -> None:
    (verdict,) = db.execute("PRAGMA integrity_check(1)").fetchone()
    if verdict != "ok":
        raise Damaged(verdict)
