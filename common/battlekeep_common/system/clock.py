"""The monotonic clock, with the kernel's boot id to say which readings can be compared."""

import secrets
import time
from pathlib import Path
from typing import Protocol


class Clock(Protocol):
    @property
    def boot_id(self) -> str:
        """Two readings of `now` can be compared only if this was the same for both."""

    def now(self) -> float:
        """Seconds."""


class SystemClock:
    def __init__(self) -> None:
        try:
            self.boot_id = Path("/proc/sys/kernel/random/boot_id").read_text().strip()
            self._zero = 0.0
        except OSError:
            # Only Linux names its boots. Elsewhere each start of the program counts as one.
            self.boot_id = secrets.token_hex(16)
            self._zero = time.monotonic()

    def now(self) -> float:
        return time.monotonic() - self._zero
