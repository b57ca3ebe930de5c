"""Target practice, played to its end on a tablet."""

import re

import pytest
from playwright.sync_api import expect

from battlekeep_hub.games.playset.pieces import TARGETS
from support.arena import LONGEST_NAME, open_page
from support.battlefield import expect_down, figure, key, target
from support.mqtt import SimpleNode
from support.screens import PHONE, SIDEWAYS_PHONES, SIZES, assert_well_made, settle
from support.shell import button, play_to_a_win

THREE = ["blue-gate", "blue-general", "blue-tower-1"]
INPUT_OF = {thrown: name for name, figures in TARGETS.items() for thrown in figures}


def only_three(hub, players, **options):
    everyone = hub.new_game("target-practice")["game"]["figures"]
    left_out = [name for name in everyone if name not in THREE]
    hub.new_game("target-practice", players=players, options={"left_out": left_out, **options})


def press(screen, name):
    settle(screen)
    key(screen, name).tap()


def tap_figure(screen, name):
    settle(screen)
    target(screen, name).tap()


def lit(screen):
    return screen.locator(".tp-called:not(.down):has(.tp-light)").get_attribute("data-figure")


def clock(screen):
    return screen.get_by_role("timer")


@pytest.mark.parametrize("mode", ["clock", "called"])
def test_two_play_by_tap(screens, hub, mode):
    hub.clock.freeze()
    only_three(hub, ["Ann", "Bo"], mode=mode)
    tablet = screens.open(hub)
    for name, seconds in (("Ann", 9), ("Bo", 4)):
        expect(key(tablet, "start")).to_have_text(f"Start: {name}")
        press(tablet, "start")
        expect(key(tablet, "start")).to_have_count(0)
        hub.clock.advance(seconds + 0.05)
        # Ann never aims at the one who is lit until she must. Bo always does.
        for count in range(3):
            standing = hub.game()["can"]["hit"]
            called = lit(tablet) if mode == "called" else None
            chosen = called if called and name == "Bo" else min(standing, key=lambda one: one == called)
            tap_figure(tablet, chosen)
            if count < 2:
                expect_down(tablet, chosen)

    result = tablet.get_by_role("region", name="The result")
    expect(result).to_contain_text("Bo wins!")
    expect(result).to_contain_text("Ann0:09.0Bo0:04.0" if mode == "clock" else "Ann5 pointsBo9 points")
    assert_well_made(tablet)
    press(tablet, "winner-Play again")
    expect(key(tablet, "start")).to_have_text("Start: Bo")


@pytest.mark.parametrize("mode", ["clock", "called"])
def test_one_plays_by_sensor_across_a_killed_hub(screens, hub_process, mode):
    hub = hub_process
    hub.lan_link = f"{hub.url}/pair?token={hub.token}"
    only_three(hub, ["Ann"], mode=mode)
    node = SimpleNode(hub.broker_url("castle"), "castle", [INPUT_OF[name] for name in THREE])
    try:
        tablet = screens.open(hub)
        expect(tablet.get_by_text("Everything is set!")).to_be_visible()
        press(tablet, "start")
        expect(key(tablet, "start")).to_have_count(0)
        for count, name in enumerate(THREE):
            if count == 1:
                hub.kill()
                expect(tablet.get_by_text("Lost the hub")).to_be_visible()
                stopped_at = clock(tablet).inner_text()
                tablet.wait_for_timeout(1200)
                assert clock(tablet).inner_text() == stopped_at
                hub.start()
                expect(tablet.get_by_text("Lost the hub")).to_be_hidden()
            if mode == "called":
                name = lit(tablet)
                expect(tablet.locator("#said")).to_contain_text(re.compile("Blue's|Bullseye|points"))
            node.hit(INPUT_OF[name])
            expect_down(tablet, name)
            tablet.wait_for_timeout(300)  # Two targets within a tenth of a second would be a pulled cable.
    finally:
        node.close()

    expect(tablet.get_by_role("region", name="The result")).to_contain_text("0:" if mode == "clock" else "9 points")
    log = hub.get(f"/api/games/{hub.game()['id']}")["log"]
    assert any("while the hub was off" in entry["text"] for entry in log)


def test_a_screen_that_connects_later_shows_the_same_running_clock(screens, hub):
    hub.new_game("target-practice", options={"mode": "called", "seconds": 600})
    hub.act(type="start")
    hub.clock.advance(200)
    phone = screens.open(hub, PHONE, paired=False)
    expect(clock(phone)).to_have_text(re.compile(r"^6:[0-4]\d$"))
    expect(clock(phone)).not_to_have_text(clock(phone).inner_text())

    left_s = 600 - hub.act(type="pause")["game"]["clock"]["elapsed_ms"] // 1000
    expect(phone.get_by_text("The clock is stopped.")).to_be_visible()
    assert clock(phone).inner_text() == f"{left_s // 60}:{left_s % 60:02}"


