"""The hub's end of MQTT."""

import logging
from collections.abc import Callable

from battlekeep_common.protocol.broker_url import BrokerUrl
from battlekeep_common.protocol.connection import Connection
from battlekeep_common.protocol.messages import Ack, Command, Event, Status, UnreadableMessage, decode, encode, topic

log = logging.getLogger(__name__)

MAX_NODE_NAME = 64


class Link:
    def __init__(self, url: BrokerUrl, table: str, on_message: Callable[[str, Event | Status], None]) -> None:
        self.dropped = 0
        """How many messages were malformed."""
        self._table = table
        self._on_message = on_message
        topics = [topic(table, "+", "event"), topic(table, "+", "status")]
        self.connection = Connection(url, topics, self._received, lambda _connected: None)

    def acknowledge(self, node: str, event: Event) -> None:
        self.connection.publish(topic(self._table, node, "ack"), encode(Ack(event.boot, event.seq)))

    def send_config(self, node: str, config: bytes) -> None:
        self.connection.publish(topic(self._table, node, "config"), config)

    def send_command(self, node: str, command: Command) -> None:
        self.connection.publish(topic(self._table, node, "command"), encode(command))

    def _received(self, its_topic: str, payload: bytes) -> None:
        *_, node, leaf = its_topic.split("/")
        try:
            if not 0 < len(node) <= MAX_NODE_NAME:
                raise UnreadableMessage("its topic names no node")
            message = decode(payload, Event) if leaf == "event" else decode(payload, Status)
        except UnreadableMessage as error:
            self.dropped += 1
            # Log only the 1st, 2nd, 4th, 8th and so on, so that a flood cannot fill the log.
            if self.dropped.bit_count() == 1:
                log.warning(
                    "Dropped a malformed message on %r (%d so far): %r", its_topic[:120], self.dropped, str(error)
                )
        else:
            self._on_message(node, message)
