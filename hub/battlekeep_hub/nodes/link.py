"""The hub's end of MQTT."""

import logging
from collections.abc import Callable

import msgspec

from battlekeep_common.protocol.broker_url import BrokerUrl
from battlekeep_common.protocol.connection import Connection
from battlekeep_common.protocol.messages import Ack, Command, Event, Status, UnreadableMessage, decode, encode, topic
from battlekeep_hub.nodes.lag import WRAP_MS
from battlekeep_hub.nodes.malformed import explain
from battlekeep_hub.nodes.mistakes import Mistake, Mistakes

log = logging.getLogger(__name__)

MAX_NODE_NAME = 64
RETAINED = "The broker had kept an old message on its `{leaf}` topic, which was ignored. Publish with `retain` off."


class Link:
    def __init__(
        self, url: BrokerUrl, table: str, on_message: Callable[[str, Event | Status], None], mistakes: Mistakes
    ) -> None:
        self.dropped = 0
        """How many messages were malformed."""
        self._table = table
        self._on_message = on_message
        self._mistakes = mistakes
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
            for mistake in explain(payload, Event if leaf == "event" else Status, str(error)):
                self._mistakes.add(node[:MAX_NODE_NAME], mistake)
            self.dropped += 1
            # Log only the 1st, 2nd, 4th, 8th and so on, so that a flood cannot fill the log.
            if self.dropped.bit_count() == 1:
                log.warning(
                    "Dropped a malformed message on %r (%d so far): %r", its_topic[:120], self.dropped, str(error)
                )
        else:
            self._on_message(node, message)

    def _retained(self, its_topic: str) -> None:
        *_, node, leaf = its_topic.split("/")
        self._mistakes.add(node[:MAX_NODE_NAME], Mistake(f"retained {leaf}", None, RETAINED.format(leaf=leaf)))


def _event(payload: bytes) -> Event:
    event = decode(payload, Event)
    if event.age_ms is None or event.age_ms >= 0:
        return event
    if event.age_ms > -WRAP_MS / 2:
        raise UnreadableMessage("its age is negative")
    # The board subtracted two readings of a counter that wrapped between them.
    return msgspec.structs.replace(event, age_ms=event.age_ms % WRAP_MS)
