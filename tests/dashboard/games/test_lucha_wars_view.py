import pytest
from playwright.sync_api import expect

from support.arena import LONGEST_NAME, cut_names, key, open_page, play, shows, slow_hub, tap, undo
from support.screens import PHONE, SIZES, assert_well_made, touches

KIND = "lucha-wars"
BOARD = {"Health": "14", "Weak at": "5", "Special": "1", "Combo": "1", "Pin": "1"}


def entrant(screen, number):
    return screen.get_by_role("group", name=f"Player {number}")


def escape(tablet, *faces):
    for number, face in enumerate(faces, 1):
        play(tablet, face, f"Die {number}")


def test_a_game_is_set_up_and_played_to_a_win_by_touch_with_every_move(screens, hub):
    tablet = screens.open(hub)
    open_page(tablet, "new", KIND)
    for number, name in enumerate(["Ann", "Ben"], 1):
        for label, typed in {"Name": name, "Wrestler": f"Mask {number}", **BOARD}.items():
            entrant(tablet, number).get_by_label(label).fill(typed)
    tap(tablet, "Start")

    def ann_wins_a_round_and_moves(move):
        before = touches(tablet)
        play(tablet, 3, "Ann's hits")
        play(tablet, 1, "Ben's hits")
        assert touches(tablet) - before == 2
        tap(tablet, "Special move!")
        play(tablet, move)

    ann_wins_a_round_and_moves("Special die")
    play(tablet, 2, "The special die")
    ann_wins_a_round_and_moves("Combo")
    play(tablet, 1, "The combo die")
    play(tablet, 2, "The combo die")
    play(tablet, "Stop and deal 3")
    tap(tablet, "Fix health")
    tap(tablet, "Fix the health of Ben")
    play(tablet, "+1")
    expect(tablet.get_by_role("img", name="Health 6 of 14")).to_be_visible()
    ann_wins_a_round_and_moves("Pin")
    escape(tablet, "Hit", "Miss", "Dodge", "Hit")
    escape(tablet, "Hit", "Hit")
    escape(tablet, "Hit", "Hit")

    shows(tablet, "Ann wins!")
    assert hub.state()["game"]["winner"] == "p1"


def test_a_wrestlers_board_is_offered_again_and_placeholders_are_not(screens, hub):
    hub.new_game(KIND, players=[{"wrestler": "Blue Bean", "board": {"health": 21}}, "Ben"])
    hub.new_game(KIND)
    tablet = screens.open(hub)
    shows(tablet, "stand-in numbers")
    open_page(tablet, "new", KIND)
    expect(entrant(tablet, 2).get_by_label("Health")).to_have_value("")

    entrant(tablet, 2).get_by_label("Wrestler").fill("blue bean")

    expect(entrant(tablet, 2).get_by_label("Health")).to_have_value("21")
    expect(entrant(tablet, 2).get_by_label("Pin")).to_have_value("")
    entrant(tablet, 2).get_by_label("Pin").fill("x")
    tap(tablet, "Start")
    expect(tablet.get_by_text('Player 2: "Pin" must be a number from 1 to 99, or empty.')).to_be_visible()


def ready_for_a_move(hub):
    board = {"health": 20, "weak": 19, "combo": 1, "pin": 1}
    hub.new_game(KIND, players=[{"name": name, "board": board} for name in ("Ann", "Ben")])
    hub.act(type="hits", player="p1", hits=1)
    hub.act(type="hits", player="p2", hits=0)


def test_a_combo_adds_up_however_slow_the_hub_is(screens, hub):
    ready_for_a_move(hub)
    hub.act(type="combo", player="p1", target="p2")
    tablet = screens.open(hub)

    with slow_hub(tablet):
        tap(tablet, 2, "The combo die")
        tap(tablet, 3, "The combo die")
        tap(tablet, "Stop and deal 5")

    assert hub.state()["game"]["last"]["damage"] == {"p2": 5}


def test_undo_clears_the_last_die_of_a_pin_before_it_takes_back_the_pin(screens, hub):
    ready_for_a_move(hub)
    hub.act(type="pin", player="p1", target="p2")
    tablet = screens.open(hub)
    escape(tablet, "Hit", "Miss")
    pressed = tablet.locator(".arena [aria-pressed=true]")

    undo(tablet)
    expect(pressed).to_have_text(["Hit"])
    undo(tablet)
    expect(pressed).to_have_count(0)
    assert hub.state()["game"]["move"]["type"] == "pin"
    undo(tablet)

    expect(key(tablet, "Special move!")).to_be_visible()


@pytest.mark.parametrize("size", SIZES)
def test_every_screen_fits(screens, hub, size):
    hub.new_game(KIND, players=["Ann", "Ben"])
    screen = screens.open(hub, SIZES[size])
    shows(screen, "how many hits, Ann?")

    names = ["Ann", LONGEST_NAME, "Cy", "Di", "Ed", "Flo", "Gus", "Hal"]
    boards = [{"health": 9, "weak": 5, "special": 1, "combo": 1, "pin": 1}] * 2 + [{}] * 5 + [{"pin": 30}]
    players = [{"name": name, "team": seat % 4 + 1, "board": boards[seat]} for seat, name in enumerate(names)]
    hub.new_game(KIND, players=players)
    for number, hits in enumerate([5, 1, 5, 2, 3, 1, 4, 2], 1):
        hub.act(type="hits", player=f"p{number}", hits=hits)
    shows(screen, "Round 2")
    tap(screen, "Special move!")
    tap(screen, "Combo")
    shows(screen, "Tap your target, Ann.")
    play(screen, "Attack Cy")
    hub.act(type="combo-roll", damage=3)
    shows(screen, "dare to roll again?")
    hub.act(type="undo")
    hub.act(type="undo")
    hub.act(type="pin", player="p1", target="p2")
    shows(screen, "roll 4 dice to escape!")

    open_page(screen, "rules", KIND)
    shows(screen, "Most hits strike")
    open_page(screen, "new", KIND)
    expect(key(screen, 8, "How many players?")).to_have_attribute("aria-pressed", "true")
    assert_well_made(screen, scrolls=True)


def test_every_name_shows_beside_the_numbers_on_a_phone_on_its_side(screens, hub):
    names = ["Annabel", "Ben", "Cy", "Di", "Ed", "Flo", "Gus", "Hal"]
    phone = screens.open(hub, PHONE[::-1])

    for players in (4, 6, 8):
        hub.new_game(KIND, players=names[:players])
        expect(phone.locator(".arena-name")).to_have_count(players)

        assert cut_names(phone) == []
        assert_well_made(phone)
