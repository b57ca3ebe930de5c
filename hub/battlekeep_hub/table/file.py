"""The hub's table file: which one is in use, and saving a change to it."""

import stat
from pathlib import Path
from typing import Any

from battlekeep_common.system.errors import BadInput
from battlekeep_common.system.files import write_whole
from battlekeep_hub.table.reader import BUILT_IN, read_table, ready_table
from battlekeep_hub.table.syntax import MAX_FILE_BYTES

FILE_NAME = "table.toml"


class TableFile:
    """The file named, else table.toml in the data folder, else the built-in table (when `path` is None)."""

    def __init__(self, data: Path | None, explicit: Path | None) -> None:
        self._save_path = explicit or (data / FILE_NAME if data else None)
        self._named = explicit is not None
        self.path = self._find()
        self.table = read_table(_read(self.path), str(self.path))

    def change(self, change: dict[str, Any]) -> None:
        """Save one change. After BadInput or OSError the file and `table` are as they were."""
        # tomlkit is slow to import, and most runs never write.
        from battlekeep_hub.table.changes import change_table_file

        if self._save_path is None:
            raise BadInput("There is no data folder to keep a table file in. Start with --data or --table.")
        # Read again, since somebody may have edited the file since the hub started.
        path = self._find()
        raw, table = change_table_file(_read(path), self._save_path.name, change)
        # Follow any symbolic link, and keep the file's permissions.
        write_whole(self._save_path.resolve(), raw, stat.S_IMODE(path.stat().st_mode) if path else 0o644)
        self.path, self.table = self._save_path, table

    def _find(self) -> Path | None:
        save_path = self._save_path
        return save_path if save_path and (self._named or save_path.exists() or save_path.is_symlink()) else None


def _read(path: Path | None) -> bytes:
    if path is None:
        return ready_table(BUILT_IN)
    try:
        with path.open("rb") as file:
            return file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}. Check the table file's path and permissions.") from None
