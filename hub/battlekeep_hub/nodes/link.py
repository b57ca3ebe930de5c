"""The hub's end of MQTT."""

from collections.abc import Callable

import msgspec

from battlekeep_common.protocol.broker_url import BrokerUrl
from battlekeep_common.protocol.connection import Connection
from battlekeep_common.protocol.messages import Ack, Command, Event, Status, UnreadableMessage, decode, encode, topic
from battlekeep_hub.nodes.lag import WRAP_MS
from battlekeep_hub.nodes.refused import RefusedMessages

MAX_NODE_NAME = 64
RETAINED = "The broker had kept an old `{leaf}`, which was ignored. Publish with `retain` off."


class Link:
    def __init__(
        self, url: BrokerUrl, table: str, on_message: Callable[[str, Event | Status], None], refused: RefusedMessages
    ) -> None:
        self.dropped = 0
        """How many messages were malformed."""
        self._table = table
        self._on_message = on_message
        self._refused = refused
        topics = [topic(table, "+", "event"), topic(table, "+", "status")]
        self.connection = Connection(url, topics, self._received, lambda _connected: None, on_retained=self._retained)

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
            message = _event(payload) if leaf == "event" else decode(payload, Status)
        except UnreadableMessage as error:
            self._refused.add(node[:MAX_NODE_NAME], f"Its `{leaf}` could not be read: {error}.", payload)
            self.dropped += 1
        else:
            self._on_message(node, message)

    def _retained(self, its_topic: str) -> None:
        *_, node, leaf = its_topic.split("/")
        self._refused.add(node[:MAX_NODE_NAME], RETAINED.format(leaf=leaf))


def _event(payload: bytes) -> Event:
    event = decode(payload, Event)
    if event.age_ms is None or event.age_ms >= 0:
        return event
    if event.age_ms > -WRAP_MS / 2:
        raise UnreadableMessage("its `age_ms` is negative")
    # The board subtracted two readings of a counter that wrapped between them.
    return msgspec.structs.replace(event, age_ms=event.age_ms % WRAP_MS)
