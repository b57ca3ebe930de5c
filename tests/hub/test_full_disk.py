"""On a real, small file system."""

import contextlib
import subprocess
import sys

import pytest

from support.mqtt import SimpleNode
from support.processes import HubProcess, run
from support.tools import program, unavailable
from support.waiting import until


class Disk:
    def __init__(self, folder):
        self.folder = folder

    def mount(self, options):
        command = [program("mount"), "-t", "tmpfs", "-o", options, "tmpfs", self.folder]
        if subprocess.run(command, capture_output=True).returncode:
            unavailable("needs the right to mount a tmpfs")

    def fill(self):
        with contextlib.suppress(OSError), (self.folder / "filler").open("wb", buffering=0) as file:
            while True:
                file.write(bytes(4096))

    def make_room(self):
        (self.folder / "filler").unlink()


@pytest.fixture
def disk(tmp_path):
    (tmp_path / "disk").mkdir()
    disk = Disk(tmp_path / "disk")
    disk.mount("size=4m")
    yield disk
    subprocess.run(["umount", "--lazy", disk.folder], check=True)


@pytest.fixture
def hub(disk, tmp_path):
    hub = HubProcess(disk.folder / "data", log=tmp_path / "hub.log").start()
    hub.red_to_fire()
    until(lambda: list(hub.data.glob("backups/journal-*")))
    yield hub
    hub.kill()
    assert "Traceback" not in hub.log.read_text()


def use_up_the_wal(hub):
    """A full disk still takes what fits in the part of the WAL that is being reused."""
    moves = ({"type": "place", "figure": "red-walker-1", "space": 1 + n % 2} for n in range(200))
    assert any(hub.post("/api/actions", move)[0] == 503 for move in moves)


def refuses_a_hit(hub):
    use_up_the_wal(hub)
    status, answer = hub.post("/api/actions", {"type": "hit", "figures": ["blue-tower-1"]})
    assert (status, answer["error"]["code"]) == (503, "not-saved")
    assert (hub.fallen(), hub.game()["points"]) == (set(), 5)
    return answer["error"]["message"]


def test_on_a_full_disk_nothing_is_scored_or_acknowledged_until_there_is_room(hub, disk):
    castle = SimpleNode(hub.broker_url("castle"), "castle", (), heartbeat=False)
    disk.fill()
    use_up_the_wal(hub)

    castle.send("gate", "hit")
    assert "disk is full" in until(lambda: hub.problems().get("not-saved"))
    refuses_a_hit(hub)
    assert castle.received("ack") == []

    disk.make_room()
    until(lambda: hub.problems() == {})
    castle.hit("gate", seq=1)
    castle.close()
    hub.kill()

    assert (hub.start().fallen(), hub.game()["points"]) == ({"blue-gate"}, 4)


@pytest.mark.parametrize("stop", ["kill", "terminate"])
@pytest.mark.parametrize("trouble", ["full", "read-only"])
@pytest.mark.slow
def test_the_hub_starts_on_a_disk_that_takes_no_writes_and_shows_the_game(hub, disk, stop, trouble):
    version = hub.state()["version"]
    getattr(hub.process, stop)()
    hub.process.wait()
    disk.fill() if trouble == "full" else disk.mount("remount,ro")

    assert hub.start().state()["version"] > version
    assert trouble in refuses_a_hit(hub)
    assert trouble in hub.problems()["not-saved"]
    assert len(hub.get("/api/games")["games"]) == 1
    assert "castle-combat" in run("export", "--data", hub.data).stdout

    disk.make_room() if trouble == "full" else disk.mount("remount,rw")
    assert hub.act(type="hit", figures=["blue-tower-1"])["game"]["points"] == 4
    assert hub.problems() == {}


FAILING_SYNC = """
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>
int fdatasync(int fd) { return access(getenv("SYNC_FAILS_IF"), F_OK) ? 0 : (errno = EIO, -1); }
int fsync(int fd) { return fdatasync(fd); }
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs LD_PRELOAD")
@pytest.mark.slow
def test_a_hit_whose_sync_failed_is_scored_when_it_comes_again(hub_process, tmp_path):
    hub, library, failing = hub_process, tmp_path / "sync.so", tmp_path / "failing"
    subprocess.run(
        [program("cc"), "-shared", "-fPIC", "-xc", "-o", library, "-"], input=FAILING_SYNC.encode(), check=True
    )
    hub.kill()
    hub.environment = {"LD_PRELOAD": str(library), "SYNC_FAILS_IF": str(failing)}
    hub.start().red_to_fire()
    castle = SimpleNode(hub.broker_url("castle"), "castle", (), heartbeat=False)

    failing.touch()
    castle.send("gate", "hit")
    until(lambda: hub.problems().get("not-saved"))
    failing.unlink()
    until(lambda: hub.problems() == {})
    castle.hit("gate", seq=1)
    castle.close()

    assert (hub.fallen(), hub.act(type="miss")["game"]["points"]) == ({"blue-gate"}, 3)
