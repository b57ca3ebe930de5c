"""Answers each packet: logs clients in, keeps their subscriptions, and passes messages on. It touches no socket."""

import secrets
from dataclasses import replace

from paho.mqtt.client import topic_matches_sub

from battlekeep_common.protocol.messages import MAX_PAYLOAD_BYTES
from battlekeep_hub.access import logins
from battlekeep_hub.access.secrets import Secrets, matches
from battlekeep_hub.broker import packets
from battlekeep_hub.broker.client import Client, Session
from battlekeep_hub.broker.packets import MQTT_3_1, MQTT_5, Body, Connect, Kind, Malformed, Message, Reason
from battlekeep_hub.nodes.refused import RefusedMessages

# A smaller oversized packet reaches the hub, which counts it as dropped. A larger one gets its sender cut off.
LARGEST_PACKET = 16 * MAX_PAYLOAD_BYTES
# Any packet but a PUBLISH takes time for each of its fields, while every other client waits.
LARGEST_OTHER_PACKET = 20 * 1024
MOST_CONNECTIONS_OF_A_NODE = 8
# Every lamp and program that follows the news shares one login.
MOST_CONNECTIONS_OF_OTHERS = 16
MOST_SUBSCRIPTIONS = 256
LONGEST_FILTER = 256
# With more than this waiting, a node or listener misses messages, and the hub makes the nodes wait.
FULL_BACKLOG = 64 * 1024
DUP = 0x08
DISCONNECT_WITH_WILL = 0x04
WRONG_LOGIN = "Its user name or password is wrong. `battlekeep pair NODE` prints a node's login."


