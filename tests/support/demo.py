"""`battlekeep demo` in a process of its own. Import the `demos` fixture into a test module."""

import os
import re
import subprocess
from pathlib import Path

import pytest

from support.hub import LAN_NAME, Api
from support.processes import BATTLEKEEP
from support.waiting import until

WITH_EXTRAS = """
[nodes.shed.inputs]
gate = { sensor = "switch", pin = 11, set_level = "high", hold_ms = 1, figures = ["blue-gate"] }
tower = { sensor = "range", set_level = "near", near_mm = 80, figures = ["blue-tower-1"] }
cannon = { sensor = "switch", pin = 20, set_level = "high", hold_ms = 1, weapon = "red" }
dice-button = { sensor = "switch", pin = 21, set_level = "high", button = "roll" }
"""


class DemoProcess(Api):
    def __init__(self, folder, flags):
        self.temporary = folder / "tmp"
        self.temporary.mkdir(parents=True)
        self._out, self._err = folder / "out", folder / "err"
        command = [*BATTLEKEEP, "demo", "--allow-host", LAN_NAME, *map(str, flags)]
        environment = os.environ | {"TMPDIR": str(self.temporary), "BATTLEKEEP_NO_BROWSER": "1"}
        environment.pop("PYTHONUNBUFFERED", None)
        with self._out.open("w") as out, self._err.open("w") as err:
            self.process = subprocess.Popen(command, stdout=out, stderr=err, env=environment, cwd=folder)

    @property
    def said(self):
        return self._out.read_text()

    @property
    def errors(self):
        return self._err.read_text()

    @property
    def results(self):
        return [line for line in self.said.splitlines() if line.startswith("Game ")]

    def ready(self):
        until(lambda: "Ctrl-C" in self.said or self.process.poll() is not None, 90, "the demo's link")
        assert self.process.poll() is None, self.errors
        self.link = re.search(r"demo is at (\S+)", self.said)[1]
        self.url = self.link.removesuffix("/demo")
        self.data = Path(re.search(r" in (/.+?)(, until it stops)?\. Ctrl-C", self.said)[1])
        return self

    def play(self, type, **fields):
        status, answer = self.post("/demo/playset", {"type": type, **fields})
        assert status == 200, answer

    def toy(self):
        return self.get("/demo/playset")["toy"]

    def level(self, node, name):
        return self.state()["nodes"][node]["inputs"].get(name)

    def asked(self):
        return [question["kind"] for question in self.game()["questions"]]

    def ends_well(self, within=60):
        assert (self.process.wait(within), self.errors) == (0, "")


@pytest.fixture
def demos(tmp_path):
    """Starts a demo with these flags, on any free port. `port=None` leaves --port out."""
    started = []

    def start(*flags, port=0):
        started.append(DemoProcess(tmp_path / f"demo-{len(started)}", [*flags, *["--port", port] * (port is not None)]))
        return started[-1]

    yield start
    for demo in started:
        demo.process.kill()
        demo.process.wait()
