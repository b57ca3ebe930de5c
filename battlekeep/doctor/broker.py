"""Logs in to one broker: the one given, or that of a hub on this machine. It publishes nothing."""

import logging
import time
from collections.abc import Iterator
from pathlib import Path

from battlekeep.doctor.finding import Finding
from battlekeep.hub_address import HubAddress, is_loopback
from battlekeep_common.protocol import connection
from battlekeep_common.protocol.broker_url import BrokerUrl
from battlekeep_common.protocol.messages import topic
from battlekeep_common.system.errors import BadInput
from battlekeep_hub.access.secrets import Secrets

TIMEOUT_S = 8.0


def check_broker(given: BrokerUrl | None, data: Path, table: str, node: str | None) -> Iterator[Finding]:
    own = _own_broker(data)
    # The hub's password goes only to the hub's own broker.
    url = own if given is None or (given.user is None and str(given) == str(own)) else given
    if url is None:
        yield Finding("skip", "Broker", "No hub on this machine names one. Give --broker URL to try its password.")
        return
    user_table, _, user_node = (url.user or "").partition("/")
    subscription = topic(user_table, user_node, "ack") if user_node else topic(table, "+", "status")
    if node and user_node and user_node != node:
        yield Finding("FAIL", "Broker", f"The URL is {user_node}'s. Use the one from `battlekeep pair {node}`.")
    elif trouble := _log_in(url, subscription):
        yield Finding("FAIL", "Broker", trouble)
    elif url.user:
        yield Finding("ok", "Broker", f"{url} accepts the password of {url.user}.")
    else:
        yield Finding(
            "note", "Broker", f"{url} asks for no password, so anyone can score. Switch anonymous access off."
        )


def _own_broker(data: Path) -> BrokerUrl | None:
    try:
        address = HubAddress.read(data)
        url = BrokerUrl.parse(address.broker)
        if is_loopback(url.host) and address.knows_passwords(data):
            return Secrets(data).with_login(url, address.table)
    except (BadInput, OSError):
        pass
    return None


def _log_in(url: BrokerUrl, subscription: str) -> str | None:
    """Log in, and return what went wrong, if anything."""
    # Silence the connection's own warning, which would repeat the finding.
    connection.log.setLevel(logging.ERROR)
    attempt = connection.Connection(url, [subscription], lambda _topic, _payload: None, lambda _connected: None)
    attempt.start()
    try:
        deadline = time.monotonic() + TIMEOUT_S
        while time.monotonic() < deadline:
            if attempt.connected or attempt.trouble:
                return attempt.trouble
            time.sleep(0.02)
        return f"What listens at {url} does not answer as an MQTT broker. Check the host and the port."
    finally:
        attempt.stop()
        connection.log.setLevel(logging.NOTSET)
