from typing import Literal, NamedTuple


class Finding(NamedTuple):
    verdict: Literal["ok", "note", "skip", "FAIL"]
    subject: str
    text: str
    """What was found. Unless all is well, the remedy follows."""
