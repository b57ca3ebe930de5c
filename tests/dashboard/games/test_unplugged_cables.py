"""A cable that is unplugged is named and pictured, in place of its targets."""

import pytest
from playwright.sync_api import expect

from battlekeep_hub.table.cables import cables_of
from battlekeep_hub.table.reader import read_table
from support.battlefield import choice, key
from support.screens import PHONE, assert_well_made, settle
from support.waiting import until

CABLES = {cable: on for inputs in read_table(b"", "").nodes.values() for cable, on in cables_of(inputs).items()}


def reads(node, level, *cables):
    node.status(inputs={name: level for cable in cables for name in CABLES[cable]})


@pytest.mark.parametrize(
    ("game", "panel"),
    [
        ({}, ".cc-message-panel"),
        ({"options": {"free_fire": True}}, ".cc-message-panel"),
        ({"kind": "target-practice", "players": ["Ann"], "options": {"army": "both"}}, ".tp-message"),
    ],
)
def test_the_checklist_names_the_cable_and_says_that_its_targets_may_only_be_sprung(screens, hub, game, panel):
    castle, siege = hub.simple_node("castle"), hub.simple_node("siege")
    hub.new_game(**game)
    reads(siege, "hit", "siege")
    phone = screens.open(hub, PHONE)
    words = phone.locator(panel)

    expect(words).to_contain_text("Is the siege cable plugged in?If so, set its targets.")
    expect(words).not_to_contain_text("shield")
    expect(words.locator(".cc-picture text")).to_have_text("S")
    reads(castle, "hit", "keep", "wall", "blue-walkers")
    expect(words).to_contain_text("Are the cables plugged in?Check keep, wall, blue-walkers, siege. Then set their")
    assert_well_made(phone, scrolls=True)

    reads(castle, "set", "keep", "wall", "blue-walkers")
    siege.set("shield-1")
    expect(words).not_to_contain_text("cable")


def test_the_list_has_one_row_for_the_cable_until_a_player_says_that_it_is_in(screens, hub):
    hub.simple_node("castle")
    hub.new_game()
    reads(hub.simple_node("siege"), "hit", "siege")
    phone = screens.open(hub, PHONE)
    key(phone, "checklist").tap()

    expect(phone.locator('[data-cable="siege"]')).to_contain_text("Unplugged, or none of it is set")
    expect(phone.locator('[data-input="shield-1"]')).to_have_count(0)
    assert_well_made(phone, scrolls=True)
    settle(phone)
    choice(phone, "It is in").tap()
    expect(choice(phone, "But it is set")).to_have_count(7)


def pull(hub, castle, cable):
    hub.clock.freeze()
    for name in CABLES[cable]:
        castle.hit(name)


def test_a_cable_pulled_in_play_is_named_in_the_question_and_after_it(screens, hub):
    castle = hub.simple_node("castle")
    until(lambda: hub.state()["nodes"]["castle"]["online"])
    hub.red_to_fire()
    tablet = screens.open(hub)
    pull(hub, castle, "keep")
    panel = tablet.locator(".cc-message-panel")

    expect(panel).to_contain_text("Did a ball hit them?The keep cable may be unplugged.")
    hub.act(type="answer", question=hub.game()["questions"][0]["id"], answer="ignore")
    expect(panel.locator("strong")).to_have_text("Is the keep cable plugged in?")
    reads(castle, "set", "keep")
    expect(panel).not_to_contain_text("cable")

    hub.clock.advance(2)
    pull(hub, castle, "wall")
    expect(panel).to_contain_text("4 are down!The wall cable may be unplugged.")
    assert_well_made(tablet)


def test_cables_that_are_still_out_when_a_game_goes_on_are_named(screens, hub):
    castle, siege = hub.simple_node("castle"), hub.simple_node("siege")
    hub.red_to_fire()
    hub.act(type="pause")
    reads(castle, "hit", "keep")
    reads(siege, "hit", "siege")
    until(lambda: sum(entry["level"] == "hit" for entry in hub.game()["checklist"]) == 11)
    hub.act(type="resume")
    phone = screens.open(hub, PHONE)
    panel = phone.locator(".cc-message-panel")

    expect(panel).to_contain_text("Did a ball hit them?2 cables may be unplugged.")
    hub.act(type="answer", question=hub.game()["questions"][0]["id"], answer="ignore")
    expect(panel).to_contain_text("Are the cables plugged in?Check keep, siege. Then set their targets.")
    reads(castle, "set", "keep")
    expect(panel).to_contain_text("Is the siege cable plugged in?")


def test_in_free_fire_one_tap_stands_up_all_who_fell_with_the_cable(screens, hub):
    castle, _ = hub.simple_node("castle"), hub.simple_node("siege")
    hub.new_game(options={"free_fire": True})
    hub.act(type="start")
    castle.hit("gate")
    tablet = screens.open(hub)
    pull(hub, castle, "keep")

    expect(tablet.locator(".cc-message-panel")).to_contain_text("5 are down!The keep cable may be unplugged.")
    settle(tablet)
    key(tablet, "not-a-shot").tap()
    expect(tablet.locator(".cc-message-panel")).to_contain_text("Is the keep cable plugged in?")
    assert hub.fallen() == {"blue-gate"}


def test_a_cable_pulled_in_target_practice_is_named(screens, hub):
    castle = hub.simple_node("castle")
    until(lambda: hub.state()["nodes"]["castle"]["online"])
    hub.new_game("target-practice", players=["Ann", "Bo"], options={"mode": "called"})
    hub.act(type="start")
    tablet = screens.open(hub)
    pull(hub, castle, "wall")

    expect(tablet.locator(".tp-message")).to_contain_text("Is the wall cable plugged in?")


def test_between_goes_a_cable_is_asked_about_if_it_was_pulled_and_not_if_it_was_shot_clear(screens, hub):
    castle = hub.simple_node("castle")
    until(lambda: hub.state()["nodes"]["castle"]["online"])
    hub.clock.freeze()
    hub.new_game("target-practice", players=["Ann", "Bo"])
    hub.act(type="start")
    for name in CABLES["wall"]:
        hub.clock.advance(0.5)
        castle.hit(name)
    hub.act(type="end-go")
    words = screens.open(hub).locator(".tp-message")
    expect(words).to_contain_text("Still to set")

    for name in CABLES["keep"]:
        castle.hit(name)
    expect(words).to_contain_text("Is the keep cable plugged in?")
