"""Reads a trace, as the node writes it or as a spreadsheet saves it."""

import csv
import itertools
import re
from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from battlekeep_common.protocol.wiring import HEADER_PINS
from battlekeep_common.system.errors import BadInput
from battlekeep_common.system.text import decode_text
from battlekeep_firmware.traces.recorder import MAX_TRACE_BYTES

COLUMNS = ("seconds", "pin", "level")
DELIMITERS = ",;\t|"
TITLE_LINES = 20
# Up to here a float still tells tenths of a microsecond apart.
LONGEST_S = 1e8

_NUMBER = re.compile(r"\+?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.ASCII | re.IGNORECASE)
_WHOLE = re.compile(r"(?:gpio ?|bcm ?)?0*(\d{1,2})(?:[.,]0*)?", re.ASCII | re.IGNORECASE)
_LEVELS = {"0": 0, "1": 1, "low": 0, "high": 1, "false": 0, "true": 1}


@dataclass(frozen=True)
class Trace:
    """Iterates as (seconds, pin, level), in order of time. Stored as arrays, since it may have millions of rows."""

    seconds: "array[float]" = field(default_factory=lambda: array("d"))
    pins: bytearray = field(default_factory=bytearray)
    levels: bytearray = field(default_factory=bytearray)

    def __iter__(self) -> Iterator[tuple[float, int, int]]:
        if all(earlier <= later for earlier, later in itertools.pairwise(self.seconds)):
            return zip(self.seconds, self.pins, self.levels, strict=True)
        order = sorted(range(len(self.seconds)), key=self.seconds.__getitem__)
        return ((self.seconds[row], self.pins[row], self.levels[row]) for row in order)


def load_trace(path: Path) -> Trace:
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_TRACE_BYTES + 1)
    except OSError as error:
        raise BadInput(f"Cannot read the trace {path}: {error.strerror}. Check the path.") from None
    return read_trace(raw, str(path))


def read_trace(raw: bytes, source: str) -> Trace:
    if len(raw) > MAX_TRACE_BYTES:
        raise BadInput(f"{source} is over the 64 MiB that a trace may have. Cut it into shorter ones.")
    lines = (match[0] for match in re.finditer(r"[^\n]*\n|[^\n]+", decode_text(raw)))
    skipped, delimiter, header = _header(lines, source)
    places = [header.index(column) for column in COLUMNS]
    rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    trace = Trace()
    latest: dict[int, float] = {}
    line = skipped
    try:
        for row in rows:
            cells = [cell.strip() for cell in row]
            if any(cells) and not cells[0].startswith("#") and _names(cells) != header:
                seconds, pin, level = _edge(cells, places, len(header))
                if seconds < latest.get(pin, 0):
                    raise ValueError(f"GPIO{pin} goes back in time, from {latest[pin]:g}. Sort the rows by seconds")
                latest[pin] = seconds
                trace.seconds.append(seconds)
                trace.pins.append(pin)
                trace.levels.append(level)
            line = skipped + rows.line_num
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
