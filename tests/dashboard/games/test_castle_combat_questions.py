"""Questions on the battlefield: each kind, raised by real sensor events."""

import re

import pytest
from playwright.sync_api import expect

from support.battlefield import centre, choice, expect_down, expect_standing, figure, key, roll
from support.screens import LANDSCAPE, PHONE, assert_well_made, settle
from support.waiting import until

CLIPPED = """() => [...document.querySelectorAll(".cc-message-words, .cc-message-panel .btn")]
  .filter((e) => e.scrollHeight > e.clientHeight + 2 || e.scrollWidth > e.clientWidth + 2).map((e) => e.textContent)"""


def shot(hub, castle, siege):
    for _ in range(5):
        hub.act(type="miss")
    castle.hit("gate")


def hand(hub, castle, siege):
    castle.hit("castle-guard")
    castle.hit("gate")


def own(hub, castle, siege):
    siege.hit("barrier-right")
    siege.hit("barrier-left")


def walker(hub, castle, siege):
    siege.hit("red-walker-1")
    hub.clock.advance(0.5)
    hub.act(type="roll", army="blue", total=2)
    hub.clock.advance(0.5)


def bump(hub, castle, siege):
    for name in ("gate", "tower-1", "tower-2", "keep-doors"):
        castle.hit(name)


def unexplained(hub, castle, siege):
    hub.act(type="pause")
    castle.hit("gate")
    hub.act(type="resume")


def slip(hub, castle, siege):
    castle.hit("gate")
    hub.act(type="restore", figure="blue-gate")
    castle.set("gate")
    castle.hit("gate")


def late(hub, castle, siege):
    castle.hit("gate", age_ms=None)


def set_for_good(hub, node, name):
    hub.clock.advance(3)
    node.set(name)
    hub.clock.advance(3)


def put_back(hub, castle, siege):
    castle.hit("gate")
    set_for_good(hub, castle, "gate")


@pytest.fixture
def nodes(hub):
    hub.clock.freeze()
    both = hub.simple_node("castle"), hub.simple_node("siege")
    hub.red_to_fire(players={"red": "Ada", "blue": "Ben"})
    return both


def answer(screen, name):
    return screen.locator(f'[data-answer="{name}"]')


def tick(screen):
    return screen.locator("[data-answer].primary")


def spotlit(screen):
    return screen.locator("[data-spotlight]").evaluate_all("(all) => all.map((one) => one.dataset.spotlight)")


def button_at(screen, point):
    """The button that a finger would find there once the page is at rest, or None."""
    settle(screen)
    find = "([x, y]) => document.elementFromPoint(x, y).closest('button, [role=button]')?.dataset.key ?? null"
    return screen.evaluate(find, list(point))


@pytest.mark.parametrize("mishap", [shot, hand, own, walker, bump, unexplained, slip, late, put_back])
def test_every_question_is_a_picture_a_tick_that_fells_and_a_cross(screens, hub, nodes, mishap):
    mishap(hub, *nodes)
    [question] = until(lambda: hub.game()["questions"])
    assert question["kind"] == mishap.__name__.replace("_", "-")
    tablet = screens.open(hub)
    doubted = question["at_stake"]

    expect(tablet.locator(".cc-message-panel strong")).to_have_text(re.compile(r"^Did a ball hit (him|them)\?$"))
    expect(tablet.locator(".cc-message-panel > .cc-picture .cc-body")).to_have_count(min(3, len(doubted)))
    expect(tablet.locator("[data-answer]")).to_have_text([question["labels"][question["yes"]], "No"])
    expect(figure(tablet, doubted[0])).to_have_attribute("data-badge", "ask")
    assert spotlit(tablet) == doubted
    assert tablet.evaluate(CLIPPED) == []

    tick(tablet).tap()
    expect(tablet.locator(".cc-message-panel")).to_contain_text("down!")
    assert (hub.fallen(), hub.game()["questions"], spotlit(tablet)) == (set(doubted), [], [])


def test_a_figure_that_was_spared_asks_to_be_set_again(screens, hub, nodes):
    hand(hub, *nodes)
    tablet = screens.open(hub)

    answer(tablet, "ignore").tap()
    expect(tablet.locator(".cc-message-panel")).to_have_text("Set me again!No hit on Ben's gate soldier.")
    expect(figure(tablet, "blue-gate")).to_have_attribute("data-badge", "unset")
    expect_standing(tablet, "blue-gate")

    nodes[0].set("gate")
    expect(tablet.locator(".cc-message-panel")).to_have_text("No hit!Ben's gate soldier is still in the game.")
    expect(figure(tablet, "blue-gate")).to_have_attribute("data-badge", "")
    roll(tablet, "blue", 2)
    expect(tablet.locator(".cc-message-panel")).to_be_hidden()


