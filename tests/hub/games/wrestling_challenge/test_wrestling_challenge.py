import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from battlekeep_hub.games.contract import Malformed
from support import tap_games

KIND = "wrestling-challenge"
NAMES = ["Ann", "Ben", "Cy", "Di"]


class Table(tap_games.Table):
    def __init__(self, players=2, seed=0):
        super().__init__(KIND, NAMES[:players], seed=seed)

    def rolls(self, *totals):
        for player, total in zip(list(self.view["can"]["roll"]), totals, strict=True):
            self.tap("roll", player=player, total=total)
        return self

    def beats(self, challenger, defender):
        self.tap("battle", challenger=challenger, defender=defender)
        for _ in range(3):
            self.rolls(6, 1)

    def cards(self, wrestler):
        return self.view["wrestlers"][wrestler]["cards"]

    @property
    def chips(self):
        return [corner["chips"] for corner in self.view["battle"]]

    @property
    def scores(self):
        return [corner["score"] for corner in self.view["last_round"]["corners"]]


@pytest.fixture
def table():
    """Ann, with w1 to w4, is to move. Ben has w5 to w8."""
    return Table().rolls(6, 1)


@pytest.fixture
def battle(table):
    table.tap("battle", challenger="w1", defender="w5")
    return table


@pytest.mark.parametrize(("players", "each"), [(2, 4), (3, 3), (4, 2)])
def test_the_number_of_players_sets_the_number_of_wrestlers(players, each):
    assert list(Table(players).summary.strength.values()) == [[each]] * players


def test_players_name_their_wrestlers_and_only_those_names_are_remembered():
    table = tap_games.Table(KIND, [{"wrestlers": ["Big Sam", " "]}, {}])

    first, second = (table.view["wrestlers"][key] for key in ("w1", "w2"))
    assert (first["name"], first["placeholder"], second["placeholder"]) == ("Big Sam", False, True)
    assert table.summary.remember == {"Big Sam": {}}


@pytest.mark.parametrize(("names", "says"), [(list("ABCDE"), "each has 4"), (["Sam", "sam"], "Two wrestlers")])
def test_a_wrong_stable_is_refused(names, says):
    with pytest.raises(Malformed, match=says):
        tap_games.Table(KIND, [{"wrestlers": names}, {}])


def test_the_highest_opening_roll_starts_and_play_goes_round_the_table():
    table = Table(3)
    assert table.refusal("pass", player="p1") == "First, everyone rolls a die to see who starts."

    assert table.rolls(2, 3, 5).view["turn"] == "p3"
    table.tap("pass", player="p3")

    assert table.view["turn"] == "p1"
    assert table.refusal("pass", player="p3") == "It is Ann's turn."


def test_only_those_tied_for_the_highest_opening_roll_roll_again():
    table = Table(3).rolls(5, 2, 5)

    assert table.refusal("roll", player="p2", total=6) == "Only the players who tied roll again."
    assert table.rolls(1, 2).view["turn"] == "p3"


def test_each_wrestler_starts_with_one_card_which_shows_only_in_a_battle(table):
    assert table.cards("w1") is None

    table.tap("battle", challenger="w1", defender="w5")

    assert [table.cards(key) for key in ("w1", "w2", "w5")] == [1, None, 1]


def test_a_drawn_card_goes_under_one_of_your_wrestlers_and_ends_the_turn(table):
    assert table.refusal("draw", wrestler="w5") == "It is Ann's turn."
    table.tap("draw", wrestler="w2")

    table.tap("battle", challenger="w5", defender="w2")

    assert table.cards("w2") == 2


def test_no_more_than_the_decks_24_cards_are_ever_held(table):
    for _ in range(8):
        table.tap("draw", wrestler="w1")
        table.tap("draw", wrestler="w5")

    assert "draw" not in table.view["can"]
    assert "All 24 Power cards are taken" in table.refusal("draw", wrestler="w1")


def test_your_own_wrestlers_do_not_battle(table):
    assert "cannot battle each other" in table.refusal("battle", challenger="w1", defender="w2")


def test_a_battle_is_finished_before_anything_else(battle):
    assert battle.refusal("pass", player="p1") == "Finish this battle first."


