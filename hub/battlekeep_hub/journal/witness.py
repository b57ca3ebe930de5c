"""Remembers, outside the journal, how far the journal has got. SQLite cannot tell that its file is an older one."""

import os
import re
from contextlib import suppress
from pathlib import Path

FILE_NAME = "witness"


class Witness:
    """One short line, with the id and time of the last entry that was saved.

    It is written after the entry is on the disk, and is not synced. So a power cut can leave it behind the journal,
    or unreadable, but never ahead. Neither is a sign of damage.
    """

    def __init__(self, data: Path) -> None:
        self._path = data / FILE_NAME
        self._file: int | None = None
        self.entry = self._read()
        """None if nothing is known."""

    def note(self, entry: tuple[int, int]) -> None:
        """Call this only once that entry is on the disk."""
        self.entry = entry
        with suppress(OSError):
            if self._file is None:
                self._file = os.open(self._path, os.O_WRONLY | os.O_CREAT | getattr(os, "O_BINARY", 0), 0o600)
            os.lseek(self._file, 0, os.SEEK_SET)
            os.write(self._file, b"%020d %020d\n" % entry)

    def go_back_to(self, entry: tuple[int, int]) -> None:
        """After a loss has been reported. This is synced, or a power cut could have it reported again."""
        self.note(entry)
        if self._file is not None:
            with suppress(OSError):
                os.fsync(self._file)

    def close(self) -> None:
        if self._file is not None:
            os.close(self._file)
            self._file = None

    def _read(self) -> tuple[int, int] | None:
        with suppress(OSError), self._path.open("rb") as file:
            if (found := re.match(rb"(\d{20}) (\d{20})\s", file.readline(100))) and int(found[1]):
                return int(found[1]), int(found[2])
        return None
