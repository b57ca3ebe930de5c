"""The first evening: the default table, one Pi, and one switch."""

import re

import pytest

from battlekeep_firmware.hardware.virtual import VirtualHardware
from support.battlefield import expect_down, hit
from support.screens import LANDSCAPE, PHONE, assert_well_made, expect
from support.shell import button, open_from_menu
from support.virtual_castle import castle_on
from support.waiting import until

CLOSED, OPEN = 0, 1
TOWER_1_PIN, FREE_PIN = 4, 22
TOWER_1 = "sensor-check/blue-tower-1"


class BarePi(VirtualHardware):
    """Nothing is wired to it: every pin is open, and no range sensor answers."""

    def __init__(self):
        super().__init__()
        for pin in range(28):
            self.drive(pin, OPEN)

    def open_range(self, name, spec, alone):
        raise OSError(121, "Remote I/O error")


@pytest.fixture
def pins(hub, tmp_path):
    with castle_on(BarePi(), hub, tmp_path / "node") as hardware:
        yield hardware


def tower(hub):
    return hub.get("/api/sensors")["nodes"]["castle"]["inputs"]["tower-1"]


def says(screen, title):
    expect(screen.locator(".check-guide h3")).to_have_text(title)


def reads(screen, level):
    expect(screen.locator(".check-reads")).to_have_text(f"It reads {level}.")


def pulse(hub, pins, ms):
    """Opens the switch for `ms`, and waits until the hub has heard all about it."""

    def heard():
        reading = hub.get("/api/sensors")
        now = reading["nodes"]["castle"]["inputs"]["tower-1"]
        sets = [event["id"] for event in reading["events"] if event["kind"] == "set"]
        return sets[:1] if ms >= now["hold_ms"] else (now["pulses"] or {}).get("ignored", 0)

    before = heard()
    pins.play([(0, TOWER_1_PIN, OPEN), (ms / 1000, TOWER_1_PIN, CLOSED)])
    until(lambda: heard() != before)


def begin(screens, hub, pins, size=LANDSCAPE):
    pins.drive(TOWER_1_PIN, CLOSED)
    screen = screens.open(hub, size, page=TOWER_1)
    button(screen, "It is wired").tap()
    return screen


def spring_and_thump(screen, hub, pins, *, hit_ms, thump_ms):
    says(screen, "Set the target")
    reads(screen, "set")
    button(screen, "It is set").tap()
    says(screen, "Spring it five times")
    counts = hit_ms >= tower(hub)["hold_ms"]
    for _ in range(5 if counts else 1):
        expect(button(screen, "Every one counted")).to_be_hidden()
        pulse(hub, pins, hit_ms)
    button(screen, "Every one counted" if counts else "One did not count").tap()
    says(screen, "Thump the table")
    pulse(hub, pins, thump_ms)
    button(screen, "I have thumped it").tap()


def assert_no_warning(screen):
    expect(screen.locator(".problem, .notice, .note, .error, .level-fault, .input.level-hit")).to_have_count(0)
    expect(screen.locator("body")).not_to_contain_text(re.compile("cable|plugged|offline|fault", re.IGNORECASE))


def test_one_switch_gives_no_warning_and_a_game_scores_it_and_the_rest_by_tap(screens, hub, pins):
    pins.drive(TOWER_1_PIN, CLOSED)
    until(lambda: hub.state()["nodes"]["castle"]["inputs"].get("castle-guard") == "fault")
    tablet = screens.open(hub, page="sensors")
    expect(tablet.locator(".input.level-set")).to_have_text([re.compile("tower-1")])
    expect(tablet.locator(".input", has_text="not built yet")).to_have_count(26)
    assert_no_warning(tablet)
    assert_well_made(tablet, scrolls=True)
    for name in ("gate", "castle-guard"):
        tablet.locator(".input", has_text=name).tap()
        expect(tablet.get_by_role("dialog")).to_contain_text("It is not built yet")
        assert_no_warning(tablet)
        expect(button(tablet, "It reads backwards")).to_be_hidden()
        tablet.keyboard.press("Escape")

    hub.new_game()
    open_from_menu(tablet, "The game")
    start = tablet.get_by_role("button", name="Start")
    expect(start).to_be_visible()
    assert_no_warning(tablet)
    start.tap()
    until(lambda: hub.game()["phase"] != "setup")
    hub.act(type="roll", army="red", dice=[2, 3])
    pins.drive(TOWER_1_PIN, OPEN)
    expect_down(tablet, "blue-tower-1")
    hit(tablet, "blue-gate")
    assert hub.fallen() == {"blue-tower-1", "blue-gate"}
    assert_no_warning(tablet)


