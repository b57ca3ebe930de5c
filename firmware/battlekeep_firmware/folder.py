"""The files in a node's folder, and the lock that keeps a second process out of it."""

import contextlib
import os
from pathlib import Path

from battlekeep_common.system.errors import CannotRun
from battlekeep_common.system.files import lock

OUTBOX = "outbox.sqlite3"
OUTBOX_WITNESS = "outbox-witness"
WIRING = "wiring.json"
NOTICES = "notices"
# How long to wait before writing to a disk that has failed.
RETRY_S = 2.0
DISK_REMEDY = "Make room, or check the SD card and the data folder's permissions."


def claim(folder: Path, name: str) -> contextlib.AbstractContextManager[object]:
    path = folder / "lock"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        held = lock(path)
    except OSError as error:
        if _missing(path):
            # The disk is too full or read-only to make a lock, so no node holds one. The outbox reports the disk.
            return contextlib.nullcontext()
        raise CannotRun(
            f"The node cannot use {folder} ({error.strerror}). Run it as that folder's owner, or give another --data."
        ) from None
    if held is None:
        raise CannotRun(f"A node named {name} already runs from {folder}. Stop that one first.")
    return held


def _missing(path: Path) -> bool:
    """True only if the file does not exist. False if we merely lack the permission to look."""
    try:
        os.stat(path)
    except OSError as error:
        return isinstance(error, FileNotFoundError)
    return False
