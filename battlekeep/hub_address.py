"""Where a hub and its broker listen. The hub saves this in its data folder, for `battlekeep pair` and `doctor`."""

import contextlib
import ipaddress
from dataclasses import replace
from pathlib import Path

import msgspec

from battlekeep_common.protocol.broker_url import BrokerUrl
from battlekeep_common.system.errors import BadInput, CannotRun
from battlekeep_common.system.files import write_whole
from battlekeep_dashboard.addresses import lan_address, local_name
from battlekeep_hub.access import mosquitto
from battlekeep_hub.access.secrets import Secrets

FILE_NAME = "hub.json"
ALL_INTERFACES = ("0.0.0.0", "::", "")


class HubAddress(msgspec.Struct, frozen=True):
    host: str
    port: int
    table: str
    table_path: str | None
    broker: str
    """The broker's URL, without a user or password."""
    embedded: bool

    @classmethod
    def read(cls, data: Path) -> "HubAddress":
        try:
            return msgspec.json.decode((data / FILE_NAME).read_bytes(), type=cls)
        except (msgspec.MsgspecError, UnicodeError):
            raise CannotRun(f"{data / FILE_NAME} is damaged. Restart the hub, which writes it anew.") from None
        except FileNotFoundError:
            raise BadInput(
                f"No hub has run with the data folder {data}. "
                "Start `battlekeep hub` first, or name its folder with --data."
            ) from None

    def write(self, data: Path) -> None:
        path, content = data / FILE_NAME, msgspec.json.encode(self)
        # A full disk must not stop the hub, and the file from its last start is probably still right.
        with contextlib.suppress(OSError):
            if not path.exists() or path.read_bytes() != content:
                write_whole(path, content)

    def hosts(self) -> list[str]:
        """What other machines can call the hub: first its .local name, then its IP address, which may change."""
        return [local_name(), *filter(None, [lan_address()])] if self.host in ALL_INTERFACES else [self.host]

    def url(self, host: str) -> str:
        return f"http://[{host}]:{self.port}" if ":" in host else f"http://{host}:{self.port}"

    def direct_url(self) -> str:
        """The URL that works when the name does not: by the hub's address, if it has one."""
        return self.url(self.hosts()[-1])

    def link(self, data: Path, host: str) -> str:
        return f"{self.url(host)}/pair?token={Secrets(data).token}"

    def node_urls(self, data: Path, node: str) -> list[BrokerUrl]:
        return self.broker_urls(data, f"{self.table}/{node}")

    def broker_urls(self, data: Path, user: str) -> list[BrokerUrl]:
        url = Secrets(data).with_login(BrokerUrl.parse(self.broker), user)
        # The hub reaches a broker on its own machine by loopback, which is no use to another Pi.
        on_this_machine = self.embedded or (is_loopback(url.host) and self.host in ALL_INTERFACES)
        return [replace(url, host=host) for host in self.hosts()] if on_this_machine else [url]

    def knows_passwords(self, data: Path) -> bool:
        return self.embedded or mosquitto.is_ours(data)


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