@pytest.mark.parametrize("size", [LANDSCAPE, PHONE], ids=["tablet", "phone"])
def test_a_good_switch_is_called_good_and_the_next_is_offered(screens, hub, pins, size):
    screen = screens.open(hub, size, page="sensors")
    button(screen, "Check a switch").tap()
    expect(screen.locator(".cc-picker")).to_be_visible()
    button(screen, "Blue's tower soldier 1").tap()
    says(screen, "Wire the switch of Blue's tower soldier 1")
    expect(screen.locator(".check-guide")).to_contain_text("First tap Menu › Switch off, and unplug")
    expect(screen.get_by_role("img", name="header, with pins 7 and 9 picked out")).to_be_visible()
    assert_well_made(screen, scrolls=True)
    button(screen, "It is wired").tap()
    pins.drive(TOWER_1_PIN, CLOSED)

    spring_and_thump(screen, hub, pins, hit_ms=35, thump_ms=4)

    says(screen, "This switch is good")
    expect(screen.locator(".check-guide")).to_contain_text("hit lasted 35 ms. The longest thump lasted 4 ms.")
    assert_well_made(screen, scrolls=True)
    button(screen, "Next switch").tap()
    says(screen, "Wire the switch of Blue's tower soldier 2")
    button(screen, "Done").tap()
    felt = "1 knock ignored Longest: 4 ms Briefest hit: 35 ms"
    expect(screen.locator(".input", has_text="tower-1")).to_contain_text(felt)
    assert_well_made(screen, scrolls=True)


@pytest.mark.parametrize(
    ("hit_ms", "thump_ms", "title", "hold_ms"),
    [(120, 15, "A thump counted as a hit", 30), (6, 1, "A hit was too brief to count", 3)],
)
def test_one_tap_sets_a_hold_that_makes_the_switch_good(screens, hub, pins, hit_ms, thump_ms, title, hold_ms):
    tablet = begin(screens, hub, pins)
    spring_and_thump(tablet, hub, pins, hit_ms=hit_ms, thump_ms=thump_ms)
    says(tablet, title)

    button(tablet, "Use the better setting").tap()

    until(lambda: (tower(hub)["hold_ms"], tower(hub)["pulses"]) == (hold_ms, None))
    spring_and_thump(tablet, hub, pins, hit_ms=hit_ms, thump_ms=thump_ms)
    says(tablet, "This switch is good")


@pytest.mark.parametrize(("hit_ms", "thump_ms"), [(20, 30), (5, 7), (900, 400)])
def test_thumps_that_no_hold_can_tell_from_hits_need_another_mount(screens, hub, pins, hit_ms, thump_ms):
    tablet = begin(screens, hub, pins)
    spring_and_thump(tablet, hub, pins, hit_ms=hit_ms, thump_ms=thump_ms)
    says(tablet, "The mount must change")


def test_a_thump_that_outlasts_the_hits_is_not_given_their_length(screens, hub, pins):
    tablet = begin(screens, hub, pins)
    spring_and_thump(tablet, hub, pins, hit_ms=30, thump_ms=60)
    expect(tablet.locator(".check-guide")).to_contain_text("30 ms or less. A thump lasted at least as long as a real")


def test_a_knock_from_before_the_check_is_not_taken_for_a_hit(screens, hub, pins):
    tablet = begin(screens, hub, pins)
    reads(tablet, "set")
    pulse(hub, pins, 12)
    spring_and_thump(tablet, hub, pins, hit_ms=120, thump_ms=15)
    says(tablet, "A thump counted as a hit")


