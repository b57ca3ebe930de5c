"""Playing on the battlefield, by touch, by sensors and by keyboard."""

from functools import partial

import pytest
from playwright.sync_api import expect

from battlekeep_hub.games.playset.pieces import CASTLE_COMBAT, FIGURES, TARGETS
from battlekeep_hub.games.playset.words import Words
from battlekeep_hub.games.sensors.times import Times
from support.battlefield import (
    centre,
    choice,
    confirm_roll_call,
    expect_at,
    expect_down,
    expect_standing,
    figure,
    hit,
    key,
    roll,
    standing,
    step,
    target,
)
from support.screens import PHONE, assert_well_made, settle, touches
from support.waiting import until

PLAYERS = {"red": "Maya", "blue": "Theo"}
BUMP_RULED_OUT_S = Times().bump_ms / 1000 + 1


def test_a_whole_game_by_touch_alone(screens, hub):
    hub.new_game(players=PLAYERS)
    tablet = screens.open(hub)
    key(tablet, "start").tap()
    blues = standing(hub, "blue")

    for turn, victims in enumerate([blues[:5], blues[5:10]]):
        roll(tablet, "red", 6)
        for name in victims:
            hit(tablet, name)
        step(tablet, "red-walker-1", onto=turn + 1)
        roll(tablet, "blue", 2)
        step(tablet, "blue-walker-4", onto=17 - turn)
    roll(tablet, "red", 3)
    for name in blues[10:]:
        hit(tablet, name)

    expect(tablet.locator(".winner-title")).to_have_text("Maya wins!")
    start, turns, steps, hits = 1, 5, 4, 13
    assert touches(tablet) == start + turns + steps + 2 * hits

    tablet.get_by_role("button", name="Rematch").tap()
    expect(tablet.locator('[data-army="red"] .cc-name')).to_have_text("Theo")
    assert hub.game()["players"] == {"red": "Theo", "blue": "Maya"}


def test_a_whole_game_by_sensors_takes_one_touch_a_turn_and_one_a_step(screens, hub):
    hub.clock.freeze()
    nodes = {"blue": hub.simple_node("castle"), "red": hub.simple_node("siege")}
    hub.new_game(players=PLAYERS)
    hub.act(type="start")
    tablet = screens.open(hub)
    volleys = [
        ["tower-1", "tower-2", "keep-doors"],
        ["keep-ledge", "gate", "wall-left"],
        ["wall-middle", "wall-right", "blue-walker-1"],
        ["blue-walker-2", "blue-walker-3", "blue-walker-4"],
    ]

    def fire_at(army, inputs):
        for name in inputs:
            hub.clock.advance(BUMP_RULED_OUT_S)
            nodes[army].hit(name)
            for fallen in TARGETS.get(name, [name]):
                expect_down(tablet, fallen)
        hub.clock.advance(BUMP_RULED_OUT_S)

    for turn, volley in enumerate(volleys[:-1]):
        roll(tablet, "red", 6)
        fire_at("blue", volley)
        step(tablet, "red-walker-1", onto=turn + 1)
        roll(tablet, "blue", 2)
        fire_at("red", [f"shield-{turn + 1}"])
    roll(tablet, "red", 6)
    fire_at("blue", volleys[-1])
    confirm_roll_call(tablet)

    expect(tablet.locator(".winner-title")).to_have_text("Maya wins!")
    turns, steps, roll_calls = 7, 3, 1
    assert touches(tablet) == turns + steps + roll_calls
    assert len(standing(hub, "red")) == 10


def test_the_field_can_be_seen_after_a_win_and_its_last_hit_taken_back(screens, hub):
    hub.red_to_fire(options={"left_out": [name for name in FIGURES if name.startswith("blue") and name != "blue-gate"]})
    tablet = screens.open(hub)
    hit(tablet, "blue-gate")

    tablet.get_by_role("button", name="See the field").tap()
    expect(figure(tablet, "blue-general")).to_be_hidden()
    key(tablet, "not-a-shot").tap()

    expect_standing(tablet, "blue-gate")
    assert hub.game()["phase"] == "playing"


def test_points_are_counted_down_only_once_misses_are(screens, hub):
    hub.red_to_fire()
    tablet = screens.open(hub)
    banner = tablet.locator(".cc-banner")
    expect(banner).to_have_text("Red rolled 5")
    expect(tablet.locator(".cc-points")).to_have_count(0)

    key(tablet, "miss").tap()
    expect(banner).to_have_text("Red Battle Points 4")

    hit(tablet, "blue-gate")
    expect(banner).to_have_text("Red Battle Points 3")
    key(tablet, "not-a-shot").tap()
    expect(banner).to_have_text("Red Battle Points 4")
    expect_standing(tablet, "blue-gate")


def test_the_banner_shows_no_points_once_they_are_all_spent_on_hits(screens, hub):
    hub.red_to_fire()
    tablet = screens.open(hub)
    roll(tablet, "blue", 2)
    hit(tablet, "red-shield-1")
    expect(tablet.locator(".cc-banner")).to_have_text("Blue rolled 2")

    hit(tablet, "red-shield-2")

    expect(tablet.locator(".cc-points")).to_have_text("0")


