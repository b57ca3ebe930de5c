"""The outbox keeps each sensor event until the hub has acknowledged it.

The events that wait are all in memory, and the file is their copy for the next start. If the disk fails, they are still
sent, and the file is brought up to date once the disk works again.
"""

import itertools
import math
import sqlite3
from collections import OrderedDict
from collections.abc import Sequence
from pathlib import Path

from battlekeep_common.system.files import set_aside
from battlekeep_firmware.delivery.old_outbox import read_old_outbox, remove_old_outbox
from battlekeep_firmware.delivery.outbox_file import EventKey, OutboxFile, SavedEvent, read_outbox
from battlekeep_firmware.folder import DISK_REMEDY, OUTBOX, RETRY_S
from battlekeep_firmware.notices import CHECK_THE_SCORE, Notices

# Enough for years of play without a hub. With no limit, faulty sensors could use up the Pi's memory.
MAX_EVENTS = 200_000
# Acknowledgements are saved in batches, to spare the SD card. If a power cut loses one, its event is just sent again.
SAVE_ACKS_AFTER_S = 0.5


class Outbox:
    """`add` saves some events, and `acknowledge` drops one. Call `save` when `due_at` comes."""

    def __init__(self, folder: Path, notices: Notices) -> None:
        self.events: OrderedDict[EventKey, SavedEvent] = OrderedDict()  # Not yet acknowledged, oldest first.
        self.due_at = math.inf
        self._folder = folder
        self._notices = notices
        self._file: OutboxFile | None = None  # None while the disk fails.
        self._unsaved_acks: list[EventKey] = []
        self._disk_problem: str | None = None
        self._has_read_file = self._has_set_aside = self._has_given_up = False
        self.save(0.0)

    @property
    def is_safe(self) -> bool:
        """Whether a power cut would lose no event."""
        return self._file is not None or not self.events

    def problems(self) -> list[str]:
        return [self._disk_problem] if self._disk_problem else []

    def add(self, events: Sequence[SavedEvent], now: float) -> None:
        """The events are on the disk when this returns, unless `problems` says otherwise."""
        self.events.update((event.key, event) for event in events)
        if (excess := len(self.events) - MAX_EVENTS) > 0:
            if not self._has_given_up:
                self._has_given_up = True
                text = f"Over {MAX_EVENTS:,} events waited for the hub, and the oldest were given up."
                self._notices.add(f"{text} {CHECK_THE_SCORE}", now)
            for key in list(itertools.islice(self.events, excess)):
                self.acknowledge(key, now)
        if self._file:
            try:
                self._file.add(events)
            except (sqlite3.Error, OSError) as error:
                self._failed(error, now)

    def acknowledge(self, key: EventKey, now: float) -> None:
        if self.events.pop(key, None) and self._file:
            self._unsaved_acks.append(key)
            self.due_at = min(self.due_at, now + SAVE_ACKS_AFTER_S)
        if not self.events:
            self._has_given_up = False

    def save(self, now: float) -> None:
        """Bring the file up to date: save the acknowledgements, or try a failed disk again."""
        acks, self._unsaved_acks, self.due_at = self._unsaved_acks, [], math.inf
        try:
            if self._file is None:
                self._open(now)
            elif acks:
                self._file.acknowledge(acks, any_wait=bool(self.events))
        except (sqlite3.Error, OSError) as error:
            self._failed(error, now)

    def close(self) -> None:
        self.save(0.0)
        self._close_file()

    def _open(self, now: float) -> None:
        old, saved = read_old_outbox(self._folder), read_outbox(self._folder)
        if not self._has_read_file:
            self._has_read_file = True
            events = (*old.events, *saved.events, *self.events.values())
            self.events = OrderedDict((event.key, event) for event in events)
            if old.damaged or saved.damaged:
                # Save the notice first. Once the file is replaced, nothing else shows that events were lost.
                self._notices.add(
                    "The file in which hits wait for the hub was damaged or replaced, so some may be lost. "
                    f"{CHECK_THE_SCORE} If this keeps happening, replace the node's SD card.",
                    now,
                )
        self._folder.mkdir(parents=True, exist_ok=True)
        # On a full disk the new file stays empty, and looks damaged too. It is not set aside at every try.
        if saved.damaged and not self._has_set_aside:
            set_aside(self._folder / OUTBOX)
            self._has_set_aside = True
        self._file = OutboxFile(self._folder, self.events.values())
        remove_old_outbox(self._folder, old.damaged)
        self._disk_problem, self._has_set_aside = None, False

    def _failed(self, error: sqlite3.Error | OSError, now: float) -> None:
        self._close_file()
        self.due_at = now + RETRY_S
        cause = error.strerror if isinstance(error, OSError) else error
        self._disk_problem = (
            f"Hits cannot be saved on this node's disk ({cause}). They are still sent, but a power cut "
            f"would lose those that wait. {DISK_REMEDY}"
        )

    def _close_file(self) -> None:
        file, self._file = self._file, None
        if file:
            file.close()
