"""Reading the history, from any thread or process, without holding up the scoring."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path

import msgspec

from battlekeep_hub.games import KINDS, game_of
from battlekeep_hub.games.contract import Json, Summary
from battlekeep_hub.journal import schema
from battlekeep_hub.journal.replay import Playing, UnknownKind, replay_newest
from battlekeep_hub.journal.schema import GameRow

LAST_ID = 2**63 - 1
MOST_PLAYERS = 50
TALLIES = ("games", "wins", "shots", "hits")


class Archive:
    """The journal as of one moment. `playing` is its newest game, whose summary is not stored yet."""

    def __init__(self, db: sqlite3.Connection, playing: Playing | None) -> None:
        self._db = db
        self._playing = playing

    @cached_property
    def _live(self) -> Summary | None:
        return self._playing.summary() if self._playing else None

    def page(self, before: int, limit: int) -> Json:
        rows = self._db.execute("SELECT * FROM games WHERE id < ? ORDER BY id DESC LIMIT ?", (before, limit + 1))
        games = [GameRow(*row) for row in rows]
        return {
            "games": [self._headline(row) for row in games[:limit]],
            "next": games[limit - 1].id if len(games) > limit else None,
            "players": self._players(),
        }

    def game(self, game_id: int) -> Json | None:
        """One game with its log."""
        rows = [
            GameRow(*row)
            for row in self._db.execute("SELECT * FROM games WHERE id >= ? ORDER BY id LIMIT 2", (game_id,))
        ]
        if not rows or rows[0].id != game_id:
            return None
        row, end = rows[0], rows[1].first_entry if len(rows) > 1 else LAST_ID
        entries = self._db.execute(
            "SELECT id, at, source, text FROM entries WHERE id >= ? AND id < ? AND text != '' ORDER BY id",
            (row.first_entry, end),
        )
        log = [{"id": id, "seconds": (at - row.at) / 1000, "source": by, "text": text} for id, at, by, text in entries]
        return self._headline(row) | {"options": msgspec.json.decode(row.setup)["options"], "log": log}

    def headlines(self) -> Iterator[Json]:
        """Every game without its log, oldest first."""
        return (self._headline(GameRow(*row)) for row in self._db.execute("SELECT * FROM games ORDER BY id"))

    def kinds(self) -> list[Json]:
        """Each kind of game, with what its players entered before."""
        return [self._kind(kind) for kind in KINDS]

    def rulings(self, now: int, limit: int) -> list[Json]:
        """The latest sensor events, newest first."""
        rows = self._db.execute(
            "SELECT id, input, text FROM (SELECT * FROM entries ORDER BY id DESC LIMIT ?)"
            " WHERE source = 'sensor' ORDER BY id DESC LIMIT ?",
            (limit * 20, limit),
        )
        rulings = []
        for entry_id, stored, text in rows:
            event = msgspec.json.decode(stored)
            happened = event.pop("happened")
            ago = None if happened is None else (now - happened) / 1000
            rulings.append({"id": entry_id, **event, "ago_s": ago, "ruling": text})
        return rulings

    def _headline(self, row: GameRow) -> Json:
        live = self._live if self._playing and self._playing.row.id == row.id else None
        summary: Json = msgspec.to_builtins(live or msgspec.json.decode(row.summary or "", type=Summary))
        del summary["remember"]
        title = game_of(row.kind).title if row.kind in KINDS else row.kind
        return {"id": row.id, "kind": row.kind, "title": title, "started": row.started, **summary}

    def _current(self, kind: str) -> Summary | None:
        return self._live if self._playing and self._playing.row.kind == kind else None

    def _kind(self, kind: str) -> Json:
        last = self._db.execute("SELECT setup FROM games WHERE kind = ? ORDER BY id DESC LIMIT 1", (kind,)).fetchone()
        stored = self._db.execute("SELECT key, value FROM remembered WHERE kind = ?", (kind,))
        remembered = {key: msgspec.json.decode(value) for key, value in stored}
        if current := self._current(kind):
            remembered |= current.remember
        setup = msgspec.json.decode(last[0]) if last else None
        return {"kind": kind, "title": game_of(kind).title, "last": setup, "remembered": remembered}

    def _players(self) -> list[Json]:
        totals = {(kind, name): tally for kind, name, *tally in self._db.execute("SELECT * FROM players")}
        if self._playing and (summary := self._live) and summary.phase == "over":
            for one in summary.players:
                key, more = (self._playing.row.kind, one.name), (1, one.won, one.shots or 0, one.hits or 0)
                totals[key] = [a + b for a, b in zip(totals.get(key, (0, 0, 0, 0)), more, strict=True)]
        best = sorted(totals.items(), key=lambda item: (-item[1][1], -item[1][0], item[0]))[:MOST_PLAYERS]
        return [{"kind": kind, "name": name, **dict(zip(TALLIES, tally, strict=True))} for (kind, name), tally in best]


@contextmanager
def open_archive(path: Path, playing: Playing | None = None) -> Iterator[Archive]:
    """`playing` saves replaying the newest game, if it still is the newest."""
    try:
        with schema.plain_errors(), closing(schema.open_to_read(path)) as db:
            db.execute("PRAGMA cache_size = -256")
            db.execute("BEGIN")
            schema.format_of(db, path)
            (newest,) = db.execute("SELECT max(id) FROM games").fetchone()
            yield Archive(db, playing if playing and playing.row.id == newest else replay_newest(db))
    except UnknownKind:
        raise schema.too_new(path) from None
