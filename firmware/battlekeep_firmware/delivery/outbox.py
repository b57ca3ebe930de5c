"""The outbox keeps each sensor event on the node's disk until the hub has acknowledged it.

Lines are appended, so saving an event costs one sync. If the disk fails, events wait in memory.
"""

import contextlib
import itertools
import math
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from battlekeep_common.system.files import replacing, set_aside
from battlekeep_firmware.delivery.backlog import Backlog, EventKey, SavedEvent
from battlekeep_firmware.delivery.outbox_format import (
    HEADING,
    TALLY_BYTES,
    SavedAck,
    Tally,
    encode_lines,
    read_outbox,
    read_tally,
)
from battlekeep_firmware.folder import DISK_REMEDY, OUTBOX, OUTBOX_TALLY
from battlekeep_firmware.notices import CHECK_THE_SCORE, Notices

# Enough for years of play without a hub. With no limit, faulty sensors could use up the Pi's memory.
MAX_EVENTS = 200_000
# Acknowledgements are written in batches and never synced. If one is lost, its event is just sent again.
WRITE_ACKS_AFTER_S = 0.5
RETRY_S = 2.0
COMPACT_AFTER_LINES = 2000
# Writing more events than this holds up the loop, so it is done seldom.
QUICK_TO_WRITE = 1000

_sync = getattr(os, "fdatasync", os.fsync)
_WRITE = os.O_WRONLY | getattr(os, "O_BINARY", 0)


class Outbox:
    """The events that wait for the hub, in memory and on disk. `add` saves some, and `acknowledge` drops one."""

    def __init__(self, folder: Path, notices: Notices) -> None:
        self.events = Backlog()  # Not yet acknowledged.
        self.due_at = math.inf  # When to call `tidy`.
        self._path, self._tally_path = folder / OUTBOX, folder / OUTBOX_TALLY
        self._notices = notices
        self._handle: int | None = None
        self._lines = self._size = 0
        self._unwritten_acks: list[SavedAck] = []
        self._disk_problem: str | None = None
        self._has_given_up = False
        tally = read_tally(self._tally_path)
        try:
            self.events, self._damaged = read_outbox(self._path, tally)
        except FileNotFoundError:
            self._damaged = bool(tally and tally.waiting)
        except OSError:
            self._damaged = True
        if self._damaged:
            # Before the files are written afresh, since they are the only other sign of the loss.
            notices.add(
                "The file in which hits wait for the hub was damaged or replaced, so some may be lost. "
                f"{CHECK_THE_SCORE} If this keeps happening, replace the node's SD card.",
                0.0,
            )
        self._rewrite(0.0)

    @property
    def is_safe(self) -> bool:
        """Whether a power cut would lose no event."""
        return self._handle is not None or not self.events

    def problems(self) -> list[str]:
        return [self._disk_problem] if self._disk_problem else []

    def add(self, events: Sequence[SavedEvent], now: float) -> None:
        """The events are on disk when this returns, unless `problems` says otherwise."""
        self.events.update((event.key, event) for event in events)
        if (excess := len(self.events) - MAX_EVENTS) > 0:
            if not self._has_given_up:
                self._has_given_up = True
                text = f"Over {MAX_EVENTS:,} events waited for the hub, and the oldest were given up."
                self._notices.add(f"{text} {CHECK_THE_SCORE}", now)
            for key in list(itertools.islice(self.events, excess)):
                self.acknowledge(key, now)
        self._append(events, now, sync=True)

    def acknowledge(self, key: EventKey, now: float) -> None:
        if self.events.pop(key, None) and self._handle is not None:
            self._unwritten_acks.append(SavedAck(*key))
            self.due_at = min(self.due_at, now + WRITE_ACKS_AFTER_S)
        if not self.events:
            self._has_given_up = False

    def tidy(self, now: float) -> None:
        """The work that can wait: write acknowledgements, shrink the file, try a failed disk again."""
        self.due_at = math.inf
        most_lines = COMPACT_AFTER_LINES + 4 * (len(self.events) if len(self.events) <= QUICK_TO_WRITE else MAX_EVENTS)
        if not self._is_as_left() or self._lines > most_lines:
            self._rewrite(now)
        else:
            done, self._unwritten_acks = self._unwritten_acks, []
            self._append(done, now, sync=False)

    def close(self) -> None:
        self.tidy(0.0)
        self._close_file()

    def _is_as_left(self) -> bool:
        """False if the disk has failed, or something else has cut, deleted or replaced the file."""
        with contextlib.suppress(OSError):
            if self._handle is not None:
                named = self._path.stat()
                return named.st_size == self._size and os.path.samestat(named, os.fstat(self._handle))
        return False

    def _append(self, records: Sequence[SavedEvent | SavedAck], now: float, sync: bool) -> None:
        if self._handle is None or not records:
            return
        if not self._is_as_left():
            self._rewrite(now)
            return
        try:
            text = encode_lines(records)
            self._lines, self._size = self._lines + len(records), self._size + len(text)
            while text:
                text = text[os.write(self._handle, text) :]
            if sync:
                _sync(self._handle)
            self._write_tally(self._tally())
        except OSError as error:
            self._failed(error, now)

    def _tally(self) -> Tally:
        return Tally(len(self.events), self.events.newest())

    def _write_tally(self, tally: Tally, sync: bool = False) -> None:
        # In place, which needs no room on a full disk and leaves the file system nothing else to write.
        handle = os.open(self._tally_path, _WRITE | os.O_CREAT, 0o600)
        try:
            os.write(handle, encode_lines([tally]).ljust(TALLY_BYTES, b"\n"))
            if sync:
                _sync(handle)
        finally:
            os.close(handle)

    def _rewrite(self, now: float) -> None:
        """Replace the file with what is in memory. This also drops half a line left by a failed write."""
        self._close_file()
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            # An old tally may name events that the new file leaves out. An empty one is true of both files.
            self._write_tally(Tally(0, None), sync=True)
            if self._damaged:
                set_aside(self._path)
                self._damaged = False
            with replacing(self._path) as file:
                file.writelines(self._contents())
            self._write_tally(self._tally(), sync=bool(self.events))
            self._handle = os.open(self._path, _WRITE | os.O_APPEND)
            self._size = os.fstat(self._handle).st_size
        except OSError as error:
            self._failed(error, now)
        else:
            self._lines, self._unwritten_acks, self._disk_problem = len(self.events), [], None

    def _contents(self) -> Iterator[bytes]:
        yield HEADING
        events = iter(self.events.values())
        while lines := encode_lines(itertools.islice(events, QUICK_TO_WRITE)):
            yield lines

    def _failed(self, error: OSError, now: float) -> None:
        self._close_file()
        self._unwritten_acks = []
        self.due_at = now + RETRY_S * max(1, len(self.events) / QUICK_TO_WRITE / 5)
        self._disk_problem = (
            f"Hits cannot be saved on this node's disk ({error.strerror}). They are still sent, but a power cut "
            f"would lose those that wait. {DISK_REMEDY}"
        )

    def _close_file(self) -> None:
        handle, self._handle = self._handle, None
        if handle is not None:
            with contextlib.suppress(OSError):
                os.close(handle)
