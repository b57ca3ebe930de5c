"""Files that survive a power cut: replace one atomically, set a damaged one aside, and lock one."""

import contextlib
import itertools
import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO


def write_whole(path: Path, content: bytes, mode: int = 0o600) -> None:
    """Replace `path`, so that a power cut leaves either the old content or the new."""
    with replacing(path, mode) as file:
        file.write(content)


@contextlib.contextmanager
def replacing(path: Path, mode: int = 0o600) -> Iterator[BinaryIO]:
    """A new file, which replaces `path` once the block has ended without an error."""
    draft = None
    try:
        handle, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
        with os.fdopen(handle, "wb+") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        os.chmod(draft, mode)
        if sys.platform != "win32" and os.geteuid() == 0:
            # Under sudo, the file must stay readable by the service that owns the folder.
            owner = path.parent.stat()
            os.chown(draft, owner.st_uid, owner.st_gid)
        os.replace(draft, path)
        draft = None
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        if draft:
            with contextlib.suppress(OSError):
                os.unlink(draft)
    sync_folder(path.parent)


def sync_folder(folder: Path) -> None:
    if sys.platform != "win32":
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def set_aside(path: Path) -> Path:
    """Rename a damaged file, and any SQLite side files with it, to `<name>.damaged-<n>`."""
    names = (path.with_name(f"{path.name}.damaged-{n}") for n in itertools.count(1))
    aside = next(name for name in names if not name.exists())
    for suffix in ("-wal", "-shm", "-journal", ""):
        with contextlib.suppress(FileNotFoundError):
            os.rename(f"{path}{suffix}", f"{aside}{suffix}")
    sync_folder(path.parent)
    return aside


def lock(path: Path) -> BinaryIO | None:
    """Hold `path` until the returned file is closed or the process dies. None if another holds it."""
    # An existing lock is opened for reading only, so that it can be taken on a read-only disk.
    file = os.fdopen(os.open(path, os.O_RDONLY if path.exists() else os.O_RDONLY | os.O_CREAT, 0o600), "rb")
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        file.close()
        return None
    return file


def hide_from_other_users(path: Path) -> None:
    """Does nothing if the file is missing, or its disk keeps no modes."""
    with contextlib.suppress(OSError):
        path.chmod(path.stat().st_mode & 0o700)
