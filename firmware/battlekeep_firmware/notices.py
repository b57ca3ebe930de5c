"""What the players must be told that this node may have lost. Each notice is kept until the hub has saved it."""

import math
import secrets
from pathlib import Path

from battlekeep_common.system.kept_twice import KeptTwice

CHECK_THE_SCORE = "Check the score against the table, and tap any hit that is missing."
MOST_NOTICES = 8
RETRY_S = 2.0


class Notices:
    def __init__(self, path: Path) -> None:
        self.due_at = math.inf  # When to call `save` again, after it has failed.
        self._files = KeptTwice(path, dict[str, str])
        self._raised_since_start: set[str] = set()
        saved = self._files.load()
        self.waiting = saved or {}
        """Each notice's text, by its id. A change makes a new dict, so that the last one can be compared with it."""
        if saved is None and self._files.exists():
            self.add(f"The node's saved warnings were damaged, so one may be missing. {CHECK_THE_SCORE}", 0.0)

    def add(self, text: str, now: float) -> None:
        """It is on the disk when this returns, unless the disk fails."""
        self._raised_since_start.add(text)
        if text not in self.waiting.values():
            self.waiting = dict([*self.waiting.items(), (secrets.token_hex(6), text)][-MOST_NOTICES:])
            self.save(now)

    def noted(self, notice_id: str, now: float) -> None:
        if notice_id in self.waiting:
            self.waiting = {other: text for other, text in self.waiting.items() if other != notice_id}
            self.save(now)

    def problems(self) -> list[str]:
        """A hub of the first release knows no notices, and never notes one. It shows these until the node restarts."""
        return [text for text in self.waiting.values() if text in self._raised_since_start]

    def save(self, now: float) -> None:
        try:
            self._files.save(self.waiting)
        except OSError:
            self.due_at = now + RETRY_S
        else:
            self.due_at = math.inf
