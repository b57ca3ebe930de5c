import pytest

from battlekeep_hub.games.contract import Malformed
from battlekeep_hub.games.names import is_stand_in, name_key
from battlekeep_hub.games.requests import all_different, player_name

SAME = [
    ("Zo\u00eb", "ZOE\u0308"),
    ("D'Arcy", "d\u2019arcy"),
    ("D'Arcy", "D\u00b4Arcy"),
    ("Mia", "\u200eMi\u200ba\ufeff"),
    ("Zo\u00eb", "Zoe\u200d\u0308"),
    ("Anna-Lena", "Anna\u2011Lena"),
    ("Big Sam", "Big\u00a0 Sam "),
    ("Mia", "\uff2d\uff49\uff41"),
    ("Mia \u2764", "Mia \u2764\ufe0f"),
    ("Stra\u00dfe", "STRASSE"),
    ("\u0130pek", "ipek"),
    ("Νίκος", "ΝΊΚΟΣ"),
    ("\ud55c", "\u1112\u1161\u11ab"),
]
DIFFERENT = [("Zo\u00eb", "Zoe"), ("S\u0131la", "Sila"), ("Ann a", "Anna"), ("Mia", "\u041cia"), ("Sam 1", "Sam 2")]


@pytest.mark.parametrize("names", SAME)
def test_two_players_cannot_have_names_that_look_the_same(names):
    with pytest.raises(Malformed, match="Two players are called"):
        all_different(names, "players")


@pytest.mark.parametrize(("one", "other"), DIFFERENT)
def test_different_letters_stay_different(one, other):
    assert name_key(one) != name_key(other)


def test_a_name_that_cannot_be_seen_is_no_name():
    assert player_name("\u200b \u3164", "Red") == "Red"


def test_stand_ins():
    names = ["Red", "BLUE", "Player 1", "player 12", "Redmond", "Player", "Red 2"]

    assert [name for name in names if not is_stand_in(name)] == ["Redmond", "Player", "Red 2"]
