"""The hub's table file: which one is in use, the last good copy that stands in for a bad one, and saving a change."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from battlekeep_common.system.errors import BadInput
from battlekeep_common.system.files import write_whole
from battlekeep_common.system.text import decode_text
from battlekeep_hub.language.text import joined, tr
from battlekeep_hub.table.doubts import doubts
from battlekeep_hub.table.model import Table
from battlekeep_hub.table.reader import BUILT_IN, read_table, ready_table, resolve
from battlekeep_hub.table.syntax import MAX_FILE_BYTES

FILE_NAME = "table.toml"
LAST_GOOD = "table.last-good.toml"
# The file and every copy of it: the hub's, the installer's, an editor's, and those that a restore has set aside.
_COPIES = ("table*.toml*", "before-restore-*/table*.toml*")
MEND = tr("Mend the table file, and restart the hub.")


class TableFile:
    """The file named, else table.toml in the data folder, else the built-in table (when `path` is None).

    A bad file raises BadInput. With `fall_back`, a bad table.toml gives the last good table and a `mistake` instead.
    """

    def __init__(
        self, data: Path | None, explicit: Path | None, *, fall_back: bool = False, built_in: bytes | None = None
    ) -> None:
        self._built_in = built_in or ready_table(BUILT_IN)
        self._save_path = explicit or (data / FILE_NAME if data else None)
        self._data, self._named = data, explicit is not None
        self._keeps_last_good = False
        self.mistake: str | None = None
        """What the tablet says while the file is bad, or does not give the wiring that its writer probably expects."""
        self.path = self._find()
        self._raw: bytes | None = None
        try:
            self._use(*self._load(str(self._save_path)))
        except BadInput as error:
            if not (fall_back and data) or explicit:
                raise
            self._fall_back(data, str(error).replace(str(self._save_path), FILE_NAME, 1))

    @property
    def has_no_wiring(self) -> bool:
        """Whether the file is bad, and there is no last good wiring to stand in for it."""
        return self._raw is None and not self.table.nodes

    def keep_last_good(self) -> None:
        """The hub calls this once. It also hides the file and its copies, which may hold secrets, from other users."""
        self._keeps_last_good = True
        private = [path for pattern in _COPIES for path in self._data.glob(pattern)] if self._data else []
        # A file that --table names may be shared, as a ready table is, so it is left alone unless it has a secret.
        for path in private + ([self.path] if self.path and self.table.webhooks else []):
            _make_private(path)
        self._copy_to_last_good()

    def warnings(self) -> list[str]:
        """For `battlekeep check` and `doctor`."""
        return [*filter(None, [self.mistake]), *doubts(self.table)]

    def change(self, change: dict[str, Any]) -> None:
        """Save one change. After BadInput or OSError the file and `table` are as they were."""
        # tomlkit is slow to import, and most runs never write.
        from battlekeep_hub.table.changes import change_table_file

        if self._save_path is None:
            raise BadInput("There is no data folder to keep a table file in. Start with --data or --table.")
        # Read it again, since somebody may have edited it since the hub started.
        self.path = self._find()
        # A missing or blank file is written again from the copy, since that overwrites nobody's text.
        is_blank = not (self.path and _read(self.path).strip())
        before = (is_blank and self._last_good()) or self._load(self._save_path.name)[0]
        raw, table = change_table_file(before, self._save_path.name, change)
        write_whole(self._save_path.resolve(), raw)
        self.path = self._save_path
        self._use(raw, table)
        self._copy_to_last_good()

    def _find(self) -> Path | None:
        save_path = self._save_path
        return save_path if save_path and (self._named or save_path.exists() or save_path.is_symlink()) else None

    def _last_good(self) -> bytes | None:
        return last_good(self._data) if self._data and not self._named else None

    def _load(self, source: str) -> tuple[bytes, Table]:
        raw = _read(self.path) if self.path else self._built_in
        # No file, or an empty one, means the built-in table. After a good file, that is more likely an accident.
        if (not self.path or _is_empty(raw)) and self._last_good():
            remedy = f"Copy {LAST_GOOD} to {FILE_NAME}, or delete both to use the built-in wiring."
            raise BadInput(f"{source}: It is {'empty' if self.path else 'missing'}. {remedy}")
        return raw, read_table(raw, source)

    def _use(self, raw: bytes, table: Table) -> None:
        self._raw, self.table = raw, table
        self.mistake = self._slip(raw)

    def _slip(self, raw: bytes) -> str | None:
        if self.table.mistakes:
            return joined([MEND, self.table.mistakes[0]])
        if self.path and _is_empty(raw):
            remedy = tr("Fill it in, or name no file.") if self._named else tr("Fill it in, or delete it.")
            return joined([tr("The table file is empty, so the built-in wiring is used."), remedy])
        if self.table.outputs_only and not any(self.table.nodes.values()):
            return tr(
                "The table file has outputs but no inputs, so no sensor is watched. Copy the inputs from a ready "
                "table in docs/table-file.md. To score only by tap, add the line [nodes.{node}.inputs] at the end.",
                node=self.table.outputs_only[0],
            )
        return None

    def _fall_back(self, data: Path, mistake: str) -> None:
        try:
            self.table = read_table(_read(data / LAST_GOOD), LAST_GOOD)
            instead = tr("Until then the last good wiring is used.")
        except BadInput:
            # Any wiring but the table's own would score the wrong figures, so none is guessed.
            self.table, instead = resolve({"nodes": {}}), tr("Until then no sensor is watched, so score by tap.")
        self.mistake = joined([MEND, instead, mistake])

    def _copy_to_last_good(self) -> None:
        if not self._keeps_last_good or not self._data or self._named or self._raw is None:
            return
        # An empty copy stands for the built-in table.
        copy, raw = self._data / LAST_GOOD, self._raw if self.path else b""
        # On a full disk, the copy is made at a later start.
        with suppress(OSError):
            if not copy.exists() or copy.read_bytes() != raw:
                write_whole(copy, raw)


def last_good(data: Path) -> bytes | None:
    """The last table.toml that a hub ran on. None if there is no usable copy, or if that was the built-in table."""
    with suppress(BadInput):
        raw = _read(data / LAST_GOOD)
        read_table(raw, LAST_GOOD)
        return None if _is_empty(raw) else raw
    return None


def _make_private(path: Path) -> None:
    with suppress(OSError):
        if path.is_file() and path.stat().st_mode & 0o077:
            try:
                path.chmod(0o600)
            except PermissionError:
                # It is root's, as after `sudo cp`. The hub owns the folder, so it can put its own file in its place.
                write_whole(path.resolve(), path.read_bytes())


def _is_empty(raw: bytes) -> bool:
    """Whether it has only comments and blank lines."""
    return all(line.lstrip()[:1] in ("", "#") for line in decode_text(raw).split("\n"))


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}. Check the table file's path and permissions.") from None
