"""`battlekeep node` in a process of its own, with its mock pins wired to its standard input."""

import contextlib
import json
import os
import subprocess
import sys
import threading


class WiredNode:
    def __init__(self, name, broker, data, log, table="table"):
        self.name, self.broker, self.log = name, broker, log
        self.folder = data / "nodes" / name
        self.levels = {}
        """Where the switches stand. They stay there while the process is dead."""
        self._flags = [name, "--table-name", table, "--pins", "mock", "--data", str(data)]
        self._writing = threading.Lock()
        self.process = None

    def start(self):
        environment = os.environ | {"BATTLEKEEP_BROKER": self.broker.with_secret()}
        with self.log.open("a") as log:
            command = [sys.executable, "-P", __file__, json.dumps(list(self.levels.items())), *self._flags]
            self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stderr=log, env=environment, bufsize=0)
        return self

    def play(self, edges):
        """`(seconds from now, pin, level)`"""
        with self._writing, contextlib.suppress(BrokenPipeError, ValueError):
            self.process.stdin.write(json.dumps(edges).encode() + b"\n")

    def drive(self, pin, level):
        self.levels[pin] = level
        self.play([(0, pin, level)])

    def kill(self):
        self.process.kill()
        self.process.wait()
        with self._writing:
            self.process.stdin.close()


def _main():
    from battlekeep.cli import main
    from battlekeep_firmware.hardware import choose
    from battlekeep_firmware.hardware.virtual import VirtualHardware

    hardware = VirtualHardware()
    for pin, level in json.loads(sys.argv[1]):
        hardware.drive(pin, level)

    def follow():
        for line in sys.stdin:
            hardware.play(map(tuple, json.loads(line)))

    choose.open_hardware = lambda *_: (hardware, threading.Thread(target=follow, daemon=True).start)
    sys.argv[1] = "node"
    main()


if __name__ == "__main__":
    _main()
