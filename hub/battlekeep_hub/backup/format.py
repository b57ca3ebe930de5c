"""A backup is a ZIP file, whose comment is the SHA-256 of every byte before it."""

import hashlib
import os
import shutil
import zipfile
import zlib
from pathlib import Path
from typing import IO, NamedTuple, cast

import msgspec

from battlekeep_common.system.errors import BadInput
from battlekeep_hub import picture
from battlekeep_hub.table.syntax import MAX_FILE_BYTES

FORMAT = 1
MANIFEST, JOURNAL, TABLE, PICTURE = "battlekeep-backup.json", "journal.sqlite3", "table.toml", "playset.jpg"
MAX_BYTES = 1024**3
MAX_MEMBER_BYTES = {MANIFEST: MAX_FILE_BYTES, JOURNAL: MAX_BYTES, TABLE: MAX_FILE_BYTES, PICTURE: picture.MAX_BYTES}
CHECKSUM_BYTES = 64
# The manifest is the first member, so its name follows ZIP's first header, which is 30 bytes long.
NAME_AT = 30
START_BYTES = NAME_AT + len(MANIFEST)
CHUNK_BYTES = 64 * 1024
SQLITE_START = b"SQLite format 3\0"


class Manifest(msgspec.Struct, frozen=True):
    format: int
    webhooks_left_out: list[str] = []


class Contents(NamedTuple):
    """All but the journal."""

    table: bytes | None
    """None if the hub ran on the built-in table."""
    webhooks_left_out: list[str]
    picture: bytes | None = None


def write(file: IO[bytes], journal: IO[bytes], contents: Contents) -> None:
    """`file` must be new, and open for reading too."""
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        # `open` gives a member no date. `write` and `writestr` would fail on a Pi that thinks it is 1970.
        with archive.open(MANIFEST, "w") as member:
            member.write(msgspec.json.encode(Manifest(FORMAT, contents.webhooks_left_out)))
        for name, content in ((TABLE, contents.table), (PICTURE, contents.picture)):
            if content is not None:
                with archive.open(name, "w") as member:
                    member.write(content)
        with archive.open(JOURNAL, "w") as member:
            shutil.copyfileobj(journal, member, CHUNK_BYTES)
        archive.comment = b"0" * CHECKSUM_BYTES
    file.write(_checksum(file))
    file.flush()


def check_start(start: bytes) -> None:
    """Refuses a file that is neither a backup nor a daily copy of the journal, by its first START_BYTES."""
    if start[NAME_AT:] != MANIFEST.encode() and not start.startswith(SQLITE_START):
        raise BadInput("is not a Battlekeep backup. Choose a file from `battlekeep backup`, History or backups/.")


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise BadInput("is over 1 GiB, the limit for a backup. Check that it is the right file.")


def is_daily_copy(file: IO[bytes]) -> bool:
    """Whether it is a bare journal, as the hub keeps in backups/."""
    file.seek(0)
    return file.read(len(SQLITE_START)) == SQLITE_START


def check_whole(file: IO[bytes]) -> None:
    """Each BadInput from this module continues a sentence that begins with the file's name."""
    file.seek(0)
    check_start(start := file.read(START_BYTES))
    check_size(size := file.seek(0, os.SEEK_END))
    if is_daily_copy(file):
        # SQLite's own check finds missing pages, but reads the missing part of a page as zeros.
        page_bytes = int.from_bytes(start[16:18])
        is_whole = page_bytes > 0 and size % page_bytes == 0
    else:
        is_whole = size >= CHECKSUM_BYTES and _checksum(file) == file.read()
    if not is_whole:
        raise BadInput("is cut short or has been changed. Copy it again, or use another backup.")


def read(file: IO[bytes], journal: Path) -> Contents:
    """Writes the journal to that path, and returns the rest. Call `check_whole` first."""
    if is_daily_copy(file):
        file.seek(0)
        _save_journal(file, journal)
        return Contents(None, [])
    try:
        with zipfile.ZipFile(cast(IO[bytes], _SmallReads(file))) as archive:
            manifest = msgspec.json.decode(_open(archive, MANIFEST).read(MAX_FILE_BYTES))
            if isinstance(manifest, dict) and msgspec.convert(manifest.get("format"), int) > FORMAT:
                raise BadInput("was made by a newer Battlekeep. Upgrade this one first.")
            left_out = msgspec.convert(manifest, Manifest).webhooks_left_out
            table, jpeg = _read_if_there(archive, TABLE), _read_if_there(archive, PICTURE)
            with _open(archive, JOURNAL) as source:
                _save_journal(source, journal)
    except (zipfile.BadZipFile, zlib.error, msgspec.MsgspecError, KeyError, EOFError, RuntimeError) as error:
        raise BadInput(f"cannot be unpacked ({error}). Use another backup.") from error
    return Contents(table, left_out, jpeg)


class _SmallReads:
    """The file, for zipfile, which would read a list of members of any length into memory at once."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.seek, self.tell, self.seekable = file.seek, file.tell, file.seekable

    def read(self, size: int = -1) -> bytes:
        if size > MAX_FILE_BYTES + CHUNK_BYTES:
            raise zipfile.BadZipFile("it lists too many files")
        return self._file.read(size)


def _read_if_there(archive: zipfile.ZipFile, name: str) -> bytes | None:
    return _open(archive, name).read(MAX_MEMBER_BYTES[name]) if name in archive.namelist() else None


def _open(archive: zipfile.ZipFile, name: str) -> IO[bytes]:
    """Give each read of the member a size. With none, zipfile unpacks all of it, whatever size it declares."""
    member = archive.getinfo(name)
    if member.file_size > MAX_MEMBER_BYTES[name]:
        raise BadInput(f"holds a {name} that is too large. Check that it is the right file.")
    # zipfile cannot unpack bzip2 or LZMA a little at a time, so a tiny file could fill the memory.
    if member.compress_type not in (zipfile.ZIP_DEFLATED, zipfile.ZIP_STORED):
        raise BadInput("is packed in a way that Battlekeep never uses. Use another backup.")
    return archive.open(name)


def _save_journal(source: IO[bytes], journal: Path) -> None:
    if source.read(len(SQLITE_START)) != SQLITE_START:
        raise BadInput("holds a damaged journal (it is no SQLite file). Use another backup.")
    with journal.open("wb") as copy:
        copy.write(SQLITE_START)
        shutil.copyfileobj(source, copy, CHUNK_BYTES)
        copy.flush()
        os.fsync(copy.fileno())


def _checksum(file: IO[bytes]) -> bytes:
    """Leaves the file's position where the checksum belongs."""
    left, digest = file.seek(-CHECKSUM_BYTES, os.SEEK_END), hashlib.sha256()
    file.seek(0)
    while chunk := file.read(min(left, CHUNK_BYTES)):
        digest.update(chunk)
        left -= len(chunk)
    return digest.hexdigest().encode()
