"""What a sensor that flaps beside a finished game costs the hub's disk."""

import time

from benchmarks.common import WIRING, Row
from support.mqtt import SimpleNode
from support.waiting import until

EVENTS = 50_000
BATCH = 200
# Longer than the rest that the hub takes between two backups, so that a second one would show.
LEAST_S = 65


def _backups_made(hub):
    """Each backup's name has its number."""
    return max((int(path.name.split("-")[1]) for path in hub.data.glob("backups/journal-*")), default=0)


def flapping_after_a_win(bench):
    hub = bench.hub()
    hub.red_to_fire()
    until(lambda: _backups_made(hub))
    # A new start has no rest to finish, so the win's backup comes at once.
    hub.kill()
    before = _backups_made(hub.start())
    castle = SimpleNode(hub.broker_url("castle"), "castle", WIRING["castle"])
    bench.callback(castle.close)
    assert hub.act(type="finish")["game"]["phase"] == "over"

    began = time.monotonic()
    while castle.seq < EVENTS:
        for number in range(BATCH):
            castle.send("castle-guard", "set" if number % 2 else "hit")
        until(lambda: len(castle.received("ack")) >= BATCH)
        castle.messages.clear()
        time.sleep(max(0, began + LEAST_S * castle.seq / EVENTS - time.monotonic()))

    made, size = _backups_made(hub) - before, (hub.data / "journal.sqlite3").stat().st_size
    result = f"{made}, of a journal that grew to {size / 2**20:.1f} MiB"
    yield Row(f"Backups for one win and {EVENTS:,} events after it", result, "1", made == 1)
