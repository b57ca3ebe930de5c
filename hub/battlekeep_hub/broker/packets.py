"""The wire format of the MQTT packets that a broker reads and writes."""

from dataclasses import dataclass, field
from enum import IntEnum

from paho.mqtt.packettypes import PacketTypes
from paho.mqtt.properties import Properties

MQTT_3_1, MQTT_3_1_1, MQTT_5 = 3, 4, 5
PROTOCOLS = {("MQIsdp", MQTT_3_1), ("MQTT", MQTT_3_1_1), ("MQTT", MQTT_5)}
LARGEST_ID = 0xFFFF
NO_PROPERTIES = b"\0"


class Kind(IntEnum):
    """A packet's first byte. That of a PUBLISH also holds its flags."""

    CONNECT = 0x10
    CONNACK = 0x20
    PUBLISH = 0x30
    PUBACK = 0x40
    PUBREC = 0x50
    PUBREL = 0x62
    PUBCOMP = 0x70
    SUBSCRIBE = 0x82
    SUBACK = 0x90
    UNSUBSCRIBE = 0xA2
    UNSUBACK = 0xB0
    PINGREQ = 0xC0
    PINGRESP = 0xD0
    DISCONNECT = 0xE0


class Reason(IntEnum):
    """MQTT 5's reason codes."""

    SUCCESS = 0x00
    FAILURE = 0x80
    MALFORMED = 0x81
    UNSERVED_PROTOCOL = 0x84
    BAD_CLIENT_ID = 0x85
    NOT_AUTHORIZED = 0x87
    BAD_AUTHENTICATION_METHOD = 0x8C
    KEEP_ALIVE_TIMEOUT = 0x8D
    TAKEN_OVER = 0x8E
    TOO_LARGE = 0x95
    QUOTA_EXCEEDED = 0x97


CONNACK_CODES_BEFORE_5 = {
    Reason.SUCCESS: 0,
    Reason.UNSERVED_PROTOCOL: 1,
    Reason.BAD_CLIENT_ID: 2,
    Reason.NOT_AUTHORIZED: 5,
}


class Malformed(Exception):
    """The client has broken the protocol. The text says how."""

    reason = Reason.MALFORMED


class TooLarge(Malformed):
    reason = Reason.TOO_LARGE


class UnservedProtocol(Exception):
    pass


@dataclass(frozen=True)
class Message:
    topic: str
    payload: bytes
    qos: int


@dataclass(frozen=True)
class Connect:
    version: int = MQTT_3_1_1
    client_id: str = ""
    user: str = ""
    password: str = field(default="", repr=False)
    will: Message | None = None
    keep_alive_s: int = 0
    resumes_session: bool = False
    keeps_session: bool = False
    most_unacknowledged: int | None = None
    largest_packet: int | None = None
    has_authentication_method: bool = False


class Body:
    """Reads a packet's fields in turn."""

    def __init__(self, data: bytes, version: int) -> None:
        self.version = version
        self._data = data
        self._at = 0

    @property
    def has_more(self) -> bool:
        return self._at < len(self._data)

    def take(self, count: int) -> bytes:
        self._at += count
        if self._at > len(self._data):
            raise Malformed("a packet that ends too soon")
        return self._data[self._at - count : self._at]

    def rest(self) -> bytes:
        return self.take(len(self._data) - self._at)

    def number(self, size: int) -> int:
        return int.from_bytes(self.take(size))

    def packet_id(self) -> int:
        if not (number := self.number(2)):
            raise Malformed("a packet id of 0")
        return number

    def binary(self) -> bytes:
        return self.take(self.number(2))

    def text(self) -> str:
        try:
            text = self.binary().decode()
        except UnicodeError:
            raise Malformed("a name that is not UTF-8") from None
        if "\0" in text:
            raise Malformed("a name with a zero byte in it")
        return text

    def topic(self) -> str:
        topic = self.text()
        if not topic or "+" in topic or "#" in topic:
            raise Malformed("a topic that is empty or has a wildcard")
        return topic

    def topic_filter(self) -> str:
        text = self.text()
        levels = text.split("/")
        if not text or "#" in levels[:-1] or any(len(level) > 1 and {"+", "#"} & set(level) for level in levels):
            raise Malformed("a subscription that is empty or has a misplaced wildcard")
        return text

    def properties(self) -> bytes:
        """MQTT 5's properties, unread, with their length in front."""
        if self.version < MQTT_5:
            return NO_PROPERTIES
        if not (found := _length(self._data[self._at : self._at + 4])):
            raise Malformed("a packet that ends too soon")
        return self.take(sum(found))


