"""backup/making.py reads the last good table file through this."""

from pathlib import Path
from typing import NamedTuple, Self

from battlekeep_hub.table.file import last_good
from battlekeep_hub.table.syntax import text_of


class LastGood(NamedTuple):
    text: str

    @classmethod
    def read(cls, data: Path) -> Self:
        return cls(text_of(last_good(data) or b""))
