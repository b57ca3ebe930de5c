"""The outbox keeps each sensor event on the node's disk until the hub has acknowledged it.

The file is a heading, then one checksummed JSON line for each event and each acknowledgement. Lines are appended, so
saving an event costs one sync, and damage to one line spoils no other. If the disk fails, events wait in memory.
"""

import contextlib
import itertools
import math
import os
import re
import zlib
from collections import OrderedDict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec

from battlekeep_common.protocol.messages import Kind, Label, Seq
from battlekeep_common.system.errors import CannotRun
from battlekeep_common.system.files import set_aside, write_whole
from battlekeep_firmware.folder import DISK_REMEDY

FORMAT = 1
HEADING = b"battlekeep outbox %d\n" % FORMAT

EventKey = tuple[str, int]
"""An event's boot and seq."""


class SavedEvent(msgspec.Struct, frozen=True, tag="event", gc=False):
    """A numbered sensor event in the outbox. Each copy that is sent is an `Event` message, with its age just then."""

    boot: Label
    seq: Seq
    input: Label
    kind: Kind
    clock: str  # The kernel's boot id. `edge_at` can only be compared with times from the same boot.
    edge_at: float = msgspec.field(name="at")

    @property
    def key(self) -> EventKey:
        return self.boot, self.seq


class SavedAck(msgspec.Struct, frozen=True, tag="ack", gc=False):
    boot: Label
    seq: Seq


class OutboxContents(NamedTuple):
    events: dict[EventKey, SavedEvent]  # Those not acknowledged, oldest first.
    damaged: bool


_decode = msgspec.json.Decoder(SavedEvent | SavedAck).decode


def encode_lines(records: Iterable[SavedEvent | SavedAck]) -> bytes:
    return b"".join(b"%08x %b\n" % (zlib.crc32(text), text) for text in map(msgspec.json.encode, records))


def read_outbox(path: Path) -> OutboxContents:
    """Every event that can be read. Raises OSError, or CannotRun for a later format."""
    events: dict[EventKey, SavedEvent] = {}
    with path.open("rb") as file:
        heading = file.readline()
        if (named := re.fullmatch(rb"battlekeep outbox (\d{1,9})\n", heading)) and int(named[1]) > FORMAT:
            raise CannotRun(
                f"{path} was written by a newer Battlekeep (format {int(named[1])}), and is left as it is. "
                "Upgrade Battlekeep, or move that file away to give up the events in it."
            )
        damaged = heading != HEADING
        for line in file:
            match _record(line):
                case SavedEvent() as event:
                    events[event.key] = event
                case SavedAck(boot, seq):
                    events.pop((boot, seq), None)
                case None:
                    # A last line without its end was being written when the power went, and so was never sent.
                    damaged |= line.endswith(b"\n")
    return OutboxContents(events, damaged)


def _record(line: bytes) -> SavedEvent | SavedAck | None:
    checksum, _, text = line.rstrip(b"\n").partition(b" ")
    if checksum != b"%08x" % zlib.crc32(text):
        return None
    try:
        record: SavedEvent | SavedAck = _decode(text)
    except (msgspec.MsgspecError, UnicodeError):
        return None
    return record


# Enough for months of play without a hub. With no limit, a faulty sensor could use up the Pi's memory.
MAX_EVENTS = 100_000
# Acknowledgements are written in batches and never synced. If one is lost, its event is just sent again.
WRITE_ACKS_AFTER_S = 0.5
RETRY_S = 2.0
COMPACT_AFTER_LINES = 2000

_sync = getattr(os, "fdatasync", os.fsync)


class Outbox:
    """The events that wait for the hub, in memory and on disk. `add` saves some, and `acknowledge` drops one."""

    def __init__(self, path: Path) -> None:
        self.events: OrderedDict[EventKey, SavedEvent] = OrderedDict()  # Not yet acknowledged, oldest first.
        self.due_at = math.inf  # When to call `tidy`.
        self._path = path
        self._handle: int | None = None
        self._lines = 0
        self._unwritten_acks: list[SavedAck] = []
        self._damaged = False
        self._problems: dict[str, str] = {}
        try:
            events, self._damaged = read_outbox(path)
            self.events.update(events)
        except FileNotFoundError:
            pass
        except OSError:
            self._damaged = True
        self._rewrite(0.0)

    @property
    def is_safe(self) -> bool:
        """Whether a power cut would lose no event."""
        return self._handle is not None or not self.events

    def problems(self) -> list[str]:
        return list(self._problems.values())

    def add(self, events: Sequence[SavedEvent], now: float) -> None:
        """The events are on disk when this returns, unless `problems` says otherwise."""
        self.events.update((event.key, event) for event in events)
        if (excess := len(self.events) - MAX_EVENTS) > 0:
            self._problems["full"] = f"Over {MAX_EVENTS:,} events waited for the hub, and the oldest were given up."
            for key in list(itertools.islice(self.events, excess)):
                self.acknowledge(key, now)
        self._append(events, now, sync=True)

    def acknowledge(self, key: EventKey, now: float) -> None:
        if self.events.pop(key, None) and self._handle is not None:
            self._unwritten_acks.append(SavedAck(*key))
            self.due_at = min(self.due_at, now + WRITE_ACKS_AFTER_S)

    def tidy(self, now: float) -> None:
        """The work that can wait: write acknowledgements, shrink the file, try a failed disk again."""
        self.due_at = math.inf
        if self._handle is None or self._lines > COMPACT_AFTER_LINES + 4 * len(self.events):
            self._rewrite(now)
        else:
            self._write_acks(now)

    def close(self) -> None:
        if self._handle is None:
            self._rewrite(0.0)
        self._write_acks(0.0)
        self._close_file()

    def _write_acks(self, now: float) -> None:
        done, self._unwritten_acks = self._unwritten_acks, []
        self._append(done, now, sync=False)

    def _append(self, records: Sequence[SavedEvent | SavedAck], now: float, sync: bool) -> None:
        if self._handle is None or not records:
            return
        try:
            text = encode_lines(records)
            while text:
                text = text[os.write(self._handle, text) :]
            if sync:
                _sync(self._handle)
            self._lines += len(records)
        except OSError as error:
            self._failed(error, now)

    def _rewrite(self, now: float) -> None:
        """Replace the file with what is in memory. This also drops half a line left by a failed write."""
        self._close_file()
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            if self._damaged:
                aside = set_aside(self._path)
                self._damaged = False
                self._problems["damaged"] = (
                    f"The outbox was damaged, and is kept as {aside.name}. What could be read is sent, but a hit "
                    "may be missing: check the score against the table."
                )
            write_whole(self._path, HEADING + encode_lines(self.events.values()))
            self._handle = os.open(self._path, os.O_WRONLY | os.O_APPEND | getattr(os, "O_BINARY", 0))
        except OSError as error:
            self._failed(error, now)
        else:
            self._lines, self._unwritten_acks = len(self.events), []
            self._problems.pop("disk", None)

    def _failed(self, error: OSError, now: float) -> None:
        self._close_file()
        self._unwritten_acks, self.due_at = [], now + RETRY_S
        self._problems["disk"] = (
            f"Hits cannot be saved on this node's disk ({error.strerror}). They are still sent, but a power cut "
            f"would lose those that wait. {DISK_REMEDY}"
        )

    def _close_file(self) -> None:
        handle, self._handle = self._handle, None
        if handle is not None:
            with contextlib.suppress(OSError):
                os.close(handle)
