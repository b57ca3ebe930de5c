"""A player's new name, in a game's setup and summary, and in the sentences that were written before it.

Each game that a rename changes gets a row in `renamings`. The rename itself gets one in `renames`, for undoing it.
"""

import re
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import cycle
from typing import Any

import msgspec
from msgspec.structs import replace

from battlekeep_hub.games.contract import Json
from battlekeep_hub.games.names import name_key
from battlekeep_hub.journal import standings
from battlekeep_hub.journal.schema import GameRow, to_json
from battlekeep_hub.language.text import Text

# A name that is also a number, or a word of the games' own sentences, is replaced only before "'s".
_ALSO_A_WORD = re.compile(r"\d+|(?i:a|he|it|no|so|the)")


class Renaming(msgspec.Struct, frozen=True):
    """A row of `renamings`: the entry that renamed somebody in a game, and each player's name before and after it."""

    entry: int
    names: dict[str, str]
    since: int = 0
    """Only what was written after this entry is reworded."""

    def undone_by(self, entry: int) -> "Renaming":
        """What takes this one's place once it is undone. It rewords only what was written in between."""
        back = {now: were[0] for now, were in self.former_names().items() if len(were) == 1}
        return Renaming(entry, {now: back.get(now, now) for now in self.names.values()}, since=self.entry)

    def former_names(self) -> dict[str, list[str]]:
        """A name can have several, because format 2 could merge two players of one game."""
        return {now: [was for was in self.names if self.names[was] == now] for now in self.names.values()}

    def reword(self, text: str) -> str:
        """In a Text only the values can be names. In a plain string, such as an old log's, any word can."""
        if isinstance(text, Text):
            return text.with_values(lambda value: self.reword(value) if isinstance(value, str) else value)
        if text in self.names:
            return self.names[text]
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
        if renaming.since < written_by < renaming.entry:
            text = renaming.reword(text)
    return text


def renamings_of(db: sqlite3.Connection, game_id: int) -> list[Renaming]:
    """In the order in which they apply."""
    found = []
    query = "SELECT entry, names, undone_by FROM renamings LEFT JOIN renames USING (entry) WHERE game = ?"
    for entry, names, undone_by in db.execute(query, (game_id,)):
        renaming = Renaming(entry, msgspec.json.decode(names, type=dict[str, str]))
        found.append(renaming.undone_by(undone_by) if undone_by else renaming)
    return sorted(found, key=lambda renaming: renaming.entry)


def names_ever_used(db: sqlite3.Connection) -> set[str]:
    """Every player's name in the journal, and those from before a rename."""
    names = {name for (stored,) in db.execute("SELECT names FROM renamings") for name in msgspec.json.decode(stored)}
    for (setup,) in db.execute("SELECT setup FROM games"):
        names.update(holder[at] for holder, at in _places_of_names(msgspec.json.decode(setup)))
    return names


class RenamedGame(msgspec.Struct, frozen=True):
    row: GameRow
    renaming: Renaming


def renamed_games(db: sqlite3.Connection, old: str, new: str, entry_id: int) -> list[RenamedGame] | None:
    """Each game that changes if both names, in any spelling, become `new`. None if no game has the old name."""
    keys, found, changed = (name_key(old), name_key(new)), False, []
    for row in (GameRow(*row) for row in db.execute("SELECT * FROM games ORDER BY id")):
        before = [holder[at] for holder, at in _places_of_names(msgspec.json.decode(row.setup))]
        found = found or any(name_key(name) == keys[0] for name in before)
        names = {name: new if name_key(name) in keys else name for name in before}
        if any(was != now for was, now in names.items()):
            renamed = _with_names(row, {was: [now] for was, now in names.items()})
            changed.append(RenamedGame(renamed, Renaming(entry_id, names)))
    return changed if found else None


