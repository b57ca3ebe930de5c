"""The question "Did a ball hit him?", and a turn whose roll was forgotten, raised by real sensor events."""

import pytest
from playwright.sync_api import expect

from support.battlefield import centre, choice, expect_down, expect_standing, figure, key, put_back, roll, target
from support.screens import LANDSCAPE, PHONE, assert_well_made, settle
from support.waiting import until

CLIPPED = """() => [...document.querySelectorAll(".cc-message-words, .cc-message-panel .btn")]
  .filter((e) => e.scrollHeight > e.clientHeight + 2 || e.scrollWidth > e.clientWidth + 2).map((e) => e.textContent)"""


@pytest.fixture
def nodes(hub):
    hub.clock.freeze()
    both = hub.simple_node("castle"), hub.simple_node("siege")
    hub.red_to_fire(players={"red": "Ada", "blue": "Ben"})
    hub.clock.advance(1)
    return both


def ask_about(hub, castle, name):
    """The target goes off, and is set again too late to stand with no question."""
    asked = len(hub.game()["questions"])
    castle.hit(name)
    put_back(hub, castle, name, after_s=20)
    return until(lambda: hub.game()["questions"][asked:])[0]


def answer(screen, name):
    return screen.locator(f'[data-answer="{name}"]')


def spotlit(screen):
    return screen.locator("[data-spotlight]").evaluate_all("(all) => all.map((one) => one.dataset.spotlight)")


def button_at(screen, point):
    """The button that a finger would find there once the page is at rest, or None."""
    settle(screen)
    find = "([x, y]) => document.elementFromPoint(x, y).closest('button, [role=button]')?.dataset.key ?? null"
    return screen.evaluate(find, list(point))


@pytest.mark.parametrize(
    ("name", "title", "figures"),
    [
        ("gate", "Did a ball hit him?", ["blue-gate"]),
        ("keep-ledge", "Did a ball hit them?", ["blue-ledge-1", "blue-ledge-2"]),
    ],
)
def test_a_question_is_a_picture_a_tick_that_fells_and_a_cross(screens, hub, nodes, name, title, figures):
    ask_about(hub, nodes[0], name)
    tablet = screens.open(hub)

    expect(tablet.locator(".cc-message-panel strong")).to_have_text(title)
    expect(tablet.locator(".cc-message-panel > .cc-picture .cc-body")).to_have_count(len(figures))
    expect(tablet.locator("[data-answer]")).to_have_text(["Yes, a hit!", "No"])
    expect(figure(tablet, figures[0])).to_have_attribute("data-badge", "ask")
    assert (spotlit(tablet), tablet.evaluate(CLIPPED)) == (figures, [])

    answer(tablet, "count").tap()
    expect(tablet.locator(".cc-message-panel")).to_contain_text("down!")
    assert (hub.fallen(), hub.game()["questions"], spotlit(tablet)) == (set(figures), [], [])


def test_the_cross_stands_him_up_and_undo_asks_again(screens, hub, nodes):
    ask_about(hub, nodes[0], "gate")
    tablet = screens.open(hub)
    panel = tablet.locator(".cc-message-panel")

    answer(tablet, "ignore").tap()
    expect(panel).to_have_text("No hit!Ben's gate soldier is still in the game.")
    expect_standing(tablet, "blue-gate")

    key(tablet, "undo").tap()
    expect(panel).to_contain_text("Did a ball hit him?")


def test_a_figure_that_was_spared_asks_to_be_set_again(screens, hub, nodes):
    nodes[0].hit("gate")
    tablet = screens.open(hub)

    hub.clock.advance(2)
    key(tablet, "not-a-shot").tap()
    expect(tablet.locator(".cc-message-panel")).to_have_text("Set me again!No hit on Ben's gate soldier.")
    expect(figure(tablet, "blue-gate")).to_have_attribute("data-badge", "unset")
    expect_standing(tablet, "blue-gate")

    hub.clock.advance(2)
    nodes[0].set("gate")
    expect(tablet.locator(".cc-message-panel")).to_have_text("No hit!Ben's gate soldier is still in the game.")
    expect(figure(tablet, "blue-gate")).to_have_attribute("data-badge", "")
    roll(tablet, "blue", 2)
    expect(tablet.locator(".cc-message-panel")).to_be_hidden()


