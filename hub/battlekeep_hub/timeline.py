"""The hub's own time, which goes on across restarts and reboots."""

from contextlib import suppress

import msgspec

from battlekeep_common.system.clock import Clock
from battlekeep_hub.journal.schema import to_json
from battlekeep_hub.journal.writer import Journal

NOTE_HUB_IS_ON_EVERY_MS = 2000


class Timeline:
    """The time that games see, in milliseconds. It never goes back, and ignores the date.

    It is the machine's uptime plus an offset. After a reboot, the offset is when the hub was last known to be on.
    """

    def __init__(self, clock: Clock, journal: Journal) -> None:
        self._clock, self._journal = clock, journal
        # If the saved offset is unreadable, this start counts as a reboot.
        boot_id, self._booted_at = "", 0
        with suppress(msgspec.MsgspecError):
            boot_id, self._booted_at = msgspec.json.decode(journal.meta("timeline"), type=tuple[str, int])
        _, self.last_on_at = journal.last_entry()
        with suppress(msgspec.MsgspecError):
            self.last_on_at = max(self.last_on_at, msgspec.json.decode(journal.meta("last_on_at"), type=int))
        if boot_id != clock.boot_id or self.now() < self.last_on_at:
            self._booted_at = self.last_on_at
            journal.set_meta_with_next_write("timeline", to_json((clock.boot_id, self.last_on_at)))

    def note_hub_is_on(self) -> None:
        """Call this often while a game's clock runs, so that little of its time is lost if the hub is killed."""
        if (now := self.now()) - self.last_on_at >= NOTE_HUB_IS_ON_EVERY_MS:
            self._journal.write_meta("last_on_at", str(now))
            self.last_on_at = now

    def now(self) -> int:
        return self._booted_at + int(self._clock.now() * 1000)

    def from_clock(self, uptime_s: float | None) -> int | None:
        """None for a time before this boot, since nobody knows how long the machine was off."""
        return None if uptime_s is None or uptime_s < 0 else self._booted_at + int(uptime_s * 1000)
