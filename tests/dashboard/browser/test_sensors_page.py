import re

import pytest

from battlekeep_firmware.hardware.virtual import VirtualHardware
from support.processes import run
from support.screens import PHONE, assert_well_made, expect
from support.shell import button, double_tap
from support.virtual_castle import castle_on
from support.waiting import until

CLOSED, OPEN = 0, 1
TOWER_1_PIN, TOWER_2_PIN, GATE_PIN, FREE_PIN, OTHER_FREE_PIN = 4, 5, 11, 22, 23


@pytest.fixture
def pins(hub, tmp_path):
    with castle_on(VirtualHardware(), hub, tmp_path / "node") as hardware:
        yield hardware


def inputs(hub, node="castle"):
    return hub.get("/api/sensors")["nodes"][node]["inputs"]


def build_and_switch_off(hub, name):
    node = hub.simple_node(name, heartbeat=False)
    node.status()
    until(lambda: all(each["built"] for each in inputs(hub, name).values()))
    node.status(online=False)
    until(lambda: not hub.state()["nodes"][name]["online"])


def tile(screen, name):
    return screen.locator(".input", has_text=name)


def guide(screen):
    return screen.locator(".teach-guide")


def rest_at(hub, pins, pin, level):
    pins.drive(pin, level)
    until(lambda: hub.get("/api/sensors")["nodes"]["castle"]["pins"].get(str(pin)) == level)


def pick(screen, name):
    screen.get_by_role("button", name=name).tap()
    expect(guide(screen)).to_contain_text(re.compile(f"Now .* {name}"))


def test_levels_ranges_and_rulings_are_live(screens, hub, pins):
    build_and_switch_off(hub, "siege")
    hub.red_to_fire()
    tablet = screens.open(hub, page="sensors")
    expect(tile(tablet, "gate")).to_contain_text("Set")
    expect(tile(tablet, "shield-1")).to_contain_text("Offline")

    pins.drive(GATE_PIN, OPEN)
    expect(tile(tablet, "gate")).to_contain_text("Hit")
    expect(tablet.locator(".events li").first).to_contain_text(hub.get("/api/sensors")["events"][0]["ruling"])

    pins.set_distance("castle-guard", 120)
    expect(tile(tablet, "castle-guard")).to_contain_text(re.compile("Hand.*120 mm"))


def test_a_row_is_redrawn_when_its_hit_is_undone(screens, hub):
    castle = hub.simple_node("castle")
    game = hub.red_to_fire()["game"]
    castle.hit("gate")
    sensors, history = (screens.open(hub, page=page) for page in ("sensors", f"history/{game['id']}"))
    before = hub.get("/api/sensors")["events"][0]["ruling"]
    expect(sensors.locator(".events li")).to_contain_text(before)
    expect(history.locator(".log-text", has_text="gate on castle")).to_contain_text(before)

    hub.act(type="undo")

    after = hub.get("/api/sensors")["events"][0]["ruling"]
    assert after not in before
    expect(sensors.locator(".events li")).to_contain_text(after)
    expect(history.locator(".log-text", has_text="gate on castle")).to_contain_text(after)


def test_a_chattering_input_shows_its_fault(screens, hub, pins):
    tablet = screens.open(hub, page="sensors")
    pins.play((n * 0.02, GATE_PIN, n % 2) for n in range(3000))

    expect(tile(tablet, "gate")).to_contain_text("Fault")
    expect(tablet.locator(".note", has_text="gate: ")).to_be_visible()


def test_an_input_is_switched_off_and_on(screens, hub, pins):
    tablet = screens.open(hub, PHONE, page="sensors")
    tile(tablet, "gate").tap()
    expect(tablet.get_by_role("dialog")).to_contain_text(inputs(hub)["gate"]["wire"]["text"])
    expect(tablet.get_by_role("dialog")).to_contain_text("Stands forBlue's gate soldier")
    assert_well_made(tablet, scrolls=True)
    double_tap(tablet, button(tablet, "Switch off"))
    expect(tile(tablet, "gate")).to_contain_text(re.compile("Off.*Scored by tap"))
    expect(tablet.get_by_role("dialog")).to_be_hidden()
    assert "enabled = false" in (hub.data / "table.toml").read_text()

    tile(tablet, "gate").tap()
    button(tablet, "Switch on").tap()
    expect(tile(tablet, "gate")).to_contain_text("Set")