def test_the_checklist_between_goes_and_a_new_best_in_the_history(screens, hub):
    hub.clock.freeze()
    node = hub.simple_node("castle")
    tablet = screens.open(hub)
    for seconds in (8, 4):
        only_three(hub, ["Ann", "Bo"])
        for name in THREE:
            node.set(INPUT_OF[name])
        expect(key(tablet, "start")).to_have_text("Start: Ann")
        hub.act(type="start")
        for name in THREE:
            hub.clock.advance(seconds + 0.01)
            node.hit(INPUT_OF[name])
            node.status()
        hub.clock.advance(2)
        expect(key(tablet, "start")).to_have_text("Start anyway")

    expect(tablet.get_by_role("list", name="Scores")).to_contain_text("AnnA new best:0:12.0")
    expect(figure(tablet, "blue-gate")).to_have_attribute("data-badge", "unset")
    press(tablet, "checklist")
    node.set("gate")
    expect(tablet.locator('[data-input="gate"]')).to_contain_text("Set")
    expect(tablet.locator('[data-input="tower-1"]')).to_contain_text("Not set yet")

    tablet.evaluate("location.hash = '#/history'")
    expect(tablet.get_by_role("region", name="Personal bests")).to_contain_text("Ann0:12.0")
    settle(tablet)
    tablet.get_by_role("link", name="Ann v Bo").last.tap()
    expect(tablet.get_by_role("table")).to_contain_text("Ann0:24.0Bonot finished")


def test_a_child_who_cannot_read_finds_his_name_and_a_picture_on_each_answer(screens, hub):
    play_to_a_win(hub, "Ann", "Bo")
    tablet = screens.open(hub, page="new/target-practice")
    expect(button(tablet, "Bo")).to_be_in_viewport(ratio=1)
    hub.new_game("target-practice", players=["Ann", "Bo"])
    hub.act(type="start")
    button(tablet, "Back to the game").tap()

    press(tablet, "stop")
    for name in ("stop", "keep-playing", "end-go", "finish"):
        expect(key(tablet, name).locator("svg")).to_be_visible()
    press(tablet, "keep-playing")
    expect(tablet.get_by_role("dialog")).to_have_count(0)
    assert hub.game()["phase"] == "playing"

    hub.act(type="finish")
    expect(key(tablet, "winner-Play again").locator("svg")).to_be_visible()


@pytest.mark.parametrize("size", ["landscape", "phone"])
def test_the_form_the_game_and_the_rules_are_well_made(screens, hub, size):
    screen = screens.open(hub, SIZES[size], page="new/target-practice")
    for name in ("Called shot", "Both", "4"):
        settle(screen)
        screen.locator(".tp-form").get_by_role("button", name=name).first.tap()
    screen.get_by_label("Name").first.fill(LONGEST_NAME)
    screen.get_by_label("Each go lasts").select_option("300")
    assert_well_made(screen, scrolls=True)
    screen.locator(".new-foot").get_by_role("button", name="Start").tap()
    expect(key(screen, "start")).to_be_visible()
    assert hub.game()["options"] == {"mode": "called", "army": "both", "seconds": 300, "left_out": []}
    press(screen, "start")
    expect(figure(screen, lit(screen))).to_be_in_viewport()
    assert_well_made(screen, scrolls=size == "phone")

    press(screen, "stop")
    press(screen, "finish")
    expect(screen.get_by_role("region", name="The result")).to_contain_text("Well played")
    assert_well_made(screen, scrolls=size == "phone")
    open_page(screen, "rules", "target-practice")
    expect(screen.get_by_text("Beat your best")).to_be_visible()
    assert_well_made(screen, scrolls=size == "phone")


@pytest.mark.parametrize("size", SIDEWAYS_PHONES.values(), ids=SIDEWAYS_PHONES)
def test_a_phone_held_sideways_shows_a_whole_army(screens, hub, size):
    hub.new_game("target-practice", players=["Ann", "Bo", "Cy", LONGEST_NAME])
    phone = screens.open(hub, size)
    expect(key(phone, "start")).to_be_in_viewport(ratio=0.99)
    assert_well_made(phone, scrolls=True)

    press(phone, "start")

    expect(key(phone, "start")).to_have_count(0)
    for name in hub.game()["figures"]:
        expect(target(phone, name)).to_be_in_viewport(ratio=0.5)
    assert_well_made(phone, scrolls=True)


def test_a_tap_on_a_figure_that_cannot_be_hit_is_refused_with_a_picture(screens, hub):
    only_three(hub, ["Ann"])
    tablet = screens.open_with_paused_clock(hub)

    tap_figure(tablet, "blue-gate")

    expect(tablet.locator(".tap-mark.refused")).to_be_visible()


def test_the_hit_that_ends_a_go_holds_no_control(screens, hub):
    castle = hub.simple_node("castle")
    only_three(hub, ["Ann", "Bo"])
    hub.act(type="start")
    tablet = screens.open_with_paused_clock(hub)

    for name in THREE:
        hub.clock.advance(3)
        castle.hit(INPUT_OF[name])

    expect(key(tablet, "start")).to_be_visible()
    assert tablet.locator(".tap-hold").count() == 0
