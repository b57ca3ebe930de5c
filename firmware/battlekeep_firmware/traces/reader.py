"""Reads a trace, as the node writes it or as a spreadsheet saves it."""

import csv
import heapq
import io
import itertools
import operator
import os
import re
from array import array
from collections.abc import Iterable, Iterator
from pathlib import Path

from battlekeep_common.protocol.wiring import HEADER_PINS
from battlekeep_common.system.errors import BadInput
from battlekeep_common.system.text import open_text
from battlekeep_firmware.traces.recorder import MAX_TRACE_BYTES

COLUMNS = ("seconds", "pin", "level")
DELIMITERS = ",;\t|"
TITLE_LINES = 20
LONGEST_ROW = 10_000
# A spreadsheet may save every empty row of its sheet, which has 1,048,576.
MOST_LINES_WITHOUT_AN_EDGE = 1_100_000
# Up to here a float still tells tenths of a microsecond apart.
LONGEST_S = 1e8

_NUMBER = re.compile(r"\+?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.ASCII | re.IGNORECASE)
_WHOLE = re.compile(r"(?:gpio ?|bcm ?)?0*(\d{1,2})(?:[.,]0*)?", re.ASCII | re.IGNORECASE)
_LEVELS = {"0": 0, "1": 1, "low": 0, "high": 1, "false": 0, "true": 1}


class Trace:
    """Iterates as (seconds, pin, level), in order of time. Stored as arrays, since it may have millions of rows."""

    def __init__(self) -> None:
        self._pins: dict[int, tuple[array[float], bytearray]] = {}

    def add(self, seconds: float, pin: int, level: int) -> None:
        if pin not in self._pins:
            self._pins[pin] = array("d"), bytearray()
        times, levels = self._pins[pin]
        if times and seconds < times[-1]:
            raise ValueError(f"GPIO{pin} goes back in time, from {times[-1]:g}. Sort the rows by seconds")
        times.append(seconds)
        levels.append(level)

    def __iter__(self) -> Iterator[tuple[float, int, int]]:
        pins = (zip(times, itertools.repeat(pin), levels) for pin, (times, levels) in self._pins.items())
        return heapq.merge(*pins, key=operator.itemgetter(0))


class _Lines:
    """Iterates over a trace's lines, and refuses whatever would cost much memory or time to read on."""

    def __init__(self, file: io.BufferedReader, source: str) -> None:
        self.row_length = 0
        """The characters since the row began. The reader resets it, since a quoted cell may span lines."""
        self.last_edge_line = 0
        self._text, self._source = open_text(file), source

    def __iter__(self) -> Iterator[str]:
        size = 0
        for number in itertools.count(1):
            if not (line := self._text.readline(LONGEST_ROW + 2)):
                return
            size, self.row_length = size + len(line), self.row_length + len(line)
            if self.row_length > LONGEST_ROW + line.endswith("\n"):
                raise BadInput(
                    f"{self._source}, line {number}: a row may have {LONGEST_ROW:,} characters, and this has more. "
                    "Put each edge on a line of its own, under the header seconds,pin,level. Look for a stray quote."
                )
            if number - self.last_edge_line > MOST_LINES_WITHOUT_AN_EDGE:
                raise BadInput(
                    f"{self._source}, line {number}: over {MOST_LINES_WITHOUT_AN_EDGE:,} lines in a row have no edge. "
                    "Delete them."
                )
            if size > MAX_TRACE_BYTES:
                raise _too_large(self._source)
            yield line

    def one_row_each(self, lines: Iterator[str]) -> Iterator[str]:
        """For above the header, where no quote joins two lines."""
        for line in lines:
            self.row_length = 0
            yield line


def load_trace(path: Path) -> Trace:
    try:
        with path.open("rb") as file:
            if os.fstat(file.fileno()).st_size > MAX_TRACE_BYTES:
                raise _too_large(str(path))
            return read_trace(file, str(path))
    except OSError as error:
        raise BadInput(f"Cannot read the trace {path}: {error.strerror}. Check the path.") from None


def _too_large(source: str) -> BadInput:
    return BadInput(f"{source} is over the 64 MiB that a trace may have. Cut it into shorter ones.")


def read_trace(file: io.BufferedReader, source: str) -> Trace:
    reader = _Lines(file, source)
    lines = iter(reader)
    skipped, delimiter, header = _header(reader.one_row_each(lines), source)
    places = [header.index(column) for column in COLUMNS]
    rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    trace = Trace()
    line = skipped
    try:
        for row in rows:
            cells = [cell.strip() for cell in row]
            if any(cells) and not cells[0].startswith("#") and _names(cells) != header:
                trace.add(*_edge(cells, places, len(header)))
                reader.last_edge_line = line + 1
            line, reader.row_length = skipped + rows.line_num, 0
    except csv.Error:
        raise BadInput(f"{source}, line {line + 1}: this is not a row of CSV. Look for a stray quote.") from None
    except ValueError as error:
        raise BadInput(f"{source}, line {line + 1}: {error}.") from None
    return trace


def _header(lines: Iterator[str], source: str) -> tuple[int, str, list[str]]:
    """The header's line number, delimiter and names. A title may stand above it."""
    filled = ((number, line) for number, line in enumerate(lines, 1) if line.strip(f"{DELIMITERS} \n"))
    wrong = "line 1: a trace is CSV that begins with the header seconds,pin,level. Add that line"
    for number, line in itertools.islice(filled, TITLE_LINES):
        for delimiter in DELIMITERS:
            try:
                names = _names(next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)))
            except csv.Error:
                continue
            missing = [column for column in COLUMNS if column not in names]
            if len(missing) == 1:
                wrong = f"line {number}: no column is named {missing[0]}. Make the header seconds,pin,level"
            elif not missing:
                if twice := [column for column in COLUMNS if names.count(column) > 1]:
                    raise BadInput(f"{source}, line {number}: two columns are named {twice[0]}. Remove one.")
                return number, delimiter, names
    raise BadInput(f"{source}, {wrong}.")


def _names(cells: Iterable[str]) -> list[str]:
    return [cell.strip().lower() for cell in cells]


def _edge(cells: list[str], places: list[int], width: int) -> tuple[float, int, int]:
    if any(cells[width:]):
        raise ValueError("the row has more cells than the header. Write decimals with a point, or use semicolons")
    seconds, pin, level = (cells[place] if place < len(cells) else "" for place in places)
    if not _NUMBER.fullmatch(seconds) or (time := float(seconds.replace(",", "."))) > LONGEST_S:
        raise ValueError(f"seconds is {_shown(seconds)}. Give the time since the trace began, such as 1.25")
    if (gpio := _whole(pin)) is None or gpio not in HEADER_PINS:
        raise ValueError(f"pin is {_shown(pin)}. Give a GPIO number from 0 to 27")
    if (state := _LEVELS.get(re.sub(r"(?<=\d)[.,]0*$", "", level.lower()))) is None:
        raise ValueError(f"level is {_shown(level)}. Give 0 or 1")
    return time, gpio, state


def _whole(cell: str) -> int | None:
    return int(match[1]) if (match := _WHOLE.fullmatch(cell)) else None


def _shown(cell: str) -> str:
    return repr(cell[:30]) if cell else "missing"
