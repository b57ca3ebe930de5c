"""A backup is a ZIP file, whose comment is the SHA-256 of every byte before it."""

import hashlib
import os
import shutil
import zipfile
import zlib
from pathlib import Path
from typing import IO, NamedTuple

import msgspec

from battlekeep_common.system.errors import BadInput
from battlekeep_hub.table.syntax import MAX_FILE_BYTES

FORMAT = 1
MANIFEST, JOURNAL, TABLE = "battlekeep-backup.json", "journal.sqlite3", "table.toml"
MAX_BYTES = 1024**3
MAX_MEMBER_BYTES = {MANIFEST: MAX_FILE_BYTES, JOURNAL: MAX_BYTES, TABLE: MAX_FILE_BYTES}
CHECKSUM_BYTES = 64
# The manifest comes first, so its name ends the first of ZIP's 30-byte headers.
NAME_AT = 30
START_BYTES = NAME_AT + len(MANIFEST)
CHUNK_BYTES = 64 * 1024


class Manifest(msgspec.Struct, frozen=True):
    format: int
    webhooks_left_out: list[str] = []


class Contents(NamedTuple):
    """All but the journal."""

    table: bytes | None
    """None if the hub ran on the built-in table."""
    webhooks_left_out: list[str]


def write(file: IO[bytes], journal: Path, contents: Contents) -> None:
    """`file` must be new, and open for reading too."""
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        # `open` gives a member no date. `write` and `writestr` would fail on a Pi that thinks it is 1970.
        with archive.open(MANIFEST, "w") as member:
            member.write(msgspec.json.encode(Manifest(FORMAT, contents.webhooks_left_out)))
        if contents.table is not None:
            with archive.open(TABLE, "w") as member:
                member.write(contents.table)
        with archive.open(JOURNAL, "w") as member, journal.open("rb") as source:
            shutil.copyfileobj(source, member, CHUNK_BYTES)
        archive.comment = b"0" * CHECKSUM_BYTES
    file.write(_checksum(file))
    file.flush()


def check_start(start: bytes) -> None:
    """Refuses a foreign file by its first START_BYTES."""
    if start[NAME_AT:] != MANIFEST.encode():
        raise BadInput("is not a Battlekeep backup. Choose a file from `battlekeep backup`, or from History's Backup.")


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise BadInput("is over 1 GiB, the limit for a backup. Check that it is the right file.")


def check_whole(file: IO[bytes]) -> None:
    """Each BadInput from this module continues a sentence that begins with the file's name."""
    file.seek(0)
    check_start(file.read(START_BYTES))
    size = file.seek(0, os.SEEK_END)
    check_size(size)
    if size < CHECKSUM_BYTES or _checksum(file) != file.read():
        raise BadInput("is cut short or has been changed. Copy it again, or use another backup.")


def read(file: IO[bytes], journal: Path) -> Contents:
    """Writes the journal to that path, and returns the rest. Call `check_whole` first."""
    try:
        with zipfile.ZipFile(file) as archive:
            manifest = msgspec.json.decode(_open(archive, MANIFEST).read())
            if isinstance(manifest, dict) and msgspec.convert(manifest.get("format"), int) > FORMAT:
                raise BadInput("was made by a newer Battlekeep. Upgrade this one first.")
            left_out = msgspec.convert(manifest, Manifest).webhooks_left_out
            table = _open(archive, TABLE).read() if TABLE in archive.namelist() else None
            with _open(archive, JOURNAL) as source, journal.open("wb") as copy:
                shutil.copyfileobj(source, copy, CHUNK_BYTES)
                copy.flush()
                os.fsync(copy.fileno())
    except (zipfile.BadZipFile, zlib.error, msgspec.MsgspecError, KeyError, EOFError, RuntimeError) as error:
        raise BadInput(f"cannot be unpacked ({error}). Use another backup.") from error
    return Contents(table, left_out)


def _open(archive: zipfile.ZipFile, name: str) -> IO[bytes]:
    """zipfile gives no more than the size that a member declares."""
    if archive.getinfo(name).file_size > MAX_MEMBER_BYTES[name]:
        raise BadInput(f"holds a {name} that is too large. Check that it is the right file.")
    return archive.open(name)


def _checksum(file: IO[bytes]) -> bytes:
    """Leaves the file's position where the checksum belongs."""
    left, digest = file.seek(-CHECKSUM_BYTES, os.SEEK_END), hashlib.sha256()
    file.seek(0)
    while chunk := file.read(min(left, CHUNK_BYTES)):
        digest.update(chunk)
        left -= len(chunk)
    return digest.hexdigest().encode()
