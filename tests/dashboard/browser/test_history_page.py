import csv
import json
import sqlite3
from contextlib import closing

import pytest

from support.long_game import repeat_last_entries
from support.own_playset import figures
from support.screens import PHONE, assert_well_made, expect
from support.shell import button, open_from_menu, play_to_a_win
from support.waiting import until


def test_a_game_has_its_result_chart_and_log(screens, hub):
    game = play_to_a_win(hub, red="Mia", blue="Dad")
    tablet = screens.open(hub)
    open_from_menu(tablet, "History")

    standings = tablet.get_by_role("region", name="Castle Combat")
    expect(standings.get_by_role("row", name="Mia").get_by_role("cell")).to_have_text(["1", "1", "93%"])
    expect(standings.get_by_role("row", name="Dad").get_by_role("cell")).to_have_text(["0", "1", "0%"])
    tablet.get_by_role("link", name="Mia beat Dad").tap()

    recorded = hub.get(f"/api/games/{game['id']}")
    chart = tablet.get_by_role("img", name="Strength by turn")
    expect(chart).to_have_accessible_name("Strength by turn. Mia went from 13 to 13. Dad went from 13 to 0.")
    assert chart.locator("polyline").first.evaluate("(line) => line.points.length") == recorded["turns"] + 1
    expect(tablet.locator(".log-text")).to_have_text([entry["text"] for entry in recorded["log"]])


def test_the_history_follows_the_game_in_play(screens, hub):
    game = play_to_a_win(hub)
    everything, one = (screens.open(hub, page=page) for page in ("history", f"history/{game['id']}"))
    expect(everything.locator(".past")).to_contain_text("Red beat Blue")
    expect(one.get_by_role("heading", name="Red beat Blue")).to_be_visible()

    hub.act(type="undo")

    expect(everything.locator(".past")).to_contain_text("unfinished")
    expect(one.locator(".log-text")).to_have_text([row["text"] for row in hub.get(f"/api/games/{game['id']}")["log"]])


def test_a_player_with_no_name_is_called_what_the_game_called_his_side(screens, hub):
    playset = {"sides": {"red": "Pirates", "blue": "Navy"}, "figures": figures(2)}
    assert hub.post("/api/table", {"playset": playset})[0] == 200
    hub.red_to_fire(players={"blue": "Mia"})
    assert hub.post("/api/table", {"playset": None})[0] == 200
    tablet = screens.open(hub, page="history")

    tablet.get_by_role("link", name="Pirates v Mia, unfinished").tap()

    expect(tablet.get_by_role("heading", name="Pirates v Mia, unfinished")).to_be_visible()


def test_earlier_games_come_a_page_at_a_time(screens, hub):
    for n in range(23):
        hub.red_to_fire(players={"red": f"Player {n}"})
    tablet = screens.open(hub, page="history")
    expect(tablet.locator(".past")).to_have_count(20)

    button(tablet, "Earlier games").tap()

    expect(tablet.locator(".past")).to_have_count(23)
    expect(tablet.locator(".past").last).to_contain_text("Player 0 v Blue, unfinished")
    expect(button(tablet, "Earlier games")).to_be_hidden()


def test_both_exports_download(screens, hub):
    play_to_a_win(hub, red="Mia")
    tablet = screens.open(hub, page="history")

    def download(name):
        with tablet.expect_download() as downloading:
            tablet.get_by_role("link", name=name).tap()
        return downloading.value.path().read_text(encoding="utf-8-sig")

    assert "Mia" in json.dumps(json.loads(download("JSON")))
    assert any("Mia" in row for row in csv.reader(download("CSV").splitlines()))


def test_a_game_that_was_scored_wrongly_downloads_its_report(screens, hub, battlekeep):
    game = play_to_a_win(hub, red="Mia")
    tablet = screens.open(hub, page=f"history/{game['id']}")

    button(tablet, "Something was scored wrongly").tap()
    expect(tablet.get_by_text("Nothing is sent.")).to_be_visible()
    expect(tablet.get_by_text("The names that you gave your own figures are in it.")).to_be_visible()
    with tablet.expect_download() as downloading:
        tablet.get_by_role("link", name="Download the report").tap()

    assert downloading.value.suggested_filename == "battlekeep-report-1.json"
    assert battlekeep("replay", downloading.value.path()).stdout.endswith('"winner": "red", "differences": 0}\n')


