"""From a published event to a stream client: beside a bare relay, and with ten tables on one broker."""

import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil

from benchmarks.common import VOLLEY, Row, ms, p50, p95, timed
from faults import ledger
from support.mqtt import SimpleNode

ROUNDS = 100
TABLES = 10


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
    for name, share, limit in (("p50", p50, 2), ("p95", p95, 3)):
        ratio = share(ours) / share(bare)
        result = f"{ms(share(ours))}, {ratio:.2f}× the bare relay's {ms(share(bare))}"
        yield Row(f"Event → stream client, {name}", result, f"{limit}×", ratio <= limit)


def ten_tables(bench):
    measure = f"{TABLES} tables on one Mosquitto"
    if psutil.virtual_memory().available < TABLES * 60 * 2**20:
        yield Row(measure, "not run: this machine has too little memory for ten hubs")
        return
    broker, shooters = bench.mosquitto(), []
    for number in range(TABLES):
        table = bench.folder / f"table-{number}.toml"
        table.write_text(f'name = "{table.stem}"\n')
        hub = bench.hub("--broker", broker.url, "--table", table, name=table.stem)
        shooters.append(bench.shooter(hub, broker.url, table.stem))

    def play(number):
        shooter, samples, wrong = shooters[number], [], 0
        for turn in range(ROUNDS // 4):
            shooter.set_up()
            # Each table spares another target, so a hit that crossed over would show.
            targets = [target for target in VOLLEY if target != VOLLEY[(number + turn) % len(VOLLEY)]]
            for target in targets:
                time.sleep(0.1)
                samples.append(timed(shooter.shoot, target))
            wrong += shooter.hub.fallen() != {f"blue-{target}" for target in targets}
        _, keys = ledger.applied(shooter.hub.data / "journal.sqlite3")
        own = {f"event:castle/{shooter.castle.boot}/{seq + 1}" for seq in range(shooter.castle.seq)}
        return samples, wrong + len(keys ^ own)

    with ThreadPoolExecutor(TABLES) as pool:
        outcomes = list(pool.map(play, range(TABLES)))
    samples, wrong = [one for some, _ in outcomes for one in some], sum(wrong for _, wrong in outcomes)
    yield Row(measure, f"{len(samples)} hits, {wrong} lost or crossed, p95 {ms(p95(samples))}", "none", wrong == 0)
