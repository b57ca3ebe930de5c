"""The outbox's two files, and how to tell damage to them from what a power cut leaves.

The outbox is a heading, then one checksummed JSON line for each event and each acknowledgement, so damage to one line
spoils no other. But a file that has lost its end looks like one that was being written when the power went. So a
second file, the tally, says what the outbox held when it was last synced. It is written after that sync and needs
none of its own: a power cut can leave it behind the outbox, or unreadable, but never ahead.
"""

import re
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import msgspec

from battlekeep_common.protocol.messages import Label, Seq
from battlekeep_common.system.errors import CannotRun
from battlekeep_firmware.delivery.backlog import Backlog, EventKey, SavedEvent

FORMAT = 1
HEADING = b"battlekeep outbox %d\n" % FORMAT
# No record is this long. A file of zeros is one line, and is read in pieces of this size.
LONGEST_LINE = 64 * 1024
# A tally is padded to this, so that it overwrites the last one whole.
TALLY_BYTES = 256
PAGE_OF_ZEROS = bytes(4096)
# One for each input that a node can have.
MOST_EVENTS_IN_A_WRITE = 32


class SavedAck(msgspec.Struct, frozen=True, tag="ack", gc=False):
    boot: Label
    seq: Seq


class Tally(msgspec.Struct, frozen=True, tag="tally"):
    """The outbox has a line for the event `newest`, and at least `waiting` lines of events up to there."""

    waiting: int
    newest: EventKey | None


Record = SavedEvent | SavedAck | Tally


class OutboxContents(NamedTuple):
    events: Backlog  # Those not acknowledged.
    damaged: bool


_decode = msgspec.json.Decoder(Record).decode


def encode_lines(records: Iterable[Record]) -> bytes:
    return b"".join(b"%08x %b\n" % (zlib.crc32(text), text) for text in map(msgspec.json.encode, records))


def read_tally(path: Path) -> Tally | None:
    """None if there is no such file, as in the first release's folder. A damaged one claims nothing."""
    try:
        with path.open("rb") as file:
            record = _record(file.readline(LONGEST_LINE))
    except OSError:
        return None
    return record if isinstance(record, Tally) else Tally(0, None)


def read_outbox(path: Path, tally: Tally | None = None) -> OutboxContents:
    """Every event that can be read. Raises OSError, or CannotRun for a later format."""
    events, event_lines = Backlog(), 0
    missing = tally if tally and tally.newest else None
    event_lines_before_zeros = None
    with path.open("rb") as file:
        heading = file.readline(LONGEST_LINE)
        if (named := re.fullmatch(rb"battlekeep outbox (\d{1,9})\n", heading)) and int(named[1]) > FORMAT:
            raise CannotRun(
                f"{path} was written by a newer Battlekeep (format {int(named[1])}), and is left as it is. "
                "Upgrade Battlekeep, or move that file away to give up the events in it."
            )
        damaged = heading != HEADING
        file.seek(0 if damaged else len(HEADING))
        while line := file.readline(LONGEST_LINE):
            damaged |= tally is None and _is_zeroed_event(line)
            _, zeros, line = line.rpartition(b"\0")
            if zeros and event_lines_before_zeros is None:
                event_lines_before_zeros = event_lines
            match _record(line):
                case SavedEvent() as event:
                    events[event.key] = event
                    event_lines += 1
                    if missing and event.key == missing.newest:
                        damaged |= event_lines < missing.waiting or event_lines_before_zeros is not None
                        missing = None
                case SavedAck(boot, seq):
                    events.pop((boot, seq), None)
                case _:
                    # A write that the power cut short has no end, or has zeros for the part that was not saved.
                    damaged |= line.endswith(b"\n") and not zeros
    if event_lines_before_zeros is not None:
        # Only the last write can have events after such zeros, since each sync saves all that came before it.
        damaged |= event_lines - event_lines_before_zeros > (MOST_EVENTS_IN_A_WRITE if tally else 0)
    return OutboxContents(events, damaged or missing is not None)


def _is_zeroed_event(line: bytes) -> bool:
    """Whether an event's line runs into more zeros than its own write could leave. A sign that needs no tally."""
    start = line.partition(b"\0")[0]
    return line.endswith(PAGE_OF_ZEROS) and bool(start) and b'"ack"' not in start


def _record(line: bytes) -> Record | None:
    checksum, _, text = line.rstrip(b"\n").partition(b" ")
    if checksum != b"%08x" % zlib.crc32(text):
        return None
    try:
        record: Record = _decode(text)
    except (msgspec.MsgspecError, UnicodeError):
        return None
    return record
