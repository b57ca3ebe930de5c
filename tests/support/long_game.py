"""A game of any length, made by copying entries, since sending them one by one takes minutes."""

import sqlite3
from contextlib import closing


def repeat_last_entries(journal, last, total):
    """With the hub stopped, copy the `last` entries until the journal has `total`, each 0.35 s after the one before."""
    with closing(sqlite3.connect(journal)) as db, db:
        rows = db.execute("SELECT * FROM entries ORDER BY id DESC LIMIT ?", (last,)).fetchall()[::-1]
        end, _, end_at, *_ = rows[-1]
        db.executemany(
            "INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?)",
            (
                (end + 1 + n, f"{rows[n % last][1]}/{n}", end_at + 350 * (n + 1), *rows[n % last][3:])
                for n in range(total - end)
            ),
        )
