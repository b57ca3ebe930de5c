"""The roll call, and settling an unsure figure, in both games on the playset."""

import re

import pytest

from support.battlefield import DOWN, centre, choice, confirm_roll_call, figure, key, put_back, roll_call, target
from support.castle import all_but
from support.screens import SIDEWAYS_PHONES, SIZES, assert_well_made, expect, settle
from support.waiting import until

THREE = {"gate": "blue-gate", "tower-1": "blue-tower-1", "keep-doors": "blue-general"}
ONLY_THREE = {"left_out": all_but("blue", *THREE.values())}


@pytest.fixture
def castle(hub):
    hub.clock.freeze()
    hub.simple_node("siege")
    return hub.simple_node("castle")


def shoot(hub, castle, *inputs):
    """Half a minute apart, so that only the last is recent."""
    for name in inputs:
        hub.clock.advance(30)
        castle.hit(name)
    hub.clock.advance(2)


def beat_blue(hub, castle):
    hub.red_to_fire(options=ONLY_THREE)
    shoot(hub, castle, *THREE)


def lit(screen):
    return screen.locator(".roll-call-lit").evaluate_all("(all) => all.map((one) => one.dataset.figure).sort()")


def turn_over(screen, name):
    settle(screen)
    target(roll_call(screen), name).tap()


def test_there_is_no_winner_until_the_tick(screens, hub, castle):
    beat_blue(hub, castle)
    tablet, tv = screens.open(hub), screens.open(hub, paired=False)

    for screen in (tablet, tv):
        expect(roll_call(screen)).to_contain_text("Is anybody still standing?")
        expect(roll_call(screen).locator(".cc-figure.down")).to_have_count(3)
        assert (lit(screen), screen.locator(".winner").count()) == (["blue-general"], 0)
    expect(roll_call(tv).get_by_role("button")).to_have_count(0)

    confirm_roll_call(tablet)
    for screen in (tablet, tv):
        expect(screen.locator(".winner-title")).to_have_text("Red wins!")
        expect(roll_call(screen)).to_have_count(0)


def test_a_tap_stands_any_figure_up_and_another_lays_him_down(screens, hub, castle):
    beat_blue(hub, castle)
    tablet = screens.open(hub)

    for name in ("blue-gate", "blue-general"):
        turn_over(tablet, name)
    expect(roll_call(tablet)).to_contain_text("2 are still standing!")
    turn_over(tablet, "blue-general")
    expect(figure(roll_call(tablet), "blue-general")).to_have_class(DOWN)
    assert hub.fallen() == set(THREE.values())

    confirm_roll_call(tablet)
    expect(roll_call(tablet)).to_have_count(0)
    assert (hub.fallen(), hub.game()["winner"]) == ({"blue-tower-1", "blue-general"}, None)
    expect(figure(tablet, "blue-gate")).to_have_attribute("data-badge", "unset")


def test_a_finger_that_was_on_its_way_to_the_dice_confirms_nothing(screens, hub, castle):
    hub.red_to_fire(options=ONLY_THREE)
    tablet = screens.open_with_paused_clock(hub)
    shoot(hub, castle, *THREE)
    until(lambda: tablet.clock.run_for(20) or roll_call(tablet).count())
    tablet.evaluate("document.getAnimations().forEach((animation) => animation.finish())")
    tick = list(centre(key(tablet, "roll-call-done")))
    takes_a_tap = "([x, y]) => Boolean(document.elementFromPoint(x, y).closest('button'))"

    tablet.clock.run_for(900)
    assert not tablet.evaluate(takes_a_tap, tick)
    tablet.clock.run_for(400)
    assert tablet.evaluate(takes_a_tap, tick)


def test_the_players_taps_outlast_a_change_of_the_marked_figures(screens, hub, castle):
    beat_blue(hub, castle)
    tablet = screens.open(hub)
    turn_over(tablet, "blue-gate")

    put_back(hub, castle, "tower-1", after_s=20)

    until(lambda: lit(tablet) == sorted(THREE.values()))
    expect(figure(roll_call(tablet), "blue-gate")).not_to_have_class(DOWN)


