"""An MQTT connection that reconnects by itself. Both the hub and a node use it."""

import logging
import secrets
import socket
import threading
from collections.abc import Callable, Sequence
from typing import Any

from paho.mqtt.client import Client, MQTTMessage, MQTTMessageInfo
from paho.mqtt.enums import CallbackAPIVersion, MQTTErrorCode

from battlekeep_common.protocol.broker_url import BrokerUrl

log = logging.getLogger(__name__)

KEEPALIVE_S = 4
CONNECT_TIMEOUT_S = 3.0
RETRY_S = (0.05, 0.1, 0.25, 0.5, 1.0)
MAX_UNSENT = 1000


class Connection:
    """Calls `on_message(topic, payload)` and `on_change(connected)` on its own thread, and survives their errors.

    Each attempt gets a new paho client, because a reused one would send its old queue again, with ages that are no
    longer true. So whatever was in flight is dropped, and the outbox sends it afresh.
    """

    def __init__(
        self,
        url: BrokerUrl,
        subscriptions: Sequence[str],
        on_message: Callable[[str, bytes], None],
        on_change: Callable[[bool], None],
        will: tuple[str, bytes] | None = None,
        on_retained: Callable[[str], None] = lambda _topic: None,
    ) -> None:
        self.url = url
        self.trouble: str | None = None
        """Why there is no connection, as a sentence with its remedy."""
        self._subscriptions = subscriptions
        self._last_published: MQTTMessageInfo | None = None
        self._on_message = on_message
        self._on_change = on_change
        self._on_retained = on_retained
        self._will = will
        # Reusing one id makes the broker drop our previous, dead connection. The id is random, so that two nodes
        # with the same name do not keep disconnecting each other, and the hub can report them.
        self._client_id = f"battlekeep{secrets.token_hex(6)}"
        self._live: Client | None = None
        self._answered = False
        self._logged_troubles: set[str] = set()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="mqtt", daemon=True)

    @property
    def connected(self) -> bool:
        return self._live is not None

    @property
    def all_delivered(self) -> bool:
        """Whether the broker has acknowledged the last message published. It acknowledges them in order."""
        last = self._last_published
        return last is not None and last.rc == MQTTErrorCode.MQTT_ERR_SUCCESS and last.is_published()

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        """Disconnect cleanly, after what is already published. The broker then sends no last will."""
        self._stopping.set()
        if client := self._live:
            client.disconnect()
            self._thread.join(0.4)

    def publish(self, topic: str, payload: bytes) -> bool:
        """Publish at QoS 1 if connected. Nothing is kept for later."""
        client = self._live
        published = self._last_published = client.publish(topic, payload, qos=1) if client else None
        return published is not None and published.rc == MQTTErrorCode.MQTT_ERR_SUCCESS

    def _run(self) -> None:
        failures = 0
        while not self._stopping.is_set():
            try:
                self._connect_and_listen()
            except socket.gaierror:
                self._report(
                    f"Cannot look up the name {self.url.host}. Is the hub running, and on this network? "
                    "If so, run `battlekeep doctor` on it, since Avahi may have renamed it. "
                    "Or put the hub's address in the broker URL, in place of its name."
                )
            except OSError as error:
                self._report(f"Cannot reach the broker at {self.url}: {error.strerror or error}. Is the hub running?")
            except Exception:
                log.exception("The MQTT client failed, and is started again")
            if self._live is not None:
                self._live, failures = None, 0
                self._call_safely(self._on_change, False)
            self._stopping.wait(RETRY_S[min(failures, len(RETRY_S) - 1)])
            failures += 1

    def _connect_and_listen(self) -> None:
        client = Client(CallbackAPIVersion.VERSION2, self._client_id, clean_session=True, reconnect_on_failure=False)
        client.connect_timeout = CONNECT_TIMEOUT_S
        client.max_queued_messages_set(MAX_UNSENT)
        client.max_inflight_messages_set(MAX_UNSENT)
        if self.url.user:
            client.username_pw_set(self.url.user, self.url.password)
        if self.url.tls:
            client.tls_set()
        if self._will:
            client.will_set(*self._will, qos=1)
        client.on_socket_open = _no_delay
        client.on_connect = self._accepted
        client.on_subscribe = self._subscribed
        client.on_message = self._received
        # With this callback set, paho leaves all writing to the thread in `loop`, so packets never interleave.
        client.on_socket_register_write = lambda *_: None
        self._answered = False
        client.connect(self.url.host, self.url.port, KEEPALIVE_S)
        while client.loop(1.0) == MQTTErrorCode.MQTT_ERR_SUCCESS:
            if self._stopping.is_set():
                client.disconnect()
        if not (self._answered or self._stopping.is_set()):
            self._report(f"{self.url} does not answer as an MQTT broker. Check the port, and mqtt:// or mqtts://.")

    def _accepted(self, client: Client, _data: Any, _flags: Any, reason: Any, _properties: Any) -> None:
        self._answered = True
        if reason.is_failure:
            self._report(
                f"The broker at {self.url} refused the login ({reason}). "
                "`battlekeep pair NODE` on the hub prints a node's URL with its password."
            )
        else:
            client.subscribe([(topic, 1) for topic in self._subscriptions])

    def _subscribed(self, client: Client, _data: Any, _mid: int, reasons: Any, _properties: Any) -> None:
        for topic, reason in zip(self._subscriptions, reasons, strict=False):
            if reason.is_failure:
                self._report(f"The broker at {self.url} does not let this login read {topic}. Check the names.")
                client.disconnect()
                return
        log.info("Connected to the broker at %s", self.url)
        self._logged_troubles.clear()
        self._live, self.trouble = client, None
        # An error here ends the connection, so that it is made again. Otherwise the owner would never publish.
        self._on_change(True)

    def _received(self, _client: Client, _data: Any, message: MQTTMessage) -> None:
        # Nothing in the protocol is retained, so a retained message is an old one from another program.
        if message.retain:
            self._call_safely(self._on_retained, message.topic)
        else:
            self._call_safely(self._on_message, message.topic, message.payload)

    def _call_safely(self, callback: Callable[..., None], *arguments: object) -> None:
        try:
            callback(*arguments)
        except Exception:
            log.exception("An MQTT callback failed")

    def _report(self, trouble: str) -> None:
        if trouble not in self._logged_troubles:
            self._logged_troubles.add(trouble)
            log.warning("%s", trouble)
        self.trouble = trouble


def _no_delay(_client: Client, _data: Any, sock: Any) -> None:
    # Nagle's algorithm would hold each small packet back for the last one's delayed ACK: tens of milliseconds.
    sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
