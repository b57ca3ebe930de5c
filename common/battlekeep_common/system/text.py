"""Decodes text files however editors and spreadsheets save them."""

import codecs


def decode_text(raw: bytes) -> str:
    """UTF-8, UTF-16 or Windows-1252, with or without a BOM, and with any line ending turned into "\\n"."""
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = raw.decode("utf-16", "replace")
    elif raw[:200].count(0) * 4 > len(raw[:200]):
        text = raw.decode("utf-16-be" if raw[0] == 0 else "utf-16-le", "replace")
    else:
        raw = raw.removeprefix(codecs.BOM_UTF8)
        try:
            text = raw.decode("utf-8")
        except UnicodeDecodeError:
            text = raw.decode("cp1252", "replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")
