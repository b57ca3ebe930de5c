"""Saves each change in the journal, and holds the game as it was last saved."""

import logging
from collections.abc import Callable, Sequence
from pathlib import Path

import msgspec

from battlekeep_common.system.clock import Clock
from battlekeep_hub.games.contract import News, Revision
from battlekeep_hub.history import HistoryEdit
from battlekeep_hub.journal.backups import Backups
from battlekeep_hub.journal.recovery import open_journal
from battlekeep_hub.journal.replay import CurrentGame, GameFault
from battlekeep_hub.journal.schema import FILE_NAME, Entry, to_json
from battlekeep_hub.journal.witness import Witness
from battlekeep_hub.journal.writer import Edit
from battlekeep_hub.moment import Moment
from battlekeep_hub.notices import Notices
from battlekeep_hub.timeline import Timeline

log = logging.getLogger(__name__)


class Change(msgspec.Struct, frozen=True):
    """A journal entry that is not saved yet, and the game as it will be once it is."""

    entry: Entry
    game: CurrentGame | None
    begins_game: bool = False
    revisions: Sequence[Revision] = ()
    moment: Moment | None = None
    """The moment that it begins, if it is a player's action or passes the turn."""
    edit: Edit | None = None
    news: Sequence[News] = ()


class Store:
    """Use it on the hub's loop only. `on_damage` is called on another thread, if a daily copy finds damage."""

    def __init__(self, data: Path, clock: Clock, notices: Notices, on_damage: Callable[[], None]) -> None:
        self.path = data / FILE_NAME
        self._clock, self._notices = clock, notices
        self._witness = Witness(data)
        self.backups = Backups(self.path, on_damage)
        self._open(check_in_full=False)

    def _open(self, check_in_full: bool) -> None:
        self.journal, found = open_journal(self.path, self.backups, self._witness, self._notices, check_in_full)
        self.timeline = Timeline(self._clock, self.journal)
        self.last_entry_id, _ = self.journal.last_entry()
        self.game = found if isinstance(found, CurrentGame) else None
        """None before the first game, and while the last one is closed."""
        self.game_is_closed = False
        if isinstance(found, GameFault):
            self.close_game(found)
        self.is_just_opened = True
        """True until the first change is saved."""
        self.moment = Moment.load(self.journal.meta("moment"), self.game)
        self.history_edit = HistoryEdit.load(self.journal.meta("history_edit"))
        self.backups.opened(self.game)

    def reopen(self) -> None:
        """Call this after a sign of damage. A daily copy is restored only if a full check confirms it."""
        self.journal.close()
        self._open(check_in_full=True)

    def close(self) -> None:
        self._witness.close()
        self.journal.close()

    def close_game(self, fault: GameFault) -> None:
        """Stops play in a game whose code went wrong. The game stays in the journal as it is."""
        log.error("Battlekeep went wrong, and has closed the game.", exc_info=fault)
        self.game, self.game_is_closed = None, True

    def save(self, change: Change) -> None:
        """When this returns, the change is on the disk. After NotSaved or Damaged, all is as it was."""
        entry, game = change.entry, change.game
        history_edit = HistoryEdit.of(entry) if change.edit else None
        meta = {"moment": change.moment, "history_edit": history_edit}
        changed_meta = {key: to_json(value) for key, value in meta.items() if value}
        if change.begins_game and game:
            self.journal.begin_game(game.row, entry, self.game, changed_meta)
            self.game_is_closed = False
        else:
            self.journal.append(entry, change.revisions, changed_meta, change.edit)
        self.game, self.last_entry_id, self.is_just_opened = game, entry.id, False
        self.moment, self.history_edit = change.moment or self.moment, history_edit or self.history_edit

        # Before the first game there is nothing to lose, and a journal from elsewhere may yet be copied in.
        if game or entry.source != "sensor":
            self._witness.note((entry.id, entry.at))
        if game:
            self.backups.played(game.row.id, is_over=game.is_over, by_tap=entry.source == "tap")
        if change.edit:
            self.backups.history_changed()
