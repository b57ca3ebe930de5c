import json

import pytest

from support.screens import expect, settle
from support.shell import STREAMS, button, expect_in_step, stall_stream, undo
from support.waiting import until


@pytest.fixture
def tablet(screens, hub):
    """Red rolled 5 and has missed twice."""
    hub.red_to_fire()
    hub.act(type="miss")
    hub.act(type="miss")
    return screens.open(hub, script=STREAMS)


def sent_actions(screen):
    sent = []
    screen.on("request", lambda r: r.url.endswith("/api/actions") and sent.append(r.post_data_json))
    return sent


def lose_answers(screen, hub, times):
    """The hub gets each action, and the tablet never hears back."""

    def lose(route):
        hub.post("/api/actions", route.request.post_data_json)
        route.abort()

    screen.route("**/api/actions", lose, times=times)


def wait_until_held(screen, held):
    # Playwright runs a route's handler only during one of its own calls.
    until(lambda: screen.wait_for_timeout(10) or held, what="the tablet's request")


def test_undo_names_what_it_will_undo(tablet, hub):
    before = hub.game()
    sent = sent_actions(tablet)
    expect(undo(tablet)).to_contain_text(before["undo"]["text"])

    with tablet.expect_response("**/api/actions"):
        undo(tablet).tap()

    assert (sent[0]["target"], sent[0]["game"]) == (before["undo"]["id"], before["id"])
    assert hub.game()["points"] == 4


def test_a_double_tap_acts_once_although_the_hub_answered_in_between(screens, hub):
    hub.red_to_fire()
    hub.act(type="miss")
    tablet = screens.open_with_paused_clock(hub)
    expect_in_step(tablet, hub)
    hub.act(type="hit", figures=["blue-gate"])
    expect_in_step(tablet, hub)
    settle(tablet)
    sent = sent_actions(tablet)
    box = undo(tablet).bounding_box()
    spot = box["x"] + box["width"] - 20, box["y"] + 20

    tablet.touchscreen.tap(*spot)
    expect(undo(tablet)).to_contain_text("miss")
    tablet.clock.run_for(200)
    tablet.touchscreen.tap(*spot)
    tablet.clock.run_for(200)
    assert (len(sent), hub.game()["points"]) == (1, 4)

    tablet.touchscreen.tap(*spot)
    expect(undo(tablet)).to_contain_text("roll")


def test_tapping_again_while_the_hub_is_slow_acts_once(tablet, hub):
    held = []
    tablet.route("**/api/actions", lambda route: held.append(route), times=1)
    sent = sent_actions(tablet)
    button(tablet, "Miss").tap()
    button(tablet, "Miss").tap()

    wait_until_held(tablet, held)
    held[0].continue_()
    button(tablet, "Pause").tap()

    expect(button(tablet, "Resume")).to_be_visible()
    assert len({action["id"] for action in sent if action["type"] == "miss"}) == 1
    assert hub.game()["points"] == 2


def test_a_tap_whose_answer_was_lost_is_sent_again_and_counts_once(tablet, hub):
    stall_stream(tablet)
    assert tablet.evaluate("crypto.randomUUID") is None
    sent = sent_actions(tablet)
    lose_answers(tablet, hub, times=1)

    with tablet.expect_response("**/api/actions"):
        button(tablet, "Miss").tap()

    assert len(sent) == 2
    assert sent[0] == sent[1]
    assert hub.game()["points"] == 2


def test_a_player_who_repeats_an_unanswered_tap_repeats_its_id(tablet, hub):
    sent = sent_actions(tablet)
    tablet.route("**/api/actions", lambda route: route.abort())
    button(tablet, "Miss").tap()
    expect(tablet.locator("#toasts")).to_contain_text("did not answer")
    tablet.unroute("**/api/actions")

    for _ in range(2):
        with tablet.expect_response("**/api/actions"):
            button(tablet, "Miss").tap()

    assert len({json.dumps(action) for action in sent[:-1]}) == 1
    assert sent[-1]["id"] != sent[0]["id"]
    assert hub.game()["points"] == 1


def test_two_tablets_that_undo_the_same_thing_undo_it_once(screens, tablet, hub):
    hub.act(type="hit", figures=["blue-gate"])
    other = screens.open(hub)
    expect_in_step(tablet, hub)
    held = []
    other.route("**/api/actions", lambda route: held.append(route))
    undo(other).tap()
    wait_until_held(other, held)

    undo(tablet).tap()
    expect(undo(other)).to_contain_text("miss")
    held[-1].continue_()

    expect(other.locator(".toast")).to_be_visible()
    assert hub.game()["points"] == 3
    assert undo(tablet).inner_text() == undo(other).inner_text()


def test_the_keyboard_keeps_its_place_through_pause_and_resume(tablet, hub):
    button(tablet, "Pause").focus()
    tablet.keyboard.press("Enter")
    expect(button(tablet, "Resume")).to_be_focused()
    assert hub.game()["phase"] == "paused"

    tablet.keyboard.press("Enter")
    expect(button(tablet, "Pause")).to_be_focused()
    assert hub.game()["phase"] == "playing"