def _length(first_four: bytes | bytearray) -> tuple[int, int] | None:
    """How many bytes a length takes, and that length. None if it has not all come."""
    length = 0
    for place, byte in enumerate(first_four):
        length |= (byte & 0x7F) << 7 * place
        if byte < 0x80:
            return place + 1, length
    if len(first_four) == 4:
        raise Malformed("a length of over four bytes")
    return None


def _connect_properties(data: bytes) -> dict[str, int]:
    """By paho's names for them. One that is no number is given as 1."""
    properties = Properties(PacketTypes.CONNECT)
    try:
        properties.unpack(data)
    except Exception:  # paho raises errors of many kinds.
        raise Malformed("properties that cannot be read") from None
    found = {name: value for name, value in vars(properties).items() if name[0].isupper()}
    return {name: value if isinstance(value, int) else 1 for name, value in found.items()}


def take_packet(received: bytearray, largest: int) -> tuple[int, bytes] | None:
    """Remove the first packet, and return its first byte and its body. None if it has not all come yet."""
    if not (found := _length(received[1:5])):
        return None
    start, length = 1 + found[0], found[1]
    if length > largest:
        raise TooLarge("a packet that is too large")
    if len(received) < start + length:
        return None
    first_byte, body = received[0], bytes(received[start : start + length])
    del received[: start + length]
    return first_byte, body


def read_connect(data: bytes) -> Connect:
    body = Body(data, MQTT_3_1_1)
    # A Mosquitto that connects as a bridge sets the version's top bit.
    name, body.version = body.text(), body.number(1) & 0x7F
    if (name, body.version) not in PROTOCOLS:
        raise UnservedProtocol
    flags, keep_alive_s = body.number(1), body.number(2)
    is_clean, has_will, has_password, has_user = (bool(flags & bit) for bit in (0x02, 0x04, 0x40, 0x80))
    will_qos = flags >> 3 & 3
    if flags & 1 or will_qos == 3:
        raise Malformed("connect flags that mean nothing")
    properties = _connect_properties(body.properties())
    client_id, will = body.text(), None
    if has_will:
        body.properties()
        will = Message(body.topic(), body.binary(), will_qos)
    return Connect(
        version=body.version,
        client_id=client_id,
        user=body.text() if has_user else "",
        password=body.binary().decode(errors="replace") if has_password else "",
        will=will,
        keep_alive_s=keep_alive_s,
        resumes_session=not is_clean,
        keeps_session=bool(properties.get("SessionExpiryInterval")) if body.version == MQTT_5 else not is_clean,
        most_unacknowledged=properties.get("ReceiveMaximum"),
        largest_packet=properties.get("MaximumPacketSize"),
        has_authentication_method="AuthenticationMethod" in properties,
    )


def packet(first_byte: int, body: bytes = b"") -> bytes:
    header, length = bytearray([first_byte]), len(body)
    while length > 0x7F:
        header.append(length & 0x7F | 0x80)
        length >>= 7
    return bytes(header) + bytes([length]) + body


def connack(version: int, reason: Reason, has_session: bool = False, **properties: int | str) -> bytes:
    if version < MQTT_5:
        return packet(Kind.CONNACK, bytes([has_session and version != MQTT_3_1, CONNACK_CODES_BEFORE_5[reason]]))
    packed = Properties(PacketTypes.CONNACK)
    for name, value in properties.items():
        setattr(packed, name, value)
    return packet(Kind.CONNACK, bytes([has_session, reason]) + packed.pack())


def publish(version: int, message: Message, packet_id: int) -> bytes:
    topic = message.topic.encode()
    header = len(topic).to_bytes(2) + topic + packet_id.to_bytes(2) * message.qos + NO_PROPERTIES * (version == MQTT_5)
    return packet(Kind.PUBLISH | message.qos << 1, header + message.payload)


def reply(version: int, kind: Kind, packet_id: int, reason: Reason = Reason.SUCCESS) -> bytes:
    """A PUBACK, PUBREC or PUBCOMP. Before MQTT 5 these have no way to refuse."""
    return packet(kind, packet_id.to_bytes(2) + (bytes([reason]) if reason and version == MQTT_5 else b""))


def suback(version: int, packet_id: int, codes: list[int]) -> bytes:
    return packet(Kind.SUBACK, packet_id.to_bytes(2) + NO_PROPERTIES * (version == MQTT_5) + bytes(codes))


def unsuback(version: int, packet_id: int, count: int) -> bytes:
    return packet(Kind.UNSUBACK, packet_id.to_bytes(2) + (NO_PROPERTIES + bytes(count)) * (version == MQTT_5))