def test_only_the_two_in_a_battle_roll_or_play_cards():
    table = Table(3).rolls(6, 1, 1)
    assert "Nobody is in a battle" in table.refusal("roll")
    assert "Nobody is in a battle" in table.refusal("card", player="p1", card=1)

    table.tap("battle", challenger="w1", defender="w4")

    assert table.refusal("roll", player="p3", total=6) == "Cy is not in this battle."


def test_the_higher_roll_turns_a_chip(battle):
    assert battle.rolls(2, 4).chips == [0, 1]


def test_a_roll_of_5_with_a_3_card_makes_8(battle):
    battle.tap("card", player="p1", card=3)

    assert battle.rolls(5, 6).scores == [8, 6]
    assert battle.chips == [1, 0]


def test_the_hold_card_rolls_two_dice(battle):
    battle.tap("card", player="p1", card="hold")
    assert "two dice" in battle.refusal("roll", player="p1", dice=[4])
    assert "2 to 12" in battle.refusal("roll", player="p1", total=1)
    assert "one die" in battle.refusal("roll", player="p2", dice=[1, 1])
    assert "one die" in battle.refusal("roll", player="p2", total=7)

    battle.tap("roll", player="p1", dice=[4, 5])
    battle.tap("roll", player="p2", dice=[6])

    assert battle.scores == [9, 6]


def test_the_challenger_commits_first_and_cannot_change_his_mind(battle):
    assert battle.refusal("card", player="p2", card=2) == "Ann is the challenger, and chooses first."

    battle.tap("card", player="p1", card=None)
    battle.tap("card", player="p2", card=2)

    assert "cannot choose again" in battle.refusal("card", player="p1", card=5)


def test_one_card_a_round_even_for_a_wrestler_with_two(table):
    table.tap("draw", wrestler="w1")
    table.tap("battle", challenger="w5", defender="w1")
    table.tap("card", player="p2", card=None)
    table.tap("card", player="p1", card=1)

    assert "cannot choose again" in table.refusal("card", player="p1", card=1)


def test_a_wrestler_with_no_card_plays_none_and_is_not_waited_for(battle):
    battle.tap("card", player="p1", card=1)
    battle.rolls(6, 1)

    assert battle.refusal("card", player="p1", card=1) == "Captain Crumpet has no Power card."
    assert battle.view["can"]["card"]["player"] == "p2"


def test_the_first_die_ends_the_choosing_of_cards(battle):
    battle.tap("roll", player="p1", total=3)

    assert "too late for a card" in battle.refusal("card", player="p2", card=5)
    assert "rolled already" in battle.refusal("roll", player="p1", total=6)


def test_a_tie_spends_the_cards_and_is_replayed(battle):
    battle.tap("card", player="p1", card=3)
    battle.tap("card", player="p2", card=1)

    battle.rolls(2, 4)

    assert (battle.chips, battle.cards("w1"), battle.cards("w5")) == ([0, 0], 0, 0)
    assert list(battle.view["can"]["roll"]) == ["p1", "p2"]


def test_three_rounds_win_a_battle_the_winner_gains_a_card_and_the_loser_is_out(battle):
    battle.rolls(6, 1).rolls(1, 6).rolls(6, 1).rolls(1, 6)
    assert battle.chips == [2, 2]

    battle.rolls(1, 6)

    assert (battle.view["battle"], battle.view["turn"]) == (None, "p2")
    assert battle.refusal("battle", challenger="w5", defender="w1") == "Captain Crumpet is out of the game."
    battle.tap("battle", challenger="w5", defender="w2")
    assert (battle.cards("w5"), battle.chips) == (2, [0, 0])


def test_the_losers_cards_go_back_to_the_deck(table):
    for _ in range(8):
        table.tap("draw", wrestler="w1")
        table.tap("draw", wrestler="w5")

    table.beats("w1", "w5")

    assert table.state.match.cards_left == 9 - 1


def test_a_player_with_no_wrestler_left_is_skipped():
    table = Table(4).rolls(6, 1, 1, 1)
    table.beats("w1", "w3")
    for player in ("p2", "p3", "p4"):
        table.tap("pass", player=player)

    table.beats("w1", "w4")

    assert (table.view["players"]["p2"]["out"], table.view["turn"]) == (True, "p3")


