"""The data folder, and the wiring that it or the table file gives this machine."""

import contextlib
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from battlekeep.doctor.finding import Finding
from battlekeep_common.system.errors import CannotRun
from battlekeep_firmware.delivery.outbox_file import read_outbox
from battlekeep_firmware.folder import OUTBOX, WIRING
from battlekeep_firmware.saved_wiring import Wiring, read_wiring

LEAST_FREE_MIB = 50
SUBJECT = "Data folder"


def check_data(data: Path) -> Iterator[Finding]:
    nearest = next(folder for folder in (data.absolute(), *data.absolute().parents) if os.path.exists(folder))
    if not nearest.is_dir():
        yield Finding("FAIL", SUBJECT, f"{nearest} is a file, so {data} cannot be made. Give another --data.")
    elif hasattr(os, "statvfs") and os.statvfs(nearest).f_flag & os.ST_RDONLY:
        yield Finding("FAIL", SUBJECT, f"{data} is on a read-only disk. Reboot; if it stays so, replace the SD card.")
    elif not os.access(nearest, os.R_OK | os.W_OK | os.X_OK):
        yield Finding("FAIL", SUBJECT, f"This user may not write {nearest}. Run as its owner, or give another --data.")
    elif (free := shutil.disk_usage(nearest).free // 2**20) < LEAST_FREE_MIB:
        yield Finding("FAIL", SUBJECT, f"{data} has {free} MiB free. Delete something, or hits will not be saved.")
    elif nearest != data.absolute():
        yield Finding("note", SUBJECT, f"{data} is not there yet. A hub or a node makes it; or give the right --data.")
    else:
        yield Finding("ok", SUBJECT, f"{data} is writable, with {free:,} MiB free.")
    for aside in sorted([*data.glob("*.damaged-*[0-9]"), *data.glob("nodes/*/*.damaged-*[0-9]")]):
        yield Finding("note", SUBJECT, f"{aside} was damaged and set aside. If that keeps happening, replace the card.")
    for path in sorted(data.glob(f"nodes/*/{OUTBOX}")):
        try:
            if waiting := len(read_outbox(path.parent).events):
                yield Finding(
                    "note", SUBJECT, f"Events in {path} wait for the hub: {waiting}. They go once both are running."
                )
        except CannotRun as error:
            yield Finding("FAIL", SUBJECT, str(error))
        except OSError as error:
            yield Finding("FAIL", SUBJECT, f"{path} cannot be read ({error.strerror}). Run as its owner.")


def saved_wiring(data: Path, node: str | None) -> Wiring | None:
    """The wiring that the hub last sent to that node here, or with no name, to the only node that runs here."""
    with contextlib.suppress(OSError, ValueError):
        (path,) = data.glob(f"nodes/{node or '*'}/{WIRING}")
        return read_wiring(path)
    return None
