"""Plays a scripted game without faults, and then again and again with them. See docs/reliability.md."""

import argparse
import contextlib
import random
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from faults import ledger, script
from faults.rig import Rig
from support.waiting import until


@dataclass
class Outcome:
    events: int
    lost: int
    twice: int
    faults: dict
    reference: dict
    games: list
    tracebacks: int

    @property
    def passed(self):
        return not (self.lost or self.twice or self.tracebacks) and all(game == self.reference for game in self.games)


def fault_run(folder, seed, events, kills, turns, embedded=False, backlog_limit=None):
    with Rig(folder, embedded, backlog_limit) as rig, ThreadPoolExecutor(1) as pool:
        players, calm = script.Players(rig, turns), threading.Event()
        rig.rattling.set()
        reference, events_before = players.play(), rig.events

        def recover(backlog):
            until(lambda: calm.is_set() or rig.has_recovered(backlog), script.PATIENCE_S, "delivery to recover")

        def storm():
            chance = random.Random(seed)
            while not calm.is_set():
                for _ in range(chance.randint(1, 4)):
                    if not calm.wait(chance.uniform(0.05, 1.0)):
                        rig.strike(chance)
                # Without this pause, a slow machine's backlog would only ever grow.
                recover(rig.backlog())

        storming, games = pool.submit(storm), []
        try:
            while not storming.done() and (rig.kills < kills or rig.events - events_before < events):
                games.append(players.play())
        finally:
            calm.set()
        storming.result()

        rig.rattling.clear()
        journal, before = rig.hub.data / "journal.sqlite3", None

        def drained():
            nonlocal before
            time.sleep(2)
            before, now = ledger.compare(rig.outboxes, journal), before
            return before == now and before[1] == 0

        with contextlib.suppress(AssertionError):
            until(drained, 60)
        kept, lost, twice = before
    tracebacks = sum(log.read_text().count("Traceback") for log in folder.glob("*.log"))
    return Outcome(kept - events_before, lost, twice, dict(sorted(rig.faults.items())), reference, games, tracebacks)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--events", type=int, default=10_000)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--embedded", action="store_true", help="use the hub's own broker, and not Mosquitto")
    flags = parser.parse_args()
    folder = Path(tempfile.mkdtemp(prefix="battlekeep-faults-"))
    print(f"Logs, outboxes and the journal are in {folder}", flush=True)
    outcome = fault_run(folder, flags.seed, flags.events, flags.kills, script.LONG, flags.embedded)
    same = sum(game == outcome.reference for game in outcome.games)
    print("Faults:", ", ".join(f"{fault} {count}" for fault, count in outcome.faults.items()))
    print(f"{outcome.events} events reached an outbox: {outcome.lost} lost, {outcome.twice} applied twice")
    print(f"{same} of {len(outcome.games)} games went as without faults; {outcome.tracebacks} tracebacks")
    for game in outcome.games:
        if game != outcome.reference:
            print(f"Expected {outcome.reference}\n but saw {game}")
    sys.exit(0 if outcome.passed else 1)


if __name__ == "__main__":
    main()
