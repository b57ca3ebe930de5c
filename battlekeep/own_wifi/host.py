"""The hub's Pi: when it makes the table's own Wi-Fi, and when it looks for the home network again.

One radio cannot do both at once, so each look takes the table's Wi-Fi away for some seconds.
"""

import logging
import math
from collections.abc import Callable

from battlekeep.own_wifi.network import Network, Place

START_AFTER_S = 20
"""With no network for this long, the Pi makes its own."""
ROUTER_RESTART_S = 2 * 60
"""A Pi that has just lost a known network waits this long instead, since the tablet is waiting for the same one."""
FIRST_LOOK_AFTER_S = 2 * 60
"""Time for a router to start after a power cut. Each look that finds nothing doubles it, up to the next figure."""
LONGEST_BETWEEN_LOOKS_S = 8 * 60
AFTER_USE_S = 5 * 60
"""The Wi-Fi stays on this long after it was last used, since a tablet may only be asleep during a pause."""
IDLE_GUEST_S = 30 * 60
"""A phone may join by itself and never open the scoreboard. That delays the next look by only this long."""

log = logging.getLogger(__name__)


class Host:
    def __init__(self, network: Network, now: Callable[[], float]) -> None:
        self._network = network
        self._now = now
        self._place: Place | None = None
        self._place_since = now()
        self._came_from: Place | None = None
        self._look_after_s = FIRST_LOOK_AFTER_S
        self._used_at = -math.inf
        self._joined_at: dict[str, float] = {}
        self._nodes: set[str] = set()

    def step(self) -> None:
        place = self._update_place()
        waited_s = self._now() - self._place_since
        if place is Place.NOWHERE and waited_s >= START_AFTER_S:
            if self._came_from is Place.KNOWN_NETWORK and waited_s < ROUTER_RESTART_S:
                self._network.join_known_wifi()
            else:
                self._find_a_network()
        elif place is Place.OWN_WIFI and not self._is_in_use() and waited_s >= self._look_after_s:
            log.info("Nobody is using the table's own Wi-Fi. Looking for a known network.")
            self._look_after_s = min(2 * self._look_after_s, LONGEST_BETWEEN_LOOKS_S)
            self._network.stop_own_wifi()
            self._find_a_network()

    def _update_place(self) -> Place:
        place = self._network.place()
        if place is not self._place:
            self._came_from = self._place
            self._place, self._place_since, self._joined_at = place, self._now(), {}
            if place is Place.KNOWN_NETWORK:
                log.info("On a known network.")
                self._look_after_s = FIRST_LOOK_AFTER_S
        return place

    def _find_a_network(self) -> None:
        if self._update_place() is Place.NOWHERE:
            self._network.join_known_wifi()
        if self._update_place() is Place.NOWHERE:
            self._network.start_own_wifi()
            log.info("No known network is here, so the table's own Wi-Fi is on.")
            self._update_place()

    def _is_in_use(self) -> bool:
        """Whether a person is using the table's own Wi-Fi. Nodes do not count, since a second Pi follows the hub."""
        now, stations = self._now(), self._network.stations()
        self._nodes |= {one.mac for one in stations if one.uses_broker}
        self._joined_at = {one.mac: self._joined_at.get(one.mac, now) for one in stations if one.mac not in self._nodes}
        if any(one.uses_pi for one in stations):
            self._used_at = now
        if self._joined_at:
            return now - max(self._used_at, *self._joined_at.values()) < IDLE_GUEST_S
        return now - self._used_at < AFTER_USE_S
