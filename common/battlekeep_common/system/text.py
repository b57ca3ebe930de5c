"""Reads text files as editors and spreadsheets save them: UTF-8, UTF-16 or Windows-1252, with any line ending."""

import io

from charset_normalizer import from_bytes

ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]


def decode_text(raw: bytes) -> str:
    return io.TextIOWrapper(io.BytesIO(raw), _encoding(raw), "replace").read()


def open_text(file: io.BufferedReader) -> io.TextIOWrapper:
    """For a file too large to hold in memory. Its first buffer decides the encoding."""
    return io.TextIOWrapper(file, _encoding(file.peek()), "replace")


def _encoding(raw: bytes) -> str:
    # The library's best match can be Windows-1252 for UTF-8 that holds a few short names, so UTF-8 wins if it fits.
    fitting = [match.encoding for match in from_bytes(raw, cp_isolation=ENCODINGS, threshold=1.0)]
    return "utf-8-sig" if "utf_8" in fitting or not fitting else fitting[0]
