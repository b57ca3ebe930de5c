"""Brings an older journal up to the newest format. A new journal takes the same path.

Each format has new kinds of fact, and the tables below. No stored entry is rewritten, so a long history is no slower.
"""

import os
import sqlite3
import sys
from pathlib import Path
from typing import Literal

from battlekeep_hub.journal import standings
from battlekeep_hub.journal.schema import FORMAT, NotSaved

FORMAT_2_TABLES = {
    # How a sensor's hit has ended, if that differs from its entry's text. `revised_by` is the entry that changed it.
    "revisions": "entry INTEGER PRIMARY KEY, revised_by INTEGER NOT NULL, text TEXT NOT NULL",
    # See sittings.py. A deleted game's rows stay, so that its id is never used again.
    "sittings": "first_entry INTEGER PRIMARY KEY, game INTEGER NOT NULL, UNIQUE (game, first_entry)",
    # See renaming.py.
    "renamings": "game INTEGER, entry INTEGER, names TEXT NOT NULL, PRIMARY KEY (game, entry)",
    # See standings.py. `player` is the name's key.
    "standings": "player TEXT, kind TEXT, name TEXT NOT NULL, games INTEGER NOT NULL, wins INTEGER NOT NULL,"
    " shots INTEGER NOT NULL, hits INTEGER NOT NULL, PRIMARY KEY (kind, player)",
}
FORMAT_3_TABLES = {
    # See renaming.py. `moved_keys` are those of `remembered` that the rename changed. `undone_by` is an entry.
    "renames": "entry INTEGER PRIMARY KEY, moved_keys TEXT NOT NULL, undone_by INTEGER",
}


class Upgrading(NotSaved):
    """The installer may yet go back to a release that could not read what this one writes."""


def migrate(db: sqlite3.Connection, path: Path) -> None:
    """This is one transaction, so a power cut leaves a whole journal of the old format or the new."""
    if _format(db) >= FORMAT:
        return
    if _installer_holds(path.parent):
        raise Upgrading("is waiting for an upgrade to finish")
    with db:
        db.execute("BEGIN IMMEDIATE")
        for name in FORMAT_2_TABLES | FORMAT_3_TABLES:
            db.execute(f"DROP TABLE IF EXISTS temp.{name}")
        _add_tables(db, "main")
        db.execute("DROP TABLE IF EXISTS players")
        db.execute("CREATE INDEX IF NOT EXISTS games_without_summary ON games (id) WHERE summary IS NULL")
        db.execute(f"PRAGMA user_version = {FORMAT}")


def migrate_in_memory(db: sqlite3.Connection) -> None:
    """Let this connection read an older journal as if it were migrated. The file is not changed."""
    if _format(db) < FORMAT:
        db.execute("PRAGMA temp_store = MEMORY")
        _add_tables(db, "temp")


def _format(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _add_tables(db: sqlite3.Connection, where: Literal["main", "temp"]) -> None:
    """Adds the tables that the file's format lacks, and fills them from what it has."""

    def create(tables: dict[str, str]) -> None:
        for name, columns in tables.items():
            db.execute(f"CREATE TABLE {where}.{name} ({columns})")

    if _format(db) < 2:
        create(FORMAT_2_TABLES)
        db.execute("INSERT INTO sittings SELECT first_entry, id FROM games")
        standings.count_again(db)
    create(FORMAT_3_TABLES)
    db.execute("INSERT INTO renames SELECT DISTINCT entry, '[]', NULL FROM renamings")


def _installer_holds(data: Path) -> bool:
    """systemd/install.sh locks the data folder for as long as it may go back. The lock ends if it is killed."""
    if sys.platform == "win32":
        return False
    import fcntl

    try:
        folder = os.open(data, os.O_RDONLY)
        try:
            fcntl.flock(folder, fcntl.LOCK_SH | fcntl.LOCK_NB)
        finally:
            os.close(folder)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False
