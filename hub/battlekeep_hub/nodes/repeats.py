"""Tells a copy of a saved event from a new event.

A node sends each event until it is acknowledged, so a copy has the same `boot`, `seq`, `input` and `kind`. But some
boards make the same `boot` after every reset, and count from 1 again. So an event with no `clock` is new after all if
it happened over a minute after the saved one.
"""

from battlekeep_common.protocol.messages import Event
from battlekeep_hub.journal.schema import event_key
from battlekeep_hub.journal.writer import Journal

SAME_EVENT_WITHIN_MS = 60_000
RECENT_ENTRIES = 500


def is_copy(journal: Journal, node: str, event: Event, happened_at: int | None) -> bool:
    """`happened_at` is on the hub's timeline, or None if the event has no date."""
    with journal.reading() as db:
        # The range holds the keys that have a number added, since "$" follows "#". If a saved event had no date, the
        # time of its saving stands in.
        (saved_at,) = db.execute(
            "SELECT max(ifnull(json_extract(input, '$.happened'), at)) FROM entries"
            " WHERE (key = ?1 OR key > ?1 || '#' AND key < ?1 || '$')"
            " AND json_extract(input, '$.input') = ?2 AND json_extract(input, '$.kind') = ?3",
            (event_key(node, event.boot, event.seq), event.input, event.kind),
        ).fetchone()
    if saved_at is None:
        return False
    return bool(event.clock or happened_at is None or happened_at - saved_at <= SAME_EVENT_WITHIN_MS)


def recent_seqs(journal: Journal, node: str, boot: str) -> dict[str, int]:
    """Each input's highest `seq` in that boot, among the journal's latest entries."""
    with journal.reading() as db:
        rows = db.execute(
            "SELECT json_extract(input, '$.input'), max(CAST(substr(key, length(?1) + 1) AS INTEGER)) FROM entries"
            " WHERE id > (SELECT max(id) - ?2 FROM entries) AND substr(key, 1, length(?1)) = ?1 GROUP BY 1",
            (event_key(node, boot, ""), RECENT_ENTRIES),
        )
        return dict(rows)
