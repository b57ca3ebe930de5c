"""A tap belongs to the moment in which it was made, and the player sees what became of it."""

import pytest

from support.battlefield import DOWN, centre, figure, key, target
from support.screens import SIZES, assert_well_made, expect, settle
from support.shell import STREAMS, button, expect_in_step, play_to_a_win, stall_stream, wait_for
from support.waiting import until

ACTIONS, GAMES = "**/api/actions", "**/api/games"
MISS, STEP = "miss", "red-walker-1-forward"


@pytest.fixture
def tablet(screens, hub):
    """Red has rolled 5. The page's timers stand still, so a slow machine cannot make a tap time out."""
    hub.red_to_fire()
    return open_still(screens, hub)


def open_still(screens, hub):
    screen = screens.open_with_paused_clock(hub, script=STREAMS)
    wait_for(screen, "streams.at(-1).readyState === EventSource.OPEN")
    return screen


def tap(screen, *names):
    for name in names:
        settle(screen)
        key(screen, name).tap()


def run_clock_until_down(screen, name):
    """A sensor's hit is drawn over two frames, and no frame comes while the clock stands still."""
    until(lambda: screen.clock.run_for(20) or DOWN.search(figure(screen, name).get_attribute("class")))


def hold_next_request(screen, path=ACTIONS):
    """Returns a function that waits for the request, and gives its route."""
    held = []
    screen.route(path, lambda route: held.append(route), times=1)
    # Playwright runs a route's handler only during one of its own calls.
    return lambda: until(lambda: screen.wait_for_timeout(10) or held, what="the tablet's request")[0]


def marks(screen, kind):
    return screen.locator(f".tap-mark.{kind}")


def toast(screen):
    return screen.locator("#toasts")


def run_clock_until(screen, text):
    until(lambda: screen.clock.run_for(100) or text in toast(screen).inner_text(), what=text)


def test_a_tap_that_another_overtook_is_refused_and_the_screen_catches_up(tablet, hub):
    stall_stream(tablet)
    request = hold_next_request(tablet)
    tap(tablet, MISS)
    expect(marks(tablet, "waiting")).to_be_visible()
    assert centre(marks(tablet, "waiting")) == pytest.approx(centre(key(tablet, MISS)), abs=3)

    hub.act(type="miss")
    request().continue_()

    expect(marks(tablet, "refused")).to_be_visible()
    expect(toast(tablet)).to_contain_text("Somebody else was quicker")
    expect_in_step(tablet, hub)
    assert hub.game()["points"] == 4


def test_a_tablets_own_quick_taps_all_count_in_order(tablet, hub):
    stall_stream(tablet)
    request = hold_next_request(tablet)
    tap(tablet, MISS, STEP, "dice-3")
    expect(marks(tablet, "waiting")).to_have_count(3)

    request().continue_()

    expect(tablet.locator(".tap-mark")).to_have_count(0)
    game = hub.game()
    assert (game["turn"], game["points"], game["figures"]["red-walker-1"]["space"]) == ("blue", 3, 1)
    assert sum("missed" in row["text"] for row in hub.get("/api/games/1")["log"]) == 1
    expect(tablet.locator(".tap-hold")).to_have_count(0)


def test_the_answer_to_a_repeat_does_not_hide_a_tap_that_came_between(tablet, hub):
    stall_stream(tablet)
    request = hold_next_request(tablet)
    tap(tablet, MISS, STEP)

    hub.act(**request().request.post_data_json)
    hub.act(type="step", figure="red-walker-1", direction="forward")
    request().continue_()

    expect(toast(tablet)).to_contain_text("Somebody else was quicker")
    assert (hub.game()["points"], hub.game()["figures"]["red-walker-1"]["space"]) == (3, 1)


def test_a_tap_that_the_stream_has_shown_waits_for_no_answer(tablet, hub):
    request = hold_next_request(tablet)
    tap(tablet, MISS)
    hub.act(**request().request.post_data_json)
    expect(tablet.locator(".tap-mark")).to_have_count(0)

    tap(tablet, MISS)

    until(lambda: tablet.wait_for_timeout(10) or hub.game()["points"] == 3)


def test_an_impatient_second_tap_is_told_to_wait(tablet, hub):
    request = hold_next_request(tablet)
    tap(tablet, MISS, MISS)
    expect(marks(tablet, "refused")).to_be_visible()
    expect(toast(tablet)).to_contain_text("Wait!")

    request().continue_()

    expect(toast(tablet)).to_be_empty()
    assert hub.game()["points"] == 4


def test_a_tap_is_not_sent_after_the_tablet_has_slept(tablet, hub):
    request = hold_next_request(tablet)
    tap(tablet, MISS, STEP)
    first = request()

    tablet.clock.fast_forward(60_000)
    first.continue_()

    expect(toast(tablet)).to_contain_text("did not answer")
    assert (hub.game()["points"], hub.game()["figures"]["red-walker-1"]["space"]) == (4, None)


