"""A node's end of the MQTT link, and the rule for sending each event until the hub acknowledges it."""

import itertools
import logging
import math
from collections import deque
from collections.abc import Callable
from pathlib import Path

from battlekeep_common.protocol.broker_url import BrokerUrl
from battlekeep_common.protocol.connection import Connection
from battlekeep_common.protocol.messages import Ack, Config, Event, Status, UnreadableMessage, decode, encode, topic
from battlekeep_firmware.delivery.broker_address import read_address, save_address
from battlekeep_firmware.delivery.outbox import Kept, Key, Outbox

log = logging.getLogger(__name__)

# More than a Pi has pins. A status that named many more could outgrow the payload limit.
MAX_INPUTS = 32
MAX_ACKS = 4096


class Link:
    def __init__(self, broker: BrokerUrl, table: str, node: str, boot: str, wake: Callable[[], None]) -> None:
        self.session: object | None = None
        """Something new for each connection, and None between them."""
        self.acks: deque[Ack] = deque(maxlen=MAX_ACKS)
        self.configs: deque[Config] = deque(maxlen=1)
        self.dropped = 0
        self._wake = wake
        self._ack, config = topic(table, node, "ack"), topic(table, node, "config")
        self._event, self._status = topic(table, node, "event"), topic(table, node, "status")
        self._will = (self._status, encode(Status(online=False, boot=boot)))
        self._connection = Connection(broker, (self._ack, config), self._received, self._changed, self._will)

    def start(self, address_file: Path) -> None:
        self._address_file = address_file
        if address := read_address(address_file, self._connection.url):
            self._connection.hosts.append(address)
        self._connection.start()

    def stop(self) -> None:
        self._connection.publish(*self._will)
        self._connection.stop()

    def publish(self, message: Event | Status) -> None:
        self._connection.publish(self._event if isinstance(message, Event) else self._status, encode(message))

    def _changed(self, connected: bool) -> None:
        self.session = object() if connected else None
        self._wake()
        broker, address = self._connection.url, self._connection.address
        if connected and address and address != broker.host:
            self._connection.hosts = [broker.host, address]
            save_address(self._address_file, broker, address)

    def _received(self, where: str, payload: bytes) -> None:
        try:
            if where == self._ack:
                self.acks.append(decode(payload, Ack))
            else:
                self.configs.append(_config(payload))
        except UnreadableMessage as error:
            self.dropped += 1
            # The 1st, 2nd, 4th, 8th…: a flood leaves a few lines.
            if self.dropped.bit_count() == 1:
                log.warning("Dropped a malformed message on %s (%d so far): %r", where, self.dropped, str(error))
        else:
            self._wake()


def _config(payload: bytes) -> Config:
    config = decode(payload, Config)
    if sum(spec.enabled for spec in config.inputs.values()) > MAX_INPUTS:
        raise UnreadableMessage(f"it has more than {MAX_INPUTS} enabled inputs")
    return config


WINDOW = 32
FIRST_PATIENCE_S = 0.25
LONGEST_PATIENCE_S = 2.0


class Courier:
    """The oldest WINDOW events are on their way, and each acknowledgement makes room for the next."""

    def __init__(self, outbox: Outbox, send: Callable[[Kept], None]) -> None:
        self._outbox = outbox
        self._send = send
        self._sent: dict[Key, float] = {}
        self._answered = -math.inf
        self._patience = FIRST_PATIENCE_S

    @property
    def due(self) -> float:
        """When to send the window again. A hub that is answering gets longer: it is only working through it."""
        oldest = next(iter(self._sent.values()), math.inf)
        return min(max(oldest, self._answered) + self._patience, oldest + LONGEST_PATIENCE_S)

    def start_over(self) -> None:
        """What was on its way went down with the connection."""
        self._sent.clear()
        self._patience = FIRST_PATIENCE_S

    def acknowledge(self, key: Key, now: float) -> None:
        if self._sent.pop(key, None) is not None:
            self._answered, self._patience = now, FIRST_PATIENCE_S
        self._outbox.acknowledge(key, now)

    def send(self, now: float) -> None:
        if now >= self.due:
            self._sent.clear()
            self._patience = min(2 * self._patience, LONGEST_PATIENCE_S)
        for key, event in itertools.islice(self._outbox.events.items(), WINDOW):
            if key not in self._sent:
                self._sent[key] = now
                self._send(event)
