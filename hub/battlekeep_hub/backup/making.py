"""Makes a backup, whether or not a hub is writing to the journal.

The work is done in files that have no name, so they vanish even if the process is killed.
"""

import os
import sqlite3
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO

from battlekeep_common.system.errors import BadInput, CannotRun
from battlekeep_common.system.files import replacing, sync_folder
from battlekeep_hub.backup import format
from battlekeep_hub.backup.swap import give_to_owner_of
from battlekeep_hub.backup.webhooks import without_webhooks
from battlekeep_hub.journal import schema
from battlekeep_hub.picture import read_picture
from battlekeep_hub.table.file import FILE_NAME as TABLE_FILE
from battlekeep_hub.table.file import TableFile, last_good

# Each thread keeps the memory that it has once used, so the hub makes all its backups on one.
_maker = ThreadPoolExecutor(1, "backup-download")


def table_to_back_up(data: Path, named: Path | None) -> tuple[bytes | None, str | None]:
    """The table file, or None for the built-in one, and a warning if it has a mistake. The games are saved anyway."""
    path = named or data / TABLE_FILE
    # Only the folder's own file has a last good copy, and the hub names that file too.
    named = None if path == data / TABLE_FILE else named
    with suppress(OSError, BadInput):
        in_use = TableFile(data, named).path
        return (in_use.read_bytes() or None) if in_use else None, None
    table = None if named else last_good(data)
    instead = "the last good one" if table else "no table file"
    return table, f"{path} cannot be used, so the backup has {instead}. `battlekeep check` says why."


def backup_to_download(data: Path, table_path: Path | None) -> IO[bytes]:
    """A backup in a file that vanishes when it is closed."""
    table, _ = table_to_back_up(data, table_path)
    # On a Pi the system's temporary folder may be in memory, so it serves only if the hub's own disk takes no more.
    try:
        return _maker.submit(_nameless_backup, data, table, data).result()
    except (OSError, schema.NotSaved):
        return _maker.submit(_nameless_backup, data, table, None).result()


def _nameless_backup(data: Path, table: bytes | None, work_in: Path | None) -> IO[bytes]:
    with ExitStack() as stack:
        file = stack.enter_context(tempfile.TemporaryFile(dir=work_in))
        write_backup(file, data, table, work_in)
        stack.pop_all()
    return file


def write_backup(file: IO[bytes], data: Path, table: bytes | None, work_in: Path | None) -> format.Contents:
    """`work_in` is a folder with room for a copy of the journal, or None for the system's temporary one.

    Raises Damaged, NotSaved or OSError if the journal cannot be copied.
    """
    table, webhooks = (None, []) if table is None else without_webhooks(table)
    contents = format.Contents(table, webhooks, read_picture(data))
    with _copy_of_journal(data / schema.FILE_NAME, work_in) as copy:
        if os.fstat(copy.fileno()).st_size > format.MAX_BYTES:
            raise CannotRun("The journal is over 1 GiB, the limit for a backup. Stop the hub, and copy its folder.")
        format.write(file, copy, contents)
    return contents


@contextmanager
def nameless_until_whole(target: Path) -> Iterator[IO[bytes]]:
    """A new file, which replaces `target` once the block has ended without an error."""
    try:
        handle = os.open(target.parent, os.O_TMPFILE | os.O_RDWR, 0o600)
    except (AttributeError, OSError):
        # Only Linux can give a nameless file a name later, and not on every disk. Elsewhere the draft is hidden.
        with replacing(target) as draft:
            yield draft
        return
    with os.fdopen(handle, "wb+") as file:
        yield file
        os.fsync(handle)
        whole = target.with_name(f".{target.name}.whole")
        whole.unlink(missing_ok=True)
        # Any `src_dir_fd` makes Python call linkat(), which unlike link() follows the link in /proc.
        os.link(f"/proc/self/fd/{handle}", whole, src_dir_fd=handle)
    give_to_owner_of(target.parent, [whole])
    whole.replace(target)
    sync_folder(target.parent)


@contextmanager
def _copy_of_journal(journal: Path, work_in: Path | None) -> Iterator[IO[bytes]]:
    handle, name = tempfile.mkstemp(prefix=".battlekeep-backup-", dir=work_in)
    try:
        with os.fdopen(handle, "rb") as file:
            with schema.plain_errors(), closing(sqlite3.connect(name, isolation_level=None)) as copy:
                copy.execute("PRAGMA journal_mode = OFF")
                # SQLite has the file open, and needs its name no longer. Windows cannot remove an open file.
                with suppress(PermissionError):
                    os.unlink(name)
                _copy_rows(journal, copy)
                schema.verify_open(copy)
            yield file
    finally:
        Path(name).unlink(missing_ok=True)


def _copy_rows(journal: Path, copy: sqlite3.Connection) -> None:
    """The journal as it is at one moment. Copying rows, not pages, leaves behind the remains of deleted games."""
    with closing(schema.open_to_read(journal)) as db:
        for connection in (db, copy):
            connection.execute("PRAGMA cache_size = -256")
            connection.execute("BEGIN")
        if not (number := schema.format_of(db, journal)):
            raise schema.Damaged("it is empty")
        # One garbled letter must not keep every game out of the backup.
        db.text_factory = partial(str, encoding="utf-8", errors="replace")
        for kind, name, sql in db.execute("SELECT type, name, sql FROM sqlite_master WHERE name NOT LIKE 'sqlite%'"):
            copy.execute(sql)
            if kind == "table":
                rows = db.execute(f'SELECT * FROM "{name}"')
                copy.executemany(f'INSERT INTO "{name}" VALUES ({",".join("?" * len(rows.description))})', rows)
        copy.execute(f"PRAGMA user_version = {number}")
        copy.execute("COMMIT")