@pytest.mark.parametrize("size", [LANDSCAPE, PHONE], ids=["landscape", "phone"])
@pytest.mark.parametrize("by", ["sensor", "tap"])
def test_a_hit_begins_a_forgotten_turn_and_its_roll_can_be_entered_late(screens, hub, nodes, by, size):
    screen = screens.open(hub, size)
    hub.clock.advance(8)
    if by == "sensor":
        nodes[1].hit("shield-1")
    else:
        target(screen, "red-shield-1").tap()
        expect(screen.get_by_role("dialog").locator(".big > svg + span")).to_have_text(["Hit! It is Ben's turn"])
        settle(screen)
        key(screen, "hit").tap()

    expect_down(screen, "red-shield-1")
    expect(screen.locator(".cc-banner")).to_have_text("Ben is firing")
    expect(screen.locator(".dice-label")).to_have_text("Ada rolls next")
    assert_well_made(screen, scrolls=True)

    key(screen, "late-roll").tap()
    settle(screen)
    choice(screen, "4").tap()
    expect(screen.locator(".cc-banner")).to_have_text("Ben rolled 4")
    assert (hub.game()["points"], hub.game()["turn_number"]) == (3, 2)


@pytest.mark.parametrize("size", [LANDSCAPE, PHONE], ids=["landscape", "phone"])
def test_the_next_question_never_lands_under_the_finger(screens, hub, nodes, size):
    for name in ("gate", "tower-1"):
        ask_about(hub, nodes[0], name)
    screen = screens.open_with_paused_clock(hub, size)
    panel = screen.locator(".cc-message-panel")
    expect(panel).to_contain_text("Did a ball hit him?")
    assert spotlit(screen) == ["blue-tower-1"]
    spots = [centre(one) for one in screen.locator(".cc-answers .btn").all()]

    settle(screen)
    answer(screen, "count").tap()
    expect(panel).to_contain_text("Ben's tower soldier 1 is down!")
    screen.clock.run_for(3000)
    assert [button_at(screen, spot) for spot in spots] == [None, None]

    screen.clock.run_for(1100)
    expect(panel).to_contain_text("Did a ball hit him?")
    assert spotlit(screen) == ["blue-gate"]


def test_after_no_there_is_no_button_to_revive_a_real_casualty(screens, hub, nodes):
    nodes[0].hit("gate")
    hub.clock.advance(5)
    ask_about(hub, nodes[0], "tower-1")
    tablet = screens.open_with_paused_clock(hub)
    spot = centre(answer(tablet, "ignore"))

    settle(tablet)
    answer(tablet, "ignore").tap()
    expect(tablet.locator(".cc-message-panel strong")).to_have_text("No hit!")
    tablet.clock.run_for(4100)

    assert (button_at(tablet, spot), hub.fallen()) == (None, {"blue-gate"})


def test_questions_wait_their_turn_and_never_block_play(screens, hub, nodes):
    first, second = (ask_about(hub, nodes[0], name) for name in ("gate", "tower-1"))
    phone = screens.open(hub, PHONE)
    expect(key(phone, f"{second['id']}-count")).to_be_visible()
    assert_well_made(phone, scrolls=True)

    roll(phone, "blue", 3)
    key(phone, "next").tap()
    key(phone, f"{first['id']}-ignore").tap()
    expect(phone.locator(".cc-message-panel")).to_contain_text("No hit!")

    expect(key(phone, f"{second['id']}-count")).to_be_visible()
    expect(key(phone, "next")).to_have_count(0)
