"""The castle's real firmware, in this process, on virtual pins."""

from contextlib import closing, contextmanager

from battlekeep_firmware.node import Node
from support.waiting import until


@contextmanager
def castle_on(hardware, hub, folder):
    """Runs the node, and gives back `hardware` once the hub has the levels of its inputs."""
    with closing(hardware):
        node = Node(name="castle", table="table", broker=hub.broker_url("castle"), folder=folder, hardware=hardware)
        node.start()
        try:
            until(lambda: "gate" in hub.state()["nodes"]["castle"]["inputs"])
            yield hardware
        finally:
            node.stop()
