import csv
import io
import json

import pytest

from support.processes import run
from support.waiting import until


def red_wins(hub, red, blue):
    figures = hub.red_to_fire(players={"red": red, "blue": blue})["game"]["figures"]
    hub.act(type="miss")
    hub.act(type="hit", figures=[name for name in figures if name.startswith("blue")])


def test_the_history_comes_in_pages_newest_first(hub):
    for _ in range(5):
        hub.red_to_fire()

    first = hub.get("/api/games?limit=3")
    second = hub.get(f"/api/games?limit=3&before={first['next']}")

    assert [game["id"] for game in first["games"] + second["games"]] == [5, 4, 3, 2, 1]
    assert second["next"] is None
    assert hub.fetch("/api/games?before=soon")[0] == 400
    assert hub.fetch("/api/games/6")[0] == 404


def test_a_games_log_is_its_own(hub):
    hub.red_to_fire()
    hub.act(type="hit", figures=["blue-gate"])
    hub.new_game()

    assert len(hub.get("/api/games/1")["log"]) == 4
    assert len(hub.get("/api/games/2")["log"]) == 1


def test_wins_count_finished_games_and_an_undone_win_is_none(hub):
    def wins():
        return {one["name"]: (one["wins"], one["games"]) for one in hub.get("/api/games")["players"]}

    red_wins(hub, "Ada", "Ben")
    hub.red_to_fire(players={"red": "Ben", "blue": "Ada"})
    red_wins(hub, "Ada", "Ben")
    assert wins() == {"Ada": (2, 2), "Ben": (0, 2)}

    hub.act(type="undo")
    assert wins() == {"Ada": (1, 1), "Ben": (0, 1)}


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)"])
def test_a_name_like_a_formula_stays_text_in_a_spreadsheet(hub, name):
    red_wins(hub, name, 'Zoë; "B", =2')

    downloaded = hub.fetch("/api/export?format=csv")[2].decode("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(downloaded)))

    assert [(row["player"], row["won"]) for row in rows] == [(f"'{name}", "1"), ('Zoë; "B", =2', "0")]


def test_the_command_exports_what_the_page_does_while_the_hub_runs_and_after(hub, tmp_path):
    red_wins(hub, "=Ada", "Zoë")
    hub.red_to_fire()
    downloaded, table = hub.get("/api/export"), hub.fetch("/api/export?format=csv")[2]

    assert json.loads(run("export", "--data", hub.data).stdout) == downloaded
    hub.stop()
    assert run("export", "--data", hub.data, "--output", tmp_path / "games.csv").returncode == 0

    assert (tmp_path / "games.csv").read_bytes() == table
    assert [game["winner"] for game in downloaded["games"]] == ["red", None]
    assert downloaded["games"][0]["players"][0]["name"] == "=Ada"


def test_the_csv_has_the_day_the_mode_and_the_score_and_takes_a_separator(hub):
    evening = "2027-01-02T19:30:00-08:00"
    hub.new_game(options={"free_fire": True}, now=evening)
    hub.act(type="start")
    hub.clock.freeze()
    hub.new_game("target-practice", players=["Mia"], options={"mode": "called"}, now=evening)
    called = hub.act(type="start")["game"]["called"]
    hub.act(type="hit", figures=[called])
    hub.clock.advance(121)
    until(lambda: hub.game()["phase"] == "over")
    score = hub.get("/api/games/2")["scores"]["by_side"]["p1"]

    text = hub.fetch("/api/export?format=csv&separator=;")[2].decode("utf-8-sig")

    rows = [row[-3:] for row in csv.reader(io.StringIO(text), delimiter=";")]
    assert score > 0
    assert rows == [
        ["day", "mode", "score"],
        *[["2027-01-02", "free-fire", ""]] * 2,
        ["2027-01-02", "called", str(score)],
    ]
    assert (
        run("export", "--data", hub.data, "--format", "csv", "--separator", ";").stdout.splitlines()
        == text.splitlines()
    )
    assert hub.fetch("/api/export?format=csv&separator=ab")[0] == 400
    assert run("export", "--data", hub.data, "--separator", '"').returncode == 2