def store_rename(db: sqlite3.Connection, games: Sequence[RenamedGame]) -> None:
    _store(db, games)
    moved_keys = []
    for game in games:
        names = to_json(game.renaming.names)
        db.execute("INSERT INTO renamings VALUES (?, ?, ?)", (game.row.id, game.renaming.entry, names))
        for old, new in game.renaming.names.items():
            # A card that is remembered under a player's name follows him, unless a wrestler has that name too.
            if to_json(old) not in game.row.setup and _move_remembered(db, game.row.kind, old, new):
                moved_keys.append((game.row.kind, old, new))
    db.execute("INSERT INTO renames VALUES (?, ?, NULL)", (games[0].renaming.entry, to_json(moved_keys)))


def last_rename(db: sqlite3.Connection) -> Json | None:
    """The `id`, `from` and `to` of the latest rename that is not undone, and whose games are not all deleted."""
    found = db.execute(
        "SELECT id, input FROM renames JOIN entries ON id = entry"
        " WHERE undone_by IS NULL AND entry IN (SELECT entry FROM renamings) ORDER BY entry DESC LIMIT 1"
    ).fetchone()
    if not found:
        return None
    asked = msgspec.json.decode(found[1])
    return {"id": found[0], "from": asked["from"], "to": asked["to"]}


def games_before(db: sqlite3.Connection, rename_id: int, entry_id: int) -> list[RenamedGame]:
    """Each game that this rename changed, with the names that it had before."""
    games = []
    query = "SELECT names, games.* FROM renamings JOIN games ON id = game WHERE entry = ?"
    for names, *row in db.execute(query, (rename_id,)):
        renaming = Renaming(rename_id, msgspec.json.decode(names))
        games.append(RenamedGame(_with_names(GameRow(*row), renaming.former_names()), renaming.undone_by(entry_id)))
    return games


def store_undo(db: sqlite3.Connection, rename_id: int, entry_id: int, games: Sequence[RenamedGame]) -> None:
    _store(db, games)
    (moved_keys,) = db.execute("SELECT moved_keys FROM renames WHERE entry = ?", (rename_id,)).fetchone()
    for kind, old, new in msgspec.json.decode(moved_keys):
        _move_remembered(db, kind, new, old)
    db.execute("UPDATE renames SET undone_by = ? WHERE entry = ?", (entry_id, rename_id))


def _store(db: sqlite3.Connection, games: Sequence[RenamedGame]) -> None:
    rows = [(game.row.setup, game.row.summary, game.row.id) for game in games]
    db.executemany("UPDATE games SET setup = ?, summary = ? WHERE id = ?", rows)
    standings.count_again(db)


def _move_remembered(db: sqlite3.Connection, kind: str, old: str, new: str) -> bool:
    """False if nothing is remembered under `old`, or something already is under `new`."""
    query = "UPDATE OR IGNORE remembered SET key = ? WHERE kind = ? AND key = ?"
    return db.execute(query, (new, kind, old)).rowcount > 0


def _with_names(row: GameRow, new_names: dict[str, list[str]]) -> GameRow:
    """Replaces each name in the setup and the summary. Players who share a name take its new ones in turn."""

    def renamed(stored: str) -> str:
        decoded, turns = msgspec.json.decode(stored), {name: cycle(new) for name, new in new_names.items()}
        for holder, at in _places_of_names(decoded):
            if holder[at] in turns:
                holder[at] = next(turns[holder[at]])
        return to_json(decoded)

    row = replace(row, setup=renamed(row.setup))
    # The current game has no summary yet, and a garbled one must not block the rename.
    with suppress(msgspec.DecodeError):
        row = replace(row, summary=renamed(row.summary or ""))
    return row


def _places_of_names(stored: Json) -> Iterator[tuple[Any, Any]]:
    """Where a setup or a summary keeps its names. `players` is a list or an object, of names or of `{"name": …}`."""
    players = stored.get("players") or []
    for at in players if isinstance(players, dict) else range(len(players)):
        if isinstance(players[at], str):
            yield players, at
        elif isinstance(players[at], dict) and "name" in players[at]:
            yield players[at], "name"
