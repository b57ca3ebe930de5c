"""The hub's time: milliseconds that never go back, across restarts and reboots, whatever the wall clock does."""

from contextlib import suppress

import msgspec

from battlekeep_common.system.clock import Clock
from battlekeep_hub.journal.schema import to_json
from battlekeep_hub.journal.writer import Journal

META_KEY = "timeline"


class Timeline:
    """The monotonic clock, with each boot of the machine laid after the last entry of the boot before."""

    def __init__(self, clock: Clock, journal: Journal) -> None:
        self._clock = clock
        # If the note is unreadable, this start counts as a new boot.
        boot_id, self._booted = "", 0
        with suppress(msgspec.MsgspecError):
            boot_id, self._booted = msgspec.json.decode(journal.meta(META_KEY), type=tuple[str, int])
        _, last = journal.last_entry()
        if boot_id != clock.boot_id or self.now() < last:
            self._booted = last
            journal.set_meta_with_next_write(META_KEY, to_json((clock.boot_id, last)))

    def now(self) -> int:
        return self._booted + int(self._clock.now() * 1000)

    def place(self, seconds: float | None) -> int | None:
        """A clock reading on the timeline. None if before this boot: we cannot know how long we were off."""
        return None if seconds is None or seconds < 0 else self._booted + int(seconds * 1000)
