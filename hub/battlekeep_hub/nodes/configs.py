"""Decides when one node is sent its config, without a tug of war if another hub has the same table name.

A node whose status has `asking` chooses between two hubs by itself, and reports them. A node of the first release
takes every config that it is sent, so for that one the hub that came second must give way.
"""

import math
from collections import deque

from battlekeep_common.protocol.messages import SILENT_AFTER_S, STATUS_EVERY_S, Status, encode
from battlekeep_hub.games.contract import Json

# The same config is sent this often in a row to a node that keeps another, and then only once for each heartbeat.
QUICK_COPIES = 3
PAUSE_S = 0.75 * STATUS_EVERY_S
# A hub that has given way can only learn that the other is gone by trying again.
GIVE_WAY_S = 30.0


class ConfigSender:
    def __init__(self) -> None:
        self._boot: str | None = None
        self._start_over()

    def _start_over(self) -> None:
        self._held: str | None = None  # The digest in the node's last status, if it was one of this hub's.
        self._sent: deque[tuple[str, float]] = deque(maxlen=8)
        self._copies = 0
        self._taken_from: str | None = None  # The digest that the node had before this hub's.
        self._taken_at = self._displaced_at = self._gave_way_at = -math.inf

    def has_rival(self, now: float) -> bool:
        """Whether another hub has lately given the node its wiring, in place of this hub's."""
        return now - self._displaced_at < GIVE_WAY_S + SILENT_AFTER_S

    def due(self, status: Status, digest: str, config: Json, now: float) -> bytes | None:
        """The message to send, if any. Call this for each status, and whenever the config changes."""
        if not isinstance(status.config, str | None):
            return None
        if status.boot != self._boot:
            self._boot = status.boot
            self._start_over()
        chooses = isinstance(status.asking, bool)
        if status.config is not None:
            self._follow(status.config, digest, not chooses, now)
        if status.config == digest and status.asking is not True:
            return None
        keeps_another = status.config is not None and self._held is None
        is_repeat = bool(self._sent) and self._sent[-1][0] == digest
        if keeps_another and is_repeat:
            too_soon = self._copies >= QUICK_COPIES and now - self._sent[-1][1] < PAUSE_S
            if too_soon or now - self._gave_way_at < GIVE_WAY_S:
                return None
        self._copies = self._copies + 1 if is_repeat else 1
        self._sent.append((digest, now))
        replaces = {"replaces": self._held} if chooses and self._held not in (None, digest) else {}
        return encode({"digest": digest} | config | replaces)

    def _follow(self, reported: str, digest: str, takes_any_config: bool, now: float) -> None:
        sent_lately = any(reported == sent and now - at < SILENT_AFTER_S for sent, at in self._sent)
        if reported in (digest, self._held) or sent_lately:
            if self._held is None:
                self._taken_at = now
            self._held = reported
            return
        if self._held is not None and takes_any_config:
            self._displaced_at = now
            if reported == self._taken_from and now - self._taken_at < SILENT_AFTER_S:
                self._gave_way_at = now
        self._held, self._taken_from = None, reported
