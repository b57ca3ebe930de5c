import csv
import json

from support.screens import PHONE, assert_well_made, expect
from support.shell import button, open_from_menu, play_to_a_win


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


def test_odd_and_long_names_stay_text_and_fit_a_phone(screens, hub):
    markup = "<img src=x onerror=alert(1)>"
    game = play_to_a_win(hub, red=markup, blue="W" * 40)
    for page in ("history", f"history/{game['id']}"):
        phone = screens.open(hub, PHONE, page=page)
        expect(phone.get_by_text(f"{markup} beat")).to_be_visible()
        assert_well_made(phone, scrolls=True)


def test_a_game_that_does_not_exist_is_explained(screens, hub):
    tablet = screens.open(hub, page="history/99")
    expect(tablet.get_by_text("There is no game 99")).to_be_visible()
    assert "404" in screens.errors.pop()
