"""Writes a node's edges as a trace. After a restart it adds to the same file, and the seconds count on."""

import contextlib
import math
import re
from pathlib import Path
from typing import BinaryIO

from battlekeep_common.system.errors import BadInput

HEADER = b"seconds,pin,level\n"
MAX_TRACE_BYTES = 64 * 1024 * 1024
# The time that a restart takes in the trace. It is long enough for a detector to finish with the edges before it.
RESTART_S = 2.0

_ROW = re.compile(rb"(\d+\.?\d*),(\d+),([01])\s*")


class Recorder:
    """With no path, it records nothing. A recording that fails ends, and the node goes on."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._file: BinaryIO | None = None
        self._began_at = math.inf
        self._first_second = 0.0
        self._levels: dict[int, int] = {}  # Each pin's last level in the trace.
        self._size = 0
        self._edges: list[tuple[float, int, int]] = []
        self._latest: dict[int, float] = {}
        self._problems: list[str] = []

    def open(self) -> None:
        if self._path is None:
            return
        try:
            if self._path.is_file():
                with self._path.open("rb+") as earlier:
                    self._continue_from(earlier)
            self._file = self._path.open("ab")
        except OSError as error:
            raise BadInput(f"Cannot record to {self._path}: {error.strerror}. Give --record another file.") from None
        if not self._size:
            self._write(self._file, HEADER)

    def begin(self, now: float) -> None:
        """Start the trace's clock."""
        self._began_at = now

    def first_level(self, at: float, pin: int, level: int, rest: int) -> None:
        """A pin was just opened. It needs a row only if the trace has it at the other level."""
        if level != self._levels.get(pin, rest):
            self.edge(at, pin, level)

    def edge(self, at: float, pin: int, level: int) -> None:
        if self._file:
            # A very late edge may be older than one that was assumed in its place. Keep each pin's rows in order.
            self._latest[pin] = max(at, self._latest.get(pin, at))
            self._edges.append((self._latest[pin], pin, level))
            self._levels[pin] = level

    def flush(self) -> None:
        if self._file and self._edges:
            edges, self._edges = sorted(self._edges, key=lambda edge: edge[0]), []
            rows = (b"%.6f,%d,%d\n" % (self._seconds(at), pin, level) for at, pin, level in edges)
            self._write(self._file, b"".join(rows))

    def problems(self) -> list[str]:
        return self._problems

    def close(self) -> None:
        self.flush()
        self._end()

    def _continue_from(self, earlier: BinaryIO) -> None:
        header = earlier.read(len(HEADER))
        if header not in (b"", HEADER):
            raise BadInput(f"{self._path} is not an earlier recording. Give --record another file.")
        self._size = len(header)
        for line in earlier:
            if row := _ROW.fullmatch(line):
                self._first_second = max(self._first_second, float(row[1]) + RESTART_S)
                self._levels[int(row[2])] = int(row[3])
                if not line.endswith(b"\n"):
                    line += b"\n"
                    earlier.write(b"\n")
            if line.endswith(b"\n"):
                self._size += len(line)
        # Drop a last row that a power cut or a full disk left unfinished.
        earlier.truncate(self._size)

    def _seconds(self, at: float) -> float:
        return self._first_second + max(0, at - self._began_at)

    def _write(self, file: BinaryIO, rows: bytes) -> None:
        self._size += len(rows)
        if self._size > MAX_TRACE_BYTES:
            self._end("it has reached the 64 MiB that a trace may have, so move the file away")
            return
        try:
            file.write(rows)
            file.flush()
        except OSError as error:
            self._end(error.strerror or "the disk failed")

    def _end(self, why: str | None = None) -> None:
        file, self._file = self._file, None
        if why:
            self._problems.append(f"The recording has stopped: {why}. Restart the node to record again.")
        if file:
            with contextlib.suppress(OSError):
                file.close()
