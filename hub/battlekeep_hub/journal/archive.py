"""Reading the history, from any thread or process, without holding up the scoring."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import cached_property
from pathlib import Path

import msgspec

from battlekeep_hub.games import KINDS, game_of
from battlekeep_hub.games.contract import Json, Summary
from battlekeep_hub.journal import schema
from battlekeep_hub.journal.migration import migrate_in_memory
from battlekeep_hub.journal.replay import CurrentGame, GameFault, game_code, newest_row, summarise
from battlekeep_hub.journal.schema import GameRow

MOST_PLAYERS = 50
TALLIES = ("games", "wins", "shots", "hits")
UNKNOWN_RESULT = Summary("unknown", None, (), 0, {})


class Archive:
    """The journal as it was at one moment."""

    def __init__(self, db: sqlite3.Connection, current: CurrentGame | None) -> None:
        self._db = db
        self._current = current

    @cached_property
    def _unstored(self) -> dict[int, tuple[str, Summary]]:
        """By game id, the kind and summary of each game whose summary is not stored yet."""
        rows = schema.games_without_summary(self._db)
        return {row.id: (row.kind, summarise(self._db, row, self._current) or UNKNOWN_RESULT) for row in rows}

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
        found = self._db.execute("SELECT * FROM games WHERE id = ?", (game_id,)).fetchone()
        if found is None:
            return None
        row = GameRow(*found)
        entries = self._db.execute(
            "SELECT id, at, source, input, entries.text, revisions.text FROM entries LEFT JOIN revisions ON entry = id"
            " WHERE id >= ? AND id < ? AND entries.text != '' ORDER BY id",
            schema.entry_range(self._db, row),
        )
        log = [
            {"id": id, "seconds": (at - row.at) / 1000, "source": source, "text": _log_text(source, *rest)}
            for id, at, source, *rest in entries
        ]
        return self._headline(row) | {"options": msgspec.json.decode(row.setup)["options"], "log": log}

    def headlines(self) -> Iterator[Json]:
        """Every game without its log, oldest first."""
        return (self._headline(GameRow(*row)) for row in self._db.execute("SELECT * FROM games ORDER BY id"))

    def kinds(self) -> list[Json]:
        """Each kind of game, with what its players entered before."""
        return [self._kind(kind) for kind in KINDS]

    def sensor_events(self, now: int, limit: int) -> list[Json]:
        """The latest sensor events, newest first, each with how it has ended."""
        rows = self._db.execute(
            "SELECT id, input, ifnull(revisions.text, latest.text)"
            " FROM (SELECT * FROM entries ORDER BY id DESC LIMIT ?) AS latest LEFT JOIN revisions ON entry = id"
            " WHERE source = 'sensor' ORDER BY id DESC LIMIT ?",
            (limit * 20, limit),
        )
        events = []
        for entry_id, stored, text in rows:
            event = msgspec.json.decode(stored)
            happened_at = event.pop("happened")
            ago_s = None if happened_at is None else (now - happened_at) / 1000
            events.append({"id": entry_id, **event, "ago_s": ago_s, "ruling": text})
        return events

    def _headline(self, row: GameRow) -> Json:
        summary: Json = msgspec.to_builtins(self._summary(row))
        del summary["remember"]
        return {"id": row.id, "kind": row.kind, "title": _title(row.kind), "started": row.started, **summary}

    def _summary(self, row: GameRow) -> Summary:
        if row.summary is None:
            return self._unstored[row.id][1]
        try:
            return msgspec.json.decode(row.summary, type=Summary)
        except msgspec.ValidationError:
            return summarise(self._db, row) or UNKNOWN_RESULT

    def _kind(self, kind: str) -> Json:
        last = self._db.execute("SELECT setup FROM games WHERE kind = ? ORDER BY id DESC LIMIT 1", (kind,)).fetchone()
        stored = self._db.execute("SELECT key, value FROM remembered WHERE kind = ?", (kind,))
        remembered = {key: msgspec.json.decode(value) for key, value in stored}
        for its_kind, summary in self._unstored.values():
            remembered |= summary.remember if its_kind == kind else {}
        setup = msgspec.json.decode(last[0]) if last else None
        return {"kind": kind, "title": _title(kind), "last": setup, "remembered": remembered}

    def _players(self) -> list[Json]:
        totals = {(kind, name): tally for kind, name, *tally in self._db.execute("SELECT * FROM players")}
        for kind, summary in self._unstored.values():
            for one in summary.players if summary.phase == "over" else ():
                key, more = (kind, one.name), (1, one.won, one.shots or 0, one.hits or 0)
                totals[key] = [a + b for a, b in zip(totals.get(key, (0, 0, 0, 0)), more, strict=True)]
        best = sorted(totals.items(), key=lambda item: (-item[1][1], -item[1][0], item[0]))[:MOST_PLAYERS]
        return [{"kind": kind, "name": name, **dict(zip(TALLIES, tally, strict=True))} for (kind, name), tally in best]


def _log_text(source: str, stored_input: str, text: str, revised: str | None) -> str:
    """A sensor's row keeps what was decided at the time, between the input's name and how it ended."""
    if source != "sensor":
        return text
    event = msgspec.json.decode(stored_input)
    return f"{event.get('input')} on {event.get('node')}: {text}" + (f" Later: {revised}" if revised else "")


def _title(kind: str) -> str:
    with suppress(GameFault), game_code():
        return game_of(kind).title if kind in KINDS else kind
    return kind


@contextmanager
def open_archive(path: Path, current: CurrentGame | None = None) -> Iterator[Archive]:
    """`current` saves replaying that game."""
    with schema.plain_errors(), closing(schema.open_to_read(path)) as db:
        db.execute("PRAGMA cache_size = -256")
        db.execute("BEGIN")
        schema.format_of(db, path)
        migrate_in_memory(db)
        newest = newest_row(db, path)
        yield Archive(db, current if current and newest and current.row.id == newest.id else None)
