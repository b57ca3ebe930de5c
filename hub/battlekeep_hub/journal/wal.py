"""SQLite drops a damaged WAL's commits without a word. This notices, from the frame headers of its file format."""

import struct

HEADER = struct.Struct(">I4xI4x8s8x")
FRAME = struct.Struct(">4xI8s8x")
MAGIC = (0x377F0682, 0x377F0683)


def lost_commits(wal: bytes, sound_frames: int) -> bool:
    """Whether the WAL holds commits beyond the frames that SQLite accepted."""
    if len(wal) <= HEADER.size:
        return False
    magic, page_size, salt = HEADER.unpack_from(wal)
    if magic not in MAGIC:
        return True
    step = FRAME.size + page_size
    beyond = (FRAME.unpack_from(wal, at) for at in range(HEADER.size + sound_frames * step, len(wal) - step + 1, step))
    # Frames with another salt are left over from before the WAL was reused. One commit may have been torn by
    # a power cut, and was then never acknowledged.
    return sum(pages > 0 and its_salt == salt for pages, its_salt in beyond) > 1
