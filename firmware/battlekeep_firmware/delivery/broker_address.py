"""The IP address at which a node last reached its broker, saved for when the broker's name stops working."""

import contextlib
import ipaddress
import logging
from pathlib import Path

from battlekeep_common.protocol.broker_url import BrokerUrl
from battlekeep_common.system.files import write_whole

log = logging.getLogger(__name__)


def read_address(path: Path, broker: BrokerUrl) -> str | None:
    """None if the file is missing or damaged, or was saved for another broker."""
    with contextlib.suppress(OSError, ValueError):
        url, address = path.read_text("utf-8").split()
        if url == str(broker):
            return str(ipaddress.ip_address(address))
    return None


def save_address(path: Path, broker: BrokerUrl, address: str) -> None:
    if address != read_address(path, broker):
        try:
            write_whole(path, f"{broker} {address}\n".encode())
        except OSError as error:
            log.warning("The broker's address cannot be saved in %s (%s)", path, error.strerror)
