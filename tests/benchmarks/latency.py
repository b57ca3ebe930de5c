"""From a published event to a stream client, beside a bare relay."""

import socket
import subprocess
import sys
from pathlib import Path

from benchmarks.common import VOLLEY, Row, ms, p50, p95, timed
from support.mqtt import SimpleNode

ROUNDS = 100
LIMIT = 2.5


def against_a_bare_relay(bench):
    broker = bench.mosquitto()
    shooter = bench.shooter(bench.hub("--broker", broker.url), broker.url)
    listener = bench.enter_context(socket.create_server(("127.0.0.1", 0)))
    arguments = (
        Path(__file__).with_name("bare_relay.py"),
        broker.url.port,
        listener.getsockname()[1],
        bench.folder / "bare",
    )
    relay = bench.enter_context(subprocess.Popen([sys.executable, *map(str, arguments)]))
    bench.callback(relay.kill)
    screen = bench.enter_context(listener.accept()[0]).makefile("rb")
    screen.readline()
    bare_node = SimpleNode(broker.url, "castle", (), "bare", heartbeat=False)
    bench.callback(bare_node.close)

    def through_the_relay(target):
        bare_node.send(target, "hit")
        screen.readline()

    ours, bare = [], []
    for _ in range(ROUNDS):
        shooter.set_up()
        for target in VOLLEY:
            ours.append(timed(shooter.shoot, target))
            bare.append(timed(through_the_relay, target))
    for name, share in (("p50", p50), ("p95", p95)):
        ratio = share(ours) / share(bare)
        result = f"{ms(share(ours))}, {ratio:.2f}× the bare relay's {ms(share(bare))}"
        yield Row(f"Event → stream client, {name}", result, f"{LIMIT}×", ratio <= LIMIT)
