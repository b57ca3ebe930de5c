"""A cable that was pulled out is named and pictured. Targets that are only sprung are shown as sprung."""

import pytest
from playwright.sync_api import expect

from battlekeep_hub.table.cables import cables_of
from battlekeep_hub.table.reader import read_table
from support.battlefield import choice, confirm_roll_call, key, roll_call
from support.castle import all_but
from support.screens import PHONE, assert_well_made, settle

CABLES = {cable: on for inputs in read_table(b"", "").nodes.values() for cable, on in cables_of(inputs).items()}
GAMES = {
    "dice": ({}, ".cc-message-panel"),
    "free fire": ({"options": {"free_fire": True}}, ".cc-message-panel"),
    "practice": ({"kind": "target-practice", "players": ["Ann"], "options": {"army": "both"}}, ".tp-message"),
}
in_each_game = pytest.mark.parametrize(("game", "panel"), GAMES.values(), ids=GAMES)


@pytest.fixture
def nodes(hub):
    hub.clock.freeze()
    return hub.simple_node("castle"), hub.simple_node("siege")


def pull(hub, node, cable):
    hub.clock.advance(1)
    for name in CABLES[cable]:
        node.hit(name)


def plug_in(hub, node, cable):
    hub.clock.advance(1)
    for name in CABLES[cable]:
        node.set(name)
    hub.clock.advance(4)


@in_each_game
def test_targets_that_were_sprung_before_the_game_are_not_taken_for_a_cable(screens, hub, nodes, game, panel):
    for name in CABLES["wall"]:
        hub.clock.advance(5)
        nodes[0].hit(name)
    hub.new_game(**game)

    words = screens.open(hub, PHONE).locator(panel)

    expect(words).to_contain_text("Still to set")
    expect(words).not_to_contain_text("cable")


@in_each_game
def test_a_cable_pulled_in_play_is_named_until_it_is_plugged_in(screens, hub, nodes, game, panel):
    hub.new_game(**game)
    hub.act(type="start")
    phone = screens.open(hub, PHONE)
    words = phone.locator(panel)

    pull(hub, nodes[1], "siege")
    expect(words).to_contain_text("Is the siege cable plugged in?")
    expect(words.locator(".cc-picture text")).to_have_text("S")
    assert_well_made(phone, scrolls=True)

    plug_in(hub, nodes[1], "siege")
    expect(words).not_to_contain_text("cable")
    assert not hub.fallen()


def test_a_cable_that_takes_an_armys_last_figures_is_named_and_brings_no_result(screens, hub, nodes):
    hub.red_to_fire(options={"left_out": all_but("red", "red-shield-1", "red-shield-2")})
    hub.act(type="roll", army="blue", total=2)
    tablet = screens.open(hub)

    pull(hub, nodes[1], "siege")
    hub.clock.advance(5)
    expect(tablet.locator(".page").get_by_text("Is the siege cable plugged in?").last).to_be_visible()
    assert hub.game()["winner"] is None

    plug_in(hub, nodes[1], "siege")
    expect(roll_call(tablet)).to_have_count(0)
    assert (hub.fallen(), hub.game()["points"]) == (set(), 2)


def test_the_tick_with_a_cable_out_brings_no_winner(screens, hub, nodes):
    hub.red_to_fire(options={"left_out": all_but("red", "red-shield-1", "red-shield-2")})
    hub.act(type="roll", army="blue", total=2)
    tablet = screens.open(hub)
    pull(hub, nodes[1], "siege")
    hub.clock.advance(5)
    expect(roll_call(tablet)).to_contain_text("2 are still standing!")

    confirm_roll_call(tablet)

    expect(roll_call(tablet)).to_have_count(0)
    assert (hub.game()["winner"], hub.fallen()) == (None, set())


def test_the_checklist_has_one_row_for_a_pulled_cable_until_a_player_says_that_it_is_in(screens, hub, nodes):
    hub.new_game()
    pull(hub, nodes[1], "siege")
    pull(hub, nodes[0], "keep")
    phone = screens.open(hub, PHONE)
    expect(phone.locator(".cc-message-panel")).to_contain_text("Are the cables plugged in?Check these: keep, siege.")
    key(phone, "checklist").tap()

    expect(phone.locator('[data-cable="siege"]')).to_contain_text("It seems to be unplugged")
    expect(phone.locator('[data-input="shield-1"]')).to_have_count(0)
    assert_well_made(phone, scrolls=True)
    settle(phone)
    phone.locator('[data-cable="siege"]').get_by_role("button", name="It is in").tap()
    expect(choice(phone, "But it is set")).to_have_count(7)
