"""A real Mosquitto, a plain client, and a node with no firmware."""

import getpass
import json
import secrets
import socket
import subprocess
import threading

from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion

from battlekeep_common.protocol.broker_url import BrokerUrl
from support.tools import free_port, listening, program
from support.waiting import until


class Mosquitto:
    def __init__(self, folder, settings="allow_anonymous true"):
        self.program = program("mosquitto")
        self.url = BrokerUrl("127.0.0.1", free_port())
        self.config = folder / "mosquitto.conf"
        self.config.write_text(
            f"user {getpass.getuser()}\nlistener {self.url.port} 127.0.0.1\nset_tcp_nodelay true\n{settings}\n"
        )
        self.process = None

    def start(self):
        self.process = subprocess.Popen([self.program, "-c", self.config], stderr=subprocess.DEVNULL)
        until(lambda: listening(self.url.port), what="Mosquitto")
        return self

    def stop(self):
        self.process.kill()
        self.process.wait()


class PlainClient:
    """A bare paho client. `refused` says whether the broker refused its login."""

    def __init__(self, url, subscribe=(), will=None):
        self.messages = []
        self.refused = None
        self._subscribed = threading.Event()
        self.client = Client(CallbackAPIVersion.VERSION2)
        self.client.reconnect_delay_set(0.1, 0.5)
        if url.user:
            self.client.username_pw_set(url.user, url.password)
        if will:
            self.client.will_set(*will, qos=1)
        self.client.on_connect = lambda client, _data, _flags, reason, _more: self._connected(reason, subscribe)
        self.client.on_subscribe = lambda *_: self._subscribed.set()
        self.client.on_message = lambda _client, _data, message: self.messages.append((message.topic, message.payload))
        self.client.on_socket_open = lambda _client, _data, sock: sock.setsockopt(
            socket.IPPROTO_TCP, socket.TCP_NODELAY, 1
        )
        self.client.connect(url.host, url.port)
        self.client.loop_start()
        assert self._subscribed.wait(30)

    def _connected(self, reason, topics):
        self.refused = reason.is_failure
        if topics and not self.refused:
            self.client.subscribe([(topic, 1) for topic in topics])
        else:
            self._subscribed.set()

    def publish(self, topic, payload, **flags):
        return self.client.publish(
            topic, payload if isinstance(payload, bytes) else json.dumps(payload), qos=1, **flags
        )

    def received(self, leaf):
        return [json.loads(payload) for topic, payload in list(self.messages) if topic.endswith(f"/{leaf}")]

    def close(self):
        self.client.disconnect()
        self.client.loop_stop()


class SimpleNode(PlainClient):
    """A node that sends only the fields that the protocol requires. Every input starts as set."""

    def __init__(self, url, name, inputs, table="table", heartbeat=True):
        self.prefix = f"battlekeep/v1/{table}/{name}"
        super().__init__(url, [f"{self.prefix}/ack", f"{self.prefix}/config"])
        self.boot, self.seq = secrets.token_hex(3), 0
        self.levels = dict.fromkeys(inputs, "set")
        self._speaking = threading.RLock()
        self._closed = threading.Event()
        if heartbeat:
            self.status()
            threading.Thread(target=self._beat, daemon=True).start()

    def _beat(self):
        while not self._closed.wait(1):
            self.status()

    def status(self, **fields):
        with self._speaking:
            self.levels.update(fields.pop("inputs", {}))
            self.publish(f"{self.prefix}/status", {"online": True, "boot": self.boot, "inputs": self.levels} | fields)

    def send(self, input_name, kind, **fields):
        """Publish an event once, and return the acknowledgement that it should get."""
        with self._speaking:
            if "seq" not in fields:
                self.seq += 1
                self.levels[input_name] = kind
            event = {"boot": self.boot, "seq": self.seq, "input": input_name, "kind": kind} | fields
            self.publish(f"{self.prefix}/event", event)
        return {"boot": event["boot"], "seq": event["seq"]}

    def deliver(self, input_name, kind, **fields):
        """Publish an event, and repeat it until the hub acknowledges it."""
        seen = len(self.received("ack"))
        ack = self.send(input_name, kind, **fields)
        for _ in range(30):
            try:
                return until(lambda: ack in self.received("ack")[seen:], timeout=2)
            except AssertionError:
                self.send(input_name, kind, **fields | ack)
        raise AssertionError(f"{input_name} was never acknowledged")

    def hit(self, input_name, **fields):
        self.deliver(input_name, "hit", **fields)

    def set(self, input_name, **fields):
        self.deliver(input_name, "set", **fields)

    def close(self):
        with self._speaking:
            if not self._closed.is_set():
                self._closed.set()
                self.status(online=False)
        super().close()
