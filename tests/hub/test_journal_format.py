"""A journal of each format opens whole.

Format 1 has a finished game of each kind, and one of Castle Combat in mid-turn. Format 2 has every kind of fact of
Castle Combat and Target practice, and games that were renamed, deleted and reopened. Format 3 has roll
calls, a pulled cable, another playset, an undone rename, and a game with a question open.
"""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from battlekeep_hub.games.names import is_stand_in
from battlekeep_hub.journal.migration import migrate_in_memory
from battlekeep_hub.journal.replay import summarise
from battlekeep_hub.journal.schema import game_row
from support.stored_games import as_recorded

JOURNALS = {number: Path(__file__).parents[1] / "fixtures" / f"journal-format-{number}.sqlite3" for number in (1, 2, 3)}
EXPECTED = {number: json.loads(path.with_suffix(".json").read_text("utf-8")) for number, path in JOURNALS.items()}


@pytest.mark.parametrize(("number", "felled_last"), [(1, "red-shield-1"), (2, "blue-tower-1"), (3, "blue-tower-1")])
def test_the_history_and_the_game_in_play_are_all_there(hub, number, felled_last):
    hub.stop()
    shutil.copyfile(JOURNALS[number], hub.data / "journal.sqlite3")
    expected = EXPECTED[number]

    game = hub.start().game()

    game |= {"undo": game["undo"]["id"], "questions": [question["id"] for question in game["questions"]]}
    if number < 3:
        assert not any(figure.pop("unsure") for figure in game["figures"].values())
    assert {key: game[key] for key in expected["game"]} == expected["game"]
    assert as_recorded(hub, expected["games"]) == expected["games"]
    assert hub.get("/api/games")["players"] == [one for one in expected["players"] if not is_stand_in(one["name"])]
    assert hub.problems() == {}
    assert hub.act(type="undo")["game"]["figures"][felled_last]["standing"]


def test_format_2_keeps_its_new_names_its_later_rulings_and_its_used_ids(hub):
    hub.stop()
    shutil.copyfile(JOURNALS[2], hub.data / "journal.sqlite3")

    log = "\n".join(row["text"] for row in hub.start().get("/api/games/1")["log"])

    assert "Knight's gate soldier is down. It cost Zoë 1 point. Later: Not counted." in log
    assert hub.fetch("/api/games/5")[0] == 404
    assert hub.new_game()["game"]["id"] == 8


def test_format_2s_games_get_their_modes_and_its_rename_can_be_undone(hub):
    hub.stop()
    shutil.copyfile(JOURNALS[2], hub.data / "journal.sqlite3")
    modes = {(game["kind"], game["mode"]) for game in hub.start().get("/api/export")["games"]}
    assert {("castle-combat", "turns"), ("castle-combat", "free-fire"), ("target-practice", "called")} <= modes
    rename = hub.get("/api/history")["last_rename"]

    hub.history(type="undo")

    assert rename["to"] == "Knight"
    assert rename["from"] in [player["name"] for player in hub.get("/api/games/1")["players"]]


@pytest.mark.parametrize(
    ("number", "played"),
    [pytest.param(n, game, id=f"{n}-{game['kind']}") for n in JOURNALS for game in EXPECTED[n]["games"]],
)
def test_each_games_facts_still_fold_to_its_result(number, played, tmp_path):
    with closing(sqlite3.connect(shutil.copyfile(JOURNALS[number], tmp_path / "journal"))) as db:
        migrate_in_memory(db)
        summary = summarise(db, game_row(db, played["id"]))

    assert (summary.winner, summary.turns, summary.strength) == (played["winner"], played["turns"], played["strength"])
