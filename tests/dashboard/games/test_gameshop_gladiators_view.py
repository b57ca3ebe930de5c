import pytest
from playwright.sync_api import expect

from support.arena import LONGEST_NAME, double_tap, key, open_page, play, shows, slow_hub, tap, undo
from support.screens import SIZES, assert_well_made, touches

KIND = "gameshop-gladiators"


def entrant(screen, number):
    return screen.get_by_role("group", name=f"Player {number}")


def enter(tablet, name, first, second):
    play(tablet, first, f"{name}'s first die")
    play(tablet, second, f"{name}'s second die")


def health(hub):
    return [player["health"] for player in hub.state()["game"]["players"].values()]


def test_a_game_of_three_is_set_up_and_played_to_a_win_by_touch(screens, hub):
    tablet = screens.open(hub)
    open_page(tablet, "new", KIND)
    tap(tablet, 3, "How many players?")
    for number, name in enumerate(["Bob", "Kylie", "Cy"], 1):
        entrant(tablet, number).get_by_label("Name").fill(name)
    entrant(tablet, 2).get_by_label("The youngest").tap()
    tap(tablet, "Start")

    play(tablet, "Pick Bob")
    tap(tablet, "Signature")
    enter(tablet, "Kylie", 5, 3)
    tap(tablet, "Done")
    play(tablet, "Coin")
    before = touches(tablet)
    enter(tablet, "Bob", 4, 6)
    enter(tablet, "Kylie", 3, 5)
    assert (touches(tablet) - before, health(hub)) == (4, [10, 9, 10])
    tap(tablet, "Pick Bob")
    play(tablet, "Pick Cy")
    for name, changes in [("Cy", ["−3", "−3", "−3", "−1"]), ("Kylie", ["−3", "−3", "−1"])]:
        tap(tablet, "Health")
        for change in changes:
            play(tablet, change, f"{name}'s health")
    tap(tablet, "Done")
    enter(tablet, "Bob", 6, 6)
    enter(tablet, "Kylie", 1, 1)

    shows(tablet, "The CCGer wins with 10 health left.")
    assert hub.state()["game"]["winner"] == "p1"
    tap(tablet, "New game")
    open_page(tablet, "new", KIND)
    expect(entrant(tablet, 2).get_by_label("Signature die 1")).to_have_value("5")
    expect(entrant(tablet, 1).get_by_label("Signature die 1")).to_have_value("")


def test_two_players_can_tap_their_dice_in_any_order_and_a_draw_is_shown(screens, hub):
    hub.new_game(KIND, players=["Bob", "Kylie"])
    for player in ("p1", "p2"):
        hub.act(type="health", player=player, change=-8)
    tablet = screens.open(hub)

    play(tablet, 2, "Kylie's second die")
    enter(tablet, "Bob", 3, 4)
    double_tap(tablet, 5, "Kylie's first die")

    assert health(hub) == [1, 1]
    expect(tablet.locator(".arena [aria-pressed]")).to_have_count(0)
    enter(tablet, "Bob", 1, 1)
    enter(tablet, "Kylie", 1, 1)
    shows(tablet, "The last two fell together.")


def test_both_players_signature_moves_are_saved_and_neither_is_an_attack(screens, hub):
    hub.new_game(KIND, players=["Bob", "Kylie"])
    tablet = screens.open(hub)
    tap(tablet, "Signature")

    play(tablet, 2, "Kylie's first die")
    enter(tablet, "Bob", 4, 6)
    play(tablet, 5, "Kylie's second die")

    players = hub.state()["game"]["players"].values()
    assert [(player["signature"], player["dice"]) for player in players] == [([4, 6], None), ([2, 5], None)]
    expect(tablet.get_by_text("attack, Bob and Kylie!")).to_be_visible()


def test_a_signature_move_from_another_tablet_does_not_close_this_ones(screens, hub):
    hub.new_game(KIND, players=["Bob", "Kylie"])
    tablet = screens.open(hub)
    tap(tablet, "Signature")
    play(tablet, 2, "Kylie's first die")

    hub.act(type="signature", player="p1", dice=[4, 6])
    expect(tablet.get_by_role("img", name="Signature Move: 4 and 6")).to_be_visible()
    play(tablet, 5, "Kylie's second die")

    assert hub.state()["game"]["players"]["p2"]["signature"] == [2, 5]


def test_both_abilities_and_both_attacks_count_however_slow_the_hub_is(screens, hub):
    hub.new_game(KIND, players=["Bob", "Kylie"])
    tablet = screens.open(hub)
    tap(tablet, "Health")

    with slow_hub(tablet):
        tap(tablet, "−1", "Bob's health")
        tap(tablet, "−3", "Kylie's health")
        for name, number in [("Bob", 6), ("Kylie", 1)]:
            tap(tablet, number, f"{name}'s first die")
            tap(tablet, number, f"{name}'s second die")

    assert health(hub) == [9, 5]
    expect(tablet.locator(".arena [aria-pressed]")).to_have_count(0)


def test_undo_clears_a_wrong_first_die_and_leaves_the_round_before(screens, hub):
    hub.new_game(KIND, players=["Bob", "Kylie"])
    tablet = screens.open(hub)

    for health_so_far in ([10, 10], [10, 8]):
        play(tablet, 3, "Bob's first die")
        expect(tablet.locator(".bar-undo")).to_contain_text("Bob's die")
        undo(tablet)

        expect(tablet.locator(".arena [aria-pressed]")).to_have_count(0)
        assert health(hub) == health_so_far
        enter(tablet, "Bob", 6, 6)
        enter(tablet, "Kylie", 1, 1)


@pytest.mark.parametrize("size", SIZES)
def test_every_screen_fits(screens, hub, size):
    hub.new_game(KIND, players=[{"name": "Bob", "signature": [4, 6]}, "Kylie"])
    hub.act(type="attack", player="p1", dice=[4, 6])
    hub.act(type="attack", player="p2", dice=[3, 5])
    screen = screens.open(hub, SIZES[size])
    shows(screen, "Round 2")

    hub.new_game(KIND, players=["Bob", LONGEST_NAME, "Cy", "Di", "Ed"])
    shows(screen, "Pick your opponent!")
    hub.act(type="fight", players=["p1", "p5"])
    hub.act(type="flip")
    hub.act(type="attack", player="p1", dice=[2, 6])
    shows(screen, "attack, Ed!")
    tap(screen, "Health")
    shows(screen, "How much health")

    open_page(screen, "rules", KIND)
    shows(screen, "Higher attack wins")
    open_page(screen, "new", KIND)
    expect(key(screen, 5, "How many players?")).to_have_attribute("aria-pressed", "true")
    assert_well_made(screen, scrolls=True)


def test_the_same_change_of_health_twice_counts_twice_however_slow_the_hub_is(screens, hub):
    hub.new_game(KIND, players=["Ann", "Ben"])
    tablet = screens.open(hub)
    tap(tablet, "Health")

    with slow_hub(tablet):
        tap(tablet, "−2", "Ann's health")
        tap(tablet, "−2", "Ann's health")

    assert health(hub) == [6, 10]
