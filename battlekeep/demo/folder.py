"""Chooses the demo's data folder, which is never a real table's."""

import shutil
import tempfile
from contextlib import ExitStack, nullcontext
from pathlib import Path

from battlekeep.serve import DEMO_MARK
from battlekeep_hub.backup import swap

# A folder with any of these is in use. They are also all that the demo needs of it.
TABLES_FILES = ("journal.sqlite3", "journal.sqlite3-wal", "token", *swap.TABLE_FILES)


def demo_folder(data: Path | None, stack: ExitStack) -> Path:
    """`data` if it is unused or the demo's own. Otherwise a temporary folder, with a copy of what `data` holds."""
    files = [data / name for name in TABLES_FILES if (data / name).exists()] if data else []
    if data and (not files or (data / DEMO_MARK).exists()):
        return data
    temporary = tempfile.TemporaryDirectory(prefix="battlekeep-demo-", ignore_cleanup_errors=True)
    folder = Path(stack.enter_context(temporary))
    with swap.no_hub_on(data) if data and (data / swap.LOCK).exists() else nullcontext():
        for file in files:
            shutil.copyfile(file, folder / file.name)
    return folder
