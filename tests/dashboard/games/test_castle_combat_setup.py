"""The new-game form and the checklist."""

from playwright.sync_api import expect

from battlekeep_hub.games.playset.pieces import MAX_SPACES
from support.battlefield import centre, choice, figure, key, target
from support.screens import PHONE, assert_well_made, settle
from support.waiting import until


def start(screen):
    screen.get_by_role("button", name="Start", exact=True).tap()


def test_the_form_starts_the_game_it_describes_and_offers_it_again(screens, hub):
    tablet = screens.open(hub, page="new")
    tablet.get_by_label("Red attacks").fill(" Maya ")
    tablet.get_by_text("More choices").first.tap()
    tablet.get_by_text("Ordinary dice").tap()
    tablet.get_by_text("The General Is Dead").tap()
    tablet.get_by_text("Lost figures").tap()
    for name in ("red-shield-2", "blue-walker-1", "red-shield-2"):
        target(tablet, name).tap()
    start(tablet)

    expect(key(tablet, "start")).to_be_visible()
    expect(figure(tablet, "blue-walker-1")).to_be_hidden()
    first = hub.game()
    assert first["players"] == {"red": "Maya", "blue": "Blue"}
    assert first["options"] == {
        "general_is_dead": True,
        "left_out": ["blue-walker-1"],
        "dice": {"faces": [1, 2, 3, 4, 5, 6]},
        "board": {"spaces": 17, "woods": [7, 11]},
        "free_fire": False,
        "goal": "army",
        "minutes": None,
        "bonus": {},
    }
    assert not hub.get("/api/kinds")["table"]["board_counted"]

    start(screens.open(hub, page="new"))
    until(lambda: hub.game()["id"] != first["id"])
    assert (hub.game()["players"], hub.game()["options"]) == (first["players"], first["options"])


def test_the_path_is_counted_once(screens, hub):
    tablet = screens.open(hub, page="new")
    spaces = tablet.get_by_label("Spaces on the path")

    no_count = f"Spaces on the path: type a whole number from 1 to {MAX_SPACES}."
    off_the_path = "Last space of the Woods: type a whole number from 7 to 9. The Woods must lie on the path."
    for typed, error in (("", no_count), ("9", off_the_path), (str(MAX_SPACES + 1), no_count)):
        spaces.fill(typed)
        start(tablet)
        expect(tablet.locator(".new-error")).to_have_text(error)
    spaces.fill("23")
    start(tablet)

    expect(tablet.locator("[data-tile]")).to_have_count(23)
    assert "spaces = 23" in (hub.data / "table.toml").read_text()
    again = screens.open(hub, page="new")
    expect(again.get_by_text("Your path: 23 spaces, Woods 7 to 11")).to_be_visible()
    expect(again.get_by_label("Spaces on the path")).to_be_hidden()


def test_a_double_tap_on_a_lost_figure_acts_once(screens, hub):
    tablet = screens.open_with_paused_clock(hub)
    tablet.evaluate("location.hash = '#/new'")
    tablet.get_by_text("Lost figures").tap()
    settle(tablet)
    general = target(tablet, "red-general")
    general.scroll_into_view_if_needed()

    for _ in range(2):
        tablet.touchscreen.tap(*centre(general))

    expect(tablet.get_by_text("Lost figures")).to_have_text("Lost figures: Red's General")


def test_a_guess_that_is_right_is_saved_too(screens, hub):
    tablet = screens.open(hub, page="new")

    tablet.get_by_text("The guess is right").tap()
    start(tablet)

    expect(key(tablet, "start")).to_be_visible()
    assert hub.get("/api/kinds")["table"]["board_counted"]


def test_with_no_sensors_the_start_is_friendly(screens, hub):
    hub.new_game()
    tablet = screens.open(hub)

    expect(tablet.locator(".cc-message-panel")).to_contain_text("you keep score by tapping")
    expect(tablet.locator(".cc-badge > *")).to_have_count(0)
    key(tablet, "sound").tap()
    expect(tablet.locator(".toast")).to_contain_text("mute switch")


def test_the_checklist_follows_the_sensors_and_a_wrong_one_goes_to_tap_scoring(screens, hub):
    castle = hub.simple_node("castle")
    hub.simple_node("siege").close()
    hub.new_game()
    castle.hit("gate")
    castle.hit("tower-1")
    phone = screens.open(hub, PHONE)
    panel = phone.locator(".cc-message-panel")
    expect(panel).to_contain_text("10 of 25 are set")
    expect(panel).to_contain_text("Offline, so scored by tap: siege.")
    expect(figure(phone, "blue-tower-1")).to_have_attribute("data-badge", "unset")

    key(phone, "checklist").tap()
    assert_well_made(phone, scrolls=True)
    castle.set("tower-1")
    expect(figure(phone, "blue-tower-1")).to_have_attribute("data-badge", "yes")
    choice(phone, "But it is set").tap()

    wire = hub.get("/api/sensors")["nodes"]["castle"]["inputs"]["gate"]["wire"]["text"]
    expect(phone.locator(".cc-wire")).to_have_text(f"Input gate on the Pi named castle: {wire}.")
    choice(phone, "Score it by tap").tap()
    expect(figure(phone, "blue-gate")).to_have_attribute("data-badge", "tap")
    expect(panel).to_contain_text("By tap: Blue's gate soldier.")


def test_a_sensor_that_is_switched_off_is_scored_by_tap(screens, hub):
    assert hub.post("/api/table", {"node": "castle", "input": "gate", "set": {"enabled": False}})[0] == 200
    hub.simple_node("castle")
    hub.simple_node("siege")
    hub.new_game(players={"blue": "Ben"})
    tablet = screens.open(hub)

    expect(tablet.locator(".cc-message-words")).to_have_text("24 of 25 are setBy tap: Ben's gate soldier.")
    expect(figure(tablet, "blue-gate")).to_have_attribute("data-badge", "tap")
    key(tablet, "checklist").tap()
    expect(tablet.locator('[data-input="gate"]')).to_contain_text("switched off: scored by tap")


def test_a_pause_does_not_ask_for_the_fallen_to_be_set(screens, hub):
    castle = hub.simple_node("castle")
    hub.simple_node("siege")
    hub.red_to_fire()
    castle.hit("gate")
    hub.act(type="pause")
    tablet = screens.open(hub)

    expect(tablet.locator(".cc-message-panel")).to_contain_text("Everything is set!")
    key(tablet, "resume").tap()
    expect(key(tablet, "miss")).to_be_enabled()
