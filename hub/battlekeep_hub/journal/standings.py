"""Each player's totals in each kind of game. They are kept as games end, so a page never reads the whole history."""

import sqlite3
from collections.abc import Iterable
from contextlib import suppress

import msgspec

from battlekeep_hub.games.contract import Summary
from battlekeep_hub.games.names import is_stand_in, name_key
from battlekeep_hub.journal.schema import from_json


class Standing(msgspec.Struct):
    """`name` is spelt as in the player's first finished game of that kind."""

    kind: str
    name: str
    games: int = 0
    wins: int = 0
    shots: int = 0
    hits: int = 0


Standings = dict[tuple[str, str], Standing]
"""By kind of game and `name_key`."""


def stored(db: sqlite3.Connection) -> Standings:
    """The totals of the games that have a stored summary."""
    return {(kind, key): Standing(kind, *rest) for key, kind, *rest in db.execute("SELECT * FROM standings")}


def add(standings: Standings, kind: str, summary: Summary) -> Iterable[tuple[str, str]]:
    """Count a game, if it is finished, and return whose totals changed. One name on several sides has one game."""
    won: dict[tuple[str, str], bool] = {}
    for result in summary.players if summary.phase == "over" else ():
        if not is_stand_in(result.name):
            who = kind, name_key(result.name)
            standing = standings.setdefault(who, Standing(kind, result.name))
            standing.shots += result.shots or 0
            standing.hits += result.hits or 0
            won[who] = won.get(who, False) or result.won
    for who, has_won in won.items():
        standings[who].games += 1
        standings[who].wins += has_won
    return won.keys()


def store_game(db: sqlite3.Connection, kind: str, summary: Summary) -> None:
    standings = stored(db)
    _store(db, {who: standings[who] for who in add(standings, kind, summary)})


def count_again(db: sqlite3.Connection) -> None:
    """Work the totals out afresh from the stored summaries."""
    standings: Standings = {}
    query = "SELECT kind, CAST(summary AS BLOB) FROM games WHERE summary IS NOT NULL ORDER BY id"
    for kind, summary in db.execute(query):
        # One garbled summary must not block a migration, or a change to other games.
        with suppress(msgspec.DecodeError, UnicodeError):
            add(standings, kind, from_json(summary, Summary))
    db.execute("DELETE FROM standings")
    _store(db, standings)


def _store(db: sqlite3.Connection, standings: Standings) -> None:
    rows = [(key, *msgspec.structs.astuple(standing)) for (_, key), standing in standings.items()]
    db.executemany("INSERT OR REPLACE INTO standings VALUES (?, ?, ?, ?, ?, ?, ?)", rows)