@pytest.mark.parametrize("size", (SIZES | SIDEWAYS_PHONES).values(), ids=list(SIZES | SIDEWAYS_PHONES))
def test_it_fits_the_screen(screens, hub, castle, size):
    beat_blue(hub, castle)
    screen = screens.open(hub, size)

    for control in (key(screen, "roll-call-done"), roll_call(screen).locator(".roll-call-frame")):
        expect(control).to_be_in_viewport(ratio=0.99)
    assert_well_made(screen, scrolls=True)


def test_a_bump_that_ends_a_go_of_practice_gets_a_roll_call_for_each_army(screens, hub):
    hub.clock.freeze()
    castle, siege = hub.simple_node("castle"), hub.simple_node("siege")
    left_out = all_but("blue", "blue-gate", "blue-tower-1") + all_but("red", "red-shield-1", "red-shield-2")
    hub.new_game("target-practice", players=["Ann"], options={"army": "both", "left_out": left_out})
    hub.act(type="start")
    tablet = screens.open(hub)
    hub.clock.advance(5)
    for node, name in ((castle, "gate"), (siege, "shield-1"), (castle, "tower-1"), (siege, "shield-2")):
        hub.clock.advance(0.2)
        node.hit(name)
    hub.clock.advance(3)

    for army in [question["army"] for question in until(lambda: hub.game()["questions"])]:
        expect(roll_call(tablet)).to_have_class(re.compile(f"cc-{army}"))
        confirm_roll_call(tablet)

    expect(tablet.get_by_role("region", name="The result")).to_be_visible()


@pytest.mark.parametrize(("answer", "fallen"), [("He was hit", {"blue-gate"}), ("He is standing", set())])
def test_an_unsure_figure_is_settled_by_one_of_two_pictures(screens, hub, castle, answer, fallen):
    hub.red_to_fire()
    castle.hit("gate")
    put_back(hub, castle, "gate", after_s=3)
    tablet = screens.open(hub)
    expect(figure(tablet, "blue-gate")).to_have_attribute("data-badge", "unsure")

    target(tablet, "blue-gate").tap()
    expect(tablet.locator(".cc-choices .btn > svg + span")).to_have_text(["He is standing", "He was hit"])
    settle(tablet)
    choice(tablet, answer).tap()

    until(lambda: not hub.game()["figures"]["blue-gate"]["unsure"])
    assert hub.fallen() == fallen


@pytest.mark.parametrize("kind", ["castle-combat", "target-practice"])
def test_putting_the_last_casualty_back_offers_undo_and_erases_nothing(screens, hub, castle, kind):
    hub.new_game(kind, options=ONLY_THREE | ({"free_fire": True} if kind == "castle-combat" else {}))
    hub.act(type="start")
    shoot(hub, castle, *THREE)
    tablet = screens.open(hub)
    result = tablet.get_by_role("region", name="The result")
    expect(result).to_be_visible()
    expect(key(tablet, "offer-undo")).to_have_count(0)

    put_back(hub, castle, "keep-doors", after_s=3)
    expect(key(tablet, "offer-undo")).to_be_visible()
    expect(result).to_be_visible()
    assert_well_made(tablet)

    key(tablet, "offer-undo").tap()
    expect(result).to_have_count(0)


def test_the_advice_fits_a_figure_who_is_shown_standing(screens, hub, castle):
    hub.red_to_fire(options=ONLY_THREE)
    castle.hit("gate")
    put_back(hub, castle, "gate", after_s=3)
    shoot(hub, castle, "tower-1", "keep-doors")

    expect(roll_call(screens.open(hub))).to_contain_text("Tap anybody who is standing here, but was hit.")


def test_a_table_that_is_found_packed_away_asks_to_be_set_up_and_the_tick_wins_nothing(screens, hub, castle):
    hub.red_to_fire(options=ONLY_THREE)
    hub.clock.advance(5)
    for name in THREE:
        castle.hit(name, age_ms=None)
    tablet = screens.open(hub)
    expect(roll_call(tablet)).to_contain_text("Set the table up again")

    confirm_roll_call(tablet)
    until(lambda: not hub.game()["questions"])
    assert (hub.game()["winner"], hub.fallen()) == (None, set())