def test_the_big_buttons_of_a_players_own_walker_have_pictures_and_leave_him_standing(screens, hub):
    hub.red_to_fire()
    tablet = screens.open(hub)
    target(tablet, "red-walker-1").tap()

    expect(tablet.get_by_role("dialog").locator(".big > svg + span")).to_have_text(["Step forward", "He stays up"])
    assert_well_made(tablet, scrolls=True)
    choice(tablet, "Step forward").tap()
    expect_at(tablet, "red-walker-1", 1)


def test_figures_felled_by_one_ball_cost_one_point_and_each_can_stand_up(screens, hub):
    hub.clock.freeze()
    hub.red_to_fire()
    tablet = screens.open(hub)

    target(tablet, "blue-ledge-1").tap()
    choice(tablet, "Hit both!").tap()
    expect_down(tablet, "blue-ledge-2")
    target(tablet, "blue-gate").tap()
    choice(tablet, "The same ball got him too").tap()
    expect_down(tablet, "blue-gate")
    target(tablet, "blue-ledge-1").tap()
    choice(tablet, "Stand up").tap()
    expect_standing(tablet, "blue-ledge-1")

    assert (hub.game()["points"], len(standing(hub, "blue"))) == (4, 11)


def test_a_figure_who_cannot_be_hit_says_why_and_his_big_button_leaves_him_standing(screens, hub):
    hub.new_game(players=PLAYERS)
    hub.act(type="start")
    tablet = screens.open(hub)

    def expect_reason(name, reason):
        settle(tablet)
        target(tablet, name).tap()
        expect(tablet.locator(".cc-why-no-hit")).to_have_text(reason)
        expect(choice(tablet, "Hit!")).to_have_count(0)
        expect(tablet.get_by_role("dialog").locator(".big")).to_have_text(["He stays up"])
        settle(tablet)
        choice(tablet, "He stays up").tap()
        expect(tablet.get_by_role("dialog")).to_be_hidden()

    expect_reason("red-general", "Roll the dice first. Maya begins.")
    roll(tablet, "red", 2)
    hit(tablet, "blue-tower-1")
    hit(tablet, "blue-tower-2")
    expect(tablet.locator(".cc-message-panel")).to_contain_text("Theo's tower soldier 2 is down!")
    expect_reason("blue-gate", "Maya has no Battle Points left.")
    hub.act(type="pause")
    expect(tablet.locator(".cc-banner")).to_contain_text("Paused")
    expect_reason("blue-gate", "The game is paused, so no shot counts.")

    assert (len(standing(hub, "red")), len(standing(hub, "blue"))) == (13, 11)


def test_a_sheet_closes_when_its_figure_falls_by_other_means(screens, hub):
    hub.red_to_fire()
    tablet = screens.open(hub)
    target(tablet, "blue-gate").tap()
    expect(choice(tablet, "Hit!")).to_be_visible()

    hub.act(type="hit", figures=["blue-gate"])

    expect(tablet.get_by_role("dialog")).to_be_hidden()


def test_the_generals_fall_takes_a_die_away(screens, hub):
    hub.red_to_fire(options={"general_is_dead": True})
    tablet = screens.open(hub)
    expect(tablet.locator(".cc-turn-controls .dice-key")).to_have_text(["2", "3", "4", "5", "6"])

    hit(tablet, "blue-general")

    expect(tablet.locator('[data-army="blue"]').get_by_role("img", name="Rolls one die")).to_be_visible()
    expect(tablet.locator(".cc-turn-controls .dice-key")).to_have_text(["1", "2", "3"])


def test_the_tablet_rolls_and_an_army_can_roll_again(screens, hub):
    hub.red_to_fire()
    tablet = screens.open(hub)

    key(tablet, "dice-roll").tap()
    expect(tablet.locator(".cc-banner.cc-blue .die")).to_have_count(2)
    expect(tablet.locator(".cc-banner")).to_have_text(f"Blue rolled {sum(hub.game()['roll']['dice'])}")

    key(tablet, "again").tap()
    choice(tablet, "4").tap()
    until(lambda: hub.game()["turn_number"] == 3)
    assert (hub.game()["turn"], hub.game()["points"]) == ("blue", 4)


@pytest.mark.parametrize("button", ["dice-4", "red-walker-1-forward", "miss"])
def test_the_second_half_of_a_double_tap_finds_no_button(screens, hub, button):
    hub.red_to_fire()
    tablet = screens.open_with_paused_clock(hub)
    settle(tablet)
    x, y = centre(key(tablet, button))
    before = tablet.locator(".cc").inner_html()

    tablet.touchscreen.tap(x, y)
    until(lambda: tablet.locator(".cc").inner_html() != before)
    once = hub.game()
    tablet.touchscreen.tap(x, y)

    assert tablet.evaluate("([x, y]) => document.elementFromPoint(x, y).className", [x, y]) == "tap-shield"
    assert hub.game() == once