def test_one_tap_on_the_tick_begins_a_forgotten_turn(screens, hub, nodes):
    own(hub, *nodes)
    tablet = screens.open(hub)
    expect(tick(tablet)).to_have_text("Yes! It's Ben's turn")

    tick(tablet).tap()

    expect_down(tablet, "red-barrier-right")
    expect(tablet.locator(".cc-banner")).to_have_text("Ben is firing")
    expect(tablet.locator(".dice-label")).to_have_text("Ada rolls next")


@pytest.mark.parametrize(("chosen", "turn", "total"), [("4", "blue", 4), ("Only count it", "red", 5)])
def test_the_dice_of_a_forgotten_turn_may_be_entered(screens, hub, nodes, chosen, turn, total):
    own(hub, *nodes)
    tablet = screens.open(hub)

    key(tablet, "enter-dice").tap()
    choice(tablet, chosen).tap()

    expect_down(tablet, "red-barrier-right")
    assert (hub.game()["turn"], hub.game()["roll"]["total"]) == (turn, total)


def test_a_late_roll_on_the_ordinary_pad_pays_for_the_hits_before_it(screens, hub, nodes):
    for name in ("shield-1", "shield-2"):
        hub.clock.advance(8)
        nodes[1].hit(name)
    tablet = screens.open(hub)

    roll(tablet, "blue", 3)
    while hub.game()["questions"]:
        answer(tablet, "count").tap()
        expect(tablet.locator(".cc-message-panel")).to_contain_text("down!")

    assert (hub.fallen(), hub.game()["points"]) == ({"red-shield-1", "red-shield-2"}, 1)


@pytest.mark.parametrize("size", [LANDSCAPE, PHONE], ids=["landscape", "phone"])
def test_separate_mishaps_are_asked_in_turn_and_the_next_never_lands_under_the_finger(screens, hub, nodes, size):
    nodes[1].hit("red-walker-1")
    hub.clock.advance(6)
    until(lambda: hub.game()["questions"])
    screen = screens.open_with_paused_clock(hub, size)
    nodes[1].hit("shield-1")
    expect(tick(screen)).to_have_text("Yes! It's Ben's turn")
    assert spotlit(screen) == ["red-shield-1"]
    spots = [centre(one) for one in screen.locator(".cc-answers .btn").all()]

    settle(screen)
    tick(screen).tap()
    expect(screen.locator(".cc-message-panel")).to_contain_text("Ada's shield soldier 1 is down!")
    screen.clock.run_for(3000)
    assert [button_at(screen, spot) for spot in spots] == [None] * 3

    screen.clock.run_for(1100)
    expect(screen.locator(".cc-message-panel")).to_contain_text("Did a ball hit him?Ada's walker 1 is not standing.")
    assert spotlit(screen) == ["red-walker-1"]


def test_after_no_there_is_no_button_to_revive_a_real_casualty(screens, hub, nodes):
    hub.act(type="roll", army="red", total=2, again=True)
    for name in ("gate", "tower-1", "tower-2"):
        hub.clock.advance(5)
        nodes[0].hit(name)
    tablet = screens.open_with_paused_clock(hub)
    spot = centre(answer(tablet, "ignore"))

    settle(tablet)
    answer(tablet, "ignore").tap()
    expect(tablet.locator(".cc-message-panel strong")).to_have_text("Set me again!")
    tablet.clock.run_for(4100)

    expect(tablet.locator(".cc-message-panel strong")).to_have_text("Set me again!")
    expect(tablet.locator(".cc-message-panel strong")).to_have_css("font-size", "36px")
    assert (button_at(tablet, spot), spotlit(tablet)) == (None, ["blue-tower-2"])
    assert hub.fallen() == {"blue-gate", "blue-tower-1"}


def test_a_question_loses_the_figures_that_are_put_back_and_then_closes_by_itself(screens, hub, nodes):
    castle = nodes[0]
    hand(hub, *nodes)
    castle.hit("tower-1")
    tablet = screens.open(hub)
    panel = tablet.locator(".cc-message-panel")
    expect(panel).to_contain_text("Did a ball hit them?")

    set_for_good(hub, castle, "gate")
    expect(panel).to_contain_text("Did a ball hit him?")
    assert spotlit(tablet) == ["blue-tower-1"]

    set_for_good(hub, castle, "tower-1")
    expect(panel).to_have_text("No hit!Ben's tower soldier 1 is back up.")
    key(tablet, "undo").tap()
    expect(panel).to_contain_text("Did a ball hit him?")


def test_questions_wait_their_turn_and_never_block_play(screens, hub, nodes):
    late(hub, *nodes)
    walker(hub, *nodes)
    first, second = until(lambda: len(hub.game()["questions"]) == 2 and hub.game()["questions"])
    phone = screens.open(hub, PHONE)
    expect(key(phone, f"{second['id']}-count")).to_be_visible()
    assert_well_made(phone, scrolls=True)

    roll(phone, "red", 3)
    key(phone, "next").tap()
    key(phone, f"{first['id']}-ignore").tap()
    expect(phone.locator(".cc-message-panel")).to_contain_text("Set me again!")

    expect(key(phone, f"{second['id']}-count")).to_be_visible()
    expect(key(phone, "next")).to_have_count(0)
