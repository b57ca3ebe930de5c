"""A second Pi: it joins the table's own Wi-Fi whenever that is there, since the hub is then on no other."""

import logging
from collections.abc import Callable
from pathlib import Path

from battlekeep.own_wifi.network import Network, Place

log = logging.getLogger(__name__)


class Follower:
    def __init__(self, network: Network, joined_file: Path, restart_node: Callable[[], None]) -> None:
        self._network = network
        self._joined_file = joined_file
        self._restart_node = restart_node

    def step(self) -> None:
        place = self._network.place()
        # With no network, the node is left as it is: the hub's Pi may only be looking for home.
        if place is not Place.NOWHERE:
            self._tell_node(joined=place is Place.OWN_WIFI)
        # Scanning delays hits, so never scan while the node is connected to its hub.
        if place is Place.OWN_WIFI or (place is Place.KNOWN_NETWORK and self._network.reaches_broker()):
            return
        if self._network.sees_own_wifi():
            self._network.start_own_wifi()
            self._tell_node(joined=True)
        elif place is Place.NOWHERE:
            self._network.join_known_wifi()

    def _tell_node(self, *, joined: bool) -> None:
        if joined == self._joined_file.exists():
            return
        if joined:
            self._joined_file.touch()
        else:
            self._joined_file.unlink()
        log.info("On the table's own Wi-Fi." if joined else "On a known network.")
        self._restart_node()
