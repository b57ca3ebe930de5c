"""A node's end of the MQTT link."""

import logging
from collections import deque
from collections.abc import Callable

from battlekeep_common.protocol.broker_url import BrokerUrl
from battlekeep_common.protocol.connection import Connection
from battlekeep_common.protocol.messages import (
    Ack,
    Command,
    Config,
    Event,
    Status,
    UnreadableMessage,
    decode,
    encode,
    topic,
)

log = logging.getLogger(__name__)

# More than a Pi has pins. A status that named many more could outgrow the payload limit.
MAX_INPUTS = 32
MAX_ACKS = 4096
MAX_COMMANDS = 256


class Link:
    """The MQTT thread only queues what arrives, in `acks`, `configs` and `commands`, for the node's loop."""

    def __init__(self, broker: BrokerUrl, table: str, node: str, boot: str, wake: Callable[[], None]) -> None:
        self.session: object | None = None
        """A new object for each connection, so that a reconnection can be noticed. None while disconnected."""
        self.acks: deque[Ack] = deque(maxlen=MAX_ACKS)
        self.configs: deque[Config] = deque(maxlen=1)  # Only the latest matters.
        self.commands: deque[Command] = deque(maxlen=MAX_COMMANDS)
        self.dropped = 0
        self._wake = wake
        self._ack, config = topic(table, node, "ack"), topic(table, node, "config")
        self._event, self._status = topic(table, node, "event"), topic(table, node, "status")
        self._will = (self._status, encode(Status(online=False, boot=boot)))
        self._command = topic(table, node, "command")
        subscriptions = (self._ack, config, self._command)
        self._connection = Connection(broker, subscriptions, self._received, self._changed, self._will)

    @property
    def all_delivered(self) -> bool:
        """Whether the broker has all that was published."""
        return self._connection.all_delivered

    def start(self) -> None:
        self._connection.start()

    def stop(self) -> None:
        self._connection.publish(*self._will)
        self._connection.stop()

    def publish(self, message: Event | Status) -> None:
        self._connection.publish(self._event if isinstance(message, Event) else self._status, encode(message))

    def _changed(self, connected: bool) -> None:
        self.session = object() if connected else None
        self._wake()

    def _received(self, where: str, payload: bytes) -> None:
        try:
            if where == self._ack:
                self.acks.append(decode(payload, Ack))
            elif where == self._command:
                self.commands.append(decode(payload, Command))
            else:
                self.configs.append(_config(payload))
        except UnreadableMessage as error:
            self.dropped += 1
            # Log the 1st, 2nd, 4th, 8th and so on, so that a flood leaves only a few lines.
            if self.dropped.bit_count() == 1:
                log.warning("Dropped a malformed message on %s (%d so far): %r", where, self.dropped, str(error))
        else:
            self._wake()


def _config(payload: bytes) -> Config:
    config = decode(payload, Config)
    if sum(spec.enabled for spec in config.inputs.values()) > MAX_INPUTS:
        raise UnreadableMessage(f"it has more than {MAX_INPUTS} enabled inputs")
    return config
