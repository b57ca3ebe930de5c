"""Reading the history, from any thread or process, without holding up the scoring."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from functools import cached_property
from itertools import islice
from pathlib import Path

import msgspec

from battlekeep_hub.games import KINDS, game_of
from battlekeep_hub.games.contract import Json, Summary
from battlekeep_hub.games.names import is_stand_in, name_key, without_overrides
from battlekeep_hub.journal import bests, log, schema, sittings, standings
from battlekeep_hub.journal.migration import migrate_in_memory
from battlekeep_hub.journal.renaming import last_rename, reworded
from battlekeep_hub.journal.replay import CurrentGame, GameFault, current_row, game_code, summarise
from battlekeep_hub.journal.schema import GameRow
from battlekeep_hub.language.text import Text

MOST_PLAYERS = 50
MOST_KNOWN_PLAYERS = 12
GAMES_SEARCHED_FOR_PLAYERS = 100
GAMES_READ_AT_ONCE = 20
UNKNOWN_RESULT = Summary("unknown", None, (), 0, {})


class Archive:
    """The journal as it was at one moment."""

    def __init__(self, db: sqlite3.Connection, current: CurrentGame | None) -> None:
        self.db = db
        self._current = current

    @cached_property
    def _unstored(self) -> dict[int, tuple[str, Summary]]:
        """By game id, the kind and summary of each game whose summary is not stored yet."""
        rows = schema.games_without_summary(self.db)
        return {row.id: (row.kind, summarise(self.db, row, self._current) or UNKNOWN_RESULT) for row in rows}

    def page(self, before: int, limit: int) -> Json:
        games = list(islice(self._listed("WHERE id < ? ORDER BY id DESC", before), limit + 1))
        return {
            "games": [_headline(*game) for game in games[:limit]],
            "next": games[limit - 1][0].id if len(games) > limit else None,
            "players": self._players(),
        }

    def last_rename(self) -> Json | None:
        return last_rename(self.db)

    def lists(self, row: GameRow) -> bool:
        """Whether the history shows this game."""
        return self._began(row, self._summary(row))

    def game(self, game_id: int) -> Json | None:
        """One game, without its log."""
        row = schema.game_row(self.db, game_id)
        if row is None:
            return None
        return _headline(row, self._summary(row)) | {"options": msgspec.json.decode(row.setup)["options"]}

    def log(self, game_id: int) -> Iterator[Json]:
        """In the order of play, up to where the game is now. It ends early if the game is deleted meanwhile."""
        row = schema.game_row(self.db, game_id)
        return log.oldest_first(self.db, row) if row else iter(())

    def log_page(self, game_id: int, before: int, limit: int) -> Json:
        row = schema.game_row(self.db, game_id)
        rows = log.newest_first(self.db, row, before, limit + 1) if row else []
        return {"log": rows[:limit], "next": rows[limit - 1]["id"] if len(rows) > limit else None}

    def headlines(self) -> Iterator[Json]:
        """Every game that began, without its log, oldest first."""
        after = 0
        while found := list(islice(self._listed("WHERE id > ? ORDER BY id", after), GAMES_READ_AT_ONCE)):
            after = found[-1][0].id
            yield from (_headline(*game) for game in found)

    @contextmanager
    def let_go(self) -> Iterator[None]:
        """Stops reading during a wait, because an open read makes the hub's WAL grow. Later changes then show."""
        self.db.execute("COMMIT")
        yield
        self.db.execute("BEGIN")

    def known_players(self) -> list[str]:
        """Who has played lately, in any kind of game."""
        return self.player_names(GAMES_SEARCHED_FOR_PLAYERS)[:MOST_KNOWN_PLAYERS]

    def player_names(self, latest_games: int | None = None) -> list[str]:
        """Who is in the history, or in its latest games. Each is there once, the latest first, and no stand-in is."""
        names: dict[str, str] = {}
        for _, summary in islice(self._listed("ORDER BY id DESC"), latest_games):
            for player in summary.players:
                if not is_stand_in(player.name):
                    names.setdefault(name_key(player.name), without_overrides(player.name))
        return list(names.values())

    def personal_bests(self) -> list[bests.Best]:
        """Each player's best in each contest, the most recently set first."""
        games = [game for kind in KINDS for game in bests.stored_summaries(self.db, kind)]
        games += [(game_id, kind, summary) for game_id, (kind, summary) in self._unstored.items()]
        return sorted(bests.bests(games).values(), key=lambda best: -best.game)

    def kinds(self) -> list[Json]:
        """Each kind of game, with what its players entered before."""
        return [kind | self._entered_before(kind["kind"]) for kind in kinds_of_game()]

    def sensor_events(self, now: int, limit: int) -> list[Json]:
        """The latest sensor events, newest first, each with how it has ended."""
        rows = self.db.execute(
            "SELECT id, input, ifnull(revisions.text, latest.text), ifnull(revised_by, id)"
            " FROM (SELECT * FROM entries ORDER BY id DESC LIMIT ?) AS latest LEFT JOIN revisions ON entry = id"
            " WHERE source = 'sensor' AND latest.text != '' ORDER BY id DESC LIMIT ?",
            (limit * 20, limit),
        )
        events = []
        renamings = self._current.past.renamings if self._current else ()
        for entry_id, stored, text, written_by in rows:
            event = msgspec.json.decode(stored)
            event.pop("given", None)
            happened_at = event.pop("happened")
            ago_s = None if happened_at is None else (now - happened_at) / 1000
            ruling = reworded(schema.text_from_column(text), written_by, renamings)
            events.append({"id": entry_id, **event, "ago_s": ago_s, "ruling": ruling})
        return events

    def _listed(self, condition: str, *values: object) -> Iterator[tuple[GameRow, Summary]]:
        """The games that the history lists, with their summaries. They are read one at a time."""
        for found in self.db.execute(f"SELECT * FROM games {condition}", values):
            row = GameRow(*found)
            if self._began(row, summary := self._summary(row)):
                yield row, summary

    def _began(self, row: GameRow, summary: Summary) -> bool:
        """False for a game that never left its set-up, or that has no set-up and was replaced before its first tap."""
        if summary.turns or summary.phase not in ("setup", "playing"):
            return True
        query = "SELECT 1 FROM entries WHERE id > ? AND id < ? AND source = 'tap' AND facts IS NOT NULL LIMIT 1"
        return summary.phase == "playing" and any(
            ended_at is None or self.db.execute(query, (first, end)).fetchone()
            for first, end, ended_at in sittings.of_game(self.db, row)
        )

    def _summary(self, row: GameRow) -> Summary:
        if row.summary is not None:
            with suppress(msgspec.ValidationError):
                return schema.from_json(row.summary, Summary)
        elif row.id in self._unstored:
            return self._unstored[row.id][1]
        return summarise(self.db, row) or UNKNOWN_RESULT

    def _entered_before(self, kind: str) -> Json:
        last = self.db.execute("SELECT setup FROM games WHERE kind = ? ORDER BY id DESC LIMIT 1", (kind,)).fetchone()
        stored = self.db.execute("SELECT key, value FROM remembered WHERE kind = ?", (kind,))
        remembered = {key: msgspec.json.decode(value) for key, value in stored}
        for its_kind, summary in self._unstored.values():
            remembered |= summary.remember if its_kind == kind else {}
        setup = msgspec.json.decode(last[0]) if last else None
        return {"last": setup, "remembered": remembered}

    def _players(self) -> list[Json]:
        totals = standings.stored(self.db)
        for kind, summary in self._unstored.values():
            standings.add(totals, kind, summary)
        best = sorted(totals.values(), key=lambda one: (-one.wins, -one.games, one.kind, one.name))
        return [msgspec.structs.asdict(one) for one in best[:MOST_PLAYERS]]


def kinds_of_game() -> list[Json]:
    return [{"kind": kind, "title": _title(kind)} for kind in KINDS]


def _headline(row: GameRow, summary: Summary) -> Json:
    shown: Json = msgspec.to_builtins(summary, builtin_types=[Text])
    del shown["remember"]
    setup = msgspec.json.decode(row.setup)
    # A game that came with no `now` has no `day` stored. The hub's own time zone is the best guess then.
    shown["day"] = setup.get("day") or datetime.fromisoformat(row.started).astimezone().date().isoformat()
    shown["mode"] = shown.get("mode") or _mode_from_options(row.kind, setup["options"])
    if setup.get("playset"):
        shown["sides"] = setup["playset"]["sides"]
    return {"id": row.id, "kind": row.kind, "title": _title(row.kind), "started": row.started, **shown}


def _mode_from_options(kind: str, options: Json) -> str | None:
    """For a summary of format 1 or 2, which has no `mode`."""
    if kind == "castle-combat":
        return "free-fire" if options.get("free_fire") else "turns"
    return options.get("mode")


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
        row = current_row(db, path)
        yield Archive(db, current if current and current.row == row else None)
