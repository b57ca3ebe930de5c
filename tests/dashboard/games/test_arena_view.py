"""What the arena views share, shown on Lucha Wars."""

import pytest
from playwright.sync_api import expect

from support.arena import double_tap, key, play, shows, slow_hub, tap
from support.battlefield import centre
from support.screens import TV, settle

KIND = "lucha-wars"


def hits(hub):
    return [player["hits"] for player in hub.state()["game"]["players"].values()]


def test_a_double_tap_never_enters_the_next_players_dice(screens, hub):
    hub.new_game(KIND, players=["Ann", "Ben", "Cy"])
    tablet = screens.open(hub)

    double_tap(tablet, 3, "Ann's hits")

    expect(key(tablet, 3, "Ben's hits")).to_be_visible()
    assert hits(hub) == [3, None, None]
    expect(tablet.get_by_text("Too quick! That counted once.")).to_be_visible()


@pytest.mark.parametrize("taps", [(5, 1, 3, 2), (2, 2, 5, 0)])
def test_each_tap_goes_to_the_next_player_however_slow_the_hub_is(screens, hub, taps):
    names = ["Ann", "Ben", "Cy", "Di"]
    hub.new_game(KIND, players=names)
    tablet = screens.open(hub)

    with slow_hub(tablet):
        for name, number in zip(names, taps, strict=True):
            tap(tablet, number, f"{name}'s hits")
        tap(tablet, 6, "Di's hits")
        expect(tablet.get_by_text("Wait a moment, then tap again.")).to_be_visible()

    assert tuple(hub.state()["game"]["last"]["hits"].values()) == taps
    assert hits(hub) == [None] * 4


def test_after_a_number_that_was_too_quick_the_rest_do_not_slide_onto_other_players(screens, hub):
    hub.new_game(KIND, players=["Ann", "Ben", "Cy", "Di"])
    tablet = screens.open_with_paused_clock(hub)
    settle(tablet)
    spots = {number: centre(key(tablet, number)) for number in (2, 5, 0)}

    for number in (2, 2, 5, 0):
        tablet.touchscreen.tap(*spots[number])
        tablet.clock.run_for(300)

    expect(tablet.get_by_text("look whose turn it is")).to_be_visible()
    tablet.clock.run_for(500)
    tablet.touchscreen.tap(*spots[2])
    expect(tablet.get_by_text("Ben has 2 hits.")).to_be_visible()
    assert hits(hub) == [2, 2, None, None]


def test_a_tap_that_is_lost_is_asked_for_again(screens, hub):
    hub.new_game(KIND, players=["Ann", "Ben", "Cy"])
    tablet = screens.open(hub)
    tablet.route("**/api/actions", lambda route: route.abort())

    tap(tablet, 5, "Ann's hits")

    expect(tablet.get_by_text("The hub did not answer.")).to_be_visible()
    expect(key(tablet, 5, "Ann's hits")).to_be_visible()


def test_a_spectator_follows_the_game_with_no_controls(screens, hub):
    hub.new_game(KIND, players=["Ann", "<b>Ben</b>"])
    tv = screens.open(hub, TV, paired=False)

    hub.act(type="hits", player="p1", hits=5)
    hub.act(type="hits", player="p2", hits=1)

    shows(tv, "Ann hits <b>Ben</b> for 4!")
    expect(tv.locator(".arena button")).to_have_count(0)
    hub.act(type="health", player="p2", change=-99)
    shows(tv, "Ann wins!")
    expect(tv.locator(".arena button")).to_have_count(0)


def test_a_pause_hides_the_controls_until_play_goes_on(screens, hub):
    hub.new_game(KIND, players=["Ann", "Ben"])
    tablet = screens.open(hub)

    tap(tablet, "Pause")
    shows(tablet, "Time out")
    expect(tablet.locator(".arena-play button")).to_have_count(0)
    play(tablet, "Play on")

    play(tablet, 2, "Ann's hits")
    assert hits(hub) == [2, None]


def test_the_keyboard_plays_a_round(screens, hub):
    hub.new_game(KIND, players=["Ann", "Ben"])
    laptop = screens.open(hub, reduced_motion="reduce")

    key(laptop, 2, "Ann's hits").press("Enter")
    expect(key(laptop, 2, "Ben's hits")).to_be_focused()
    laptop.keyboard.press("Tab")
    laptop.keyboard.press("Enter")

    shows(laptop, "Ben hits Ann for 1!")
