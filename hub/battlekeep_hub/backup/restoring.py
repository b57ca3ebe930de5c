"""Checks a backup or a daily copy of the journal, and puts it into a data folder."""

import shutil
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO, NamedTuple

from battlekeep_common.system.errors import BadInput, CannotRun
from battlekeep_common.system.files import write_whole
from battlekeep_hub.backup import format, swap
from battlekeep_hub.backup.webhooks import with_webhooks
from battlekeep_hub.journal import schema
from battlekeep_hub.journal.archive import open_archive
from battlekeep_hub.picture import FILE_NAME as PICTURE_FILE
from battlekeep_hub.table.file import FILE_NAME as TABLE_FILE
from battlekeep_hub.table.model import Webhook
from battlekeep_hub.table.reader import read_table


class Restored(NamedTuple):
    games: int
    was_daily_copy: bool
    has_table: bool
    missing_webhooks: list[str]
    set_aside_in: Path | None


def restore(file: IO[bytes], data: Path) -> Restored:
    """A BadInput continues a sentence that begins with the file's name. The games and table file are then unchanged."""
    with ExitStack() as stack:
        if not file.seekable():
            file = _copy_of_pipe(file, stack.enter_context(tempfile.TemporaryFile()))
        format.check_whole(file)
        return _restore_whole_file(file, data)


def _copy_of_pipe(pipe: IO[bytes], copy: IO[bytes]) -> IO[bytes]:
    chunk = pipe.read(format.START_BYTES)
    format.check_start(chunk)
    while chunk:
        copy.write(chunk)
        format.check_size(copy.tell())
        chunk = pipe.read(format.CHUNK_BYTES)
    return copy


def _restore_whole_file(file: IO[bytes], data: Path) -> Restored:
    data.mkdir(mode=0o700, parents=True, exist_ok=True)
    with swap.no_hub_on(data):
        swap.finish(data)
        draft = swap.new_draft(data)
        try:
            contents = format.read(file, draft / schema.FILE_NAME)
            games = _check_journal(draft / schema.FILE_NAME)
            kept = _write_table(contents.table, data, draft) if contents.table is not None else {}
            if contents.picture is not None:
                write_whole(draft / PICTURE_FILE, contents.picture)
            if is_daily_copy := format.is_daily_copy(file):
                # It holds only the games, so the folder keeps its table file and picture.
                for name in swap.TABLE_FILES:
                    with suppress(FileNotFoundError):
                        write_whole(draft / name, (data / name).read_bytes())
            swap.give_to_owner_of(data, [draft, *draft.iterdir(), data / swap.LOCK])
        except BaseException:
            shutil.rmtree(draft, ignore_errors=True)
            raise
        swap.commit(draft)
        missing = [name for name in contents.webhooks_left_out if name not in kept]
        return Restored(games, is_daily_copy, contents.table is not None, missing, swap.finish(data))


def _check_journal(path: Path) -> int:
    """Returns how many games its history lists."""
    path.chmod(0o600)
    try:
        schema.verify(path)
        with open_archive(path) as archive:
            return sum(1 for _ in archive.headlines())
    except schema.Damaged as error:
        raise BadInput(f"holds a damaged journal ({error}). Use another backup.") from error
    except schema.NotSaved as error:
        raise CannotRun(f"The backup could not be checked, because the disk {error}.") from error
    except CannotRun as error:
        raise BadInput("holds the games of a newer Battlekeep. Upgrade this one first.") from error


def _write_table(table: bytes, data: Path, draft: Path) -> dict[str, Webhook]:
    """The folder keeps its own webhooks, as it keeps its passwords. Returns them."""
    try:
        read_table(table, format.TABLE)
    except BadInput as error:
        raise BadInput(f"holds a table file that this Battlekeep cannot read. Upgrade it. {error}") from error
    webhooks = {}
    with suppress(OSError, BadInput):
        if found := read_table((data / TABLE_FILE).read_bytes(), TABLE_FILE).webhooks:
            merged = with_webhooks(table, found)
            read_table(merged, TABLE_FILE)
            table, webhooks = merged, found
    write_whole(draft / TABLE_FILE, table)
    return webhooks
