"""A hub with its scoreboard and, unless another is named, its own broker."""

import errno
import socket
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from flask import Flask

from battlekeep.hub_address import ALL_INTERFACES, HubAddress
from battlekeep_common.protocol.broker_url import BrokerUrl
from battlekeep_common.system.clock import Clock, SystemClock
from battlekeep_common.system.errors import BadInput, CannotRun
from battlekeep_common.system.files import lock
from battlekeep_dashboard.app import create_app
from battlekeep_dashboard.pairing import Pairing
from battlekeep_dashboard.server import WebServer
from battlekeep_hub.access import mosquitto
from battlekeep_hub.access.secrets import Secrets
from battlekeep_hub.backup import swap
from battlekeep_hub.broker.server import EmbeddedBroker
from battlekeep_hub.hub import Hub
from battlekeep_hub.nodes.refused import RefusedMessages
from battlekeep_hub.notices import Notices
from battlekeep_hub.table.file import TableFile

# An empty file, which is in a data folder while the demo is the last to have run there.
DEMO_MARK = "used-by-demo"


@dataclass(frozen=True)
class Settings:
    data: Path
    host: str
    port: int
    mqtt_port: int = 0
    mqtt_host: str | None = None
    """Where the embedded broker listens, if not on `host`."""
    broker: BrokerUrl | None = None
    table_path: Path | None = None
    built_in_table: bytes | None = None
    """What to use when there is no table file, in place of the usual built-in table."""
    allow_hosts: Sequence[str] = ()
    clock: Clock = field(default_factory=SystemClock)
    heartbeat: Callable[[], None] = lambda: None
    switch_off_file: Path | None = None
    is_demo: bool = False
    extend: Callable[[Flask, Pairing], None] | None = None
    """Adds routes before the first request."""


class Server:
    """Starts the broker, the hub and the web server in `__enter__`, and stops them in `__exit__`."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.secrets = Secrets(settings.data)
        self.local_host = _local(settings.host)

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            self._start(stack)
            self._running = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._running.close()

    @property
    def url(self) -> str:
        """The scoreboard's address, for a browser on this machine."""
        return self.address.url(self.local_host)

    @property
    def link(self) -> str:
        """An address that also pairs the browser which opens it."""
        return self.address.link(self.settings.data, self.local_host)

    def node_url(self, node: str) -> BrokerUrl:
        """The broker's address and login, for a node on this machine."""
        return self.secrets.with_login(BrokerUrl.parse(self.address.broker), f"{self.address.table}/{node}")

    def _start(self, stack: ExitStack) -> None:
        settings, data = self.settings, self.settings.data
        swap.finish_if_interrupted(data)
        table_file = TableFile(data, settings.table_path, fall_back=True, built_in=settings.built_in_table)
        name = table_file.table.name
        data.mkdir(mode=0o700, parents=True, exist_ok=True)
        held = lock(data / swap.LOCK)
        if held is None:
            raise CannotRun(
                f"Another hub is already running on the data folder {data}. Stop it, or use another --data."
            )
        stack.enter_context(held)
        with suppress(OSError):
            if settings.is_demo:
                (data / DEMO_MARK).touch(0o600)
            else:
                (data / DEMO_MARK).unlink()
        web_listener = stack.enter_context(_listen(settings.host, settings.port, "--port"))
        for loss in self.secrets.create_missing():
            Notices(data).add("secret-lost", loss)

        refused = RefusedMessages(settings.clock)
        broker = settings.broker
        if broker is None:
            mqtt_host = settings.mqtt_host or settings.host
            mqtt_listener = stack.enter_context(_listen(mqtt_host, settings.mqtt_port, "--mqtt-port"))
            broker = self.secrets.with_login(BrokerUrl(_local(mqtt_host), mqtt_listener.getsockname()[1]), name)
            embedded = EmbeddedBroker(mqtt_listener, name, self.secrets, refused)
            embedded.start()
            stack.callback(embedded.stop)
        elif mosquitto.is_ours(data):
            mosquitto.share_logins(data, name, table_file.table.nodes)
            broker = broker if broker.user else self.secrets.with_login(broker, name)

        self.hub = Hub(data, table_file, broker, settings.clock, settings.heartbeat, settings.switch_off_file, refused)
        table_path = str(settings.table_path.absolute()) if settings.table_path else None
        port = web_listener.getsockname()[1]
        self.address = HubAddress(settings.host, port, name, table_path, str(broker), settings.broker is None)
        self.address.write(data)

        pairing = Pairing(self.secrets, [settings.host, *settings.allow_hosts], settings.clock, self.address.direct_url)
        app = create_app(self.hub, pairing)
        if settings.extend:
            settings.extend(app, pairing)
        web = WebServer(app, web_listener)
        self.hub.start()
        web.start()
        stack.callback(web.stop)
        stack.callback(self.hub.stop)


def _local(host: str) -> str:
    return "127.0.0.1" if host in ALL_INTERFACES else host


def _listen(host: str, port: int, flag: str) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, dualstack_ipv6=host == "::")
    except (OSError, UnicodeError, TypeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            other = ", or name the broker that is running there with --broker" * (flag == "--mqtt-port")
            raise CannotRun(f"Port {port} is already in use. Choose another with {flag}{other}.") from error
        if isinstance(error, PermissionError):
            raise CannotRun(f"This user may not listen on port {port}. Choose one above 1023 with {flag}.") from error
        raise BadInput(f"Cannot listen on {host!r}. Give --host one of this machine's addresses.") from error
