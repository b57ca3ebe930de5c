"""One connection to the embedded broker, and what waits to be sent on it."""

from collections import deque
from dataclasses import dataclass, field

from battlekeep_hub.broker import packets
from battlekeep_hub.broker.packets import LARGEST_ID, Connect, Message

LOGIN_WITHIN_S = 10.0
NOT_LOGGED_IN = Connect()


@dataclass
class Session:
    """What a client gets back if it reconnects without a clean session."""

    subscriptions: dict[str, int] = field(default_factory=dict)
    """The QoS of each topic filter."""
    unreleased: deque[int] = field(default_factory=lambda: deque(maxlen=256))
    """The ids of QoS 2 messages that have been passed on, and whose PUBREL has not come."""


class Client:
    def __init__(self, address: str, now: float) -> None:
        self.address = address
        self.heard_at = now
        """When its last whole packet came."""
        self.received = bytearray()
        self.unsent = bytearray()
        self.is_closed = False
        self.login = NOT_LOGGED_IN
        self.session = Session()
        self._last_id = 0
        self._unacknowledged = 0
        self._held: deque[bytes] = deque()
        self._held_bytes = 0

    @property
    def is_logged_in(self) -> bool:
        return self.login is not NOT_LOGGED_IN

    @property
    def backlog(self) -> int:
        """How many bytes wait for it."""
        return len(self.unsent) + self._held_bytes

    def has_timed_out(self, now: float) -> bool:
        silent_s, keep_alive_s = now - self.heard_at, self.login.keep_alive_s
        if not self.is_logged_in:
            return silent_s > LOGIN_WITHIN_S
        # The extra second is for paho, which may ping a second late.
        return keep_alive_s > 0 and silent_s > keep_alive_s * 1.5 + 1

    def deliver(self, message: Message) -> None:
        login = self.login
        self._last_id = self._last_id % LARGEST_ID + 1
        packet = packets.publish(login.version, message, self._last_id)
        if login.largest_packet and len(packet) > login.largest_packet:
            return
        if message.qos and login.most_unacknowledged:
            if self._unacknowledged >= login.most_unacknowledged:
                self._held.append(packet)
                self._held_bytes += len(packet)
                return
            self._unacknowledged += 1
        self.unsent += packet

    def acknowledged(self) -> None:
        """A PUBACK has come, which makes room for the next message that was held."""
        if self._held:
            self._held_bytes -= len(self._held[0])
            self.unsent += self._held.popleft()
        else:
            self._unacknowledged = max(0, self._unacknowledged - 1)
