"""One line of `battlekeep doctor`'s report."""

from typing import Literal, NamedTuple


class Finding(NamedTuple):
    verdict: Literal["ok", "note", "skip", "FAIL"]
    subject: str
    text: str  # What was found and, unless all is well, the remedy.
