"""The cost of a long history or a long game."""

import os
import shutil
import sqlite3
import time
from collections import defaultdict
from contextlib import closing

from benchmarks.common import VOLLEY, Row, Shooter, ms, p50, timed
from support.tools import listening
from support.waiting import until

ROUNDS = 15
USUAL_TURNS = 40


def _play(hub, broker, turns):
    """Each turn has a roll, two misses, two steps, and the tilt of the walker who takes them."""
    with closing(Shooter(hub, broker.url)) as shooter:
        hub.new_game()
        hub.act(type="start")
        for turn in range(turns):
            army, node = (("red", shooter.siege), ("blue", shooter.castle))[turn % 2]
            hub.act(type="roll", army=army, dice=[2, 3])
            for _ in range(2):
                hub.act(type="miss")
            node.send(f"{army}-walker-1", "hit")
            node.set(f"{army}-walker-1")
            for direction in ("forward", "back"):
                hub.act(type="step", figure=f"{army}-walker-1", direction=direction)


def _repeat_first_game(journal, games):
    """Playing them all would take a Pi hours, so copy the first game's rows to before it."""
    with closing(sqlite3.connect(journal)) as db, db:
        (size,) = db.execute("SELECT first_entry - 1 FROM games WHERE id = 2").fetchone()
        db.execute("UPDATE entries SET id = -id")
        db.execute("UPDATE games SET id = -id")
        db.execute("DELETE FROM sittings")
        db.execute("DELETE FROM revisions")
        for copy in range(games):
            rows = "FROM entries WHERE id BETWEEN ? AND -1 ORDER BY id DESC"
            db.execute(
                f"INSERT INTO entries SELECT ? - id, key || ?, at, source, input, facts, text {rows}",
                (copy * size, f"/{copy}", -size),
            )
            db.execute(
                "INSERT INTO games SELECT ?, kind, started, at, setup, ?, summary FROM games WHERE id = -1",
                (copy + 1, copy * size + 1),
            )
        db.execute("DELETE FROM entries WHERE id < 0")
        db.execute("DELETE FROM games WHERE id < 0")
        db.execute("INSERT INTO sittings SELECT first_entry, id FROM games")


def _prepare(bench, broker, name, games, turns):
    hub = bench.hub("--broker", broker.url, name=name)
    _play(hub, broker, USUAL_TURNS)
    hub.new_game()
    _stop(hub)
    _repeat_first_game(hub.data / "journal.sqlite3", games)
    shutil.rmtree(hub.data / "backups")
    (hub.data / "witness").unlink()
    _play(hub.start(), broker, turns)
    until(lambda: list(hub.data.glob("backups/journal-*")), 600)
    _stop(hub)
    return hub


def _stop(hub):
    hub.process.terminate()
    hub.process.wait()


def _start(hub):
    hub.spawn()
    while not listening(hub.port):
        time.sleep(0.002)
    assert hub.game()["phase"] == "playing"


def _round(hub, broker, samples):
    samples["a start"].append(timed(_start, hub))
    with closing(Shooter(hub, broker.url)) as shooter:
        shooter.catch_up(hub.act(type="roll", army="red", dice=[3, 3]))
        samples["a hit"] += [timed(shooter.shoot, target) for target in VOLLEY]
        samples["an undo"] += [timed(lambda: hub.act(type="undo")) for _ in VOLLEY]
        samples["a history page"] += [timed(hub.get, "/api/games") for _ in VOLLEY]
    _stop(hub)


def long_history(bench):
    broker = bench.mosquitto()
    tables = {
        # A page shows 20 games, so the fresh table has a full one too.
        "fresh": (20, USUAL_TURNS),
        "1,000 games": (1000, USUAL_TURNS),
        "A game of 400 turns": (20, 10 * USUAL_TURNS),
    }
    hubs = {
        name: _prepare(bench, broker, f"hub-{games}-{turns}", games, turns) for name, (games, turns) in tables.items()
    }
    samples = {name: defaultdict(list) for name in tables}
    for hub in hubs.values():
        shutil.copy(hub.data / "journal.sqlite3", hub.data / "prepared")
    for _ in range(ROUNDS):
        for name, hub in hubs.items():
            shutil.copy(hub.data / "prepared", hub.data / "journal.sqlite3")
            (hub.data / "witness").unlink()
            os.sync()
            _round(hub, broker, samples[name])
    fresh = samples.pop("fresh")
    for name, measured in samples.items():
        for what, times in measured.items():
            ratio = p50(times) / p50(fresh[what])
            yield Row(f"{name}: {what}", f"{ms(p50(times))}, {ratio:.2f}× a fresh table's")
