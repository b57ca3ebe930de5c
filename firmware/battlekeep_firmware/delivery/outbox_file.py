"""The outbox on the disk: one SQLite table, and a small witness file that shows whether the table has lost events.

SQLite cannot tell that its file was emptied or replaced by an older copy, and it drops a damaged end of its WAL without
an error. So the witness holds the id of the newest row, or 0 while no event waits. It is written after each commit and
is not synced. A power cut can therefore leave it behind the table, but never ahead of it.
"""

import os
import sqlite3
import sys
from collections.abc import Collection, Iterable
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import msgspec

from battlekeep_common.protocol.messages import Kind, Label, Seq
from battlekeep_common.system.errors import CannotRun
from battlekeep_firmware.folder import OUTBOX, OUTBOX_WITNESS

FORMAT = 2
SCHEMA = """
CREATE TABLE IF NOT EXISTS events (
    id INTEGER PRIMARY KEY,
    boot TEXT NOT NULL,
    seq INTEGER NOT NULL,
    input TEXT NOT NULL,
    kind TEXT NOT NULL,
    clock TEXT NOT NULL,
    at REAL NOT NULL,
    acknowledged INTEGER NOT NULL DEFAULT 0,
    UNIQUE (boot, seq)
)
"""
# The newest rows stay after they are acknowledged. So ids never go back, and one can look up what a node has sent.
ROWS_KEPT = 1000
# These errors say that the file cannot be reached just now. Any other says that its contents are damaged.
DISK_ERRORS = tuple(f"SQLITE_{name}" for name in ("BUSY", "CANTOPEN", "FULL", "IOERR", "PERM", "READONLY"))

EventKey = tuple[str, int]
"""An event's boot and seq."""


class SavedEvent(msgspec.Struct, frozen=True):
    """A numbered sensor event in the outbox. Each copy that is sent is an `Event` message, with its age just then."""

    boot: Label
    seq: Seq
    input: Label
    kind: Kind
    clock: str  # The kernel's boot id. `at` can only be compared with times from the same boot.
    at: float  # When the new level began, in seconds.

    @property
    def key(self) -> EventKey:
        return self.boot, self.seq


class Contents(NamedTuple):
    events: list[SavedEvent]  # Those that wait for the hub, oldest first.
    damaged: bool  # Whether others may have been lost.


def read_outbox(folder: Path) -> Contents:
    """Changes nothing. Raises OSError if the disk fails, and CannotRun for the outbox of a later release."""
    path, witnessed = folder / OUTBOX, _read_witness(folder)
    events: list[SavedEvent] = []
    if not path.exists():
        return Contents(events, damaged=witnessed > 0)
    # With no WAL, the main file holds everything. `immutable` then lets SQLite read it on a full or read-only disk.
    mode = "mode=ro" if Path(f"{path}-wal").exists() else "immutable=1"
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?{mode}", uri=True)) as db:
            (version,) = db.execute("PRAGMA user_version").fetchone()
            if version > FORMAT:
                raise CannotRun(
                    f"{path} was written by a newer Battlekeep (format {version}), and is left as it is. "
                    "Upgrade Battlekeep, or move that file away to give up the events in it."
                )
            if version == 0:  # The file is empty.
                return Contents(events, damaged=witnessed > 0)
            db.row_factory = sqlite3.Row
            # The same few names fill every row. Sharing them saves a long backlog much memory.
            db.text_factory = lambda text: sys.intern(text.decode())
            for row in db.execute("SELECT * FROM events WHERE NOT acknowledged ORDER BY id"):
                events.append(msgspec.convert(dict(row), SavedEvent))
            sound = db.execute("PRAGMA integrity_check").fetchone()[0] == "ok"
            return Contents(events, damaged=not sound or _newest_id(db) < witnessed)
    except (sqlite3.Error, msgspec.MsgspecError, UnicodeError) as error:
        if getattr(error, "sqlite_errorname", "").startswith(DISK_ERRORS):
            raise OSError(None, str(error)) from error
        return Contents(events, damaged=True)


class OutboxFile:
    """Writes the outbox. Each method is one transaction, and raises sqlite3.Error or OSError if the disk fails."""

    def __init__(self, folder: Path, waiting: Collection[SavedEvent]) -> None:
        """Open or make the file, so that exactly these events wait in it."""
        self._witness = folder / OUTBOX_WITNESS
        # The thread that starts a node opens the file, and the node's loop then uses it.
        self._db = sqlite3.connect(folder / OUTBOX, check_same_thread=False)
        try:
            self._db.execute("PRAGMA journal_mode = WAL")
            self._db.execute("PRAGMA synchronous = FULL")
            self._db.execute("BEGIN")
            self._db.execute(SCHEMA)
            self._db.execute(f"PRAGMA user_version = {FORMAT}")
            self._db.execute("UPDATE events SET acknowledged = 1 WHERE NOT acknowledged")
            self._insert(waiting)
            self._commit(any_wait=bool(waiting))
        except (sqlite3.Error, OSError):
            self.close()
            raise

    def add(self, events: Iterable[SavedEvent]) -> None:
        self._insert(events)
        self._commit(any_wait=True)

    def acknowledge(self, keys: Iterable[EventKey], any_wait: bool) -> None:
        self._db.executemany("UPDATE events SET acknowledged = 1 WHERE boot = ? AND seq = ?", keys)
        self._db.execute("DELETE FROM events WHERE acknowledged AND id <= ?", [_newest_id(self._db) - ROWS_KEPT])
        self._commit(any_wait)

    def close(self) -> None:
        self._db.close()

    def _insert(self, events: Iterable[SavedEvent]) -> None:
        self._db.executemany(
            "INSERT INTO events (boot, seq, input, kind, clock, at) VALUES (?, ?, ?, ?, ?, ?) "
            "ON CONFLICT (boot, seq) DO UPDATE SET acknowledged = 0",
            map(msgspec.structs.astuple, events),
        )

    def _commit(self, any_wait: bool) -> None:
        self._db.commit()
        # The witness is overwritten in place, which needs no room on a full disk.
        with open(os.open(self._witness, os.O_WRONLY | os.O_CREAT, 0o600), "wb") as witness:
            witness.write(b"%020d" % (_newest_id(self._db) if any_wait else 0))


def _newest_id(db: sqlite3.Connection) -> int:
    return int(db.execute("SELECT max(id) FROM events").fetchone()[0] or 0)


def _read_witness(folder: Path) -> int:
    try:
        with (folder / OUTBOX_WITNESS).open("rb") as witness:
            return int(witness.read(20))
    except (OSError, ValueError):
        return 0
