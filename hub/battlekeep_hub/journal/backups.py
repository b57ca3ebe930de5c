"""Copies of the journal: one for each of the last three days of play."""

import logging
import os
import re
import shutil
import sqlite3
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from datetime import date
from pathlib import Path

from battlekeep_common.system.files import hide_from_other_users, set_aside, sync_folder
from battlekeep_hub.journal import schema, sittings
from battlekeep_hub.journal.migration import migrate_in_memory
from battlekeep_hub.journal.renaming import renamings_of
from battlekeep_hub.journal.replay import CurrentGame, GameFault
from battlekeep_hub.journal.schema import Damaged, NotSaved

log = logging.getLogger(__name__)

DAYS_KEPT = 3
MIN_INTERVAL_S = 60
LONGEST_RETRY_S = 3600
# The number gives the order, since a Pi's date can jump either way.
NAME = re.compile(r"journal-(\d+)-(\d{4}-\d\d-\d\d)\.sqlite3")


class Backups:
    """Copies the journal, on a thread of its own, at a day's first play, a game's end, a rename or a deletion."""

    def __init__(self, journal: Path, on_damage: Callable[[], None], today: Callable[[], date] = date.today) -> None:
        self._journal = journal
        self._folder = journal.parent / "backups"
        self._on_damage = on_damage
        self._today = today
        # A backup that cannot be read does not count as its day's.
        self._last_day = next((day for _, day, path in self.newest_first() if _last_entry_id(path)), None)
        self._ended_game: int | None = None
        """The game whose ending has had its backup."""
        self._wanted = False
        self._urgent = False
        """Whether the wanted backup skips the rest that follows the last one."""
        self._stopping = False
        self._changed = threading.Condition()
        self._thread = threading.Thread(target=self._run, name="backups", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        with self._changed:
            self._stopping = True
            self._changed.notify()
        self._thread.join(0.3)

    def opened(self, game: CurrentGame | None) -> None:
        """Call this with the journal's current game, so that an ending is not backed up again after each restart."""
        # The hub may have been stopped between a rename or a deletion and its backup.
        with suppress(Damaged, NotSaved), schema.plain_errors(), closing(schema.open_to_read(self._journal)) as db:
            for _, _, path in self.newest_first()[:1]:
                with closing(schema.open_untouched(path)) as backup:
                    if _last_history_edit(backup) != _last_history_edit(db):
                        self.history_changed()
        self._ended_game = None
        if game and game.is_over:
            with suppress(Damaged, NotSaved, GameFault), schema.plain_errors():
                for _, _, path in self.newest_first()[:1]:
                    with closing(schema.open_untouched(path)) as backup:
                        migrate_in_memory(backup)
                        if (row := schema.game_row(backup, game.row.id)) and CurrentGame.stored(backup, row).is_over:
                            self._ended_game = game.row.id

    def played(self, game_id: int, *, is_over: bool, by_tap: bool) -> None:
        """Call this after each saved entry. It asks for a backup if one is due.

        Once a game has ended, only a player's tap counts as play. A sensor may flap all night.
        """
        if game_id == self._ended_game and not by_tap:
            return
        has_just_ended = is_over and game_id != self._ended_game
        self._ended_game = game_id if is_over else None
        today = self._today().isoformat()
        if has_just_ended or today != self._last_day:
            self._ask(urgent=today != self._last_day)
            self._last_day = today

    def history_changed(self) -> None:
        """Call this once a rename, its undoing or a deletion is saved. Restoring an earlier copy would reverse it."""
        self._ask(urgent=True)

    def _ask(self, urgent: bool) -> None:
        with self._changed:
            self._wanted, self._urgent = True, self._urgent or urgent
            self._changed.notify()

    def newest_first(self) -> list[tuple[int, str, Path]]:
        """Each backup's number, day and file."""
        matches = ((NAME.fullmatch(path.name), path) for path in self._folder.glob("journal-*"))
        return sorted(((int(match[1]), match[2], path) for match, path in matches if match), reverse=True)

    def go_beyond(self, entry_id: int) -> bool:
        """Whether the newest backup has entries after this one. A damaged backup is not believed."""
        return any(_last_entry_id(path) > entry_id and _is_whole(path) for _, _, path in self.newest_first()[:1])

    def differ_from(self, journal: Path) -> bool:
        """Whether the current game has changed since the newest backup, other than by play or by a new name."""
        with suppress(Damaged, NotSaved), schema.plain_errors(), closing(schema.open_to_read(journal)) as db:
            for _, _, path in self.newest_first()[:1]:
                with closing(schema.open_untouched(path)) as backup:
                    migrate_in_memory(db)
                    migrate_in_memory(backup)
                    if (row := sittings.current_row(db)) and (copy := schema.game_row(backup, row.id)):
                        was_renamed = renamings_of(db, row.id) != renamings_of(backup, row.id)
                        same_start = copy.at == row.at and (copy.setup == row.setup or was_renamed)
                        facts = sittings.stored_facts(backup, copy)
                        return not (same_start and facts == sittings.stored_facts(db, row)[: len(facts)])
        return False

    def restore_newest(self) -> str | None:
        """Put the newest whole backup where the journal was, and return its day. Damaged ones are set aside."""
        for _, day, path in self.newest_first():
            if not _is_whole(path):
                set_aside(path)
                continue
            draft = self._journal.with_suffix(".restoring")
            shutil.copyfile(path, draft)
            _put_in_place(draft, self._journal)
            return day
        return None

    def _run(self) -> None:
        rest_s = MIN_INTERVAL_S
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._wanted or self._stopping)
                if not self._wanted:
                    return
                self._wanted = self._urgent = False
            try:
                self._make_backup()
                rest_s = MIN_INTERVAL_S
            except Damaged:
                self._on_damage()
            except (NotSaved, OSError) as error:
                # Wait longer each time: a failed try may have written nearly a whole copy to the card.
                rest_s = min(2 * rest_s, LONGEST_RETRY_S)
                log.warning("No backup could be made (%s). It is tried again in %d minutes.", error, rest_s // 60)
                self._wanted = not self._stopping
            with self._changed:
                self._changed.wait_for(lambda: self._urgent or self._stopping, rest_s)

    def _make_backup(self) -> None:
        self._folder.mkdir(mode=0o700, exist_ok=True)
        draft = self._folder / "draft"
        _remove(draft)
        # Filling the disk with a draft would stop the scoring too.
        if shutil.disk_usage(self._folder).free < self._journal.stat().st_size:
            raise NotSaved("the disk has no room for it")
        try:
            with closing(schema.open_to_read(self._journal)) as source, closing(sqlite3.connect(draft)) as copy:
                copy.execute("PRAGMA cache_size = -256")
                source.backup(copy)
                migrate_in_memory(copy)
                deleted = {game for (game,) in copy.execute("SELECT game FROM sittings EXCEPT SELECT id FROM games")}
            # Check the copy before it replaces an older, undamaged one.
            schema.verify(draft)
            today, before = self._today().isoformat(), self.newest_first()
            _put_in_place(draft, self._folder / f"journal-{before[0][0] + 1 if before else 1}-{today}.sqlite3")
        except sqlite3.Error as error:
            raise schema.classify(error) from error
        finally:
            _remove(draft)
        # An older copy that holds a deleted game goes too, or restoring it would bring that game back.
        kept = [path for _, day, path in before if day != today and not deleted & _game_ids(path)][: DAYS_KEPT - 1]
        for _, _, path in before:
            if path not in kept:
                _remove(path)


def _last_entry_id(backup: Path) -> int:
    """0 if it cannot be read."""
    with suppress(Damaged, NotSaved), schema.plain_errors(), closing(schema.open_untouched(backup)) as db:
        return schema.last_entry(db)[0]
    return 0


def _game_ids(backup: Path) -> set[int]:
    """Empty if it cannot be read."""
    with suppress(Damaged, NotSaved), schema.plain_errors(), closing(schema.open_untouched(backup)) as db:
        return {game for (game,) in db.execute("SELECT id FROM games")}
    return set()


def _last_history_edit(db: sqlite3.Connection) -> object:
    return db.execute("SELECT value FROM meta WHERE key = 'history_edit'").fetchone()


def _is_whole(backup: Path) -> bool:
    """SQLite takes an empty file for a whole database."""
    with suppress(Damaged):
        schema.verify(backup)
        return backup.stat().st_size > 0
    return False


def _put_in_place(draft: Path, path: Path) -> None:
    hide_from_other_users(draft)
    with draft.open("rb+") as file:
        os.fsync(file.fileno())
    os.replace(draft, path)
    sync_folder(path.parent)


def _remove(database: Path) -> None:
    for suffix in ("", "-wal", "-shm", "-journal"):
        with suppress(FileNotFoundError):
            os.unlink(f"{database}{suffix}")
