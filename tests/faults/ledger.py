"""Compares the events in the nodes' outboxes with those in the journal. It reads both files with its own code."""

import contextlib
import json
import os
import sqlite3
import threading
from collections import Counter


class OutboxReader:
    """Follows an outbox like `tail -F`: a file that the node replaces is still read to its end."""

    def __init__(self, path):
        self.events = {}
        """(boot, seq) -> (input, kind)"""
        self.waiting = set()
        self._path = path
        self._file = None
        self._partial = b""
        self._reading = threading.Lock()

    def catch_up(self):
        with self._reading, contextlib.suppress(FileNotFoundError):
            replaced = self._file is None or os.fstat(self._file.fileno()).st_ino != self._path.stat().st_ino
            self._read()
            if replaced:
                self.close()
                self._file, self._partial = self._path.open("rb"), b""
                self.waiting = set()
                self._read()

    def count(self, input_name, kind):
        with self._reading:
            return Counter(self.events.values())[input_name, kind]

    def close(self):
        if self._file:
            self._file.close()

    def _read(self):
        if self._file:
            *lines, self._partial = (self._partial + self._file.read()).split(b"\n")
            for record in (json.loads(line[9:]) for line in lines if line.endswith(b"}")):
                key = record["boot"], record["seq"]
                if record["type"] == "event":
                    self.events[key] = (record["input"], record["kind"])
                    self.waiting.add(key)
                else:
                    self.waiting.discard(key)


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
