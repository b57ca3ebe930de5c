"""Compares the events in the nodes' outboxes with those in the journal. It reads both files with its own code."""

import contextlib
import json
import sqlite3
import threading
from collections import Counter


class OutboxReader:
    """Follows an outbox. Its newest rows stay after they are acknowledged, so looking often finds every event."""

    def __init__(self, path):
        self.events = {}
        """(boot, seq) -> (input, kind)"""
        self.waiting = set()
        self._uri = f"{path.as_uri()}?mode=ro"
        self._last_id = 0
        self._reading = threading.Lock()

    def catch_up(self):
        query = "SELECT id, boot, seq, input, kind, acknowledged FROM events WHERE id > ? OR NOT acknowledged"
        # The node may not have made its file yet.
        with self._reading, contextlib.suppress(sqlite3.OperationalError):
            with contextlib.closing(sqlite3.connect(self._uri, uri=True)) as db:
                rows = db.execute(query, [self._last_id]).fetchall()
            self.events.update({(boot, seq): (name, kind) for _, boot, seq, name, kind, _ in rows})
            self.waiting = {(boot, seq) for _, boot, seq, _, _, acknowledged in rows if not acknowledged}
            self._last_id = max([self._last_id, *(row[0] for row in rows)])

    def count(self, input_name, kind):
        with self._reading:
            return Counter(self.events.values())[input_name, kind]


def applied(journal):
    """How many events the hub applied of each (node, input, kind), and the keys that it gave them."""
    with contextlib.closing(sqlite3.connect(f"{journal.as_uri()}?mode=ro", uri=True)) as db:
        rows = db.execute("SELECT key, input FROM entries WHERE source = 'sensor'").fetchall()
    events = [json.loads(stored) for _, stored in rows]
    return Counter((event["node"], event["input"], event["kind"]) for event in events), {key for key, _ in rows}


def compare(outboxes, journal):
    """Three counts: events that reached an outbox, those missing from the journal, and duplicates in it."""
    kept = [(node, *key, *what) for node, outbox in outboxes.items() for key, what in list(outbox.events.items())]
    counts, keys = applied(journal)
    lost = sum(f"event:{node}/{boot}/{seq}" not in keys for node, boot, seq, _, _ in kept)
    # Duplicates are found by content, because the journal's index never allows a key to repeat.
    twice = (counts - Counter((node, name, kind) for node, _, _, name, kind in kept)).total()
    return len(kept), lost, twice
