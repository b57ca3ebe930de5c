"""The new-game forms of the games without sensors lose nothing that was typed."""

import pytest
from playwright.sync_api import expect

from support.arena import key, open_page, tap


def box(screen, player, label):
    return screen.get_by_role("group", name=f"Player {player}").get_by_label(label, exact=label == "Name")


def form_of(screens, hub, kind):
    tablet = screens.open(hub)
    open_page(tablet, "new", kind)
    return tablet


def count(screen, *counts):
    for players in counts:
        tap(screen, players, "How many players?")


@pytest.mark.parametrize(
    ("kind", "second", "last"),
    [
        ("lucha-wars", "Wrestler", "Pin"),
        ("gameshop-gladiators", "Gladiator", "Signature die 2"),
        ("wrestling-challenge", "Wrestler 1", "Wrestler 4"),
    ],
)
def test_enter_moves_to_the_next_field_and_starts_nothing(screens, hub, kind, second, last):
    tablet = form_of(screens, hub, kind)

    box(tablet, 1, "Name").press("Enter")
    expect(box(tablet, 1, second)).to_be_focused()
    box(tablet, 1, last).press("Enter")
    expect(box(tablet, 2, "Name")).to_be_focused()
    box(tablet, 2, last).press("Enter")

    expect(key(tablet, "Start")).to_be_focused()
    assert hub.state()["game"] is None


def test_wrestlers_names_outlast_a_change_in_the_number_of_players(screens, hub):
    tablet = form_of(screens, hub, "wrestling-challenge")
    box(tablet, 1, "Wrestler 4").fill("Big Sam")
    count(tablet, 4)
    box(tablet, 4, "Name").fill("Di")

    count(tablet, 2)
    expect(box(tablet, 1, "Wrestler 4")).to_have_value("Big Sam")
    count(tablet, 4)
    tap(tablet, "Start")

    expect(tablet.get_by_text("Who goes first?")).to_be_visible()
    assert hub.state()["game"]["setup"]["players"][3] == {"name": "Di", "wrestlers": [None, None]}


def test_the_youngest_and_a_chosen_signature_outlast_other_changes(screens, hub):
    tablet = form_of(screens, hub, "gameshop-gladiators")
    count(tablet, 4)
    box(tablet, 4, "The youngest").tap()
    box(tablet, 4, "Signature die 1").select_option("5")

    box(tablet, 4, "Gladiator").select_option("18xxer")
    count(tablet, 2, 3)
    expect(box(tablet, 1, "The youngest")).to_be_checked()
    count(tablet, 4)

    expect(box(tablet, 4, "The youngest")).to_be_checked()
    expect(box(tablet, 4, "Signature die 1")).to_have_value("5")


def test_a_name_that_begins_like_a_remembered_one_keeps_its_own_numbers(screens, hub):
    hub.new_game("lucha-wars", players=[{"wrestler": "Bean", "board": {"health": 21, "pin": 7}}, "Ben"])
    tablet = form_of(screens, hub, "lucha-wars")
    box(tablet, 2, "Health").fill("15")
    count(tablet, 3, 2)

    box(tablet, 2, "Wrestler").press_sequentially("Beanpole")

    expect(box(tablet, 2, "Health")).to_have_value("15")
    expect(box(tablet, 2, "Pin")).to_have_value("")


def test_the_hubs_refusal_uses_the_forms_words(screens, hub):
    tablet = form_of(screens, hub, "lucha-wars")
    box(tablet, 2, "Weak at").fill("15")

    tap(tablet, "Start")

    expect(tablet.get_by_text('Player 2 must start with more health than "Weak at".').first).to_be_visible()
