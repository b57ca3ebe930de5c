"""A real Mosquitto with the settings that the installer ships, and passwords and access rules that a real hub wrote."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path

from battlekeep_hub.access.secrets import Secrets
from battlekeep_hub.table.reader import ready_table
from support.hub import RunningHub
from support.mqtt import Mosquitto, PlainClient
from support.waiting import until

SHIPPED = Path(__file__).parents[2] / "systemd"


def shipped_mosquitto(folder, files):
    """Started. `files` is the `mosquitto` folder in a hub's data folder."""
    files.mkdir(parents=True)
    (files / "passwords").touch(0o600)
    (files / "acl").touch(0o600)
    # Only the places change: the paths, and a listener on loopback.
    settings = (SHIPPED / "mosquitto.conf").read_text().replace("listener 1883\n", "")
    for place in ("/var/lib/battlekeep/mosquitto", "/run/battlekeep-broker"):
        settings = settings.replace(place, str(files))
    return Mosquitto(folder, settings).start()


class Installed:
    def __init__(self, folder, stack, **hub_settings):
        self.folder, self.stack = folder, stack
        self.files = folder / "table" / "mosquitto"
        self.broker = shipped_mosquitto(folder, self.files)
        stack.callback(self.broker.stop)
        self.hub = self._start_hub("table", **hub_settings)
        until(lambda: not self.hub.problems(), what="the hub to log in")

    def _start_hub(self, name, **settings):
        data = self.folder / name
        (data / "mosquitto").mkdir(parents=True, exist_ok=True)
        (data / "table.toml").write_bytes(ready_table("two-pis").replace(b'"table"', f'"{name}"'.encode()))
        return self.stack.enter_context(closing(RunningHub(data, broker=self.broker.url, **settings).start()))

    def add_table(self, name):
        """As docs/installing.md says: copy its lines to the shared broker's password file, and restart its hub."""
        guest = self._start_hub(name)
        with (self.files / "passwords").open("a") as passwords:
            passwords.write((guest.data / "mosquitto" / "passwords").read_text())
        self.hub.restart()
        until(lambda: not guest.problems() and not self.hub.problems(), what="both hubs to log in")
        return guest

    def login(self, user, hub=None):
        return replace(self.broker.url, user=user, password=Secrets((hub or self.hub).data).password(user))

    def connect(self, url, *subscribe, will=None):
        return self.stack.enter_context(closing(PlainClient(url, subscribe, will)))

    def client(self, user, *subscribe, will=None):
        client = self.connect(self.login(user), *subscribe, will=will)
        assert not client.refused
        return client
