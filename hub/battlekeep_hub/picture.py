"""The photo of a family's own playset: one JPEG file in the data folder."""

import hashlib
from pathlib import Path

from battlekeep_common.system.files import sync_folder, write_whole
from battlekeep_hub.games.contract import Malformed

FILE_NAME = "playset.jpg"
MAX_BYTES = 2 * 1024**2
JPEG_START = b"\xff\xd8\xff"


def read_picture(data: Path) -> bytes | None:
    """None if there is no usable file. The figures then stand on the plain landscape."""
    try:
        with (data / FILE_NAME).open("rb") as file:
            jpeg = file.read(MAX_BYTES + 1)
    except OSError:
        return None
    return jpeg if jpeg.startswith(JPEG_START) and len(jpeg) <= MAX_BYTES else None


class Picture:
    def __init__(self, data: Path) -> None:
        self._data = data
        self.version = _version_of(read_picture(data))
        """Text that changes with the photo, so that a screen knows when to fetch it again. None if there is none."""

    def change(self, jpeg: bytes | None) -> None:
        """None removes the photo. After Malformed or OSError the old one is still there."""
        if jpeg is None:
            (self._data / FILE_NAME).unlink(missing_ok=True)
            sync_folder(self._data)
        elif jpeg.startswith(JPEG_START):
            write_whole(self._data / FILE_NAME, jpeg)
        else:
            raise Malformed("The picture is not a JPEG. Send the JPEG file itself as the request's body.", "not-jpeg")
        self.version = _version_of(jpeg)


def _version_of(jpeg: bytes | None) -> str | None:
    return hashlib.sha256(jpeg).hexdigest()[:16] if jpeg else None
