"""Memory over 100,000 events, an idle table, and stopping."""

import json
import time

import psutil

from benchmarks.common import VOLLEY, WIRING, Row, ms, timed
from support.mqtt import PlainClient, SimpleNode
from support.stream import Stream
from support.waiting import until

EVENTS = 100_000
IDLE_S = 60
# What the allocator and SQLite's cache may still settle by.
FLAT_MIB = 2


def _memory(name, process, feed, limit):
    """`feed` yields how many events it has delivered so far."""
    resident = {events: psutil.Process(process.pid).memory_info().rss / 2**20 for events in feed}
    early, last = next(size for events, size in resident.items() if events >= EVENTS / 10), resident[max(resident)]
    result = f"{early:.1f} MiB after {EVENTS // 10:,} events, {last:.1f} MiB after {EVENTS:,}"
    return Row(f"Resident memory, {name}", result, f"{limit} MiB, flat", last <= limit and last - early < FLAT_MIB)


def hub_memory(bench):
    hub = bench.hub()
    castle = SimpleNode(hub.broker_url("castle"), "castle", WIRING["castle"])
    bench.callback(castle.close)
    screen = Stream(hub.url)
    bench.callback(screen.close)

    def feed():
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
            yield castle.seq

    yield _memory("hub with its embedded broker", hub.process, feed(), 60)


def node_memory(bench):
    broker = bench.mosquitto()
    hub = bench.hub("--broker", broker.url)
    node = bench.node(hub, "castle", broker.url)
    acks = PlainClient(broker.url, ["battlekeep/v1/table/castle/ack"])
    bench.callback(acks.close)
    pins = [spec.pin for spec in WIRING["castle"].values() if spec.sensor == "switch"]

    def feed():
        # An input makes at most six events a second, so the edges are dated in the past and played at once.
        at, events = time.monotonic() - EVENTS, 0
        while events < EVENTS:
            ago = at - time.monotonic()
            node.play([(ago + step / 2, pin, 1 - step % 2) for step in range(24) for pin in pins])
            # Each burst is followed by a rest, or the node would call the inputs faults.
            at, events = at + 72, events + 24 * len(pins)
            until(lambda events=events: acks.messages and json.loads(acks.messages[-1][1])["seq"] >= events)
            yield events

    yield _memory("node", node.process, feed(), 40)


def idle_and_stop(bench):
    hub = bench.hub()
    parts = {"hub": hub.process, "node": bench.node(hub, "castle").process}
    bench.node(hub, "siege")
    hub.red_to_fire()
    bench.callback(Stream(hub.url).close)
    time.sleep(5)

    def used():
        processes = {name: psutil.Process(process.pid) for name, process in parts.items()}
        files = {(path, path.stat().st_mtime_ns) for path in bench.folder.rglob("*")}
        return {
            name: (sum(one.cpu_times()[:2]), one.io_counters().write_bytes) for name, one in processes.items()
        }, files

    before, files_before = used()
    time.sleep(IDLE_S)
    after, files_after = used()
    changed = len(files_after - files_before)
    for name in parts:
        cpu, written = (after[name][0] - before[name][0]) / IDLE_S, after[name][1] - before[name][1]
        result = f"{cpu:.2%} of a core, {written} bytes written, {changed} files changed"
        yield Row(f"Idle {name}", result, "1%, no writes", cpu < 0.01 and not written and not changed)
    for name, process in parts.items():
        took = timed(lambda process: (process.terminate(), process.wait()), process)
        yield Row(f"SIGTERM → {name} has exited", ms(took), "2 s", took < 2)
