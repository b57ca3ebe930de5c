import pytest
from playwright.sync_api import expect

from support.arena import LONGEST_NAME, cut_names, double_tap, key, open_page, play, shows, slow_hub, tap, undo
from support.screens import SIZES, assert_well_made, touches

KIND = "wrestling-challenge"


def win_rounds(hub, rounds, winner="p1", loser="p2"):
    for _ in range(rounds):
        hub.act(type="roll", player=winner, total=6)
        hub.act(type="roll", player=loser, total=1)


def test_a_game_is_set_up_played_to_a_win_and_played_again_by_touch(screens, hub):
    tablet = screens.open(hub)
    open_page(tablet, "new", KIND)
    for number, name in enumerate(["Ann", "Ben"], 1):
        tablet.get_by_role("group", name=f"Player {number}").get_by_label("Name").fill(name)
    tablet.get_by_label("Wrestler 1").first.fill("Big Sam")
    tap(tablet, "Start")
    play(tablet, 6, "Ann's die")
    play(tablet, 2, "Ben's die")
    play(tablet, "Draw a card for Big Sam")
    play(tablet, "Nothing")

    tap(tablet, "Battle!")
    tap(tablet, "Battle Tin Can Stan")
    play(tablet, "Send in Big Sam")
    play(tablet, "3 card")
    play(tablet, 5, "Ann's die")
    play(tablet, 6, "Ben's die")
    shows(tablet, "Big Sam wins the round, 8 to 6.")
    play(tablet, "Hold card")
    play(tablet, "No card")
    play(tablet, 11, "Ann's two dice")
    play(tablet, 6, "Ben's die")
    before = touches(tablet)
    play(tablet, 1, "Ben's die")
    play(tablet, 2, "Ann's die")
    assert touches(tablet) - before == 2
    for attacker, defender in [("Grizzly Gran", "Big Sam"), ("Big Sam", "Pirate Pickle"), (None, "Big Sam")]:
        (tap if attacker else play)(tablet, f"Battle {defender}")
        if attacker:
            play(tablet, f"Send in {attacker}")
        for _ in range(3):
            play(tablet, 6, "Ann's die")
            play(tablet, 1, "Ben's die")
    shows(tablet, "Big Sam won the last round, 6 to 1.")
    assert hub.state()["game"]["winner"] == "p1"

    tap(tablet, "Rematch")
    shows(tablet, "Who goes first?")
    assert hub.state()["game"]["wrestlers"]["w1"]["name"] == "Big Sam"
    open_page(tablet, "new", KIND)
    expect(tablet.get_by_label("Wrestler 1").first).to_have_value("Big Sam")
    expect(tablet.get_by_label("Wrestler 2").first).to_have_value("")


def test_the_tablet_rolls_a_round_in_one_tap_and_a_double_tap_rolls_one_round(screens, hub):
    hub.new_game(KIND)
    win_rounds(hub, 1)
    hub.act(type="battle", challenger="w1", defender="w5")
    hub.act(type="card", player="p1", card=None)
    tablet = screens.open(hub)

    double_tap(tablet, "Roll for both")

    assert hub.state()["game"]["last_round"] is not None
    assert hub.act(type="undo")["game"]["last_round"] is None


@pytest.fixture
def battle(screens, hub):
    """A tablet on which Ann has challenged Ben, and both hold a card."""
    hub.new_game(KIND, players=["Ann", "Ben"])
    win_rounds(hub, 1)
    hub.act(type="battle", challenger="w1", defender="w5")
    return screens.open(hub)


def last_round(hub, field):
    return [corner[field] for corner in hub.state()["game"]["last_round"]["corners"]]


@pytest.mark.parametrize(
    ("taps", "cards"),
    [
        ([(5, "Ann's die"), ("3 card", "Ben's Power card"), (4, "Ben's die")], [None, 3]),
        ([(5, "Ann's die"), (4, "Ben's die")], [None, None]),
        ([(4, "Ben's die"), ("2 card", "Ann's Power card"), (5, "Ann's die")], [2, None]),
        ([("2 card", "Ann's Power card"), (5, "Ann's die"), ("Hold card",), (4, "Ben's two dice")], [2, "hold"]),
    ],
)
def test_one_players_roll_never_costs_the_other_his_card(battle, hub, taps, cards):
    with slow_hub(battle):
        for one in taps:
            tap(battle, *one)

    assert (last_round(hub, "card"), last_round(hub, "roll")) == (cards, [5, 4])


def test_roll_for_both_waits_for_the_defenders_card(battle, hub):
    play(battle, "Roll for both")
    shows(battle, "Ben, your turn: a Power card, or No card?")

    play(battle, "4 card", "Ben's Power card")

    assert last_round(hub, "card") == [None, 4]


def test_a_held_roll_can_be_undone_and_is_sent_once_another_tablet_has_chosen(battle, hub):
    play(battle, 1, "Ann's die")
    undo(battle)
    play(battle, 5, "Ann's die")

    hub.act(type="card", player="p2", card=3)

    expect(battle.locator(".arena-news")).to_have_text("Ann rolls 5.")


def test_each_opening_roll_goes_to_the_next_player_however_slow_the_hub_is(screens, hub):
    hub.new_game(KIND, players=["Ann", "Ben", "Cy"])
    tablet = screens.open(hub)

    with slow_hub(tablet):
        for name, total in [("Ann", 2), ("Ben", 2), ("Cy", 5)]:
            tap(tablet, total, f"{name}'s die")

    assert hub.state()["game"]["turn"] == "p3"


@pytest.mark.parametrize("size", SIZES)
def test_every_screen_fits(screens, hub, size):
    hub.new_game(KIND, players=["Ann", "Ben"])
    screen = screens.open(hub, SIZES[size])
    shows(screen, "Who goes first?")
    hub.new_game(KIND, players=["Ann", "Ben", "Cy"])
    for player, total in [("p1", 6), ("p2", 1), ("p3", 1)]:
        hub.act(type="roll", player=player, total=total)
    shows(screen, "Where did it land?")

    hub.new_game(KIND, players=["Ann", {"name": LONGEST_NAME, "wrestlers": [LONGEST_NAME]}, "Cy", "Di"])
    for player, total in [("p1", 6), ("p2", 1), ("p3", 1), ("p4", 1)]:
        hub.act(type="roll", player=player, total=total)
    hub.act(type="battle", challenger="w1", defender="w3")
    win_rounds(hub, 2)
    shows(screen, "wins the round")
    hub.act(type="card", player="p1", card="hold")
    shows(screen, "both dice together")
    win_rounds(hub, 1)
    shows(screen, "Where did it land?")

    open_page(screen, "rules", KIND)
    shows(screen, "Three chips win")
    open_page(screen, "new", KIND)
    expect(key(screen, 4, "How many players?")).to_have_attribute("aria-pressed", "true")
    assert_well_made(screen, scrolls=True)


def test_the_names_from_the_cards_are_not_cut_on_a_tablet(screens, hub):
    cards = ["The Million Penny Marvel", "Thunderclap Theodora"]
    tablet = screens.open(hub)

    for players in (2, 3, 4):
        hub.new_game(KIND, players=[{"wrestlers": cards}, *[None] * (players - 1)])
        expect(tablet.locator(".wrestling-stable")).to_have_count(players)

        assert cut_names(tablet) == []
