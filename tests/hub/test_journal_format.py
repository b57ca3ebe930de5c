"""A journal of format 1 opens whole: a finished game of each kind, and one of Castle Combat in mid-turn."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from battlekeep_hub.journal.migration import migrate_in_memory
from battlekeep_hub.journal.replay import summarise
from battlekeep_hub.journal.schema import game_row

JOURNAL = Path(__file__).parents[1] / "fixtures" / "journal-format-1.sqlite3"
EXPECTED = json.loads(JOURNAL.with_suffix(".json").read_text("utf-8"))


def test_the_history_and_the_game_in_play_are_all_there(hub):
    hub.stop()
    shutil.copyfile(JOURNAL, hub.data / "journal.sqlite3")

    game = hub.start().game()

    game |= {"undo": game["undo"]["id"], "questions": [question["id"] for question in game["questions"]]}
    assert {key: game[key] for key in EXPECTED["game"]} == EXPECTED["game"]
    assert [one | {"log": len(one["log"])} for one in hub.get("/api/export")["games"]] == EXPECTED["games"]
    assert hub.get("/api/games")["players"] == [one for one in EXPECTED["players"] if "Player" not in one["name"]]
    assert hub.problems() == {}
    assert hub.act(type="undo")["game"]["figures"]["red-shield-1"]["standing"]


@pytest.mark.parametrize("played", EXPECTED["games"], ids=lambda game: game["kind"])
def test_each_games_facts_still_fold_to_its_result(played, tmp_path):
    with closing(sqlite3.connect(shutil.copyfile(JOURNAL, tmp_path / "journal"))) as db:
        migrate_in_memory(db)
        summary = summarise(db, game_row(db, played["id"]))

    assert (summary.winner, summary.turns, summary.strength) == (played["winner"], played["turns"], played["strength"])
