"""A node's own folder, which one process holds at a time."""

import contextlib
import os
from pathlib import Path

from battlekeep_common.system.errors import CannotRun
from battlekeep_common.system.files import lock

OUTBOX = "outbox"
WIRING = "wiring.json"
BROKER_ADDRESS = "broker-address"
DISK_REMEDY = "Make room, or check the SD card and the data folder's permissions."


def claim(folder: Path, name: str) -> contextlib.AbstractContextManager[object]:
    path = folder / "lock"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        held = lock(path)
    except OSError as error:
        if _missing(path):
            # A full or read-only disk, on which no node holds the lock. The outbox reports it, and sensing goes on.
            return contextlib.nullcontext()
        raise CannotRun(
            f"The node cannot use {folder} ({error.strerror}). Run it as that folder's owner, or give another --data."
        ) from None
    if held is None:
        raise CannotRun(f"A node named {name} already runs from {folder}. Stop that one first.")
    return held


def _missing(path: Path) -> bool:
    """Known not to be there, and not merely out of sight."""
    try:
        os.stat(path)
    except OSError as error:
        return isinstance(error, FileNotFoundError)
    return False
