"""Swaps a data folder's games and table file for restored ones, so that an interruption never leaves a mixture.

The new files are gathered in `restoring.draft/`. Once that is renamed to `restoring/` there is no going back:
whoever next uses the folder finishes the swap.
"""

import itertools
import os
import shutil
import sys
from pathlib import Path
from typing import BinaryIO

from battlekeep_common.system.errors import CannotRun
from battlekeep_common.system.files import lock, sync_folder

LOCK, DRAFT, DECIDED, OLD = "hub.lock", "restoring.draft", "restoring", "old"
TABLE_FILES = ("table.toml", "table.last-good.toml", "playset.jpg")
# The hub's own copies and warnings are about the old files, so they go with them.
REPLACED = (
    *(f"journal.sqlite3{suffix}" for suffix in ("", "-wal", "-shm", "-journal")),
    "backups",
    "witness",
    *TABLE_FILES,
    "notices",
)


def no_hub_on(data: Path) -> BinaryIO:
    """Keeps hubs out until the returned file is closed."""
    held = lock(data / LOCK)
    if held is None:
        raise CannotRun(f"A hub is running on the data folder {data}. Stop it, or use another --data.")
    return held


def new_draft(data: Path) -> Path:
    shutil.rmtree(data / DRAFT, ignore_errors=True)
    (data / DRAFT / OLD).mkdir(mode=0o700, parents=True)
    return data / DRAFT


def commit(draft: Path) -> None:
    sync_folder(draft)
    draft.rename(draft.with_name(DECIDED))
    sync_folder(draft.parent)


def finish(data: Path) -> Path | None:
    """Call it under `no_hub_on`. Returns the folder in which this call set the old files aside, if there were any."""
    new, aside = data / DECIDED, None
    if not new.exists():
        return None
    if (old := new / OLD).exists():
        _move([data / name for name in REPLACED if os.path.lexists(data / name)], old)
        if any(old.iterdir()):
            aside = next(path for n in itertools.count(1) if not (path := data / f"before-restore-{n}").exists())
            old.rename(aside)
        else:
            old.rmdir()
        sync_folder(new)
        sync_folder(data)
    _move(sorted(new.iterdir()), data)
    new.rmdir()
    sync_folder(data)
    return aside


def finish_if_interrupted(data: Path) -> None:
    if (data / DECIDED).exists():
        with no_hub_on(data):
            finish(data)


def _move(paths: list[Path], folder: Path) -> None:
    for path in paths:
        path.rename(folder / path.name)
    for changed in {folder, *(path.parent for path in paths)}:
        sync_folder(changed)


def give_to_owner_of(data: Path, paths: list[Path]) -> None:
    """Under sudo, the files must still belong to the service that owns the folder."""
    if sys.platform != "win32" and os.geteuid() == 0:
        owner = data.stat()
        for path in paths:
            os.chown(path, owner.st_uid, owner.st_gid)
