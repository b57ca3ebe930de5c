"""With names of an ordinary length, no label is cut short on a narrow phone."""

import pytest

from support.battlefield import put_back
from support.screens import assert_no_sideways_scroll, assert_words_fit, expect, settle
from support.shell import button, play_to_a_win

NAMES = {"red": "Maya", "blue": "Matilda"}

# Finds what an ellipsis or a limit on its lines has shortened, and words that are broken across two lines.
CUT_WORDS = """() => {
  const cut = [];
  const texts = document.createTreeWalker(document.querySelector("#page"), NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const text = texts.currentNode;
    const box = text.parentElement;
    if (box.closest("svg") || !box.checkVisibility() || box.getBoundingClientRect().width <= 1) continue;
    const overflows = box.scrollWidth > box.clientWidth + 1 || box.scrollHeight > box.clientHeight + 4;
    if (overflows && getComputedStyle(box).overflowY === "hidden") cut.push(text.data);
    for (const { 0: word, index } of text.data.matchAll(/\\w+/g)) {
      const range = new Range();
      range.setStart(text, index);
      range.setEnd(text, index + word.length);
      if (new Set([...range.getClientRects()].map(({ top }) => top)).size > 1) cut.push(word);
    }
  }
  return cut;
}"""

pytestmark = pytest.mark.parametrize("size", [(320, 568), (360, 640), (390, 844)], ids=["320", "360", "390"])


@pytest.fixture(autouse=True)
def frozen_clock(hub):
    hub.clock.freeze()


def expect_whole(phone, shown):
    """Waits until `shown` is on the screen, and then checks every label."""
    expect(shown).to_be_visible()
    settle(phone)
    assert phone.evaluate(CUT_WORDS) == []
    assert_words_fit(phone)
    assert_no_sideways_scroll(phone)


def test_target_practices_buttons_between_goes(screens, hub, size):
    castle = hub.simple_node("castle")
    hub.new_game("target-practice", players=list(NAMES.values()))
    hub.act(type="start")
    hub.act(type="end-go")
    phone = screens.open(hub, size)
    expect_whole(phone, button(phone, "Start: Matilda"))

    castle.hit("gate")
    expect_whole(phone, button(phone, "Start anyway"))

    hub.act(type="start")
    hub.act(type="pause")
    expect_whole(phone, button(phone, "Play on!"))


@pytest.mark.parametrize(
    "options", [{}, {"goal": "general", "minutes": 10, "bonus": {"blue": 2}}], ids=["plain", "full"]
)
def test_castle_combats_banner_and_answers(screens, hub, size, options):
    castle = hub.simple_node("castle")
    hub.new_game(players=NAMES, options=options)
    phone = screens.open(hub, size)
    banner = phone.locator(".cc-banner")
    if options:
        expect(phone.get_by_role("timer")).to_have_text("10:00")
    expect_whole(phone, banner.get_by_text("Set up"))

    hub.act(type="start")
    hub.act(type="roll", army="red", dice=[2, 3])
    hub.act(type="roll", army="blue", dice=[1, 3])
    expect_whole(phone, banner.get_by_text("rolled 4"))

    hub.act(type="miss")
    expect_whole(phone, phone.locator(".cc-points"))

    hub.act(type="pause")
    expect_whole(phone, banner.get_by_text("Paused"))

    hub.act(type="resume")
    hub.clock.advance(10)
    castle.hit("gate")
    expect_whole(phone, button(phone, "Maya's roll"))

    put_back(hub, castle, "gate", after_s=20)
    expect_whole(phone, button(phone, "Yes, a hit!"))


def test_free_fires_banner(screens, hub, size):
    hub.new_game(players=NAMES, options={"free_fire": True, "goal": "general", "minutes": 10})
    hub.act(type="start")
    phone = screens.open(hub, size)
    expect_whole(phone, phone.get_by_role("timer").get_by_text(":"))


def test_the_welcome_and_the_history(screens, hub, size):
    phone = screens.open(hub, size)
    expect_whole(phone, button(phone, "Gameshop Gladiators"))

    play_to_a_win(hub, "Matilda", "Maya")
    phone.evaluate("location.hash = '#/history'")
    expect_whole(phone, phone.get_by_role("rowheader", name="Matilda"))
