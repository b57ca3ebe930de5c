"""The outbox's format on disk: a heading, then one checksummed JSON line for each event and each acknowledgement.

Lines are only ever appended, so saving an event costs one sync, and damage to one line spoils no other.
"""

import re
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import msgspec

from battlekeep_common.protocol.messages import Kind, Label, Seq
from battlekeep_common.system.errors import CannotRun

FORMAT = 1
HEADING = b"battlekeep outbox %d\n" % FORMAT

Key = tuple[str, int]
"""An event's boot and seq."""


class Kept(msgspec.Struct, frozen=True, tag="event", gc=False):
    boot: Label
    seq: Seq
    input: Label
    kind: Kind
    clock: str
    """The id of the kernel's boot, without which `at` means nothing."""
    at: float

    @property
    def key(self) -> Key:
        return self.boot, self.seq


class Done(msgspec.Struct, frozen=True, tag="ack", gc=False):
    boot: Label
    seq: Seq


class Contents(NamedTuple):
    events: dict[Key, Kept]
    """Those not acknowledged, oldest first."""
    damaged: bool


_decode = msgspec.json.Decoder(Kept | Done).decode


def spell(records: Iterable[Kept | Done]) -> bytes:
    return b"".join(b"%08x %b\n" % (zlib.crc32(text), text) for text in map(msgspec.json.encode, records))


def read_outbox(path: Path) -> Contents:
    """Every event that can be read. Raises OSError, or CannotRun for a later format."""
    events: dict[Key, Kept] = {}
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
                case Kept() as event:
                    events[event.key] = event
                case Done(boot, seq):
                    events.pop((boot, seq), None)
                case None:
                    # A last line without its end was being written when the power went, and so was never sent.
                    damaged |= line.endswith(b"\n")
    return Contents(events, damaged)


def _record(line: bytes) -> Kept | Done | None:
    checksum, _, text = line.rstrip(b"\n").partition(b" ")
    if checksum != b"%08x" % zlib.crc32(text):
        return None
    try:
        record: Kept | Done = _decode(text)
    except (msgspec.MsgspecError, UnicodeError):
        return None
    return record
