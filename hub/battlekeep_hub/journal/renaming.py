"""A player's new name, in a game's setup and summary, and in the sentences that were written before it."""

import re
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any

import msgspec

from battlekeep_hub.games.contract import Json
from battlekeep_hub.games.names import name_key
from battlekeep_hub.journal import standings
from battlekeep_hub.journal.schema import GameRow, to_json

# A name that is also a number, or a word of the games' own sentences, is replaced only before "'s".
_ALSO_A_WORD = re.compile(r"\d+|(?i:a|he|it|no|so|the)")


class Renaming(msgspec.Struct, frozen=True):
    """A row of `renamings`: the entry that renamed somebody in a game, and each player's name before and after it."""

    entry: int
    names: dict[str, str]

    def reword(self, text: str) -> str:
        # Names that stay are matched too, and longer names first, so that renaming Sam leaves Big Sam alone.
        names = {new: new for new in self.names.values()} | self.names
        either = "|".join(
            re.escape(name) + ("(?='s)" if _ALSO_A_WORD.fullmatch(name) else "")
            for name in sorted(names, key=len, reverse=True)
        )
        # In "Mia's General" the second word is a figure. In "It's General's turn" it is a player.
        pattern = rf"(?<![\w'])(?:(?<!'s )|(?=(?:{either})'s))(?:{either})(?!\w)"
        return re.sub(pattern, lambda found: names[found[0]], text)


def reworded(text: str, written_by: int, renamings: Sequence[Renaming]) -> str:
    """What an entry wrote, with today's names. The stored text is never changed."""
    for renaming in renamings:
        if renaming.entry > written_by:
            text = renaming.reword(text)
    return text


def renamings_of(db: sqlite3.Connection, game_id: int) -> list[Renaming]:
    rows = db.execute("SELECT entry, names FROM renamings WHERE game = ? ORDER BY entry", (game_id,))
    return [Renaming(entry, msgspec.json.decode(names, type=dict[str, str])) for entry, names in rows]


class RenamedGame(msgspec.Struct, frozen=True):
    row: GameRow
    renaming: Renaming


def renamed_games(db: sqlite3.Connection, old: str, new: str, entry_id: int) -> list[RenamedGame] | None:
    """Each game that changes if both names, in any spelling, become `new`. None if no game has the old name."""
    keys, found, changed = (name_key(old), name_key(new)), False, []
    for row in (GameRow(*row) for row in db.execute("SELECT * FROM games ORDER BY id")):
        setup = msgspec.json.decode(row.setup)
        before = [holder[at] for holder, at in _places_of_names(setup)]
        found = found or any(name_key(name) == keys[0] for name in before)
        names = {name: new if name_key(name) in keys else name for name in before}
        if any(was != now for was, now in names.items()):
            row = msgspec.structs.replace(row, setup=_with_names(setup, names))
            with suppress(msgspec.DecodeError):
                row = msgspec.structs.replace(row, summary=_with_names(msgspec.json.decode(row.summary or ""), names))
            changed.append(RenamedGame(row, Renaming(entry_id, names)))
    return changed if found else None


def store(db: sqlite3.Connection, games: Iterable[RenamedGame]) -> None:
    for game in games:
        row, renaming = game.row, game.renaming
        db.execute("UPDATE games SET setup = ?, summary = ? WHERE id = ?", (row.setup, row.summary, row.id))
        db.execute("INSERT INTO renamings VALUES (?, ?, ?)", (row.id, renaming.entry, to_json(renaming.names)))
        for old, new in renaming.names.items():
            # What is remembered under a player's name follows him, unless that is also the name of a wrestler.
            if to_json(old) not in row.setup:
                db.execute("UPDATE OR IGNORE remembered SET key = ? WHERE kind = ? AND key = ?", (new, row.kind, old))
    standings.count_again(db)


def _with_names(stored: Json, names: dict[str, str]) -> str:
    for holder, at in _places_of_names(stored):
        holder[at] = names.get(holder[at], holder[at])
    return to_json(stored)


def _places_of_names(stored: Json) -> Iterator[tuple[Any, Any]]:
    """Where a setup or a summary keeps its names. `players` is a list or an object, of names or of `{"name": …}`."""
    players = stored.get("players") or []
    for at in players if isinstance(players, dict) else range(len(players)):
        if isinstance(players[at], str):
            yield players, at
        elif isinstance(players[at], dict) and "name" in players[at]:
            yield players[at], "name"
