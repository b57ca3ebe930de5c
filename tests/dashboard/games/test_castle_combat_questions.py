"""Questions on the battlefield: each kind, raised by real sensor events."""

import pytest
from playwright.sync_api import expect

from support.battlefield import choice, expect_down, expect_standing, figure, key, roll
from support.screens import PHONE, assert_well_made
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


@pytest.fixture
def nodes(hub):
    hub.clock.freeze()
    both = hub.simple_node("castle"), hub.simple_node("siege")
    hub.red_to_fire()
    return both


def answer(screen, name):
    return screen.locator(f'[data-answer="{name}"]')


@pytest.mark.parametrize("mishap", [shot, hand, own, walker, bump, unexplained, slip, late])
def test_a_question_is_a_picture_and_a_button_for_each_answer(screens, hub, nodes, mishap):
    mishap(hub, *nodes)
    [question] = until(lambda: hub.game()["questions"])
    assert question["kind"] == mishap.__name__
    tablet = screens.open(hub)
    doubted = question["figures"][0]

    expect(tablet.locator(".cc-message-panel > .cc-picture")).to_be_visible()
    expect(tablet.locator("[data-answer]")).to_have_text([question["labels"][name] for name in question["answers"]])
    expect(figure(tablet, doubted)).to_have_attribute("data-badge", "ask")
    assert tablet.evaluate(CLIPPED) == []

    answer(tablet, "count").tap()
    expect(tablet.locator("[data-answer]")).to_have_count(0)
    expect_down(tablet, doubted)


def test_a_figure_that_was_spared_asks_to_be_set_again(screens, hub, nodes):
    hand(hub, *nodes)
    tablet = screens.open(hub)

    answer(tablet, "ignore").tap()
    expect(tablet.locator(".cc-message-panel")).to_have_text("Set me again!Blue's gate soldier")
    expect(figure(tablet, "blue-gate")).to_have_attribute("data-badge", "unset")
    expect_standing(tablet, "blue-gate")

    nodes[0].set("gate")
    expect(tablet.locator(".cc-message-panel")).to_be_hidden()
    expect(figure(tablet, "blue-gate")).to_have_attribute("data-badge", "")


@pytest.mark.parametrize(("dice", "total"), [("4", 4), ("We forget", None)])
def test_a_forgotten_roll_begins_the_other_turn(screens, hub, nodes, dice, total):
    own(hub, *nodes)
    tablet = screens.open(hub)

    answer(tablet, "their-turn").tap()
    choice(tablet, dice).tap()

    expect_down(tablet, "red-barrier-right")
    assert (hub.game()["turn"], hub.game()["roll"]["total"]) == ("blue", total)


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

    expect(key(phone, f"{second['id']}-count")).to_be_visible()
    expect(key(phone, "next")).to_have_count(0)