class Router:
    def __init__(self, table: str, passwords: Secrets, refused: RefusedMessages) -> None:
        self._table = table
        self._passwords = passwords
        self._refused = refused
        self._clients: dict[str, Client] = {}
        """Those that are logged in, by client id, oldest first."""
        self._kept_sessions: dict[str, dict[str, Session]] = {}
        """By login, then by client id."""

    @property
    def hub_is_behind(self) -> bool:
        """Whether the nodes must wait. A stalled second client with the hub's login does not make them."""
        hubs = self._clients_of(self._table)
        return bool(hubs) and all(hub.backlog > FULL_BACKLOG for hub in hubs)

    def receive(self, client: Client, data: bytes, now: float) -> None:
        client.received += data
        try:
            while client.received and not client.is_closed:
                if not client.is_logged_in and client.received[0] != Kind.CONNECT:
                    raise Malformed("no CONNECT")
                is_publish = client.received[0] & 0xF0 == Kind.PUBLISH
                found = packets.take_packet(client.received, LARGEST_PACKET if is_publish else LARGEST_OTHER_PACKET)
                if found is None:
                    return
                client.heard_at = now
                if client.is_logged_in:
                    self._answer(client, found[0], Body(found[1], client.login.version))
                else:
                    self._connect(client, found[1])
        except Malformed as error:
            if client.is_logged_in:
                self._refused.add(_sender(client.login.user), f"The broker cut it off, because it sent {error}.")
            self.close(client, error.reason)

    def close(self, client: Client, reason: Reason | None = None) -> None:
        """End a connection, and send its last will. An MQTT 5 client is told the reason."""
        if client.is_closed:
            return
        client.is_closed = True
        login = client.login
        if not client.is_logged_in:
            return
        if reason and login.version == MQTT_5:
            client.unsent += packets.packet(Kind.DISCONNECT, bytes([reason]))
        if self._clients.get(login.client_id) is client:
            del self._clients[login.client_id]
        # A board that has come back with the same will is not offline, whatever becomes of its old connection.
        if login.will and all(other.login.will != login.will for other in self._clients_of(login.user)):
            self._pass_on(login.will)

    def close_outdated_logins(self) -> None:
        """Cut off whoever logged in before `battlekeep pair --reset`."""
        for client in list(self._clients.values()):
            if not self._has_password(client.login):
                self.close(client, Reason.NOT_AUTHORIZED)

    def _clients_of(self, user: str) -> list[Client]:
        return [client for client in self._clients.values() if client.login.user == user]

    def _has_password(self, login: Connect) -> bool:
        is_ours = logins.table_of(login.user) == self._table
        return is_ours and matches(login.password, self._passwords.password(login.user))

    def _connect(self, client: Client, data: bytes) -> None:
        try:
            login = packets.read_connect(data)
        except packets.UnservedProtocol:
            return self._refuse(client, packets.MQTT_3_1_1, Reason.UNSERVED_PROTOCOL)
        if login.has_authentication_method:
            return self._refuse(client, login.version, Reason.BAD_AUTHENTICATION_METHOD)
        if not self._has_password(login):
            self._refused.add(client.address, WRONG_LOGIN)
            return self._refuse(client, login.version, Reason.NOT_AUTHORIZED)
        if not login.client_id and (login.version == MQTT_3_1 or (login.resumes_session and login.version < MQTT_5)):
            return self._refuse(client, login.version, Reason.BAD_CLIENT_ID)
        return self._admit(client, login)

    def _refuse(self, client: Client, version: int, reason: Reason) -> None:
        client.unsent += packets.connack(version, reason)
        self.close(client)

    def _admit(self, client: Client, login: Connect) -> None:
        properties: dict[str, int | str] = {
            "MaximumPacketSize": LARGEST_PACKET,
            "SharedSubscriptionAvailable": 0,
            "SubscriptionIdentifierAvailable": 0,
        }
        if not login.client_id:
            login = replace(login, client_id=f"auto{secrets.token_hex(8)}")
            properties["AssignedClientIdentifier"] = login.client_id
        if login.will and not self._may_publish(login.user, login.will.topic):
            login = replace(login, will=None)

        older = self._clients.pop(login.client_id, None)
        client.login, self._clients[login.client_id] = login, client
        if older:
            self.close(older, Reason.TAKEN_OVER)
        # The newest always gets in: a board that resets, or forgets to close a socket, leaves dead ones behind.
        most = MOST_CONNECTIONS_OF_A_NODE if logins.node_of(login.user) else MOST_CONNECTIONS_OF_OTHERS
        if len(same_login := self._clients_of(login.user)) > most:
            self.close(min(same_login, key=lambda other: other.heard_at), Reason.QUOTA_EXCEEDED)

        kept = self._kept_sessions.setdefault(login.user, {})
        session = kept.pop(login.client_id, None)
        if session and login.resumes_session:
            client.session = session
        if login.keeps_session:
            kept[login.client_id] = client.session
            if len(kept) > most:
                del kept[next(iter(kept))]
        client.unsent += packets.connack(login.version, Reason.SUCCESS, client.session is session, **properties)

    def _answer(self, client: Client, first_byte: int, body: Body) -> None:
        if first_byte & 0xF0 == Kind.PUBLISH:
            return self._publish(client, first_byte >> 1 & 3, body)
        match first_byte & ~DUP if body.version == MQTT_3_1 else first_byte:
            case Kind.PUBACK:
                client.acknowledged()
            case Kind.PUBREL:
                packet_id = body.packet_id()
                if packet_id in client.session.unreleased:
                    client.session.unreleased.remove(packet_id)
                client.unsent += packets.reply(body.version, Kind.PUBCOMP, packet_id)
            case Kind.SUBSCRIBE:
                self._subscribe(client, body)
            case Kind.UNSUBSCRIBE:
                self._unsubscribe(client, body)
            case Kind.PINGREQ:
                client.unsent += packets.packet(Kind.PINGRESP)
            case Kind.DISCONNECT:
                if not (body.has_more and body.number(1) == DISCONNECT_WITH_WILL):
                    client.login = replace(client.login, will=None)
                self.close(client)
            case _:
                raise Malformed(f"a packet that begins with {first_byte:#04x}")
        return None

    def _publish(self, client: Client, qos: int, body: Body) -> None:
        if qos == 3:
            raise Malformed("a QoS of 3")
        login, session = client.login, client.session
        topic, packet_id = body.topic(), body.packet_id() if qos else 0
        body.properties()
        is_allowed = self._may_publish(login.user, topic)
        if is_allowed and not (qos == 2 and packet_id in session.unreleased):
            self._pass_on(Message(topic, body.rest(), qos))
            if qos == 2:
                session.unreleased.append(packet_id)
        if qos:
            kind, reason = (
                Kind.PUBACK if qos == 1 else Kind.PUBREC,
                Reason.SUCCESS if is_allowed else Reason.NOT_AUTHORIZED,
            )
            client.unsent += packets.reply(login.version, kind, packet_id, reason)

    def _may_publish(self, user: str, topic: str) -> bool:
        if logins.may_publish(user, topic):
            return True
        # Boards such as Tasmota also publish on topics of their own, which are no mistake.
        if topic.startswith("battlekeep/") and topic.rpartition("/")[2] in logins.NODE_LEAVES:
            self._refused.add(_sender(user), "Its login may not publish on this topic.", topic.encode())
        return False

    def _pass_on(self, message: Message) -> None:
        for client in self._clients.values():
            user = client.login.user
            if not logins.may_read(user, message.topic) or (client.backlog > FULL_BACKLOG and user != self._table):
                continue
            subscriptions = client.session.subscriptions.items()
            if granted := [qos for wanted, qos in subscriptions if topic_matches_sub(wanted, message.topic)]:
                client.deliver(replace(message, qos=min(message.qos, max(granted))))

    def _subscribe(self, client: Client, body: Body) -> None:
        """As on Mosquitto, a client may subscribe to anything, and is sent only what its login may read."""
        subscriptions = client.session.subscriptions
        packet_id, codes = body.packet_id(), list[int]()
        body.properties()
        while body.has_more or not codes:
            wanted, qos = body.topic_filter(), body.number(1) & 3
            if qos == 3:
                raise Malformed("a QoS of 3")
            if len(wanted) > LONGEST_FILTER or len(subscriptions.keys() | {wanted}) > MOST_SUBSCRIPTIONS:
                codes.append(Reason.FAILURE)
            else:
                # The hub publishes at QoS 1, and its own acknowledgements make QoS 2 needless.
                subscriptions[wanted] = min(qos, 1)
                codes.append(subscriptions[wanted])
        client.unsent += packets.suback(body.version, packet_id, codes)

    def _unsubscribe(self, client: Client, body: Body) -> None:
        packet_id, count = body.packet_id(), 0
        body.properties()
        while body.has_more or not count:
            client.session.subscriptions.pop(body.topic_filter(), None)
            count += 1
        client.unsent += packets.unsuback(body.version, packet_id, count)


def _sender(user: str) -> str:
    return logins.node_of(user) or user
