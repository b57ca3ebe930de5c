"""Which nodes have not come back since `battlekeep pair --reset` changed their passwords.

The reset leaves an empty file named after each node, and the hub removes it when that node next connects.
"""

import contextlib
import os
from collections.abc import Iterable
from pathlib import Path


class UnpairedNodes:
    def __init__(self, data: Path) -> None:
        self._folder = data / "unpaired"

    def __contains__(self, node: str) -> bool:
        return os.path.exists(self._folder / node)

    def add(self, nodes: Iterable[str]) -> None:
        # This is only advice for the Sensors page, so a full disk must not hide the new codes.
        with contextlib.suppress(OSError):
            self._folder.mkdir(exist_ok=True)
            for node in nodes:
                (self._folder / node).touch()

    def discard(self, node: str) -> None:
        with contextlib.suppress(OSError):
            (self._folder / node).unlink()
