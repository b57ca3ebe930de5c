"""A node of the first release works with today's hub, on a table that uses what that release did not have."""

import os
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from support.board import hub_with_board
from support.tools import program, unavailable
from support.waiting import until
from support.wired_node import WiredNode

FIRST_RELEASE = "ec844df"
TABLE = """
[nodes.castle.inputs]
gate = { sensor = "switch", pin = 11, figures = "blue-gate", cable = "A", wire = "orange" }
power = { sensor = "switch", pin = 12, button = "power", set_level = "high" }
[nodes.castle.outputs]
beacon = { pin = 27, on = "hit" }
"""


@pytest.fixture
def first_release(tmp_path, monkeypatch):
    """A node that is started from now on runs that release's code."""
    command = [program("git"), "archive", FIRST_RELEASE, "battlekeep", "firmware"]
    archive = subprocess.run(command, cwd=Path(__file__).parents[1], capture_output=True)
    if archive.returncode:
        unavailable("needs the git history")
    subprocess.run([program("tar"), "-x"], input=archive.stdout, cwd=tmp_path, check=True)
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(tmp_path), str(tmp_path / "firmware")]))


@pytest.mark.slow
def test_it_takes_its_wiring_and_scores_once(first_release, tmp_path):
    with closing(hub_with_board(tmp_path / "data", TABLE).start()) as hub:
        node = WiredNode("castle", hub.broker_url("castle"), tmp_path / "pi", tmp_path / "node.log")
        node.levels = {11: 0, 12: 1}
        node.start()
        try:
            until(lambda: hub.state()["nodes"]["castle"]["inputs"] == {"gate": "set", "power": "set"})
            hub.red_to_fire()
            node.drive(11, 1)
            until(hub.fallen)
            hub.restart()
            status = until(lambda: (now := hub.server.hub._roster.nodes["castle"].status) and not now.pending and now)
        finally:
            node.kill()

        assert not status.commands, "today's firmware ran"
        assert (hub.fallen(), hub.game()["points"], hub.problems()) == ({"blue-gate"}, 4, {})
        sensors = hub.get("/api/sensors")
        assert (len(sensors["events"]), sensors["dropped"], sensors["mistakes"]) == (1, 0, [])
    assert "malformed" not in (tmp_path / "node.log").read_text()
