"""TOML, with the usual slips of typing it explained."""

import re
import tomllib
from typing import Any

from battlekeep_firmware.protocol.errors import BadInput
from battlekeep_firmware.protocol.text import decode_text
from battlekeep_hub.table.values import shown

MAX_FILE_BYTES = 256 * 1024


def text_of(raw: bytes) -> str:
    if len(raw) > MAX_FILE_BYTES:
        raise BadInput("It is over 256 KiB, the limit for a table file. Check that it is the right file.")
    return decode_text(raw)


def parse(raw: bytes) -> dict[str, Any]:
    text = text_of(raw)
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise BadInput(_explain(str(error), text)) from None
    except (RecursionError, ValueError):
        raise BadInput("It nests too deeply or has a huge number. Check that it is the right file.") from None


def _explain(error: str, text: str) -> str:
    lines = text.rstrip().split("\n")
    found = re.search(r"\(at line (\d+)", error)
    number = min(int(found[1]), len(lines)) if found else len(lines)
    return f"Line {number} is not valid TOML: {shown(lines[number - 1].strip())}. Check it."