def says_it_is_set_while_it_reads_hit(screens, hub):
    screen = screens.open(hub, PHONE, page=TOWER_1)
    button(screen, "It is wired").tap()
    button(screen, "It is set").tap()
    says(screen, "It is set, but it reads hit")
    return screen


def test_a_switch_that_is_wired_backwards_is_turned_round(screens, hub, pins):
    phone = says_it_is_set_while_it_reads_hit(screens, hub)
    assert_well_made(phone, scrolls=True)
    pins.drive(TOWER_1_PIN, CLOSED)
    button(phone, "No, it is sprung").tap()
    says(phone, "The switch is wired backwards")

    button(phone, "Read it the other way round").tap()

    reads(phone, "hit")
    pins.drive(TOWER_1_PIN, OPEN)
    reads(phone, "set")
    assert tower(hub)["set_level"] == "high"


def test_a_switch_on_another_pin_is_found_there(screens, hub, pins):
    pins.drive(FREE_PIN, CLOSED)
    phone = says_it_is_set_while_it_reads_hit(screens, hub)
    # The page must see the pin at rest before it can see it move.
    phone.wait_for_event("response", lambda got: "/api/sensors" in got.url and got.json()["nodes"]["castle"]["pins"])
    pins.drive(FREE_PIN, OPEN)

    button(phone, "Use that pin").tap()

    says(phone, "Set the target")
    pins.drive(FREE_PIN, CLOSED)
    reads(phone, "set")
    assert (tower(hub)["pin"], tower(hub)["set_level"]) == (FREE_PIN, "low")


def test_a_switch_that_never_opens_gets_advice(screens, hub, pins):
    tablet = begin(screens, hub, pins)
    reads(tablet, "set")
    button(tablet, "It is set").tap()
    button(tablet, "One did not count").tap()
    says(tablet, "The Pi felt nothing")


def test_the_check_waits_for_a_pi_that_is_off(screens, hub):
    tablet = screens.open(hub, page=TOWER_1)
    button(tablet, "It is wired").tap()
    says(tablet, "Waiting for the Pi named castle")
    hub.simple_node("castle")
    says(tablet, "Set the target")


def test_a_game_is_paused_for_the_check_and_scores_none_of_it(screens, hub, pins):
    hub.red_to_fire()
    tablet = begin(screens, hub, pins)
    button(tablet, "Pause the game").tap()
    spring_and_thump(tablet, hub, pins, hit_ms=35, thump_ms=4)
    says(tablet, "This switch is good")
    assert hub.fallen() == set()


@pytest.mark.parametrize("actions", [[], ["start", "finish"]], ids=["being set up", "over"])
def test_the_check_works_beside_a_game_that_is_not_in_play(screens, hub, pins, actions):
    hub.new_game()
    for action in actions:
        hub.act(type=action)
    tablet = begin(screens, hub, pins)
    spring_and_thump(tablet, hub, pins, hit_ms=35, thump_ms=4)
    says(tablet, "This switch is good")


def test_a_familys_own_figures_are_offered(screens, hub):
    hub.stop()
    (hub.data / "table.toml").write_text(
        """
        [playset.figures]
        red-1-k7qa = { side = "red", name = "the Captain", leader = true }
        admiral = { side = "blue", name = "the Admiral", leader = true }
        [nodes.castle.inputs]
        red-1-k7qa = { sensor = "switch", pin = 21, figures = "red-1-k7qa" }
        """
    )
    hub.start()
    tablet = screens.open(hub, page="sensor-check")
    button(tablet, "the Captain").tap()
    says(tablet, "Wire the switch of the Captain")
    expect(tablet.get_by_role("img", name="header, with pins 40 and 39 picked out")).to_be_visible()
    button(tablet, "Choose another").tap()
    button(tablet, "the Admiral").tap()
    says(tablet, "No switch is planned for the Admiral")
    button(tablet, "Done").tap()
    expect(tablet.locator(".input b")).to_have_text(["the Captain"])
