"""Sends each event until the hub acknowledges it, without swamping a hub that is only slow."""

import itertools
import math
from collections.abc import Callable

from battlekeep_firmware.delivery.outbox import Outbox
from battlekeep_firmware.delivery.outbox_file import EventKey, SavedEvent

MAX_IN_FLIGHT = 32
FIRST_RESEND_AFTER_S = 0.25
LONGEST_RESEND_AFTER_S = 2.0
COPIES_AFTER_SILENCE = 2
COPIES_PER_ACK = 2


class EventSender:
    """Sends the outbox's oldest events, up to MAX_IN_FLIGHT at a time. An event's first copy never waits.

    When the hub falls silent, all those in flight are overdue. As in TCP's slow start, only a few are sent again,
    and each acknowledgement lets a few more go. So a hub that is back gets them within a few round trips, and one that
    is slow gets copies only as fast as it answers.
    """

    def __init__(self, outbox: Outbox, send: Callable[[SavedEvent], None]) -> None:
        self._outbox = outbox
        self._send = send
        self.start_over()

    @property
    def due_at(self) -> float:
        """When to call `send`, if nothing else happens first."""
        overtaken = (self._sent_at[key] + LONGEST_RESEND_AFTER_S for key in self._overtaken)
        return min([self._silent_at, *overtaken])

    def start_over(self) -> None:
        """Call this when the connection changes: the events in flight may have been lost with the old one."""
        self._sent_at: dict[EventKey, float] = {}  # When each event in flight was last sent, oldest event first.
        self._overdue: set[EventKey] = set()  # In flight when the hub fell silent, and not sent since.
        self._resent: set[EventKey] = set()
        self._overtaken: set[EventKey] = set()  # Probably lost, because a later event has been acknowledged.
        self._copies_allowed = 0
        self._resend_after_s = FIRST_RESEND_AFTER_S
        self._silent_at = math.inf

    def acknowledge(self, key: EventKey, now: float) -> None:
        if key in self._sent_at:
            self._overtaken.update(itertools.takewhile(key.__ne__, self._sent_at))
            took_s = now - self._sent_at.pop(key)
            # A quick answer shows that the hub keeps up again. That of a resent event shows nothing,
            # because it may be the slow answer to the first copy.
            if not self._sent_at or (key not in self._resent and took_s < self._resend_after_s):
                self._resend_after_s = FIRST_RESEND_AFTER_S
            for keys in (self._overdue, self._resent, self._overtaken):
                keys.discard(key)
            self._copies_allowed += COPIES_PER_ACK
        self._silent_at = now + self._resend_after_s if self._sent_at else math.inf
        self._outbox.acknowledge(key, now)

    def send(self, now: float) -> None:
        if now >= self._silent_at:
            self._overdue, self._copies_allowed = set(self._sent_at), COPIES_AFTER_SILENCE
            self._resend_after_s = min(2 * self._resend_after_s, LONGEST_RESEND_AFTER_S)
            self._silent_at = math.inf
        oldest = list(itertools.islice(self._outbox.events, MAX_IN_FLIGHT))
        for given_up in self._sent_at.keys() - oldest:
            del self._sent_at[given_up]
            for keys in (self._overdue, self._resent, self._overtaken):
                keys.discard(given_up)
        for key in oldest:
            if key in self._sent_at:
                if key in self._overdue and self._copies_allowed:
                    self._copies_allowed -= 1
                elif key not in self._overtaken or now < self._sent_at[key] + LONGEST_RESEND_AFTER_S:
                    continue
                self._overdue.discard(key)
                self._overtaken.discard(key)
                self._resent.add(key)
            self._sent_at[key] = now
            self._send(self._outbox.events[key])
        if self._sent_at and self._silent_at == math.inf:
            self._silent_at = now + self._resend_after_s
