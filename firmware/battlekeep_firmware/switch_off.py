"""Asks for the Pi to be switched off, by making a file that a systemd path unit watches."""

import logging
import math
import os
from pathlib import Path

log = logging.getLogger(__name__)

# The longest wait for the last status, and for events that the disk would not take, to leave the Pi.
LONGEST_WAIT_S = 2.0
CHECK_EVERY_S = 0.02


class SwitchOff:
    """With no path, the node cannot switch its Pi off."""

    def __init__(self, path: Path | None) -> None:
        self.due_at = math.inf
        """When to call `poll`."""
        self._path = path
        self._deadline = math.inf
        self._failure: str | None = None

    @property
    def offered(self) -> bool:
        return self._path is not None

    def request(self, now: float) -> bool:
        """False if the file cannot be made, so that the tablet does not say that the plug may be pulled."""
        if self._path is None:
            return False
        if not (self._path.parent.is_dir() and os.access(self._path.parent, os.W_OK)):
            self._failure = "its folder is missing or read-only"
            return False
        self._failure, self.due_at = None, now
        self._deadline = min(self._deadline, now + LONGEST_WAIT_S)
        return True

    def poll(self, all_sent: bool, now: float) -> None:
        if not all_sent and now < self._deadline:
            self.due_at = now + CHECK_EVERY_S
        elif self._path:
            self.due_at = self._deadline = math.inf
            log.info("Switching off, as the hub asked")
            try:
                self._path.touch()
            except OSError as error:
                self._failure = error.strerror

    def problems(self) -> list[str]:
        if self._failure is None:
            return []
        return [f"This Pi cannot switch itself off: {self._path} cannot be made ({self._failure}). Install it again."]
