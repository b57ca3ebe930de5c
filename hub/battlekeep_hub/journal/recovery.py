"""Opening the journal whatever state it is in."""

import logging
from dataclasses import dataclass
from pathlib import Path

from battlekeep_firmware.protocol.errors import CannotRun
from battlekeep_firmware.protocol.files import set_aside
from battlekeep_hub.journal.backups import Backups
from battlekeep_hub.journal.replay import Playing
from battlekeep_hub.journal.schema import Damaged, NotSaved
from battlekeep_hub.journal.writer import Journal

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Opened:
    journal: Journal
    playing: Playing | None
    news: str | None
    """What the players must be told about a recovery."""


def open_journal(path: Path, backups: Backups, known_damaged: bool = False) -> Opened:
    """The journal, else its newest whole backup, else a new one. A damaged file is set aside, never deleted."""
    try:
        news = None
        if known_damaged or (not (path.exists() and path.stat().st_size) and backups.newest_first()):
            news = _replace(path, backups)
        while True:
            try:
                return _open(path, news)
            except Damaged as error:
                log.warning("%s: %s", path, error)
                if news and (restored := backups.newest_first()):
                    set_aside(restored[0][2])
                news = _replace(path, backups)
    except NotSaved as error:
        raise CannotRun(f"{path} cannot be opened: the disk {error}. Make room, or use another --data.") from error


def _open(path: Path, news: str | None) -> Opened:
    journal = Journal(path)
    try:
        return Opened(journal, journal.resume(), news)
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