def test_odd_and_long_names_stay_text_and_fit_a_phone(screens, hub):
    markup = "<img src=x onerror=alert(1)>"
    game = play_to_a_win(hub, red=markup, blue="W" * 40)
    for page in ("history", f"history/{game['id']}"):
        phone = screens.open(hub, PHONE, page=page)
        expect(phone.get_by_text(f"{markup} beat")).to_be_visible()
        assert_well_made(phone, scrolls=True)


LEFT_EDGES = """(element, parts) => parts.map((part) => {
  const text = element.firstChild, range = new Range(), at = text.data.indexOf(part);
  range.setStart(text, at);
  range.setEnd(text, at + part.length);
  return range.getBoundingClientRect().left;
})"""


def test_a_name_that_runs_right_to_left_leaves_its_sentence_in_order(screens, hub):
    hub.red_to_fire(players={"red": "Mia"})
    hub.new_game("lucha-wars", players=["שרה", "ليلى"])
    hub.stop()
    with closing(sqlite3.connect(hub.data / "journal.sqlite3")) as db, db:
        # An older release stored an override as it was typed.
        db.execute("UPDATE games SET summary = replace(summary, 'Mia', ?)", ["\u202eMia"])
    hub.start().act(type="start")
    tablet = screens.open(hub, page="history")

    def is_in_order(element, *parts):
        edges = element.evaluate(LEFT_EDGES, parts)
        return edges == sorted(edges)

    assert is_in_order(tablet.locator(".past-words").first, "שרה", " v ", "ليلى", ",", "unfinished")
    assert is_in_order(tablet.locator(".past-words").last, "M", "ia", " v ", "Blue")
    assert not set(hub.fetch("/api/export?format=csv")[2].decode()) & set("\u202e\u2068\u2069")


def in_sheet(screen, name):
    return button(screen.get_by_role("dialog"), name)


def test_a_player_is_renamed_and_then_merged_after_a_warning(screens, hub):
    play_to_a_win(hub, red="Knigth", blue="Dad")
    play_to_a_win(hub, red="Mia", blue="Dad")
    tablet = screens.open(hub, page="history")
    rows = tablet.locator(".standings tbody th")

    button(tablet, "Players").tap()
    in_sheet(tablet, "Knigth").tap()
    tablet.get_by_label("New name").fill("<b>Knight")
    in_sheet(tablet, "Rename").tap()
    expect(tablet.get_by_text("The name changes in every game")).to_be_visible()
    in_sheet(tablet, "Rename").tap()
    expect(rows).to_have_text(["<b>Knight", "Mia", "Dad"])

    button(tablet, "Players").tap()
    in_sheet(tablet, "<b>Knight").tap()
    in_sheet(tablet, "Mia").tap()
    expect(tablet.get_by_text("You can undo this")).to_be_visible()
    in_sheet(tablet, "Merge them").tap()
    expect(rows).to_have_text(["Mia", "Dad"])
    expect(tablet.get_by_role("link", name="Mia beat Dad")).to_have_count(2)

    button(tablet, "Undo rename").tap()
    expect(tablet.get_by_text("<b>Knight became Mia.")).to_be_visible()
    in_sheet(tablet, "Undo it").tap()
    expect(rows).to_have_text(["<b>Knight", "Mia", "Dad"])


def test_every_name_can_be_renamed(screens, hub):
    for n in range(30):
        hub.red_to_fire(players={"red": f"Ada {n}", "blue": f"Ben {n}"})
    tablet = screens.open(hub, page="history")

    button(tablet, "Players").tap()

    expect(tablet.locator(".history-sheet button")).to_have_count(60)


def test_free_fire_is_named_in_the_list(screens, hub):
    hub.red_to_fire()
    hub.new_game(options={"free_fire": True})
    hub.act(type="start")

    about = screens.open(hub, page="history").locator(".past small")

    expect(about).to_have_count(2)
    assert ["Free fire" in text for text in about.all_text_contents()] == [True, False]


@pytest.mark.parametrize(("locale", "separator"), [("en-GB", ","), ("de-DE", ";")])
def test_the_csv_has_the_separator_that_the_tablets_spreadsheet_expects(screens, hub, locale, separator):
    hub.red_to_fire()
    tablet = screens.open(hub, page="history", locale=locale)

    with tablet.expect_download() as downloading:
        tablet.get_by_role("link", name="CSV").tap()

    assert downloading.value.path().read_text("utf-8-sig").startswith(f'"game"{separator}"kind"')


