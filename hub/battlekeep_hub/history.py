"""What a paired screen may change in the history: rename a player or undo that, delete a game, or reopen one."""

import sqlite3
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from battlekeep_hub.games.contract import Input, Json, Malformed, Refusal, SensorLevels, Tap
from battlekeep_hub.games.names import is_stand_in, name_key
from battlekeep_hub.games.requests import Action, Undo, player_name, read_action
from battlekeep_hub.journal import renaming, schema, sittings
from battlekeep_hub.journal.archive import Archive
from battlekeep_hub.journal.renaming import RenamedGame
from battlekeep_hub.journal.replay import CurrentGame, GameFault
from battlekeep_hub.journal.schema import GameRow
from battlekeep_hub.journal.writer import Edit, delete_game
from battlekeep_hub.language.text import tr


class Rename(Action, frozen=True):
    old: str = msgspec.field(name="from")
    new: str = msgspec.field(name="to")


class Delete(Action, frozen=True):
    game: int


class Reopen(Action, frozen=True):
    game: int


class NoSuchGame(Exception):
    pass


class HistoryEdit(msgspec.Struct, frozen=True):
    """The last rename, undo or deletion. It is in the state, so that an open History page knows to fetch again."""

    id: int
    deleted: int | None

    @classmethod
    def of(cls, entry: schema.Entry) -> "HistoryEdit":
        return cls(entry.id, msgspec.json.decode(entry.input).get("game"))

    @classmethod
    def load(cls, stored: str) -> "HistoryEdit | None":
        with suppress(msgspec.MsgspecError):
            return msgspec.json.decode(stored, type=cls)
        return None


class Outcome(NamedTuple):
    """What must be saved, and the current game as it will be then."""

    game: CurrentGame | None
    edit: Edit | None = None
    reopens: bool = False
    facts: str | None = None
    text: str = ""
    given: Sequence[Input] = ()
    """What a reopened game was told."""


def decide(db: sqlite3.Connection, request: Json, game: CurrentGame | None, levels: SensorLevels) -> Outcome | None:
    """Only reads. `levels` also gives the id and time of the entry. None if there is nothing to change."""
    match read_action(request, {"rename": Rename, "delete": Delete, "reopen": Reopen, "undo": Undo}):
        case Rename(old, new):
            return _rename(db, player_name(old, ""), player_name(new, ""), game, levels.id)
        case Undo() as undo:
            return _undo_rename(db, undo, game, levels.id)
        case Delete(game_id):
            if (row := find_game(db, game_id)) == sittings.current_row(db):
                raise Refusal("current-game", tr("That is the current game. Start a new one, and then delete it."))
            return Outcome(game, partial(delete_game, row=row))
        case Reopen(game_id):
            return _reopen(db, find_game(db, game_id), game, levels)
    return None


def find_game(db: sqlite3.Connection, game_id: int) -> GameRow:
    if 0 < game_id <= schema.LAST_ID and (row := schema.game_row(db, game_id)):
        return row
    raise NoSuchGame(tr("There is no game {number}.", number=game_id))


def _rename(db: sqlite3.Connection, old: str, new: str, game: CurrentGame | None, entry_id: int) -> Outcome | None:
    if not old or not new:
        raise Malformed(tr("A name cannot be empty."), "empty-name")
    if is_stand_in(new):
        raise Refusal(
            "stand-in-name",
            tr("{new} stands for a player with no name, and has no record. Choose another name.", new=new),
        )
    renamed = renaming.renamed_games(db, old, new, entry_id)
    if renamed is None:
        raise Refusal("no-such-player", tr("Nobody in the history is called {old}.", old=old))
    if not renamed:
        return None
    archive, both = Archive(db, game), {name_key(old), name_key(new)}
    for each in renamed:
        has_both = len(both) == 2 and both <= {name_key(name) for name in each.renaming.names}
        # A game that was left in its set-up is not in the history, so nobody could delete it to allow the merge.
        if has_both and ((game and game.row.id == each.row.id) or archive.lists(each.row)):
            raise Refusal(
                "played-each-other",
                tr("{old} and {new} have played each other, so they are two players.", old=old, new=new),
            )
    return Outcome(_with_new_names(db, game, renamed), partial(renaming.store_rename, games=renamed))


def _undo_rename(db: sqlite3.Connection, undo: Undo, game: CurrentGame | None, entry_id: int) -> Outcome:
    if not (last := renaming.last_rename(db)):
        raise Refusal("nothing-to-undo", tr("There is no rename or merge to undo."))
    undo.check(last["id"], "stale")
    games = renaming.games_before(db, last["id"], entry_id)
    edit = partial(renaming.store_undo, rename_id=last["id"], entry_id=entry_id, games=games)
    return Outcome(_with_new_names(db, game, games, undone=last["id"]), edit)


def _with_new_names(
    db: sqlite3.Connection, game: CurrentGame | None, renamed: list[RenamedGame], undone: int | None = None
) -> CurrentGame | None:
    """The current game, loaded again if it is one of the renamed ones."""
    for each in renamed:
        if game and each.row.id == game.row.id:
            past = replace(game.past, renamings=tuple(one for one in game.past.renamings if one.entry != undone))
            return CurrentGame.load(each.row, sittings.StoredFacts(db, each.row), past.after(each.renaming))
    return game


def _reopen(db: sqlite3.Connection, row: GameRow, current: CurrentGame | None, levels: SensorLevels) -> Outcome | None:
    """The game is told that it was paused while it was away, so its clock stood still and nothing was scored."""
    game = CurrentGame.stored(db, replace(row, summary=None), reopened_by=levels.id)
    if game.is_over:
        raise Refusal("game-over", tr("That game is finished, so it cannot be reopened."))
    if current and current.row.id == row.id:
        return None
    facts: list[msgspec.Raw] = []
    told: list[Input] = []

    def tell(given: Input) -> bool:
        nonlocal game
        game, its_facts, _ = game.decide(given)
        told.append(given)
        facts.extend(msgspec.json.decode(its_facts or "[]", type=list[msgspec.Raw]))
        return its_facts is not None

    left_at = sittings.of_game(db, row)[-1].ended_at
    was_playing = False
    with suppress(Refusal):
        was_playing = tell(Tap(levels.id, levels.at if left_at is None else left_at, 0, {"type": "pause"}))
    # If the game's code fails here, a node's next status brings the levels again, and the fault is reported then.
    with suppress(GameFault):
        tell(levels)
    if was_playing:
        tell(Tap(levels.id, levels.at, levels.random_bits, {"type": "resume"}))
    return Outcome(game, None, True, schema.to_json(facts) if facts else None, tr("Reopened from the history."), told)