def test_an_inputs_sheet_turns_it_round(screens, hub, pins):
    pins.drive(GATE_PIN, CLOSED)
    tablet = screens.open(hub, page="sensors")
    for reads, set_level in (("Hit", "high"), ("Set", "low")):
        tile(tablet, "gate").tap()
        double_tap(tablet, button(tablet, "It reads backwards"))
        expect(tile(tablet, "gate")).to_contain_text(reads)
        assert inputs(hub)["gate"]["set_level"] == set_level


def test_an_input_that_read_hit_at_start_is_scored_by_tap_until_it_is_set(screens, hub):
    castle = hub.simple_node("castle")
    castle.hit("gate")
    hub.red_to_fire()
    castle.hit("tower-1")
    tablet = screens.open(hub, page="sensors")

    expect(tablet.locator(".input", has_text="Scored by tap")).to_have_text([re.compile("Hit gate")])
    tile(tablet, "gate").tap()
    expect(tablet.get_by_role("dialog")).to_contain_text("It was not set at Start")
    castle.set("gate")
    expect(tile(tablet, "gate")).not_to_contain_text("Scored by tap")


def test_after_a_reset_a_pi_must_be_paired_again_and_its_wifi_is_not_blamed(screens, hub):
    build_and_switch_off(hub, "siege")
    phone = screens.open(hub, PHONE, page="sensors")
    note = phone.get_by_role("region", name="siege").locator(".note")
    expect(note).to_contain_text("Wi-Fi")

    run("pair", "--reset", "--data", hub.data)
    phone.goto(f"{hub.lan_url}/pair?token={hub.token}#/sensors")

    expect(note).to_contain_text("must be paired again")
    expect(note.locator("code")).to_have_text("battlekeep pair siege")
    expect(note).not_to_contain_text(re.compile("Wi-Fi|`"))
    assert_well_made(phone, scrolls=True)


def test_a_nodes_problem_is_shown_without_backticks(screens, hub):
    tablet = screens.open(hub, page="sensors")
    castle = hub.simple_node("castle", heartbeat=False)

    def shown():
        castle.status(problems=["Run `battlekeep doctor`."])
        return tablet.get_by_text("Run battlekeep doctor.").count() == 2

    until(shown, what="the banner and the Pi's card")


def test_a_refused_change_names_inputs_as_the_page_does(screens, hub):
    hub.post("/api/table", {"node": "castle", "input": "gate", "set": {"enabled": False}})
    hub.post("/api/table", {"node": "castle", "input": "tower-1", "set": {"pin": GATE_PIN}})
    tablet = screens.open(hub, page="sensors")
    tile(tablet, "gate").tap()

    button(tablet, "Switch on").tap()

    expect(tablet.locator(".toast")).to_contain_text("gate and tower-1 both use GPIO11")


def test_the_header_picture_and_the_other_drawings_load(screens, hub):
    tablet = screens.open(hub, page="sensors")
    tablet.get_by_role("region", name="siege").get_by_role("button", name="Pins").tap()
    picture = tablet.get_by_role("img", name="The 40-pin header of siege")
    assert picture.evaluate("(img) => img.decode().then(() => img.naturalWidth)") > 0
    links = tablet.get_by_role("dialog").get_by_role("link").all()
    assert [hub.fetch(link.get_attribute("href"))[0] for link in links] == [200] * 4


def test_a_spectator_is_asked_to_pair(screens, hub):
    screen = screens.open(hub, paired=False, page="sensors")
    expect(button(screen, "Pair this screen")).to_be_visible()


@pytest.mark.parametrize(("at_rest", "set_level"), [(CLOSED, "low"), (OPEN, "high")])
def test_teaching_a_switch_on_a_free_pin(screens, hub, pins, at_rest, set_level):
    rest_at(hub, pins, FREE_PIN, at_rest)
    tablet = screens.open(hub, page="teach")
    pick(tablet, "Blue's General")

    pins.drive(FREE_PIN, 1 - at_rest)

    expect(guide(tablet)).to_contain_text("Saved: Blue's General is GPIO22 on castle")
    taught = inputs(hub)["keep-doors"]
    assert (taught["pin"], taught["set_level"]) == (FREE_PIN, set_level)
    assert "# Blue's end of the table" in (hub.data / "table.toml").read_text()
    expect(guide(tablet)).to_contain_text("It reads hit now")
    pins.drive(FREE_PIN, at_rest)
    expect(guide(tablet)).to_contain_text("It reads set now")


