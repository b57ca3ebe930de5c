"""Makes a backup, whether or not a hub is writing to the journal."""

import shutil
import sqlite3
import tempfile
import threading
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import IO

from battlekeep_common.system.errors import BadInput, CannotRun
from battlekeep_hub.backup import format
from battlekeep_hub.backup.webhooks import without_webhooks
from battlekeep_hub.journal import schema
from battlekeep_hub.table.file import FILE_NAME as TABLE_FILE
from battlekeep_hub.table.file import TableFile
from battlekeep_hub.table.last_good import LastGood

WORK_FOLDER = "downloading"
_one_at_a_time = threading.Lock()


def table_to_back_up(data: Path, named: Path | None) -> tuple[bytes | None, str | None]:
    """The table file, or None for the built-in one, and a warning if it has a mistake. The games are saved anyway."""
    path = named or data / TABLE_FILE
    # Only the folder's own file has a last good copy, and the hub names that file too.
    named = None if path == data / TABLE_FILE else named
    with suppress(OSError, BadInput):
        in_use = TableFile(data, named).path
        return (in_use.read_bytes() or None) if in_use else None, None
    good = None if named else LastGood.read(data)
    table = good.text.encode() if good and good.text else None
    instead = "the last good one" if table else "no table file"
    return table, f"{path} cannot be used, so the backup has {instead}. `battlekeep check` says why."


def backup_to_download(data: Path, table_path: Path | None) -> IO[bytes]:
    """A backup in a file that has no name, and so vanishes when it is closed."""
    table, _ = table_to_back_up(data, table_path)
    # On a Pi the system's temporary folder may be in memory, so it serves only if the hub's own disk takes no more.
    with _one_at_a_time:
        try:
            (data / WORK_FOLDER).mkdir(exist_ok=True)
            return _nameless_backup(data, table, data / WORK_FOLDER)
        except (OSError, schema.NotSaved):
            return _nameless_backup(data, table, None)
        finally:
            shutil.rmtree(data / WORK_FOLDER, ignore_errors=True)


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
    contents = format.Contents(None, []) if table is None else format.Contents(*without_webhooks(table))
    with tempfile.TemporaryDirectory(prefix=".battlekeep-backup-", dir=work_in) as folder:
        copy = Path(folder, schema.FILE_NAME)
        with schema.plain_errors(), closing(schema.open_to_read(data / schema.FILE_NAME)) as db:
            _copy(db, data / schema.FILE_NAME, copy)
        schema.verify(copy)
        if copy.stat().st_size > format.MAX_BYTES:
            raise CannotRun("The journal is over 1 GiB, the limit for a backup. Stop the hub, and copy its folder.")
        format.write(file, copy, contents)
    return contents


def _copy(db: sqlite3.Connection, path: Path, copy: Path) -> None:
    if schema.format_of(db, path) == 0:
        raise schema.Damaged("it is empty")
    db.execute("PRAGMA cache_size = -256")
    # This reads the journal as it was at one moment, and leaves behind the free pages where deleted games were.
    db.execute("VACUUM INTO ?", (str(copy.absolute()),))
