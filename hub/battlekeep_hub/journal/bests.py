"""Personal bests. They are worked out from the games' summaries, so they follow a rename or a deletion."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import suppress

import msgspec

from battlekeep_hub.games.contract import Contest, Summary
from battlekeep_hub.games.names import is_stand_in, name_key
from battlekeep_hub.journal.schema import from_json, to_json


class Best(msgspec.Struct, frozen=True):
    kind: str
    name: str
    contest: Contest
    score: int
    game: int


Summarised = tuple[int, str, Summary]
"""A game's id, kind and summary."""


def stored_summaries(db: sqlite3.Connection, kind: str, holding: str = "scores") -> Iterator[Summarised]:
    """That kind's summaries, oldest first. Only those whose JSON has the string `holding` are decoded."""
    query = "SELECT id, CAST(summary AS BLOB) FROM games WHERE kind = ? AND instr(summary, ?) ORDER BY id"
    for game_id, summary in db.execute(query, (kind, to_json(holding))):
        # One garbled summary must not hide the others.
        with suppress(msgspec.DecodeError, UnicodeError):
            yield game_id, kind, from_json(summary, Summary)


def bests(games: Iterable[Summarised]) -> dict[tuple[str, str, str], Best]:
    """By kind, contest's key and `name_key`. A score that only equals a best leaves it with the earlier game."""
    found: dict[tuple[str, str, str], Best] = {}
    for game_id, kind, summary in games:
        if not (scores := summary.scores):
            continue
        for player in summary.players:
            score, key = scores.by_side.get(player.side), (kind, scores.contest.key, name_key(player.name))
            if score is None or player.side in scores.not_for_bests or is_stand_in(player.name):
                continue
            if key not in found or scores.contest.beats(score, found[key].score):
                found[key] = Best(kind, player.name, scores.contest, score, game_id)
    return found


def earlier_best(db: sqlite3.Connection, kind: str, contest: Contest, name: str) -> int | None:
    """That player's best in the games before the current one, whose summary is never stored."""
    best = bests(stored_summaries(db, kind, contest.key)).get((kind, contest.key, name_key(name)))
    return best.score if best else None
