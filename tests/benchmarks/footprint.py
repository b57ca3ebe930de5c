"""The hub's memory over 100,000 events."""

import psutil

from benchmarks.common import VOLLEY, WIRING, Row
from support.mqtt import SimpleNode
from support.stream import Stream
from support.waiting import until

EVENTS = 100_000
LIMIT_MIB = 60


def hub_memory(bench):
    hub = bench.hub()
    castle = SimpleNode(hub.broker_url("castle"), "castle", WIRING["castle"])
    bench.callback(castle.close)
    screen = Stream(hub.url)
    bench.callback(screen.close)

    while castle.seq < EVENTS:
        hub.red_to_fire()
        for _ in range(20):
            for kind in ("hit", "set"):
                for target in VOLLEY:
                    castle.send(target, kind)
        until(lambda: len(castle.messages) >= 200)
        castle.messages.clear()
        version = hub.state()["version"]
        while screen.state()["version"] < version:
            pass
    resident = psutil.Process(hub.process.pid).memory_info().rss / 2**20
    measure = f"Hub's resident memory after {EVENTS:,} events"
    yield Row(measure, f"{resident:.1f} MiB", f"{LIMIT_MIB} MiB", resident <= LIMIT_MIB)