def test_the_last_player_with_a_wrestler_wins(table):
    for defender in ("w5", "w6", "w7"):
        table.beats("w1", defender)
        table.tap("pass", player="p2")

    table.beats("w1", "w8")

    assert (table.view["phase"], table.view["winner"], table.spoken[-1]) == ("over", "p1", "Ann is the champion!")
    assert table.summary.strength == {"p1": [4] * 8, "p2": [4, 3, 3, 2, 2, 1, 1, 0]}
    assert "This game is over" in table.refusal("pass", player="p1")


def test_undoing_the_tablets_roll_to_play_a_hold_card_keeps_the_dice_already_seen(battle):
    battle.tap("roll")
    seen = [corner["dice"] for corner in battle.view["last_round"]["corners"]]

    battle.tap("undo")
    battle.tap("card", player="p1", card="hold")
    battle.tap("roll")

    challenger, defender = (corner["dice"] for corner in battle.view["last_round"]["corners"])
    assert (len(challenger), [challenger[:1], defender]) == (2, seen)


def test_the_tablet_rolls_new_dice_for_each_round():
    rounds = set()
    for seed in range(5):
        table = Table(seed=seed).rolls(6, 1)
        table.tap("battle", challenger="w1", defender="w5")
        while table.view["battle"]:
            table.tap("roll")
            rounds.add(tuple(table.scores))

    assert len(rounds) > 5


def test_stored_facts_keep_their_outcome_whatever_todays_rules_would_say():
    stored = [
        '{"type":"tapped","id":1}',
        '{"type":"thrown","occasion":"throw-1","dice":[3,1,3,1]}',
        '{"type":"rolled","player":"p1","total":3,"dice":[3]}',
        '{"type":"opening-tied","players":["p1","p2"]}',
        '{"type":"opening-won","player":"p1"}',
        '{"type":"passed","player":"p1"}',
        '{"type":"turn-ended","next":"p2"}',
        '{"type":"drew","wrestler":"w5"}',
        '{"type":"challenged","challenger":"w5","defender":"w1"}',
        '{"type":"committed","player":"p2","card":"hold"}',
        '{"type":"round-ended","scores":[2,6],"winner":"w5"}',
        '{"type":"battle-ended","winner":"w5","loser":"w1","cards_won":3}',
        '{"type":"paused","paused":true}',
        '{"type":"tapped","id":2}',
        '{"type":"won","player":"p2"}',
        '{"type":"undone","id":3,"target":2}',
    ]

    state = Table().fold(stored)

    assert (state.phase, state.match.wrestlers["w1"].out, state.match.wrestlers["w5"].cards) == ("paused", True, 4)


def legal_actions(view, chance):
    can, actions = view["can"], []
    for player, totals in can.get("roll", {}).items():
        actions += [{"type": "roll"}, {"type": "roll", "player": player, "total": chance.choice(totals)}]
    if card := can.get("card"):
        actions.append({"type": "card", "player": card["player"], "card": chance.choice(card["cards"])})
    if "pass" in can:
        challenger, defender = (chance.choice(can["battle"][side]) for side in ("challengers", "defenders"))
        actions.append({"type": "pass", "player": can["pass"]})
        actions.append({"type": "battle", "challenger": challenger, "defender": defender})
    return actions + [{"type": "draw", "wrestler": key} for key in can.get("draw", [])]


@pytest.mark.parametrize("players", [2, 3, 4])
@settings(max_examples=15)
@given(seed=st.integers(0))
def test_any_game_comes_to_an_end(players, seed):
    table = Table(players, seed)

    def check(view):
        assert all(wrestler.cards >= 0 for wrestler in table.state.match.wrestlers.values())
        assert table.state.match.cards_left >= 0
        assert view["turn"] is None or not view["players"][view["turn"]]["out"]

    tap_games.play_to_the_end(table, legal_actions, seed, check)

    assert [key for key, player in table.view["players"].items() if not player["out"]] == [table.view["winner"]]


@settings(max_examples=40)
@given(st.data())
def test_a_bad_action_is_refused_and_changes_nothing(data):
    tap_games.survives_bad_actions(Table(3), legal_actions, data)


@given(st.data())
def test_a_bad_setup_is_refused(data):
    tap_games.survives_bad_setups(KIND, {"name": "Ann", "wrestlers": ["Sam"]}, data)


def test_through_the_hub(hub):
    tap_games.play_through_the_hub(hub, KIND, legal_actions)
