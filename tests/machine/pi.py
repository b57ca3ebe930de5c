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
from support.waiting import until

DATA = "/var/lib/battlekeep"


def ready_table(name):
    return (CHECKOUT / f"hub/battlekeep_hub/tables/{name}.toml").read_text("utf-8")


def inputs_of(table):
    return tomllib.loads(table)["nodes"]["castle"]["inputs"]


INPUTS = inputs_of(ready_table("one-pi"))
PINS = {name: spec["pin"] for name, spec in INPUTS.items()}
CLOSED, OPEN = 0, 1


class Pi(Api):
    """It has the one-pi table, with a switch on each of `PINS` that is closed while its target is set."""

    token = None
    timeout_s = PATIENCE_S

    def __init__(self, image, folder, memory_mb=512):
        subprocess.run(["cp", "--sparse=always", "--reflink=auto", *image.iterdir(), folder], check=True)
        self.folder = folder
        self.ports = {}
        self._memory_mb = memory_mb
        self.pins = PINS
        self.closed_pins = set(PINS.values())
        self._emulator = None
        self._random = Random(1)

    @property
    def is_on(self):
        return self._emulator is not None

    def boot(self):
        """Plug it in, and wait until its node reports the switches."""
        while len(set(self.ports.values())) < 3:
            self.ports = {8080: free_port(), 1883: free_port(), 22: free_port()}
        self.url = f"http://127.0.0.1:{self.ports[8080]}"
        self._emulator = Emulator(self.folder, self.ports, sorted(self.closed_pins), self._memory_mb)
        self._emulator.wait_for_agent()
        self.run("timeout 300 systemctl is-system-running --wait || systemctl is-active battlekeep-node")
        self.token = self.run(f"cat {DATA}/token")
        self.wait_for_switches()

    def cut_power(self):
        if self._emulator:
            self._emulator.kill()
        self._emulator, self.ports = None, {}

    def wait_until_off(self):
        """Until it has switched itself off. A panic or a reboot ends QEMU too, so this reads the console."""
        until(self._emulator.has_ended, timeout=PATIENCE_S, what="the Pi to switch itself off")
        self.cut_power()
        assert (self.folder / "console.log").read_text().rstrip().endswith("reboot: Power down")

    def use_table(self, table):
        """Replace the table file as a parent does, and return what that printed. New targets are set."""
        self.pins = {name: spec["pin"] for name, spec in inputs_of(table).items() if "figures" in spec}
        self.switch(set(self.pins.values()) - self.closed_pins, CLOSED)
        said = self.run_as_parent(f"printf %s {shlex.quote(table)} >mine.toml && battlekeep-setup table mine.toml")
        self.wait_for_switches()
        return said

    def run(self, command, *, status=0):
        """What a shell command printed, as root."""
        code, output = self._ask("run", command)
        assert code == status, f"`{command}` ended with {code}:\n{output}"
        return output

    def run_as_parent(self, command, *, status=0):
        return self.run(f"as-on-a-pi runuser --login parent --command {shlex.quote(command)}", status=status)

    def write(self, path, text):
        self.run(f"printf %s {shlex.quote(text)} >{path}")

    def wifi(self):
        """The name and the password of the table's own Wi-Fi."""
        return self.run("sed -n 's/^BATTLEKEEP_WIFI_[A-Z]*=//p' /etc/battlekeep/wifi.env").split()

    def start_ssh(self):
        """Its logins see a Pi's /proc."""
        self.run("mkdir -p /run/sshd; as-on-a-pi /usr/sbin/sshd -E /run/sshd.log")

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

    def watch(self, pin, seconds, *, while_opening=()):
        """Each (seconds, level) of an output's line, as those switches open. The first is from before they do."""
        self.closed_pins -= set(while_opening)
        return self._ask("watch", pin, [(0, one, OPEN) for one in while_opening], seconds)

    def until(self, condition, what, seconds=60, step_s=0.25):
        """Poll, by the machine's clock, until `condition()` is truthy, and return it. The hub may be away."""
        for _ in range(int(seconds / step_s)):
            with contextlib.suppress(OSError, http.client.HTTPException):
                if value := condition():
                    return value
            self.sleep(step_s)
        raise AssertionError(f"gave up waiting for {what}")

    def wait_for_switches(self):
        """Until the hub has every event, and shows each input as its switch is."""
        levels = {name: "set" if pin in self.closed_pins else "hit" for name, pin in self.pins.items()}

        def caught_up():
            node = self.get("/api/sensors")["nodes"]["castle"]
            shown = {name: one["level"] for name, one in node["inputs"].items() if name in levels}
            return node["online"] and shown == levels and not node["pending"]

        self.until(caught_up, f"the node to report {levels}")

    def set_targets(self):
        self.switch(set(self.pins.values()) - self.closed_pins, CLOSED)
        self.wait_for_switches()

    def _ask(self, name, *arguments):
        if not (emulator := self._emulator):
            raise PowerIsOff
        return emulator.ask(name, *arguments)
