"""Opens the journal, and restores a backup if the journal is damaged or missing."""

import logging
import struct
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from battlekeep_common.system.errors import CannotRun
from battlekeep_common.system.files import set_aside, write_whole
from battlekeep_hub.journal.backups import Backups
from battlekeep_hub.journal.replay import CurrentGame, GameFault
from battlekeep_hub.journal.schema import Damaged, NotSaved
from battlekeep_hub.journal.writer import Journal

log = logging.getLogger(__name__)


class OpenedJournal(NamedTuple):
    journal: Journal
    game: CurrentGame | GameFault | None
    recovery_text: str | None
    """What the players must be told about a recovery."""


def open_journal(path: Path, backups: Backups, check_in_full: bool = False) -> OpenedJournal:
    """The journal, else its newest whole backup, else a new one. A damaged file is set aside, never deleted.

    Without `check_in_full`, only a small journal has all its pages checked.
    """
    try:
        recovery_text = None
        if not (path.exists() and path.stat().st_size) and backups.newest_first():
            recovery_text = _restore_backup(path, backups)
        while True:
            try:
                return _open(path, backups, check_in_full, recovery_text)
            except Damaged as error:
                if recovery_text and (restored := backups.newest_first()):
                    set_aside(restored[0][2])
                recovery_text = _restore_backup(path, backups)
                log.warning("The damage: %s", error)
    except NotSaved as error:
        raise CannotRun(f"{path} cannot be opened: the disk {error}. Make room, or use another --data.") from error
    except OSError as error:
        raise CannotRun(f"{path} cannot be opened or mended: {error.strerror}. Check the disk.") from error


def _open(path: Path, backups: Backups, check_in_full: bool, recovery_text: str | None) -> OpenedJournal:
    wal_path = Path(f"{path}-wal")
    wal = wal_path.read_bytes() if wal_path.exists() else b""
    journal = Journal(path, check_in_full)
    try:
        game = journal.load_current_game()
        if wal and (valid_frames := journal.checkpoint()) is not None and lost_commits(wal, valid_frames):
            recovery_text = "The end of the journal was damaged, and the last moves are lost: check the score."
            log.warning("%s", recovery_text)
            with suppress(OSError):
                write_whole(path.with_name("journal-wal"), wal)
                set_aside(path.with_name("journal-wal"))
        if journal.last_entry()[0] < backups.last_entry_id():
            raise Damaged("it ends before its own backup does")
        if isinstance(game, GameFault) and backups.differ_from(path):
            raise Damaged("its current game cannot be opened, and has changed since it was backed up")
        journal.migrate_if_possible()
        return OpenedJournal(journal, game, recovery_text)
    except BaseException:
        journal.close()
        raise


def _restore_backup(path: Path, backups: Backups) -> str:
    was_there = path.exists()
    aside = set_aside(path)
    day = backups.restore_newest()
    text = f"The journal was damaged, and is kept as {aside.name}." if was_there else "The journal was missing."
    text += f" The backup of {day} is restored: check the score." if day else " There is no backup, so it starts anew."
    log.warning("%s", text)
    return text


# The WAL's header and each frame's, from SQLite's file format.
HEADER = struct.Struct(">I4xI4x8s8x")
FRAME = struct.Struct(">4xI8s8x")
MAGIC = (0x377F0682, 0x377F0683)


def lost_commits(wal: bytes, valid_frames: int) -> bool:
    """Whether the WAL holds commits beyond the frames that SQLite accepted. SQLite drops those without an error."""
    if len(wal) <= HEADER.size:
        return False
    magic, page_size, salt = HEADER.unpack_from(wal)
    if magic not in MAGIC:
        return True
    step = FRAME.size + page_size
    beyond = (FRAME.unpack_from(wal, at) for at in range(HEADER.size + valid_frames * step, len(wal) - step + 1, step))
    # Frames with another salt are left over from before the WAL was reused. One commit may have been torn by
    # a power cut, and was then never acknowledged.
    return sum(pages > 0 and its_salt == salt for pages, its_salt in beyond) > 1
