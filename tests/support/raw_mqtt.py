"""An MQTT client that writes its own bytes, to have the habits of a small board. It shares no code with our broker."""

import json
import socket

CONNACK, PUBLISH, PUBACK, PUBREC, PUBREL, PUBCOMP = 0x20, 0x30, 0x40, 0x50, 0x62, 0x70
SUBACK, UNSUBACK, PINGRESP, DISCONNECT = 0x90, 0xB0, 0xD0, 0xE0
PING = b"\xc0\0"


def field(value):
    data = json.dumps(value) if isinstance(value, dict) else value
    data = data.encode() if isinstance(data, str) else data
    return len(data).to_bytes(2) + data


def packet(first_byte, body):
    digits = [len(body) >> shift & 0x7F for shift in range(0, max(len(body).bit_length(), 1), 7)]
    return bytes([first_byte, *(digit | 0x80 for digit in digits[:-1]), digits[-1]]) + body


def connect_packet(url, client_id, version=4, clean=True, keep_alive=0, will=None, will_retain=False, properties=b""):
    flags = clean << 1 | bool(will) * 0x0C | will_retain << 5 | bool(url.password) << 6 | bool(url.user) << 7
    body = field("MQIsdp" if version == 3 else "MQTT") + bytes([version, flags]) + keep_alive.to_bytes(2)
    body += (bytes([len(properties)]) + properties) * (version == 5) + field(client_id)
    if will:
        body += b"\0" * (version == 5) + field(will[0]) + field(will[1])
    return packet(0x10, body + b"".join(field(part) for part in (url.user, url.password) if part))


class RawClient:
    def __init__(self, url, version=4):
        self.url, self.version = url, version
        self.socket = socket.create_connection((url.host, url.port), timeout=60)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.messages = []
        """Each message so far, as (first byte, packet id, topic, payload)."""
        self._file = self.socket.makefile("rb")
        self._no_properties = b"\0" * (version == 5)

    def connect(self, client_id, **settings):
        self.send(connect_packet(self.url, client_id, self.version, **settings))
        self.connack = self.expect(CONNACK)
        self.has_session, self.code = self.connack[:2]
        return self

    def send(self, data):
        self.socket.sendall(data)

    def read(self):
        """The next packet's first byte and body, or None if the broker has closed the connection."""
        try:
            if not (first := self._file.read(1)):
                return None
        except ConnectionResetError:
            return None
        length = shift = 0
        while (byte := self._file.read(1)[0]) & 0x80:
            length, shift = length | (byte & 0x7F) << shift, shift + 7
        body = self._file.read(length | byte << shift)
        if first[0] & 0xF0 == PUBLISH:
            topic_end = 2 + int.from_bytes(body[:2])
            id_end = topic_end + 2 * bool(first[0] & 6)
            payload = body[id_end + len(self._no_properties) :]
            self.messages.append((first[0], body[topic_end:id_end], body[2:topic_end].decode(), payload))
        return first[0], body

    def expect(self, kind):
        """The body of the next packet that is no message. It must be of this kind."""
        while (found := self.read()) and found[0] & 0xF0 == PUBLISH:
            pass
        assert found, "the broker closed the connection"
        assert found[0] == kind, found
        return found[1]

    def next_message(self):
        while not self.messages:
            assert self.read(), "the broker closed the connection"
        return self.messages.pop(0)

    def next_payload(self):
        first_byte, packet_id, _, payload = self.next_message()
        if first_byte & 6:
            self.send(packet(PUBACK, packet_id))
        return json.loads(payload)

    def ping(self):
        self.send(PING)
        self.expect(PINGRESP)

    def until_closed(self):
        """The packets that come before the broker closes the connection."""
        return list(iter(self.read, None))

    def subscribe(self, *filters, qos=1, packet_id=1):
        wanted = b"".join(field(one) + bytes([qos]) for one in filters)
        self.send(packet(0x82, packet_id.to_bytes(2) + self._no_properties + wanted))
        return self.expect(SUBACK)

    def unsubscribe(self, topic_filter):
        self.send(packet(0xA2, b"\0\2" + self._no_properties + field(topic_filter)))
        return self.expect(UNSUBACK)

    def publish_packet(self, topic, payload, qos=1, packet_id=3, retain=False, dup=False):
        data = json.dumps(payload).encode() if isinstance(payload, dict) else payload
        header = field(topic) + packet_id.to_bytes(2) * bool(qos) + self._no_properties
        return packet(PUBLISH | dup << 3 | qos << 1 | retain, header + data)

    def publish(self, topic, payload, qos=1, **flags):
        """Returns the body of the broker's reply, if this QoS has one."""
        self.send(self.publish_packet(topic, payload, qos, **flags))
        return self.expect(PUBACK if qos == 1 else PUBREC) if qos else None

    def close(self):
        self._file.close()
        self.socket.close()