def test_the_dice_take_no_tap_just_after_another_tablet_has_rolled(tablet, hub):
    three = centre(key(tablet, "dice-3"))
    hub.act(type="roll", army="blue", total=3)
    expect_in_step(tablet, hub)
    tablet.clock.run_for(600)
    expect(key(tablet, "dice-3")).to_have_css("opacity", "0.45")

    tablet.touchscreen.tap(*three)
    expect(marks(tablet, "refused")).to_have_count(1)
    key(tablet, "dice-3").press("Enter")
    expect(marks(tablet, "refused")).to_have_count(2)
    assert hub.game()["turn"] == "blue"

    tablet.clock.run_for(500)
    expect(key(tablet, "dice-3")).to_have_css("opacity", "1")
    tablet.touchscreen.tap(*three)
    until(lambda: hub.game()["turn"] == "red")


def test_a_tap_for_a_sheet_that_a_sensor_has_just_closed_is_refused(tablet, hub):
    three = centre(key(tablet, "dice-3"))
    target(tablet, "blue-gate").tap()
    expect(tablet.get_by_role("dialog")).to_be_visible()
    hub.simple_node("castle").hit("gate")
    run_clock_until_down(tablet, "blue-gate")
    tablet.clock.run_for(600)
    expect(tablet.get_by_role("dialog")).to_be_hidden()

    tablet.touchscreen.tap(*three)
    expect(marks(tablet, "refused")).to_have_count(1)
    assert hub.game()["turn"] == "red"

    tablet.clock.run_for(1000)
    tablet.touchscreen.tap(*three)
    until(lambda: hub.game()["turn"] == "blue")


def test_a_sensors_hit_holds_no_control(tablet, hub):
    hub.simple_node("castle").hit("gate")
    run_clock_until_down(tablet, "blue-gate")
    tablet.clock.run_for(40)

    expect_in_step(tablet, hub)
    expect(tablet.locator(".tap-hold")).to_have_count(0)


@pytest.mark.parametrize("then", ["the next tap counts", "the tap turns up"])
def test_no_answer_is_no_longer_said_once(tablet, hub, then):
    lost = []
    tablet.route(ACTIONS, lambda route: lost.append(route.request.post_data_json) or route.abort())
    tap(tablet, MISS)
    run_clock_until(tablet, "did not answer")
    tablet.unroute(ACTIONS)

    if then == "the tap turns up":
        hub.act(**lost[0])
    else:
        tap(tablet, STEP)

    expect(toast(tablet)).to_be_empty()
    assert hub.game()["points"] == 4


def test_a_late_rematch_joins_the_game_that_another_tablet_began(screens, hub):
    play_to_a_win(hub)
    tablet = open_still(screens, hub)
    rematch = tablet.locator(".winner .primary")
    expect(rematch).to_be_visible()
    stall_stream(tablet)
    theirs = hub.red_to_fire(game=1)["game"]

    rematch.tap()

    expect(toast(tablet)).to_contain_text("already started")
    expect(key(tablet, MISS)).to_be_visible()
    assert hub.game() == theirs


def test_trying_a_new_game_again_after_a_lost_answer_makes_one(screens, hub):
    tablet = screens.open(hub, page="new", script=STREAMS)
    stall_stream(tablet)
    tablet.route(GAMES, lambda route: hub.post("/api/games", route.request.post_data_json) and route.abort())
    button(tablet, "Start").tap()
    expect(toast(tablet)).to_contain_text("did not answer")
    tablet.unroute(GAMES)
    # Somebody plays on, so the state does not say whose tap began the game.
    hub.act(type="start")
    stall_stream(tablet, False)
    hub.act(type="roll", army="red", total=5)
    expect(tablet.locator(".new-warning")).to_be_visible()

    button(tablet, "Start").tap()
    button(tablet, "Start the new game").tap()

    expect(key(tablet, MISS)).to_be_visible()
    assert hub.game()["id"] == 1


@pytest.mark.parametrize("size", SIZES)
def test_lost_the_hub_and_no_answer_cover_no_score(screens, hub, size):
    hub.red_to_fire()
    screen = screens.open(hub, SIZES[size])
    hub.stop()
    expect(screen.locator("#lost p")).to_be_visible()
    tap(screen, MISS)
    expect(toast(screen)).to_contain_text("did not answer")
    settle(screen)

    bottoms = screen.evaluate(
        "['#lost', '#toasts'].map((id) => document.querySelector(id).getBoundingClientRect().bottom)"
    )
    assert max(bottoms) <= screen.locator("#page").bounding_box()["y"]
    assert_well_made(screen, scrolls=size == "phone")
