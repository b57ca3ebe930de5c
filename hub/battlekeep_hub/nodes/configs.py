"""Decides when a node is sent its config, and notices a second hub that sends it another."""

import math
from collections import deque

from battlekeep_common.protocol.messages import SILENT_AFTER_S, STATUS_EVERY_S, Status

# A node that does not take a config is sent this many copies at once, and then one for each heartbeat.
QUICK_COPIES = 3
PAUSE_S = 0.75 * STATUS_EVERY_S
# Two hubs would otherwise change the node's wiring back and forth as fast as they can.
PAUSE_WITH_TWO_HUBS_S = 30.0


class ConfigSender:
    """For one run of one node's program."""

    def __init__(self, boot: str) -> None:
        self.boot = boot
        self._own_digests: deque[str] = deque(maxlen=8)
        """The last few that this hub wanted the node to have, newest last."""
        self._had_ours = False
        self._copies = 0
        self._sent_at = self._replaced_at = -math.inf

    def sees_two_hubs(self, now: float) -> bool:
        """Whether the node has lately given up this hub's config for one that this hub did not send."""
        return now - self._replaced_at < PAUSE_WITH_TWO_HUBS_S + SILENT_AFTER_S

    def is_due(self, status: Status, digest: str, now: float) -> bool:
        """Whether to send the config with this digest. Ask at each status, and whenever the config changes."""
        if not self._own_digests or self._own_digests[-1] != digest:
            self._own_digests.append(digest)
            self._copies = 0
        has_ours = status.config in self._own_digests
        if self._had_ours and not has_ours and status.config is not None:
            self._replaced_at = now
        self._had_ours = has_ours
        if status.config == digest:
            return False
        pause_s = PAUSE_WITH_TWO_HUBS_S if self.sees_two_hubs(now) else PAUSE_S
        if self._copies >= QUICK_COPIES and now - self._sent_at < pause_s:
            return False
        self._copies, self._sent_at = self._copies + 1, now
        return True
