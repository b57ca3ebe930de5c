"""Opening the journal whatever state it is in."""

import logging
import struct
from contextlib import suppress
from pathlib import Path

import msgspec

from battlekeep_common.system.errors import CannotRun
from battlekeep_common.system.files import set_aside, write_whole
from battlekeep_hub.journal.backups import Backups
from battlekeep_hub.journal.replay import Playing
from battlekeep_hub.journal.schema import Damaged, NotSaved
from battlekeep_hub.journal.writer import Journal

log = logging.getLogger(__name__)


class Opened(msgspec.Struct, frozen=True):
    journal: Journal
    playing: Playing | None
    news: str | None
    """What the players must be told about a recovery."""


def open_journal(path: Path, backups: Backups, suspect: bool = False) -> Opened:
    """The journal, else its newest whole backup, else a new one. A damaged file is set aside, never deleted.

    A `suspect` journal is checked in full, however large it is.
    """
    try:
        news = None
        if not (path.exists() and path.stat().st_size) and backups.newest_first():
            news = _replace(path, backups)
        while True:
            try:
                return _open(path, backups, suspect, news)
            except Damaged as error:
                if news and (restored := backups.newest_first()):
                    set_aside(restored[0][2])
                news = _replace(path, backups)
                log.warning("The damage: %s", error)
    except NotSaved as error:
        raise CannotRun(f"{path} cannot be opened: the disk {error}. Make room, or use another --data.") from error
    except OSError as error:
        raise CannotRun(f"{path} cannot be opened or mended: {error.strerror}. Check the disk.") from error


def _open(path: Path, backups: Backups, suspect: bool, news: str | None) -> Opened:
    wal_path = Path(f"{path}-wal")
    wal = wal_path.read_bytes() if wal_path.exists() else b""
    journal = Journal(path, suspect)
    try:
        playing = journal.resume()
        if wal and (sound := journal.checkpoint()) is not None and lost_commits(wal, sound):
            news = "The end of the journal was damaged, and the last moves are lost: check the score."
            log.warning("%s", news)
            with suppress(OSError):
                write_whole(path.with_name("journal-wal"), wal)
                set_aside(path.with_name("journal-wal"))
        if journal.last_entry()[0] < backups.last_entry_id():
            raise Damaged("it ends before its own backup does")
        return Opened(journal, playing, news)
    except BaseException:
        journal.close()
        raise


def _replace(path: Path, backups: Backups) -> str:
    was_there = path.exists()
    aside = set_aside(path)
    day = backups.restore_newest()
    news = f"The journal was damaged, and is kept as {aside.name}." if was_there else "The journal was missing."
    news += f" The backup of {day} is restored: check the score." if day else " There is no backup, so it starts anew."
    log.warning("%s", news)
    return news


HEADER = struct.Struct(">I4xI4x8s8x")
FRAME = struct.Struct(">4xI8s8x")
MAGIC = (0x377F0682, 0x377F0683)


def lost_commits(wal: bytes, sound_frames: int) -> bool:
    """Whether the WAL holds commits beyond the frames that SQLite accepted."""
    if len(wal) <= HEADER.size:
        return False
    magic, page_size, salt = HEADER.unpack_from(wal)
    if magic not in MAGIC:
        return True
    step = FRAME.size + page_size
    beyond = (FRAME.unpack_from(wal, at) for at in range(HEADER.size + sound_frames * step, len(wal) - step + 1, step))
    # Frames with another salt are left over from before the WAL was reused. One commit may have been torn by
    # a power cut, and was then never acknowledged.
    return sum(pages > 0 and its_salt == salt for pages, its_salt in beyond) > 1
