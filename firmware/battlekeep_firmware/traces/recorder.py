"""Writes a node's edges as a trace."""

import contextlib
import math
from pathlib import Path
from typing import BinaryIO

from battlekeep_common.system.errors import BadInput

HEADER = b"seconds,pin,level\n"
MAX_TRACE_BYTES = 64 * 1024 * 1024


class Recorder:
    """With no path, it records nothing. A recording that fails ends, and the node goes on."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._file: BinaryIO | None = None
        self._start = math.inf
        self._size = 0
        self._edges: list[tuple[float, int, int]] = []
        self._latest: dict[int, float] = {}
        self._problems: list[str] = []

    def open(self) -> None:
        if self._path is None:
            return
        try:
            if self._path.is_file():
                with self._path.open("rb") as old:
                    if old.read(len(HEADER)) not in (b"", HEADER):
                        raise BadInput(f"{self._path} is not an earlier recording. Give --record another file.")
            self._file = self._path.open("wb")
        except OSError as error:
            raise BadInput(f"Cannot record to {self._path}: {error.strerror}. Give --record another file.") from None
        self._write(self._file, HEADER)

    def begin(self, now: float) -> None:
        """Make `now` second 0 of the trace."""
        self._start = now

    def edge(self, at: float, pin: int, level: int) -> None:
        if self._file:
            # A very late edge may be older than one that was assumed in its place. Keep each pin's rows in order.
            self._latest[pin] = max(at, self._latest.get(pin, at))
            self._edges.append((self._latest[pin], pin, level))

    def flush(self) -> None:
        if self._file and self._edges:
            edges, self._edges = sorted(self._edges, key=lambda edge: edge[0]), []
            rows = (b"%.6f,%d,%d\n" % (max(0, at - self._start), pin, level) for at, pin, level in edges)
            self._write(self._file, b"".join(rows))

    def problems(self) -> list[str]:
        return self._problems

    def close(self) -> None:
        self.flush()
        self._end()

    def _write(self, file: BinaryIO, rows: bytes) -> None:
        self._size += len(rows)
        if self._size > MAX_TRACE_BYTES:
            self._end("it has reached the 64 MiB that a trace may have")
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