def test_walkers_step_both_ways_and_the_firing_line_follows(screens, hub):
    hub.red_to_fire()
    tablet = screens.open(hub)
    line = tablet.locator('[data-firing-line="red"]')

    step(tablet, "red-walker-5", onto=1)
    expect(key(tablet, "red-walker-1-forward")).to_have_count(0)
    step(tablet, "red-walker-5", onto=2)
    expect(line).to_have_attribute("data-space", "2")
    step(tablet, "red-walker-5", onto=1, direction="back")
    step(tablet, "red-walker-5", onto=None, direction="back")

    expect(line).to_have_attribute("data-space", "")
    expect(key(tablet, "miss")).to_be_disabled()


def drag_by_touch(screen, start, end):
    session = screen.context.new_cdp_session(screen)
    halfway = ((start[0] + end[0]) / 2, (start[1] + end[1]) / 2)
    for kind, points in (("Start", [start]), ("Move", [halfway]), ("Move", [end]), ("End", [])):
        fingers = [{"x": x, "y": y} for x, y in points]
        session.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": fingers})


def drag_by_mouse(screen, start, end):
    screen.mouse.move(*start)
    screen.mouse.down()
    screen.mouse.move(*end, steps=3)
    screen.mouse.up()


@pytest.mark.parametrize("drag", [drag_by_touch, drag_by_mouse])
def test_a_walker_is_dragged_to_where_he_really_stands(screens, hub, drag):
    hub.red_to_fire()
    tablet = screens.open(hub)
    walker = target(tablet, "blue-walker-2")
    home = centre(walker)

    drag(tablet, home, centre(tablet.locator('[data-tile="9"]')))
    expect_at(tablet, "blue-walker-2", 9)
    settle(tablet)
    there = centre(walker)

    drag(tablet, there, centre(tablet.locator('[data-tile="2"]')))
    until(lambda: centre(walker) == pytest.approx(there), what="him to come back from beyond the Woods")
    expect(tablet.get_by_role("dialog")).to_be_hidden()

    drag(tablet, there, home)
    expect_at(tablet, "blue-walker-2", None)
    assert hub.game()["points"] == 5


def test_on_a_phone_a_scroll_that_starts_on_a_walker_scrolls_the_field(screens, hub):
    hub.red_to_fire()
    hub.act(type="place", figure="red-walker-1", space=9)
    phone = screens.open(hub, PHONE)
    walker = target(phone, "red-walker-1")
    walker.evaluate("(walker) => walker.scrollIntoView({ block: 'center' })")
    x, y = centre(walker)
    scrolled = partial(phone.locator(".cc-field").evaluate, "(field) => field.scrollTop")
    scrolled_at_first = scrolled()

    drag_by_touch(phone, (x, y), (x, y + 70))

    # A quick swipe flings the field, so it may come to rest anywhere up to its top.
    until(lambda: scrolled() < scrolled_at_first - 20 and centre(walker)[1] > y + 20, what="the field to scroll")
    assert hub.game()["figures"]["red-walker-1"]["space"] == 9


def test_a_wobbly_tap_on_a_walker_is_still_a_tap(screens, hub):
    hub.red_to_fire()
    tablet = screens.open(hub)
    x, y = centre(target(tablet, "red-walker-2"))

    drag_by_touch(tablet, (x, y), (x + 6, y))
    choice(tablet, "11").tap()

    expect_at(tablet, "red-walker-2", 11)


def test_a_turn_by_keyboard(screens, hub):
    hub.new_game()
    hub.act(type="start")
    tablet = screens.open(hub)

    def press(name, stroke="Enter"):
        expect(key(tablet, name)).to_be_visible()
        for _ in range(80):
            if tablet.evaluate("document.activeElement.dataset.key") == name:
                return tablet.keyboard.press(stroke)
            tablet.keyboard.press("Tab")
        raise AssertionError(f"Tab never reaches {name}.")

    press("dice-5")
    expect(tablet.locator(".cc-banner")).to_contain_text("rolled 5")
    press("blue-gate", "Space")
    press("hit")
    expect_down(tablet, "blue-gate")
    press("red-walker-1-forward")
    expect_at(tablet, "red-walker-1", 1)
    expect(key(tablet, "red-walker-1-forward")).to_be_focused()
    press("red-walker-2")
    press("place-7")
    expect_at(tablet, "red-walker-2", 7)


def test_the_page_and_the_hub_know_the_same_pieces_by_the_same_names(screens, hub):
    pieces = screens.open(hub).evaluate("""async () => {
      const { FIGURES, nameOf, targetOf, thrownWith } = await import("/static/playset/pieces.js");
      const targets = Object.fromEntries(FIGURES.filter(targetOf).map((name) => [targetOf(name), thrownWith(name)]));
      return { targets, names: Object.fromEntries(FIGURES.map((name) => [name, nameOf(name)])) };
    }""")

    names = {name: Words(CASTLE_COMBAT, CASTLE_COMBAT.sides).named([name]) for name in FIGURES}
    assert pieces == {"targets": {name: list(thrown) for name, thrown in TARGETS.items()}, "names": names}
