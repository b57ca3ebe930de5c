"""The embedded broker: amqtt, limited to this table's logins and topics. It uses no private part of amqtt."""

import asyncio
import contextlib
import logging
import socket
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from amqtt.adapters import StreamReaderAdapter, StreamWriterAdapter
from amqtt.broker import Broker
from amqtt.contexts import Action, BrokerConfig, ListenerConfig, ListenerType
from amqtt.plugins.base import BaseAuthPlugin, BaseTopicPlugin
from amqtt.session import Session
from paho.mqtt.client import topic_matches_sub

from battlekeep_common.protocol.messages import MAX_PAYLOAD_BYTES
from battlekeep_hub.access import logins
from battlekeep_hub.access.secrets import Secrets, matches

log = logging.getLogger(__name__)

MOST_CONNECTIONS = 64
# A smaller oversized packet reaches the hub, which counts it as dropped. A larger one gets its sender cut off.
MAX_PACKET_BYTES = 16 * MAX_PAYLOAD_BYTES
LOGIN_WITHIN_S = 10.0


def may_publish(user: str, topic: str) -> bool:
    return any(topic_matches_sub(allowed, topic) for allowed in logins.writable(user))


class Logins(BaseAuthPlugin):
    @dataclass
    class Config:
        admits: Any = None

    async def authenticate(self, *, session: Session) -> bool:
        admits: Callable[[Session], bool] = self.config.admits
        return admits(session)


class Topics(BaseTopicPlugin):
    async def topic_filtering(
        self, *, session: Session | None = None, topic: str | None = None, action: Action | None = None
    ) -> bool:
        if not (session and session.username and topic):
            return False
        if action == Action.PUBLISH:
            return may_publish(session.username, topic)
        # As on Mosquitto, anyone may subscribe to anything, and gets only what is theirs.
        return action == Action.SUBSCRIBE or any(
            topic_matches_sub(allowed, topic) for allowed in logins.readable(session.username)
        )


class NonRetainingBroker(Broker):
    async def retain_message(self, *_: Any, **__: Any) -> None:
        """Retain nothing. amqtt would send a retained message to a new subscriber without asking the topic rules."""


class Peer(StreamReaderAdapter):
    """One connection. amqtt neither limits a packet nor drops a silent client, so this does."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        super().__init__(reader)
        self.cut = writer.transport.abort
        self.session: Session | None = None
        """Set once the login is accepted."""
        self.offered_session: Session | None = None
        """Set once a login is tried, whether or not it is accepted."""
        self.silent_s = 0

    async def read(self, n: int = -1) -> bytes:
        if n > MAX_PACKET_BYTES:
            self.cut()
            return b""
        try:
            data: bytes = await super().read(n)
        except TimeoutError:
            # The socket's own time-out. amqtt would take it for a quiet client, and read again for ever.
            return b""
        self.silent_s = 0
        return data

    @property
    def has_timed_out(self) -> bool:
        if self.session is None:
            return self.silent_s > LOGIN_WITHIN_S
        keep_alive: int = self.session.keep_alive
        return keep_alive > 0 and self.silent_s > keep_alive * 1.5 + 1


class EmbeddedBroker:
    """Serves a listening socket, on a thread of its own."""

    def __init__(self, listener: socket.socket, table: str, secrets: Secrets) -> None:
        self._listener = listener
        self._table = table
        self._secrets = secrets
        self._peers: dict[tuple[object, ...], Peer] = {}
        self._loop = asyncio.new_event_loop()
        self._stopping = asyncio.Event()
        self._thread = threading.Thread(target=self._run, name="broker", daemon=True)
        for noisy in ("amqtt", "transitions"):
            logging.getLogger(noisy).setLevel(logging.CRITICAL)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._loop.call_soon_threadsafe(self._stopping.set)
        self._thread.join(0.5)

    def _run(self) -> None:
        # A client that breaks off mid-packet leaves errors in amqtt's tasks. They end only that connection.
        self._loop.set_exception_handler(lambda _loop, context: log.debug("Broker: %s", context["message"]))
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._serve())

    async def _serve(self) -> None:
        config = BrokerConfig(
            listeners={"default": ListenerConfig(type=ListenerType.EXTERNAL)},
            plugins={f"{__name__}.Logins": {"admits": self._admit}, f"{__name__}.Topics": {}},
            session_expiry_interval=0,
        )
        self._broker = NonRetainingBroker(config)
        await self._broker.start()
        server = await asyncio.start_server(self._connected, sock=self._listener)
        while not self._stopping.is_set():
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._stopping.wait(), 1.0)
            for peer in list(self._peers.values()):
                peer.silent_s += 1
                if (
                    self._stopping.is_set()
                    or peer.has_timed_out
                    or (peer.session and not self._has_valid_login(peer.session))
                ):
                    peer.cut()
        server.close()
        await asyncio.sleep(0.01)

    async def _connected(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        address = tuple(writer.get_extra_info("peername") or ("", 0))[:2]
        if len(self._peers) >= MOST_CONNECTIONS:
            # Make room by dropping a connection that has not logged in.
            idle = next((key for key, peer in self._peers.items() if peer.session is None), None)
            if idle is None:
                writer.transport.abort()
                return
            self._peers.pop(idle).cut()
        peer = self._peers[address] = Peer(reader, writer)
        try:
            writer.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            await self._broker.external_connected(peer, StreamWriterAdapter(writer), "default")
        finally:
            self._peers.pop(address, None)
            writer.close()
            # amqtt frees only sessions that are marked as disconnected, and never marks that of a refused login.
            session = peer.offered_session
            if session and all(other.offered_session is not session for other in self._peers.values()):
                session.transitions.disconnect()

    def _admit(self, session: Session) -> bool:
        peer = self._peers.get((session.remote_address or "", session.remote_port or 0))
        if peer is None:
            return False
        # A clean session keeps no messages for a client that is away, and is freed within a second of its end.
        peer.offered_session, session.clean_session = session, True
        if not self._has_valid_login(session):
            return False
        # amqtt sends a last will without asking the topic rules.
        if session.will_flag and not may_publish(session.username or "", session.will_topic or ""):
            session.will_flag = False
        for other in self._peers.values():
            if other.session and (other.session.client_id, other.session.username) == (
                session.client_id,
                session.username,
            ):
                # The client has reconnected, so its old connection must not send its last will later.
                other.session.will_flag = False
                other.cut()
        peer.session = session
        return True

    def _has_valid_login(self, session: Session) -> bool:
        user = session.username or ""
        return logins.table_of(user) == self._table and matches(session.password or "", self._secrets.password(user))
