"""Opens the journal, restores a backup if it is damaged or missing, and tells the players of anything lost."""

import logging
import os
from contextlib import suppress
from pathlib import Path

from battlekeep_common.system.errors import CannotRun
from battlekeep_common.system.files import hide_from_other_users, set_aside, write_whole
from battlekeep_hub.journal.backups import Backups
from battlekeep_hub.journal.replay import CurrentGame, GameFault
from battlekeep_hub.journal.schema import Damaged, NotSaved
from battlekeep_hub.journal.witness import Witness
from battlekeep_hub.journal.writer import Journal
from battlekeep_hub.language.text import joined, tr
from battlekeep_hub.notices import Notices

log = logging.getLogger(__name__)

CHECK_THE_SCORE = tr("Check the score against the table, and tap any figure that should be down.")
MOVES_LOST = joined(
    [tr("The last moves are lost: the journal's end was damaged, or it is an older copy."), CHECK_THE_SCORE]
)
HISTORY_DAMAGED = tr(
    "The record of an earlier game is damaged, so History may not show it. The game on the table is "
    "whole. If you need that record, restore a backup."
)
SECTOR_BYTES = 512
TAIL = bytes(16)
# These hold the children's names. The data folder itself stays as it is, since a Pi's login user looks into it.
PRIVATE = ("journal.sqlite3*", "backups", "backups/journal-*")


def open_journal(
    path: Path, backups: Backups, witness: Witness, notices: Notices, check_in_full: bool = False
) -> tuple[Journal, CurrentGame | GameFault | None]:
    """The journal, else its newest whole backup, else a new one. A damaged file is set aside, never deleted.

    Without `check_in_full`, only a journal that is small, or looks cut, has all its pages checked.
    """
    try:
        recovery_text = None
        if not (path.exists() and path.stat().st_size) and (backups.newest_first() or witness.entry):
            recovery_text = _restore_backup(path, backups)
        looks_cut = not check_in_full and _ends_in_zeros(path)
        while True:
            try:
                expected = None if recovery_text else witness.entry
                journal, game, has_lost_moves = _open(path, backups, expected, check_in_full or looks_cut)
                break
            except Damaged as error:
                log.warning("%s is damaged: %s", path, error)
                if recovery_text and (restored := backups.newest_first()):
                    set_aside(restored[0][2])
                recovery_text = _restore_backup(path, backups)
        for pattern in PRIVATE:
            for file in path.parent.glob(pattern):
                hide_from_other_users(file)
        # Until the players' notice is saved, the witness stays ahead, and the next start finds the loss again.
        if (recovery_text or has_lost_moves) and notices.add("restored", recovery_text or MOVES_LOST):
            witness.go_back_to(journal.last_entry())
        # Only tell of this. Restoring a backup would mend an old game at the cost of the latest ones.
        if looks_cut and (records := journal.records_with_zeros()):
            notices.add("damaged", HISTORY_DAMAGED, key=f"zeros:{records}")
        return journal, game
    except NotSaved as error:
        raise CannotRun(f"{path} cannot be opened: the disk {error}. Make room, or use another --data.") from error
    except OSError as error:
        raise CannotRun(f"{path} cannot be opened or mended: {error.strerror}. Check the disk.") from error


def _open(
    path: Path, backups: Backups, expected: tuple[int, int] | None, check_in_full: bool
) -> tuple[Journal, CurrentGame | GameFault | None, bool]:
    """The journal, its current game, and whether it has lost its last moves, such as the `expected` entry."""
    wal_path = Path(f"{path}-wal")
    wal = wal_path.read_bytes() if wal_path.exists() else b""
    journal = Journal(path, check_in_full)
    try:
        game = journal.load_current_game()
        has_lost_moves = bool(expected and not journal.holds(*expected))
        if has_lost_moves:
            if wal:
                # SQLite drops the damaged end of its WAL without an error, and soon writes over it.
                with suppress(OSError):
                    write_whole(path.with_name("journal-wal"), wal)
                    set_aside(path.with_name("journal-wal"))
            # The file may be an older copy under a newer WAL, so check that the two fit together.
            journal.verify()
        if backups.go_beyond(journal.last_entry()[0]):
            raise Damaged("it ends before its own backup does")
        if isinstance(game, GameFault) and backups.differ_from(path):
            raise Damaged("its current game cannot be opened, and has changed since it was backed up")
        journal.migrate_if_possible()
        return journal, game, has_lost_moves
    except BaseException:
        journal.close()
        raise


def _ends_in_zeros(path: Path) -> bool:
    """Whether the file ends in zeros, or in mid-page. A whole journal seldom does, since a page fills from its end."""
    with suppress(FileNotFoundError), path.open("rb") as file:
        if size := file.seek(0, os.SEEK_END):
            file.seek(max(0, size - len(TAIL)))
            return bool(size % SECTOR_BYTES) or file.read() == TAIL
    return False


def _restore_backup(path: Path, backups: Backups) -> str:
    was_there = path.exists()
    aside = set_aside(path)
    day = backups.restore_newest()
    text = (
        tr("The journal was damaged, and is kept as {file}.", file=aside.name)
        if was_there
        else tr("The journal was missing.")
    )
    if day:
        return joined([text, tr("The backup of {day} is restored, without any later moves.", day=day), CHECK_THE_SCORE])
    return joined([text, tr("There is no backup, so the history is empty. Start a new game.")])
