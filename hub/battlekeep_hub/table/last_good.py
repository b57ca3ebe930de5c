"""The hub's copy of the table file that it last ran on, and what a newer file has lost against it."""

import re
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Self

import msgspec

from battlekeep_common.system.errors import BadInput
from battlekeep_common.system.files import write_whole
from battlekeep_common.system.text import decode_text
from battlekeep_hub.table.model import Table
from battlekeep_hub.table.reader import read_table

FILE_NAME = "table.last-good.toml"
TEXTS_REMEMBERED = 50
NAMES_SHOWN = 4
# The copy's last line. It is a comment, so the copy is a table file too.
SEAL = "\n# Battlekeep's copy of the last good table file. Edit table.toml, not this. "


def plain_text(raw: bytes) -> str:
    """A table file's text, whatever its encoding, and without the seal that it has if it was made from the copy."""
    return re.sub(f"{re.escape(SEAL)}.*\n?", "", decode_text(raw))


def checksum(text: str) -> str:
    return f"{zlib.crc32(text.encode()):08x}"


class LastGood(msgspec.Struct, frozen=True):
    text: str
    """Empty for the built-in table."""
    earlier: tuple[str, ...] = ()
    """The checksums of the texts before it."""
    expected: str = ""
    """The checksum of a text that may take its place with no notice, such as one that the hub is about to save."""

    @classmethod
    def read(cls, data: Path) -> Self | None:
        """None if there is no whole copy."""
        with suppress(OSError, ValueError):
            sealed, its_checksum = (data / FILE_NAME).read_bytes().decode().rsplit(" ", 1)
            text, marks = sealed.rsplit(SEAL, 1)
            if its_checksum == f"{checksum(sealed)}\n":
                expected, *earlier = marks.split(",")
                return cls(text, tuple(earlier), expected)
        return None

    def write(self, data: Path, mode: int) -> None:
        sealed = f"{self.text}{SEAL}{','.join((self.expected, *self.earlier))}"
        write_whole(data / FILE_NAME, f"{sealed} {checksum(sealed)}\n".encode(), mode)

    def followed_by(self, text: str, table: Table, *, by_damage: bool) -> Self:
        """After damage, a return to this text is its remedy, and so does not count as an older copy."""
        marks = self.earlier if by_damage else (*self.earlier, checksum(self.text))
        earlier = (mark for mark in marks if mark != checksum(text))
        # A parent who has only taken inputs out, by hand, may well put them back.
        before = self.table() if checksum(text) != self.expected else None
        expected = checksum(self.text) if before and not _changed(before, table) else ""
        return type(self)(text, tuple(dict.fromkeys(earlier))[-TEXTS_REMEMBERED:], expected)

    def table(self) -> Table | None:
        """None if a newer release made the copy, with keys that this one does not know."""
        with suppress(BadInput):
            return read_table(self.text.encode(), FILE_NAME)
        return None

    def lost_in(self, text: str, table: Table) -> str | None:
        """What has happened to the file and what that costs, if it looks like damage and not like an edit.

        A file whose last lines were deleted on purpose looks the same as one that was cut.
        """
        if not self.text or checksum(text) == self.expected or not (before := self.table()):
            return None
        if checksum(text) in self.earlier:
            cause = "The table file has gone back to an older version."
        elif self.text.startswith(text) or _last_inputs_are_gone(before, table, self.text, text):
            cause = "The end of the table file is gone."
        else:
            return None
        return f"{cause} {changes}" if (changes := _changes(before, table)) else None


def _inputs(table: Table) -> dict[tuple[str, str], object]:
    return {(node, name): spec for node, inputs in table.nodes.items() for name, spec in inputs.items() if spec.enabled}


def _last_inputs_are_gone(before: Table, table: Table, text_before: str, text: str) -> bool:
    """As when a file is cut just after an edit. An input that was commented out is still in the text."""
    if text.rstrip().splitlines()[-1:] == text_before.rstrip().splitlines()[-1:]:
        return False
    old, new = list(_inputs(before)), list(_inputs(table))
    return len(new) < len(old) and new == old[: len(new)] and old[-1][1] not in text.lower()


def _changes(before: Table, table: Table) -> str:
    lists = {"No longer watched": _gone(before, table), "Changed": _changed(before, table)}
    return " ".join(f"{heading}: {_listed(names)}." for heading, names in lists.items() if names)


def _gone(before: Table, table: Table) -> list[str]:
    new = _inputs(table)
    return [name for node, name in _inputs(before) if (node, name) not in new]


def _changed(before: Table, table: Table) -> list[str]:
    old = _inputs(before)
    settings = {
        "the table's name": (before.name, table.name),
        "the board": (before.board, table.board),
        "the dice": (before.dice, table.dice),
        "the referee's times": (before.referee, table.referee),
        "the outputs": tuple({node: its for node, its in one.outputs.items() if its} for one in (before, table)),
        "the webhooks": (before.webhooks, table.webhooks),
        "which nodes are external": (before.external, table.external),
    }
    inputs = [name for (node, name), spec in _inputs(table).items() if old.get((node, name)) != spec]
    return inputs + [what for what, (was, now) in settings.items() if was != now]


def _listed(names: list[str]) -> str:
    more = len(names) - NAMES_SHOWN
    return ", ".join(names[:NAMES_SHOWN]) + (f" and {more} more" if more > 0 else "")