@pytest.mark.parametrize(
    ("zone", "now"),
    [("America/Los_Angeles", "2031-03-04T19:30:00-08:00"), ("Asia/Kolkata", "2031-03-05T09:00:00+05:30")],
)
def test_a_new_game_carries_the_tablets_date_and_time(screens, hub, zone, now):
    tablet = screens.open(hub, page="new", timezone_id=zone)
    tablet.clock.set_fixed_time("2031-03-05T03:30:00Z")

    with tablet.expect_request("**/api/games") as sent:
        button(tablet, "Start").tap()

    assert sent.value.post_data_json["now"] == now


def test_a_game_is_deleted_only_after_a_confirmation(screens, hub):
    play_to_a_win(hub, red="Mia")
    hub.red_to_fire()
    phone = screens.open(hub, PHONE, page="history/1")

    button(phone, "Delete").tap()
    in_sheet(phone, "Cancel").tap()
    expect(button(phone, "Reopen")).to_have_count(0)
    assert len(hub.get("/api/games")["games"]) == 2
    button(phone, "Delete").tap()
    in_sheet(phone, "Delete it").tap()

    expect(phone.locator(".past")).to_have_count(1)
    assert hub.get("/api/games")["players"] == []


def test_an_unfinished_game_shows_its_bonus_and_is_reopened(screens, hub):
    hub.red_to_fire(players={"blue": "Mia"}, options={"bonus": {"blue": 2}})
    hub.red_to_fire()
    tablet = screens.open(hub, page="history/1")
    expect(tablet.get_by_text("Mia had a bonus of 2 Battle Points each turn.")).to_be_visible()

    button(tablet, "Reopen").tap()
    in_sheet(tablet, "Reopen it").tap()

    expect(button(tablet, "Miss")).to_be_visible()
    assert hub.game()["id"] == 1


def test_names_are_changed_in_set_up_and_leave_no_stray_game(screens, hub):
    hub.new_game(players={"red": "Knigth", "blue": "Mia"})
    tablet = screens.open(hub)

    button(tablet, "Names").tap()
    tablet.get_by_label("Red attacks").fill("Knight")
    expect(tablet.get_by_text("It will go to the history")).to_be_hidden()
    button(tablet, "Start").tap()
    button(tablet, "Start the battle!").tap()

    (game,) = until(lambda: hub.get("/api/games")["games"])
    assert [player["name"] for player in game["players"]] == ["Knight", "Mia"]


def test_a_game_that_does_not_exist_is_explained(screens, hub):
    tablet = screens.open(hub, page="history/99")
    expect(tablet.get_by_text("There is no game 99")).to_be_visible()
    assert "404" in screens.errors.pop()


def test_a_long_log_comes_a_page_at_a_time_and_still_follows_the_game(screens, hub):
    hub.red_to_fire()
    hub.act(type="pause", id="a"), hub.act(type="resume", id="b")
    hub.stop()
    repeat_last_entries(hub.data / "journal.sqlite3", 2, 401)
    tablet = screens.open(hub.start(), page="history/1")
    expect(tablet.locator(".log li")).to_have_count(300)

    button(tablet, "Earlier in this game").tap()
    expect(button(tablet, "Earlier in this game")).to_be_hidden()
    hub.act(type="miss")

    texts = [row["text"] for row in hub.get("/api/games/1")["log"]]
    until(lambda: tablet.locator(".log-text").all_text_contents() == texts)


def test_another_tablet_follows_a_rename_and_a_deletion(screens, hub):
    play_to_a_win(hub, red="Knigth")
    hub.red_to_fire()
    everything, one = (screens.open(hub, page=page) for page in ("history", "history/1"))
    expect(everything.locator(".past")).to_have_count(2)
    expect(one.get_by_role("heading", name="Knigth beat Blue")).to_be_visible()

    hub.history(**{"type": "rename", "from": "Knigth", "to": "Knight"})
    expect(everything.get_by_role("link", name="Knight beat Blue")).to_be_visible()
    expect(one.get_by_role("heading", name="Knight beat Blue")).to_be_visible()

    hub.history(type="delete", game=1)
    for tablet in (everything, one):
        expect(tablet.locator(".past")).to_have_count(1)


def test_a_paired_tablet_downloads_a_backup(screens, hub, battlekeep, tmp_path):
    tablet = screens.open(hub, page="history")
    expect(tablet.get_by_text("No battles yet")).to_be_visible()
    expect(tablet.get_by_role("link", name="Backup")).to_be_visible()
    hub.red_to_fire()
    tablet.reload()
    expect(tablet.locator(".past")).to_have_count(1)
    with tablet.expect_download() as downloading:
        tablet.get_by_role("link", name="Backup").tap()
    assert "Restored 1 game" in battlekeep("restore", downloading.value.path(), "--data", tmp_path / "new").stdout