@pytest.mark.parametrize(("at_rest", "set_level"), [(CLOSED, "low"), (OPEN, "high")])
def test_teaching_a_pin_that_another_input_holds_swaps_them(screens, hub, pins, at_rest, set_level):
    pins.drive(TOWER_2_PIN, at_rest)
    until(lambda: inputs(hub)["tower-2"]["level"] == ("hit" if at_rest else "set"))
    tablet = screens.open(hub, page="teach")
    pick(tablet, "Blue's tower soldier 1")

    pins.drive(TOWER_2_PIN, 1 - at_rest)

    expect(guide(tablet)).to_contain_text("tower-2 had that pin, and now has GPIO4")
    wired = inputs(hub)
    assert (wired["tower-1"]["pin"], wired["tower-1"]["set_level"]) == (TOWER_2_PIN, set_level)
    assert wired["tower-2"]["pin"] == TOWER_1_PIN


def test_setting_the_last_target_again_is_not_taken_for_the_next(screens, hub, pins):
    rest_at(hub, pins, FREE_PIN, CLOSED)
    rest_at(hub, pins, OTHER_FREE_PIN, CLOSED)
    tablet = screens.open(hub, page="teach")
    pick(tablet, "Blue's General")
    pins.drive(FREE_PIN, OPEN)
    expect(guide(tablet)).to_contain_text("It reads hit now")

    pick(tablet, "Red's walker 2")
    pins.drive(FREE_PIN, CLOSED)
    until(lambda: inputs(hub)["keep-doors"]["level"] == "set")
    pins.drive(OTHER_FREE_PIN, OPEN)

    expect(guide(tablet)).to_contain_text("Saved: Red's walker 2 is GPIO23 on castle")
    assert inputs(hub)["keep-doors"]["pin"] == FREE_PIN
    assert inputs(hub)["red-walker-2"]["sensor"] == "tilt"
    assert "red-walker-2" not in inputs(hub, "siege")


def test_a_target_that_the_table_file_lacks_is_added_and_can_be_turned_round(screens, hub, pins):
    hub.post("/api/table", {"node": "castle", "input": "keep-ledge", "remove": True})
    rest_at(hub, pins, FREE_PIN, OPEN)
    tablet = screens.open(hub, page="teach")
    pick(tablet, "Blue's ledge soldier 2")
    pins.drive(FREE_PIN, CLOSED)
    # The guide is drawn again when the level comes, so wait for that before touching its button.
    expect(guide(tablet)).to_contain_text("open while it is set. It reads hit now")

    double_tap(tablet, button(tablet, "It reads backwards"))

    expect(guide(tablet)).to_contain_text("closed while it is set. It reads set now")
    assert inputs(hub)["keep-ledge"]["figures"] == ["blue-ledge-1", "blue-ledge-2"]


def test_a_target_that_was_taught_backwards_is_put_right_by_teaching_it_again(screens, hub, pins):
    rest_at(hub, pins, FREE_PIN, OPEN)
    tablet = screens.open(hub, page="teach")
    pick(tablet, "Blue's General")
    pins.drive(FREE_PIN, CLOSED)
    expect(guide(tablet)).to_contain_text("open while it is set. It reads hit now")

    pick(tablet, "Blue's General")
    pins.drive(FREE_PIN, OPEN)

    expect(guide(tablet)).to_contain_text("closed while it is set. It reads hit now")
    assert inputs(hub)["keep-doors"]["set_level"] == "low"


def test_two_switches_at_once_teach_nothing(screens, hub, pins):
    tablet = screens.open(hub, page="teach")
    pick(tablet, "Blue's General")

    pins.play([(0, TOWER_1_PIN, OPEN), (0, TOWER_2_PIN, OPEN)])

    expect(guide(tablet)).to_contain_text("More than one switch moved")
    assert not (hub.data / "table.toml").exists()


def test_teaching_waits_for_a_game_to_be_paused(screens, hub, pins):
    hub.red_to_fire()
    tablet = screens.open(hub, page="teach/blue-general")

    button(tablet, "Pause the game").tap()

    expect(guide(tablet)).to_contain_text("Now trip the target of Blue's General")
    assert hub.game()["phase"] == "paused"
