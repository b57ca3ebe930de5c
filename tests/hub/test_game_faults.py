"""A fault in a game's code costs no data: the tablet says so, the rest works, and mending the code brings it back."""

import csv
import io
import sqlite3
from contextlib import closing

import pytest

from battlekeep.commands.export import command as export
from battlekeep_hub.games import KINDS, game_of
from battlekeep_hub.games.contract import Decision, SensorLevels, Summary, Tick
from support.screens import expect, screens  # noqa: F401
from support.shell import play_to_a_win
from support.waiting import until

CASTLE = "castle-combat"
HIT = {"type": "hit", "figures": ["blue-gate"]}


@pytest.fixture
def plant(monkeypatch):
    """Makes a method of a game raise KeyError: always, or for one type of input. `plant.mend()` undoes it."""

    def plant(method, kind=CASTLE, only_for=None, instead=None):
        real = getattr(game_of(kind), method)

        def faulty(_game, *arguments):
            if only_for and not isinstance(arguments[-1], only_for):
                return real(*arguments)
            return {}["planted"] if instead is None else instead

        monkeypatch.setattr(type(game_of(kind)), method, faulty)

    plant.mend = monkeypatch.undo
    return plant


def stored(hub):
    with closing(sqlite3.connect(hub.data / "journal.sqlite3")) as db:
        return db.execute("SELECT * FROM games").fetchall(), db.execute("SELECT * FROM entries").fetchall()


def assert_nothing_was_called_damaged(hub):
    assert "restored" not in hub.problems()
    assert list(hub.data.rglob("*.damaged-*")) == []


@pytest.mark.parametrize("method", ["new", "apply", "deadline", "view"])
def test_a_game_that_cannot_be_opened_is_left_as_it_is_and_opens_once_mended(hub, plant, method):
    before = hub.red_to_fire()["game"]
    until(lambda: list(hub.data.glob("backups/journal-*")))
    on_disk = stored(hub)

    plant(method)
    hub.restart()

    assert hub.game() is None
    assert "cannot open the last game" in hub.problems()["fault"]
    status, answer = hub.post("/api/actions", HIT)
    assert (status, answer["error"]["message"]) == (409, hub.problems()["fault"])
    assert [game["id"] for game in hub.get("/api/games")["games"]] == [1]
    assert hub.get("/api/export")["games"][0]["log"]
    assert stored(hub) == on_disk
    assert_nothing_was_called_damaged(hub)

    plant.mend()
    hub.restart()
    assert (hub.game(), hub.problems()) == (before, {})


@pytest.mark.parametrize("kind", KINDS)
def test_new_game_works_while_a_game_of_any_kind_is_closed(hub, plant, kind):
    hub.new_game(kind)
    plant("new", kind)
    hub.restart()

    assert hub.post("/api/games", {"kind": kind})[0] == 500
    assert "cannot open the last game" in hub.problems()["fault"]
    plant.mend()
    state = hub.new_game(kind)

    assert (state["game"]["id"], state["problems"]) == (2, [])
    assert hub.get("/api/games/1")["players"]


def test_a_hit_while_the_game_is_closed_is_acknowledged_and_found_once_it_opens(hub, plant):
    castle = hub.simple_node("castle")
    hub.red_to_fire()
    plant("view")
    hub.restart()

    castle.hit("gate")
    assert hub.get("/api/sensors")["events"][0]["ruling"] == "Not scored: the game could not be opened."

    plant.mend()
    hub.restart()
    until(lambda: castle.status() or hub.clock.advance(1) or hub.fallen())
    assert hub.fallen() == {"blue-gate"}


@pytest.mark.parametrize(
    ("method", "returns"),
    [("decide", None), ("apply", None), ("deadline", None), ("view", None), ("view", {"phase": object()})],
)
def test_an_input_that_meets_a_fault_changes_nothing_and_play_goes_on(hub, plant, method, returns):
    castle = hub.simple_node("castle", heartbeat=False)
    before = hub.red_to_fire()["game"]
    on_disk = stored(hub)
    plant(method, instead=returns)

    assert hub.post("/api/actions", HIT)[0] == 500
    assert "did not count" in hub.problems()["fault"]
    assert stored(hub) == on_disk
    castle.hit("gate")
    assert "judging gate" in hub.problems()["fault"]
    assert hub.game() == before

    plant.mend()
    assert hub.act(**HIT)["problems"] == []
    assert hub.fallen() == {"blue-gate"}


