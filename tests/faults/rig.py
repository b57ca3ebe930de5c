"""Runs a hub, a broker and two nodes as real processes, linked through proxies, and causes faults in them."""

import threading
import time
from collections import Counter
from contextlib import ExitStack
from dataclasses import replace

import tomlkit

from battlekeep_common.protocol.wiring import FREE_PINS
from battlekeep_firmware.folder import OUTBOX
from battlekeep_hub.table.file import TableFile
from faults.ledger import OutboxReader
from faults.proxy import Proxy
from support.mqtt import Mosquitto
from support.processes import HubProcess
from support.wired_node import WiredNode

# Every spare pin is wired to this figure, which the game leaves out. Its events add traffic and change no score.
SPARE_FIGURE = "red-walker-6"
RATTLE_EVERY_S = 0.35
# The spare pins take turns to rest this long, in this many groups, or the node would call them faults.
REST_S, REST_GROUPS = 11, 8
SMALL_BACKLOG = 100


class Rig:
    """With `backlog_limit`, a node's spare pins rest while that many of its events wait for the hub."""

    def __init__(self, folder, embedded, backlog_limit=None):
        self.folder, self.embedded, self.backlog_limit = folder, embedded, backlog_limit
        self.faults = Counter()
        self.rattling = threading.Event()
        self.wiring = TableFile(None, None).table.resolved()["nodes"]
        self._spare = {name: _wire_spare_pins(node["inputs"]) for name, node in self.wiring.items()}
        # A switch that moves while its node is dead makes no event, so this lock delays a kill during a shot.
        self.spared = {name: threading.Lock() for name in self.wiring}
        self._closing = threading.Event()

    def __enter__(self):
        with ExitStack() as stack:
            table = self.folder / "table.toml"
            table.write_text(tomlkit.dumps({"nodes": self.wiring}))
            self.proxies, flags = {}, ["--table", table]
            if not self.embedded:
                self.mosquitto = Mosquitto(self.folder).start()
                stack.callback(self.mosquitto.stop)
                flags += ["--broker", self._behind_proxy(stack, "hub", self.mosquitto.url)]
            self.hub = HubProcess(self.folder / "hub", *flags, log=self.folder / "hub.log").start()
            stack.callback(self.hub.kill)
            self.nodes, self.outboxes = {}, {}
            for name in self.wiring:
                url = self._behind_proxy(
                    stack, name, self.hub.broker_url(name) if self.embedded else self.mosquitto.url
                )
                self.nodes[name] = WiredNode(name, url, self.folder, self.folder / f"{name}.log").start()
                self.outboxes[name] = OutboxReader(self.nodes[name].folder / OUTBOX)
                stack.callback(self.nodes[name].kill)
            for work in (self._follow_outboxes, self._rattle):
                thread = threading.Thread(target=work)
                thread.start()
                stack.callback(thread.join)
            stack.callback(self._closing.set)
            self._running = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._running.close()

    @property
    def kills(self):
        return sum(count for fault, count in self.faults.items() if fault.startswith("kill"))

    @property
    def events(self):
        return sum(len(outbox.events) for outbox in self.outboxes.values())

    def backlog(self):
        return set().union(*(outbox.waiting.copy() for outbox in self.outboxes.values()))

    def has_recovered(self, backlog_after_faults):
        if self.backlog_limit:
            return backlog_after_faults.isdisjoint(self.backlog())
        return all(len(outbox.waiting) < SMALL_BACKLOG for outbox in self.outboxes.values())

    def strike(self, chance):
        """Cause one random fault. A process that is killed is started again after a moment."""
        proxy = self.proxies[chance.choice(sorted(self.proxies))]
        node, down_s = chance.choice(sorted(self.nodes)), chance.uniform(0, 0.5)
        fault = chance.choice(["kill hub", "kill node", "kill broker"] * 2 + ["cut", "stall", "half-open"])
        match fault:
            case "kill broker" if not self.embedded:
                _restart(self.mosquitto.stop, down_s, self.mosquitto.start)
            case "kill hub" | "kill broker":
                fault = "kill hub"
                # Not waiting for it to be up lets the next fault strike while it starts.
                _restart(self.hub.kill, down_s, self.hub.spawn)
            case "kill node":
                with self.spared[node]:
                    self.nodes[node].kill()
                    self.outboxes[node].catch_up()
                    time.sleep(down_s)
                    self.nodes[node].start()
            case "cut":
                proxy.cut(chance.uniform(0, 3))
            case "stall":
                proxy.stall(chance.choice([0.5, 2, 4, 10]))
            case "half-open":
                proxy.half_open(chance.randrange(2))
        self.faults[fault] += 1

    def _behind_proxy(self, stack, name, url):
        self.proxies[name] = Proxy(url.port)
        stack.callback(self.proxies[name].close)
        return replace(url, port=self.proxies[name].port)

    def _follow_outboxes(self):
        while not self._closing.wait(0.02):
            for outbox in self.outboxes.values():
                outbox.catch_up()

    def _rattle(self):
        while not self._closing.wait(RATTLE_EVERY_S):
            for name, pins in self._spare.items() if self.rattling.is_set() else ():
                resting = int(time.monotonic() / REST_S) % REST_GROUPS
                moving = [pin for n, pin in enumerate(pins) if n % REST_GROUPS != resting]
                if self.backlog_limit and len(self.outboxes[name].waiting) >= self.backlog_limit:
                    # A shot begins by waiting for a new event, so one pin still moves for it.
                    moving = moving[:1] if self.spared[name].locked() else []
                edges = [(0.03 * n + 0.02 * back, pin, 1 - back) for n, pin in enumerate(moving) for back in (0, 1)]
                self.nodes[name].play(edges)


def _wire_spare_pins(inputs):
    spare = sorted(set(FREE_PINS) - {spec.get("pin") for spec in inputs.values()})
    inputs |= {f"spare-{pin}": {"sensor": "switch", "pin": pin, "figures": [SPARE_FIGURE]} for pin in spare}
    return spare


def _restart(kill, down_s, start):
    kill()
    time.sleep(down_s)
    start()
