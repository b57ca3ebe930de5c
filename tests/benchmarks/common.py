"""What the measurements share."""

import contextlib
import statistics
import time
from typing import NamedTuple

from battlekeep_hub.table.file import TableFile
from support.mqtt import Mosquitto, SimpleNode
from support.processes import HubProcess
from support.stream import Stream

WIRING = TableFile(None, None).table.nodes
# Shot in quick succession, these make a bump, which is the most work that a hit can give the referee.
VOLLEY = ("tower-1", "wall-left", "gate", "wall-middle", "wall-right")
# Long enough for every thread to be asleep again, as it is when a ball strikes.
REST_S = 0.02


class Row(NamedTuple):
    measure: str
    result: str
    target: str = ""
    met: bool | None = None


def p50(samples):
    return statistics.median(samples)


def p95(samples):
    return statistics.quantiles(samples, n=20, method="inclusive")[-1]


def ms(seconds):
    return f"{seconds * 1000:.2f} ms" if seconds < 0.1 else f"{seconds * 1000:.0f} ms"


def timed(work, *arguments):
    time.sleep(REST_S)
    began = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - began


class Bench(contextlib.ExitStack):
    """Starts the real parts in one folder, and stops them at the end."""

    def __init__(self, folder):
        super().__init__()
        self.folder = folder

    def mosquitto(self):
        broker = Mosquitto(self.folder).start()
        self.callback(broker.stop)
        return broker

    def hub(self, *flags, name="hub"):
        hub = HubProcess(self.folder / name, *flags, log=self.folder / f"{name}.log").start()
        self.callback(hub.kill)
        return hub

    def shooter(self, hub, url, table="table"):
        return self.enter_context(contextlib.closing(Shooter(hub, url, table)))


class Shooter:
    """Publishes hits as a node does, and watches for them as a tablet does. Red's node is there too."""

    def __init__(self, hub, url, table="table"):
        self.hub = hub

        self.castle, self.siege = (SimpleNode(url, name, WIRING[name], table) for name in WIRING)
        self._stream = Stream(hub.url)

    def set_up(self):
        for target in VOLLEY:
            self.castle.set(target)
        self.castle.messages.clear()
        self.catch_up(self.hub.red_to_fire())

    def catch_up(self, state):
        while self._stream.state()["version"] < state["version"]:
            pass

    def shoot(self, target):
        fallen = b'"blue-%s":{"standing":false' % target.encode()
        self.castle.send(target, "hit")
        while fallen not in self._stream.event()[1]:
            pass

    def close(self):
        for part in (self.castle, self.siege, self._stream):
            part.close()
