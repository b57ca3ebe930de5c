"""The hub's peak memory when a guard has flapped all night, and clients are slow or idle."""

import json
import re
import shutil
import socket
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from pathlib import Path

from benchmarks.common import WIRING, Row, ms, timed
from support.long_game import repeat_last_entries
from support.mqtt import SimpleNode
from support.shell import play_to_a_win
from support.waiting import until

EVENTS = 50_000
REAL_FLAPS = 10
READERS = 6
# Nearly as many as the hub accepts.
IDLE_CONNECTIONS = 390
PEAK_MIB = 60


def _peak_mib(hub):
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{hub.process.pid}/status").read_text())[1]) / 1024


def _peak_row(hub, what, more=""):
    peak = _peak_mib(hub)
    return Row(f"Hub's peak memory, {what}", f"{peak:.1f} MiB{more}", f"{PEAK_MIB} MiB", peak <= PEAK_MIB)


def _stop(hub):
    hub.process.terminate()
    hub.process.wait()


def _flapped(bench, name, events, is_over):
    """A stopped hub. A few flaps are really sent, and their entries are then copied."""
    hub = bench.hub(name=name)
    guard = next(name for name, spec in WIRING["castle"].items() if spec.guards)
    with closing(SimpleNode(hub.broker_url("castle"), "castle", WIRING["castle"])) as castle:
        until(lambda: hub.state()["nodes"]["castle"]["online"])
        play_to_a_win(hub) if is_over else hub.red_to_fire()
        for _ in range(REAL_FLAPS):
            castle.hit(guard), castle.set(guard)
        _stop(hub)
    shutil.rmtree(hub.data / "backups", ignore_errors=True)
    repeat_last_entries(hub.data / "journal.sqlite3", 2, events)
    return hub


def _read_slowly(hub, path):
    """Every reader takes its turn at 4 KiB, and a tap is made while all are in mid-reply. Returns one whole reply."""
    with ExitStack() as stack:
        replies = []
        for _ in range(READERS):
            reader = stack.enter_context(closing(HTTPConnection("127.0.0.1", hub.port)))
            reader.sock = socket.socket()
            reader.sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 16384)
            reader.sock.connect(("127.0.0.1", hub.port))
            reader.request("GET", path, headers={"Authorization": f"Bearer {hub.token}"})
            replies.append(reader.getresponse())
        assert [reply.status for reply in replies] == [200] * READERS
        assert hub.post("/api/actions", {"type": "undo"})[0] in (200, 409)
        whole = bytearray()
        while any(pieces := [reply.read(4096) for reply in replies]):
            whole += pieces[0]
        return whole


def long_evening(bench):
    for is_over, where in ((True, "beside a finished game"), (False, "in play")):
        hub = _flapped(bench, f"hub-{is_over}", EVENTS, is_over)
        yield Row(f"{EVENTS:,} flaps {where}: a start", ms(timed(hub.start)))
        rows = len(json.loads(_read_slowly(hub, "/api/games/1"))["log"])
        assert len(json.loads(_read_slowly(hub, "/api/export"))["games"][0]["log"]) >= rows
        what = f"{EVENTS:,} flaps {where}, {READERS} slow readers of the log and of the export"
        yield _peak_row(hub, what, f", for {rows:,} rows")
        backup = _read_slowly(hub, "/api/backup")
        yield _peak_row(hub, f"then {READERS} of the backup", f", for {len(backup) / 2**20:.1f} MiB each")
        with ExitStack() as stack:
            for _ in range(IDLE_CONNECTIONS):
                stack.enter_context(socket.create_connection(("127.0.0.1", hub.port)))
            hub.state()
            took = timed(hub.new_game)
            yield _peak_row(hub, f"then {IDLE_CONNECTIONS} idle connections", f", and a new game took {ms(took)}")
        _stop(hub)
