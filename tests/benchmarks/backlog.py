"""A node that starts with a long backlog, and a huge file that is no trace."""

import json
import os
import subprocess
import time
from pathlib import Path

import psutil

from battlekeep_common.protocol.connection import Connection
from battlekeep_firmware.delivery.backlog import SavedEvent
from battlekeep_firmware.delivery.outbox_format import HEADING, encode_lines
from benchmarks.common import WIRING, Row
from support.processes import BATTLEKEEP
from support.waiting import until
from support.wired_node import WiredNode

EVENTS = 100_000
TOPIC = "battlekeep/v1/table/castle"


def _peak_mib(pid):
    """The most memory that the process has had resident, as Linux counts it."""
    fields = dict(line.split(":", 1) for line in Path(f"/proc/{pid}/status").read_text().splitlines())
    return int(fields["VmHWM"].split()[0]) / 1024


def node_backlog(bench):
    broker = bench.mosquitto()
    node = WiredNode("castle", broker.url, bench.folder, bench.folder / "castle.log")
    node.folder.mkdir(parents=True)
    inputs = {name: spec.resolved() for name, spec in WIRING["castle"].items()}
    (node.folder / "wiring.json").write_text(json.dumps({"format": 1, "digest": "a", "inputs": inputs}))
    names, kinds = list(inputs), ("set", "hit")
    events = (SavedEvent("old", n, names[n // 2 % len(names)], kinds[n % 2], "c" * 36, n) for n in range(1, EVENTS + 1))
    (node.folder / "outbox").write_bytes(HEADING + encode_lines(events))
    seqs, cpu_s = set(), {}

    def acknowledge(_topic, payload):
        event = json.loads(payload)
        seqs.add(event["seq"])
        if len(seqs) % (EVENTS // 10) == 1 or len(seqs) == EVENTS:
            cpu_s.setdefault(len(seqs), sum(psutil.Process(node.process.pid).cpu_times()[:2]))
        hub.publish(f"{TOPIC}/ack", json.dumps({"boot": event["boot"], "seq": event["seq"]}).encode())

    hub = Connection(broker.url, [f"{TOPIC}/event"], acknowledge, bool)
    hub.start()
    bench.callback(hub.stop)
    until(lambda: hub.connected)
    bench.callback(node.start().kill)
    until(lambda: EVENTS in cpu_s, 900, "every event to be delivered")
    peak, marks = _peak_mib(node.process.pid), list(cpu_s.values())
    first, last = ((marks[at + 1] - marks[at]) / (EVENTS / 10) * 1000 for at in (0, -2))
    result = f"{peak:.1f} MiB, and all {len(seqs):,} delivered"
    yield Row(f"Peak memory, node that starts with {EVENTS:,} events waiting", result, "40 MiB", peak <= 40)
    result = f"{first:.2f} ms for the first tenth, {last:.2f} ms for the last"
    yield Row(
        "The node's processor time for each of those events", result, "flat", max(first, last) < 2 * min(first, last)
    )


def detect_one_line(bench):
    with (path := bench.folder / "trace.csv").open("wb") as file:
        file.writelines(b"1," * 2**19 for _ in range(63))
    began = time.perf_counter()
    command = [*BATTLEKEEP, "detect", path, "--node", "castle", "--data", bench.folder]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as detect:
        message = detect.stderr.read()
        _, status, usage = os.wait4(detect.pid, 0)
    took, refused = time.perf_counter() - began, os.waitstatus_to_exitcode(status) == 2 and "a row may have" in message
    result = f"{took:.2f} s, of which {usage.ru_utime + usage.ru_stime:.2f} s on the processor"
    yield Row("`detect` refuses 63 MiB on one line", result, "1 s", refused and took < 1)
