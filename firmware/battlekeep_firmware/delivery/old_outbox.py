"""Reads an outbox of format 1, so that its events can be moved to the SQLite one.

It is a heading, and then a line for each event and each acknowledgement: a CRC-32, a space, and JSON. Beside it may lie
a tally, which is one such line. That names the newest event that waited, and says how many did.
"""

import zlib
from contextlib import suppress
from pathlib import Path

import msgspec

from battlekeep_common.system.files import set_aside
from battlekeep_firmware.delivery.outbox_file import Contents, EventKey, SavedEvent

OUTBOX, TALLY = "outbox", "outbox-tally"
HEADING = b"battlekeep outbox 1"
# A power cut can leave a last line unfinished, or ending in zeros. It cannot leave one as long as this.
LONGEST_TORN_LINE = 4096


class _Event(SavedEvent, frozen=True, tag="event"):
    pass


class _Ack(msgspec.Struct, tag="ack"):
    boot: str
    seq: int


class _Tally(msgspec.Struct, tag="tally"):
    waiting: int
    newest: EventKey | None


def read_old_outbox(folder: Path) -> Contents:
    """No events if the folder has no such outbox. Raises OSError if the disk fails."""
    text = _read(folder / OUTBOX, if_missing=HEADING + b"\n")
    lines = text.split(b"\n")
    damaged = lines[0] != HEADING or len(lines[-1]) >= LONGEST_TORN_LINE
    events: dict[EventKey, SavedEvent] = {}
    acknowledged = set()
    for number, line in enumerate(lines[1:], 2):
        # A whole line may follow a stretch of zeros.
        match _record(line.rpartition(b"\0")[2]):
            case _Event() as event:
                events[event.key] = SavedEvent(*msgspec.structs.astuple(event))
            case _Ack(boot, seq):
                acknowledged.add((boot, seq))
        damaged |= number < len(lines) and _record(line) is None
    tally = _record(_read(folder / TALLY, if_missing=b"").partition(b"\n")[0])
    if isinstance(tally, _Tally) and tally.newest:
        damaged |= tally.newest not in events or len(events) < tally.waiting
    return Contents([event for key, event in events.items() if key not in acknowledged], damaged)


def remove_old_outbox(folder: Path, damaged: bool) -> None:
    """Call this once its events are safe in the new outbox. Raises OSError."""
    # The tally goes first. If a power cut left only the tally, that would look like lost events.
    (folder / TALLY).unlink(missing_ok=True)
    if damaged:
        set_aside(folder / OUTBOX)
    else:
        (folder / OUTBOX).unlink(missing_ok=True)


def _read(path: Path, if_missing: bytes) -> bytes:
    return path.read_bytes() if path.exists() else if_missing


_decode = msgspec.json.Decoder(_Event | _Ack | _Tally).decode


def _record(line: bytes) -> object:
    """None if the line is damaged."""
    checksum, _, text = line.partition(b" ")
    if checksum == b"%08x" % zlib.crc32(text):
        with suppress(msgspec.MsgspecError, UnicodeError):
            return _decode(text)
    return None
