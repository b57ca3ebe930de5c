"""A real node on virtual hardware and a real Mosquitto, with the hub's end worked by hand."""

import itertools

from battlekeep_firmware.delivery.outbox_file import read_outbox
from battlekeep_firmware.hardware.virtual import VirtualHardware
from battlekeep_firmware.node import Node
from support.hub_end import HubEnd

TOWER, GATE = 4, 11
WIRING = {
    "tower": {"sensor": "switch", "pin": TOWER, "figures": ["blue-tower-1"]},
    "gate": {"sensor": "switch", "pin": GATE, "set_level": "high", "hold_ms": 1},
    "guard": {"sensor": "range", "guards": "blue"},
    "spare": {"sensor": "tilt", "pin": 12, "enabled": False},
    "unwired": {"sensor": "switch", "enabled": False},
}
ALL_SET = {"tower": "set", "gate": "set", "guard": "set"}


class Rig:
    def __init__(self, broker, folder, clock):
        self.broker, self.folder, self.clock = broker, folder, clock
        self.hardware, self.hub, self.nodes = VirtualHardware(), HubEnd(broker.url), []
        self._ids = itertools.count(1)

    def make(self, **settings):
        settings = {"hardware": self.hardware} | settings
        self.nodes.append(Node(name="castle", table="table", broker=self.broker.url, folder=self.folder, **settings))
        return self.nodes[-1]

    def start(self, **settings):
        """Returns the first status of the new node."""
        self.node = self.make(**settings)
        self.node.start()
        self.hub.status(lambda status: status["boot"] == self.node.boot)
        return next(status for status in self.hub.statuses if status["boot"] == self.node.boot)

    def wired(self, **settings):
        self.start(**settings)
        self.hub.wire(WIRING)
        return self.hub.status(lambda status: status["inputs"] == ALL_SET)

    def stop(self):
        self.node.stop()
        self.hub.status(lambda status: not status["online"])

    def command(self, kind, **fields):
        """Send a command that is in good time, and return its id."""
        status = self.hub.status(lambda status: status["online"])
        command = {"id": next(self._ids), "boot": status["boot"], "by_ms": status["sent_ms"] + 3_600_000, "type": kind}
        self.hub.send("command", command | fields)
        return (command | fields)["id"]

    def obeyed(self, kind, **fields):
        sent = self.command(kind, **fields)
        return self.hub.status(lambda status: sent in status.get("done", ()))

    def close(self):
        for node in self.nodes:
            node.stop()
        self.hub.close()

    def saved(self):
        return [event.key for event in read_outbox(self.folder).events]

    def files(self):
        return {path.name: (path.stat().st_ino, path.stat().st_mtime_ns) for path in self.folder.iterdir()}
