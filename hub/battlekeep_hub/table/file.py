"""The hub's table file: which one is in use, what stands in for a bad one, and saving a change to it."""

import stat
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from battlekeep_common.system.errors import BadInput
from battlekeep_common.system.files import write_whole
from battlekeep_common.system.text import decode_text
from battlekeep_hub.table import last_good
from battlekeep_hub.table.last_good import LastGood, checksum, plain_text
from battlekeep_hub.table.model import Table
from battlekeep_hub.table.reader import BUILT_IN, read_table, ready_table, resolve
from battlekeep_hub.table.syntax import MAX_FILE_BYTES, parse
from battlekeep_hub.table.values import normalise_key

FILE_NAME = "table.toml"


class TableFile:
    """The file named, else table.toml in the data folder, else the built-in table (when `path` is None).

    A bad file raises BadInput. With `fall_back`, a bad table.toml gives the last good table and a `mistake` instead.
    """

    def __init__(
        self, data: Path | None, explicit: Path | None, *, fall_back: bool = False, built_in: bytes | None = None
    ) -> None:
        self._built_in = built_in or ready_table(BUILT_IN)
        self._save_path = explicit or (data / FILE_NAME if data else None)
        self._named = explicit is not None
        # Only the data folder's own file has a last good copy.
        self._data = None if explicit else data
        self._last_good = LastGood.read(self._data) if self._data else None
        self._tell: Callable[[str], bool] | None = None
        self.mistake: str | None = None
        """What the tablet says while the hub is not running on the file, or the file has lost its inputs by a slip."""
        self.path = self._find()
        self._raw: bytes | None = None
        try:
            self._raw, self.table = self._load(self.path, str(self.path or self._save_path))
            self.mistake = self._slip_in(self._raw, self.table)
        except BadInput as error:
            if not (fall_back and self._data):
                raise
            self._fall_back(str(error).replace(str(self._save_path), FILE_NAME, 1))

    @property
    def has_no_wiring(self) -> bool:
        """Whether the file is bad, and there is no last good wiring to stand in for it."""
        return self.mistake is not None and not self.table.nodes

    def guard(self, tell: Callable[[str], bool]) -> None:
        """From now on keep a last good copy, and `tell` of what the file loses. It returns whether that is saved."""
        self._tell = tell
        if self._raw is not None:
            # On a full disk, the copy is made at a later start.
            with suppress(OSError):
                self._review(self._raw, self.table)

    def warnings(self) -> list[str]:
        """For `battlekeep check` and `doctor`."""
        # The hub never asks, and need not load this as it starts.
        from battlekeep_hub.table.doubts import doubts

        return [*filter(None, [self.mistake]), *doubts(self.table)]

    def change(self, change: dict[str, Any]) -> None:
        """Save one change. After BadInput or OSError the file and `table` are as they were."""
        # tomlkit is slow to import, and most runs never write.
        from battlekeep_hub.table.changes import change_table_file

        if self._save_path is None:
            raise BadInput("There is no data folder to keep a table file in. Start with --data or --table.")
        # Read again, since somebody may have edited the file since the hub started.
        self.path = self._find()
        good = self._last_good
        if good and good.text and not (self.path and _read(self.path).strip()):
            # The file is missing or blank, so writing it again overwrites nobody's text.
            before = good.text.encode()
            table = read_table(before, last_good.FILE_NAME)
        else:
            before, table = self._load(self.path, self._save_path.name)
        raw, changed = change_table_file(before, self._save_path.name, change)
        self._review(before, table)
        if self._last_good:
            # Or a power cut between the next two writes could make this change look like damage.
            self._keep(msgspec.structs.replace(self._last_good, expected=checksum(plain_text(raw))))
        # Follow any symbolic link, and keep the file's permissions.
        write_whole(self._save_path.resolve(), raw, self._mode())
        self.path, self.table = self._save_path, changed
        self.mistake = self._slip_in(raw, changed)
        with suppress(OSError):
            self._review(raw, changed)

    def _find(self) -> Path | None:
        save_path = self._save_path
        return save_path if save_path and (self._named or save_path.exists() or save_path.is_symlink()) else None

    def _load(self, path: Path | None, source: str) -> tuple[bytes, Table]:
        raw = _read(path) if path else self._built_in
        good = self._last_good.text if self._last_good else ""
        if good and (damage := _damage(raw, good) if path else "It is missing"):
            remedy = f"Copy {last_good.FILE_NAME} to {FILE_NAME}, or delete both to use the built-in wiring."
            raise BadInput(f"{source}: {damage}. {remedy}")
        return raw, read_table(raw, source)

    def _slip_in(self, raw: bytes, table: Table) -> str | None:
        """A file that is allowed, but probably does not give the wiring that its writer expects."""
        if self.path and _is_empty(raw):
            remedy = "name no file" if self._named else "delete it"
            return f"The table file is empty, so the built-in wiring is used. Fill it in, or {remedy}."
        node = next((node for node, outputs in table.outputs.items() if outputs), None)
        if node and not any(table.nodes.values()) and not _has_inputs_heading(raw):
            return (
                "The table file has outputs but no inputs, so no sensor is watched. Copy the inputs from a ready table "
                f"in docs/table-file.md. To score only by tap, add the line [nodes.{node}.inputs] at the end."
            )
        return None

    def _fall_back(self, mistake: str) -> None:
        # Another wiring than the table's own would score the wrong figures, so with no copy none is guessed.
        self.table, instead = resolve({"nodes": {}}), "no sensor is watched, so score by tap"
        if self._last_good and (table := self._last_good.table()):
            self.table, instead = table, "the last good wiring is used"
        self.mistake = f"Mend the table file, and restart the hub. Until then {instead}. {mistake}"

    def _review(self, raw: bytes, table: Table) -> None:
        """Make this the last good file, once the players have been told of anything that it has lost."""
        if not (self._data and self._tell):
            return
        good, text = self._last_good, plain_text(raw) if self.path or raw != self._built_in else ""
        if self.path and not (good and good.text) and _is_empty(raw):
            text = ""
        if good and good.text == text:
            return
        loss = good.lost_in(text, table) if good else None
        if good and loss:
            name = f"table.before-{checksum(good.text)[:4]}.toml"
            with suppress(OSError):
                write_whole(self._data / name, good.text.encode(), self._mode())
            if not self._tell(f"{loss} If nobody meant that, copy {name} to {FILE_NAME} and restart the hub."):
                return
        self._keep(good.followed_by(text, table, by_damage=bool(loss)) if good else LastGood(text))

    def _keep(self, good: LastGood) -> None:
        if self._data and self._tell:
            good.write(self._data, self._mode())
            self._last_good = good

    def _mode(self) -> int:
        return stat.S_IMODE(self.path.stat().st_mode) if self.path else 0o644


def _is_empty(raw: bytes) -> bool:
    """Whether it has only comments and blank lines. This is quicker than parsing it again."""
    return all(line.lstrip()[:1] in ("", "#") for line in decode_text(raw).split("\n"))


def _has_inputs_heading(raw: bytes) -> bool:
    nodes = next(part for key, part in parse(raw).items() if normalise_key(key) == "nodes")
    return any(normalise_key(key) == "inputs" for node in nodes.values() for key in node)


def _damage(raw: bytes, good: str) -> str | None:
    """A file with no nodes means the built-in wiring. That is a mistake if it is all that is left of a good one."""
    text = plain_text(raw)
    if "\0" in text:
        return "Its text has turned into zeros"
    with suppress(BadInput):
        if text == good or "nodes" in (document := parse(raw)):
            return None
        if not document:
            return "It is empty"
        if good.startswith(text) and "nodes" in parse(good.encode()):
            return "It ends before its first node"
    return None


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}. Check the table file's path and permissions.") from None
