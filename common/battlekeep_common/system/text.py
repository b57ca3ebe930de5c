"""Decodes text files however editors and spreadsheets save them."""

import codecs
import io


def decode_text(raw: bytes) -> str:
    """UTF-8, UTF-16 or Windows-1252, with or without a BOM, and with any line ending turned into "\\n"."""
    if utf_16 := _utf_16(raw):
        text = raw.decode(utf_16, "replace")
    else:
        raw = raw.removeprefix(codecs.BOM_UTF8)
        try:
            text = raw.decode("utf-8")
        except UnicodeDecodeError:
            text = raw.decode("cp1252", "replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def open_text(file: io.BufferedReader) -> io.TextIOWrapper:
    """The same, for a file too large to hold in memory. Its first buffer decides the encoding."""
    head = file.peek()
    try:
        codecs.getincrementaldecoder("utf-8")().decode(head)
        narrow = "utf-8-sig"
    except UnicodeDecodeError:
        narrow = "utf-8-sig" if head.startswith(codecs.BOM_UTF8) else "cp1252"
    return io.TextIOWrapper(file, _utf_16(head) or narrow, "replace")


def _utf_16(raw: bytes) -> str | None:
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if raw[:200].count(0) * 4 > len(raw[:200]):
        return "utf-16-be" if raw[0] == 0 else "utf-16-le"
    return None