@pytest.mark.parametrize("returns", [None, Decision()], ids=["raises", "decides nothing"])
def test_a_timer_that_fails_closes_the_game_until_it_is_mended(hub, plant, caplog, returns):
    hub.red_to_fire()
    plant("decide", only_for=Tick, instead=returns)
    plant("deadline", instead=0)
    hub.act(**HIT)
    on_disk = stored(hub)

    assert "cannot open the last game" in until(lambda: hub.problems().get("fault"))
    assert hub.post("/api/actions", {"type": "miss"})[0] == 409
    assert stored(hub) == on_disk
    assert [record.levelname for record in caplog.records].count("ERROR") == 1

    plant.mend()
    hub.restart()
    assert hub.fallen() == {"blue-gate"}


def test_a_fault_on_sensor_levels_is_logged_once_and_stops_no_play(hub, plant, caplog):
    plant("decide", only_for=SensorLevels)
    hub.red_to_fire()
    castle = hub.simple_node("castle", heartbeat=False)

    for _ in range(3):
        castle.status()
    castle.hit("gate")

    assert "checking the sensors" in hub.problems()["fault"]
    assert hub.fallen() == {"blue-gate"}
    assert [record.levelname for record in caplog.records].count("ERROR") == 1


@pytest.mark.parametrize(
    ("method", "returns"), [("apply", None), ("summary", None), ("summary", Summary("over", None, [None], 0, {}))]
)
def test_a_result_that_could_not_be_worked_out_is_in_the_history_once_mended(hub, plant, tmp_path, method, returns):
    play_to_a_win(hub, red="Mia")
    right, players = hub.get("/api/games/1"), hub.get("/api/games")["players"]
    plant(method, instead=returns)
    hub.restart()
    assert hub.get("/api/games/1")["phase"] == "unknown"

    hub.new_game("lucha-wars")
    assert [game["phase"] == "unknown" for game in hub.get("/api/games")["games"]] == [False, True]
    assert hub.get("/api/games/1")["log"] == right["log"]
    assert len(hub.get("/api/kinds")["kinds"]) == len(KINDS)
    export(["--data", str(hub.data), "--output", str(tmp_path / "games.csv")], standalone_mode=False)
    rows = csv.DictReader(io.StringIO((tmp_path / "games.csv").read_text("utf-8-sig")))
    assert [(row["phase"], row["player"]) for row in rows if row["game"] == "1"] == [("unknown", "")]
    assert_nothing_was_called_damaged(hub)

    plant.mend()
    for _ in range(3):
        assert (hub.get("/api/games/1"), hub.get("/api/games")["players"]) == (right, players)
        hub.new_game()
    assert [summary is None for *_, summary in stored(hub)[0]] == [False] * 4 + [True]


def test_an_old_game_with_no_summary_and_garbled_facts_blocks_no_new_game(hub):
    hub.red_to_fire()
    hub.new_game()
    with closing(sqlite3.connect(hub.data / "journal.sqlite3", isolation_level=None)) as db:
        db.executescript("UPDATE games SET summary = NULL; UPDATE entries SET facts = '[{' WHERE id = 2")

    assert hub.new_game()["game"]["id"] == 3


def test_facts_that_the_code_no_longer_knows_are_not_damage(hub, monkeypatch):
    hub.red_to_fire()
    until(lambda: list(hub.data.glob("backups/journal-*")))
    monkeypatch.setattr(type(game_of(CASTLE)), "fact_type", int)

    hub.restart()

    assert "cannot open the last game" in hub.problems()["fault"]
    assert_nothing_was_called_damaged(hub)


def test_the_tablet_says_so_and_has_history_and_new_game(screens, hub, plant):  # noqa: F811
    hub.new_game("lucha-wars")
    plant("new", "lucha-wars")
    hub.restart()

    tablet = screens.open(hub, page="history")
    expect(tablet.get_by_text("cannot open the last game")).to_be_visible()
    tablet.get_by_role("link", name="Result not known").tap()
    expect(tablet.locator(".log-text")).to_have_text(["A new game of Lucha Wars."])

    tablet = screens.open(hub)
    tablet.get_by_role("button", name="Play Castle Combat").tap()
    tablet.get_by_role("button", name="Start", exact=True).tap()
    expect(tablet.get_by_text("cannot open the last game")).to_be_hidden()
    assert hub.game()["kind"] == CASTLE
