"""A small record that is kept in two files, so that damage to either loses nothing."""

import zlib
from contextlib import suppress
from pathlib import Path
from typing import Generic, TypeVar

import msgspec

from battlekeep_common.system.files import write_whole

Record = TypeVar("Record")


class KeptTwice(Generic[Record]):
    """`<name>` and `<name>.spare` each hold `<checksum> <number of saves> <JSON>`. The newer whole one counts."""

    def __init__(self, path: Path, shape: type[Record]) -> None:
        self._paths = (path, path.with_name(f"{path.name}.spare"))
        self._shape = shape
        self._saves = 0

    def exists(self) -> bool:
        return any(path.exists() for path in self._paths)

    def load(self, mend: bool = True) -> Record | None:
        """None if neither file is whole. With `mend`, a damaged, missing or older file is written again."""
        copies = [self._read(path) for path in self._paths]
        whole = [copy for copy in copies if copy]
        if not whole:
            return None
        self._saves, record = max(whole, key=lambda copy: copy[0])
        if mend and copies[0] != copies[1]:
            with suppress(OSError):
                self.save(record)
        return record

    def save(self, record: Record) -> None:
        """Raises OSError unless both files are on the disk."""
        self._saves += 1
        body = b"%d %s\n" % (self._saves, msgspec.json.encode(record))
        for path in self._paths:
            write_whole(path, b"%08x %s" % (zlib.crc32(body), body))

    def _read(self, path: Path) -> tuple[int, Record] | None:
        with suppress(OSError, ValueError, msgspec.MsgspecError):
            checksum, body = path.read_bytes().split(b" ", 1)
            saves, record = body.split(b" ", 1)
            if int(checksum, 16) == zlib.crc32(body):
                return int(saves), msgspec.json.decode(record, type=self._shape)
        return None
