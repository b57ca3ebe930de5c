"""The latest states, encoded and numbered, for screens to read. Publishing never waits for a reader."""

import contextlib
import threading
import time
from collections import deque
from pathlib import Path

from battlekeep_common.system.files import write_whole
from battlekeep_hub.games.contract import Json
from battlekeep_hub.language.catalogue import ENGLISH, Language

# A reader that falls further behind skips the older ones. Each state is complete, so it still ends up right.
STATES_KEPT = 32
VERSIONS_RESERVED = 1_000_000


class Versions:
    """Numbers that only grow, even across restarts. They are reserved on disk a million at a time."""

    def __init__(self, path: Path) -> None:
        self._path = path
        # Start no lower than the time in milliseconds, in case the file is lost or could not be written.
        self._last = int(time.time() * 1000)
        with contextlib.suppress(OSError, ValueError):
            self._last = max(self._last, int(path.read_text()) % 2**52)
        self._reserved = self._last

    def take(self) -> int:
        self._last += 1
        if self._last > self._reserved:
            self._reserved = self._last + VERSIONS_RESERVED
            try:
                write_whole(self._path, b"%d" % self._reserved)
            except OSError:
                # A full disk has no room for a new file, but the old one can be written over.
                with contextlib.suppress(OSError), self._path.open("rb+") as file:
                    file.write(b"%d" % self._reserved)
        return self._last


class Feed:
    def __init__(self, versions: Versions) -> None:
        self._versions = versions
        self._body = b""
        self._states: deque[tuple[int, bytes]] = deque(maxlen=STATES_KEPT)
        self._changed = threading.Condition(threading.Lock())
        self.closed = False

    def publish(self, state: Json, language: Language = ENGLISH) -> None:
        body = language.encode(state)
        if body != self._body:
            self._body, version = body, self._versions.take()
            with self._changed:
                self._states.append((version, b'{"version":%d,%s' % (version, body[1:])))
                self._changed.notify_all()

    def latest(self) -> tuple[int, bytes]:
        return self._states[-1]

    def after(self, version: int, timeout: float) -> list[tuple[int, bytes]]:
        """The states since `version`, waiting up to `timeout` for one."""
        with self._changed:
            if self._states[-1][0] <= version and not self.closed:
                self._changed.wait(timeout)
            return [state for state in self._states if state[0] > version]

    def close(self) -> None:
        with self._changed:
            self.closed = True
            self._changed.notify_all()
