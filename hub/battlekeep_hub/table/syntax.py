"""Parses TOML, and explains the usual typing mistakes."""

import re
import tomllib
from typing import Any

from battlekeep_common.system.errors import BadInput
from battlekeep_common.system.text import decode_text
from battlekeep_hub.table.values import shown

MAX_FILE_BYTES = 256 * 1024

# Any TOML string. An unclosed one matches too: otherwise a file full of quotes would be very slow to search.
_STRING = r"""(?s:"{3}.*?(?:"{3,5}|\Z)|'{3}.*?(?:'{3,5}|\Z))|"(?:\\.|[^"\\\n])*+"?|'[^'\n]*+'?"""
_STRING_OR_COMMENT = re.compile(rf"{_STRING}|(#.*)")
# Group 1 is a True, a FALSE or a no-break space that is outside every string and comment.
_FORGIVEN = re.compile(rf"{_STRING}|#.*|(=[ \t\xa0]*(?i:true|false)\b|\xa0)")
# tomllib's memory grows with the square of a dotted key's length.
_ENDLESS_KEY = re.compile(r'(?:\.[ \t]*+[\w"-]++[ \t]*+){16}')
_WRONG_FILE = "Check that it is the right file."

# A pattern for each mistake, and its remedy. The first that matches the line, with its strings emptied, is used.
_TYPING_MISTAKES = (
    (r"[“”„‘’]", 'It has curly quotes. Retype them as straight ones ("), in a plain text editor.'),
    (r"[^\t -~]", "It has a character that TOML does not allow there, perhaps an invisible one. Retype the line."),
    (r"^(\{\\rtf|PK)", "This is a word processor's file. Save it as plain text."),
    (r"^```", "Remove this line and its twin: they came with an example that was copied."),
    (r"^(//|;)", "Begin a comment with #."),
    (r'(?i)\burl\s*=\s*[^"\s]|=\s*https?:', 'Put the address in quotes, as in url = "http://wled.local".'),
    (r'(?i)\bbody\s*=\s*[^"\s]', """Put the JSON between single quotes, as in body = '{"ps": 3}'."""),
    (r'^[^"]*("[^"]*"[^"]*)*"[^"]*$', "Close its quotes."),
    (r"\{[^}]*$", "Close its { with a }, on the same line."),
    (r"^[^\[]*(\[[^\[\]]*\][^\[]*)*\[[^\]]*$", "Close its [ with a ]."),
    (r",\s*\}", "Remove the comma before the }."),
    (r"=\s*(?i:yes|no|on|off)\b", "Write true or false."),
    (r"(=\s*\[?|\[[^=\]]*,)\s*(?!true\b|false\b)[A-Za-z][\w -]*([,\]}]|$)", 'Put words in quotes, as in "GPIO17".'),
    (r'(^|[{,])\s*([A-Za-z_][\w-]*|"")\s*:', "Write = between a key and its value, not a colon."),
    (r"=\s*\d+([, ]\d{3})+\s*(#|$)", "Write a number with nothing between its digits, as in 20000."),
    (r"[=\[,]\s*0\d", "Write numbers without a leading 0."),
    (r"=\s*\d+ ?(ms|mm)\b", "Write the number without its unit."),
    (r"=\s*[\d.]+ ?(s|min)\b", "Write a time in milliseconds, without its unit: 1.5 s is 1500."),
    (r'[\d"\]]\s+(\w+\s*=|["\d])', "Put a comma between its values."),
)


def text_of(raw: bytes) -> str:
    """The file as text that a TOML parser will take."""
    if len(raw) > MAX_FILE_BYTES:
        raise BadInput(f"It is over 256 KiB, the limit for a table file. {_WRONG_FILE}")
    # TOML refuses True and FALSE, and the no-break spaces that come with text copied from a web page.
    return _FORGIVEN.sub(
        lambda match: match[1].lower().replace("\xa0", " ") if match[1] else match[0], decode_text(raw)
    )


def parse(raw: bytes) -> dict[str, Any]:
    text = text_of(raw)
    if _ENDLESS_KEY.search(_without_strings(text)):
        raise BadInput(f"It has a key with far too many dots. {_WRONG_FILE}")
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise BadInput(_explain(str(error), text)) from None
    except (RecursionError, ValueError):
        raise BadInput(f"It nests too deeply, or has a number of thousands of digits. {_WRONG_FILE}") from None


def comments(text: str) -> list[str]:
    return [match[1].rstrip() for match in _STRING_OR_COMMENT.finditer(text) if match[1]]


def _without_strings(text: str) -> str:
    """The text without its comments, and with nothing between its quotes."""

    def emptied(match: re.Match[str]) -> str:
        closed = len(match[0]) > 1 and match[0][0] == match[0][-1]
        return "" if match[1] else '""' if closed else '"'

    return _STRING_OR_COMMENT.sub(emptied, text)


def _explain(error: str, text: str) -> str:
    """Turns tomllib's error into the line's number and a remedy."""
    lines = text.rstrip().split("\n")
    found = re.search(r"\(at line (\d+), column \d+\)$", error)
    number = min(int(found[1]), len(lines)) if found else len(lines)
    if error.startswith("Unclosed array") and "[" not in _without_strings(lines[number - 1]).partition("=")[2]:
        # The parser notices only when it meets whatever follows the list.
        number = next((n for n in range(number - 1, 0, -1) if "[" in _without_strings(lines[n - 1])), number)
    line = lines[number - 1].strip(" \t")
    place = f"Line {number}" if _may_hold_a_secret(lines[:number]) else f"Line {number}, {shown(line)},"
    if re.match("Cannot (overwrite|declare|mutate|redefine)|Duplicate", error):
        return f"{place} gives a key or a heading for the second time. Keep one of the two."
    bare = _without_strings(line[:300]).strip(" \t")
    remedies = (remedy for slip, remedy in _TYPING_MISTAKES if re.search(slip, bare))
    reason = error.partition(" (at ")[0][:80]
    remedy = next(remedies, f"{reason}. A line is a [heading], a key = value, or a # comment.")
    return f"{place} is not valid TOML. {remedy}"


def _may_hold_a_secret(lines: list[str]) -> bool:
    """Whether the last of these lines could be part of a webhook."""
    heading = next((line for line in reversed(lines) if re.match(r"\s*\[+\s*[A-Za-z]", line)), "")
    return bool(re.search(r"(?i)hook|\b(url|body)\b", f"{heading} {lines[-1]}"))
