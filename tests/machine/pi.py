"""The emulated Pi as a check uses it: its plug, its switches, its shell, and the tablet's HTTP calls."""

import contextlib
import http.client
import itertools
import shlex
import subprocess
import tomllib
from random import Random

from machine.emulator import PATIENCE_S, Emulator, PowerIsOff
from machine.stages import CHECKOUT
from support.hub import Api
from support.tools import free_port

DATA = "/var/lib/battlekeep"
TABLE = tomllib.loads((CHECKOUT / "hub/battlekeep_hub/tables/one-pi.toml").read_text("utf-8"))
INPUTS = TABLE["nodes"]["castle"]["inputs"]
PINS = {name: spec["pin"] for name, spec in INPUTS.items()}
CLOSED, OPEN = 0, 1


class Pi(Api):
    """It has the one-pi table, with a switch on each of `PINS` that is closed while its target is set."""

    token = None
    timeout_s = PATIENCE_S

    def __init__(self, image, folder):
        subprocess.run(["cp", "--sparse=always", "--reflink=auto", *image.iterdir(), folder], check=True)
        self.folder = folder
        self.ports = {}
        self.closed_pins = set(PINS.values())
        self._emulator = None
        self._random = Random(1)

    @property
    def is_on(self):
        return self._emulator is not None

    def boot(self):
        """Plug it in, and wait until its node reports the switches."""
        while len(set(self.ports.values())) < 2:
            self.ports = {8080: free_port(), 1883: free_port()}
        self.url = f"http://127.0.0.1:{self.ports[8080]}"
        self._emulator = Emulator(self.folder, self.ports, sorted(self.closed_pins))
        self._emulator.wait_for_agent()
        self.run("timeout 300 systemctl is-system-running --wait || systemctl is-active battlekeep-node")
        self.token = self.run(f"cat {DATA}/token")
        self.wait_for_switches()

    def cut_power(self):
        if self._emulator:
            self._emulator.kill()
        self._emulator, self.ports = None, {}

    def run(self, command, *, status=0):
        """What a shell command printed, as root."""
        code, output = self._ask("run", command)
        assert code == status, f"`{command}` ended with {code}:\n{output}"
        return output

    def run_as_parent(self, command, *, status=0):
        return self.run(f"as-on-a-pi runuser --login parent --command {shlex.quote(command)}", status=status)

    def sleep(self, seconds):
        """By the machine's own clock, which runs slower than this computer's."""
        self.move([], seconds)

    def move(self, edges, then_wait_s=0):
        """Move the kernel's GPIO lines. Each edge is (seconds, pin, level). A switch stays so through a power cut."""
        for _, pin, level in sorted(edges):
            (self.closed_pins.add if level == CLOSED else self.closed_pins.discard)(pin)
        self._ask("move", sorted(edges), then_wait_s)

    def switch(self, pins, level, then_wait_s=0):
        """Open or close those switches together. Each bounces two to four times, within 10 ms."""
        edges = []
        for pin in pins:
            gaps = [self._random.uniform(0.0002, 0.0012) for _ in range(2 * self._random.randint(2, 4))]
            times = itertools.accumulate(gaps, initial=0)
            edges += zip(times, itertools.repeat(pin), itertools.cycle([level, 1 - level]), strict=False)
        self.move(edges, then_wait_s)

    def line(self, pin):
        """What the kernel says of a pin, such as {"used", "input", "pull-up"}."""
        return set(self._ask("line", pin))

    def until(self, condition, what):
        """Poll for a minute of the machine's time until `condition()` is truthy, and return it. The hub may be away."""
        for _ in range(240):
            with contextlib.suppress(OSError, http.client.HTTPException):
                if value := condition():
                    return value
            self.sleep(0.25)
        raise AssertionError(f"gave up waiting for {what}")

    def wait_for_switches(self):
        """Until the hub has every event, and shows each input as its switch is."""
        levels = {name: "set" if pin in self.closed_pins else "hit" for name, pin in PINS.items()}

        def caught_up():
            node = self.get("/api/sensors")["nodes"]["castle"]
            shown = {name: one["level"] for name, one in node["inputs"].items()}
            return node["online"] and shown == levels and not node["pending"]

        self.until(caught_up, f"the node to report {levels}")

    def set_targets(self):
        self.switch(set(PINS.values()) - self.closed_pins, CLOSED)
        self.wait_for_switches()

    def _ask(self, name, *arguments):
        if not (emulator := self._emulator):
            raise PowerIsOff
        return emulator.ask(name, *arguments)
