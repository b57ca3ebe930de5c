import re
from itertools import product

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from battlekeep_hub.games.contract import Malformed
from support import tap_games

KIND = "lucha-wars"
NAMES = ["Ann", "Ben", "Cy", "Di", "Ed", "Flo", "Gus", "Hal"]
BOARD = {"health": 10, "weak": 4, "special": 1, "combo": 2, "pin": 3}
FACES = ["hit", "miss", "dodge"]


class Table(tap_games.Table):
    def __init__(self, players=2, teams=None):
        teams = teams or [None] * players
        super().__init__(KIND, [{"name": NAMES[seat], "team": team, "board": BOARD} for seat, team in enumerate(teams)])

    def round(self, *hits):
        for player, number in zip(self.view["can"]["hits"], hits, strict=True):
            self.tap("hits", player=player, hits=number)
        return self

    def escape(self, dice):
        self.tap("escape", player=self.view["move"]["target"], dice=dice.split())
        return self

    def each(self, key):
        return [player[key] for player in self.view["players"].values()]


@pytest.fixture
def ready():
    """Ann is at the end of her track, and Ben is weak with 4 health."""
    return Table().round(2, 0).round(2, 0).round(2, 0)


@pytest.fixture
def pinned(ready):
    ready.tap("pin", player="p1", target="p2")
    return ready


def test_numbers_that_nobody_entered_are_placeholders_and_stay_so_in_a_rematch():
    table = tap_games.Table(KIND, [{"wrestler": "Blue Bean", "board": {"health": 21}}, "Ben"])
    ann, ben = (player["board"] for player in table.view["setup"]["players"])

    assert table.view["players"]["p1"]["health"] == 21
    assert (ann["placeholders"], len(ben["placeholders"])) == (["weak", "special", "combo", "pin"], 5)
    assert tap_games.Table(KIND, table.setup["players"]).setup == table.setup
    assert table.summary.remember == {"Blue Bean": ann}


@pytest.mark.parametrize(
    ("players", "says"),
    [
        (["Ann"], "2 to 8"),
        ([*NAMES, "Ida"], "2 to 8"),
        ([{"team": 1}, {}], "every player in a team"),
        ([{"team": 1}, {"team": 1}], "same team"),
        ([{"board": {"health": 5, "weak": 5}}, {}], 'more health than "Weak at"'),
        ([{"board": {"weak": 15}}, {}], 'An empty "Health" counts as 12'),
    ],
)
def test_a_wrong_setup_is_refused(players, says):
    with pytest.raises(Malformed, match=says):
        tap_games.Table(KIND, players)


def test_five_hits_against_one_deal_4_and_go_up_the_track():
    table = Table().round(5, 1)

    assert (table.each("health"), table.each("track")) == ([10, 6], [1, 0])
    assert table.spoken == ["Ann hits Ben for 4!"]


def test_nothing_is_settled_until_all_have_entered_and_hits_can_be_changed_until_then():
    table = Table(3)
    table.tap("hits", player="p3", hits=6)
    table.tap("hits", player="p1", hits=2)
    table.tap("hits", player="p3", hits=3)
    assert (table.each("hits"), table.each("health")) == ([2, None, 3], [10, 10, 10])

    table.tap("hits", player="p2", hits=2)

    assert table.each("health") == [9, 9, 10]


def test_those_between_the_most_and_the_fewest_are_left_alone():
    table = Table(3).round(5, 3, 1)

    assert (table.each("health"), table.each("track")) == ([10, 10, 6], [1, 0, 0])


def test_each_loser_takes_the_difference_once_however_many_share_the_lead():
    table = Table(4).round(4, 4, 1, 1)

    assert (table.each("health"), table.each("track")) == ([10, 10, 7, 7], [1, 1, 0, 0])


def test_when_all_are_level_nothing_happens():
    table = Table(3).round(2, 2, 2)

    assert (table.each("health"), table.each("track"), table.view["round"]) == ([10] * 3, [0] * 3, 2)


@pytest.mark.parametrize("action", [{"type": "roll"}, {"type": "hits", "player": "p1", "hits": 7}])
def test_the_hub_never_rolls_and_six_dice_make_six_hits_at_most(action):
    with pytest.raises(Malformed):
        Table().send(action)


def test_the_track_ends_at_its_highest_move(ready):
    assert ready.round(1, 0).each("track") == [3, 0]


def test_a_move_needs_its_step_of_the_track():
    table = Table().round(1, 0)

    assert (table.view["can"]["special"], "combo" in table.view["can"]) == ({"p1": ["p2"]}, False)
    assert table.refusal("combo", player="p1", target="p2").startswith("Ann needs 1 more step on the special track")


def test_the_special_die_deals_its_damage_and_resets_the_track(ready):
    ready.tap("special", player="p1", target="p2", damage=3)

    assert (ready.each("health"), ready.each("track")) == ([10, 1], [0, 0])


def test_special_moves_come_between_rounds(ready):
    ready.tap("hits", player="p2", hits=6)

    assert "between rounds" in ready.refusal("special", player="p1", target="p2", damage=3)


def test_a_combo_adds_up_and_lands_when_the_player_stops(ready):
    ready.tap("combo", player="p1", target="p2")
    assert "once before you stop" in ready.refusal("combo-stop")
    ready.tap("combo-roll", damage=1)
    ready.tap("combo-roll", damage=2)
    assert ready.each("health") == [10, 4]
    assert ready.refusal("hits", player="p1", hits=1) == "Finish the combo first."

    ready.tap("combo-stop")

    assert (ready.each("health"), ready.each("track")) == ([10, 1], [0, 0])


def test_a_blank_loses_the_whole_combo(ready):
    ready.tap("combo", player="p1", target="p2")
    ready.tap("combo-roll", damage=3)

    ready.tap("combo-roll", damage=0)

    assert (ready.each("health"), ready.each("track")) == ([10, 4], [0, 0])
    assert ready.refusal("combo-stop") == "Nobody is making a combo just now."


def test_a_pin_needs_a_weak_opponent(ready):
    assert ready.view["can"]["pin"] == {"p1": ["p2"]}

    ready.tap("health", player="p2", change=1)

    assert "pin" not in ready.view["can"]
    assert "too strong to pin" in ready.refusal("pin", player="p1", target="p2")


def test_three_misses_or_dodges_escape_a_pin(pinned):
    assert pinned.refusal("escape", player="p1", dice=["miss"] * 4) == "Ann is not pinned."

    pinned.escape("miss miss dodge hit")

    assert (pinned.view["move"], pinned.each("out"), pinned.each("track")) == (None, [False, False], [0, 0])


def test_misses_and_dodges_are_kept_between_the_three_rolls(pinned):
    pinned.escape("miss dodge hit hit")
    assert pinned.refusal("escape", player="p2", dice=["miss"] * 4) == "Ben rolls 2 dice now."

    pinned.escape("hit hit").escape("hit dodge")

    assert pinned.spoken[-1] == "Ben escapes!"


def test_a_wrestler_who_fails_in_three_rolls_is_out(pinned):
    pinned.escape("miss dodge hit hit").escape("hit hit").escape("hit hit")

    assert (pinned.each("out"), pinned.view["winner"]) == ([False, True], "p1")


@pytest.mark.parametrize("dice", ["hit hit hit miss", "miss miss miss hit", "dodge dodge dodge dodge"])
def test_three_alike_on_the_first_roll_reverse_the_pin_before_any_escape(pinned, dice):
    move = pinned.escape(dice).view["move"]

    assert move == {"type": "pin", "player": "p2", "target": "p1", "rolls_left": 3, "kept": [], "dice": 4}


def test_three_alike_over_two_rolls_only_escape(pinned):
    assert pinned.escape("miss miss hit hit").escape("miss miss").view["move"] is None


def test_a_reversed_pin_can_put_out_an_attacker_in_full_health(pinned):
    pinned.escape("hit hit hit hit").escape("miss dodge hit hit").escape("hit hit").escape("hit hit")

    assert pinned.view["winner"] == "p2"


def test_a_reversed_pin_can_be_reversed_again(pinned):
    assert pinned.escape("hit hit hit hit").escape("hit hit hit hit").view["move"]["target"] == "p2"


def test_a_wrestler_with_no_health_is_out_and_the_last_one_standing_wins():
    table = Table(3).round(6, 3, 0).round(6, 3, 0)
    assert (table.each("health"), table.view["can"]["hits"]) == ([10, 10, 0], ["p1", "p2"])
    assert table.refusal("hits", player="p3", hits=1) == "Cy is out of the game."

    table.round(0, 6).round(0, 6)

    assert (table.view["phase"], table.view["winner"]) == ("over", "p2")
    assert table.summary.strength["p3"] == [10, 4, 0, 0, 0]


def test_a_leader_hurts_the_opponents_with_the_fewest_hits_and_never_his_own_team():
    table = Table(teams=[1, 1, 2, 2]).round(5, 0, 3, 2)

    assert table.each("health") == [10, 10, 10, 7]
    assert "not your own side" in table.refusal("special", player="p1", target="p2", damage=1)


def test_when_two_teams_share_the_lead_both_can_be_hurt():
    table = Table(teams=[1, 1, 2, 2]).round(5, 1, 5, 1)

    assert (table.each("health"), table.each("track")) == ([10, 6, 10, 6], [1, 0, 1, 0])
    assert table.spoken == ["Cy hits Ben for 4! Ann hits Di for 4!"]


def test_a_leader_gains_nothing_when_the_only_loser_is_his_team_mate():
    table = Table(teams=[1, 1, 2, 2]).round(5, 0, 5, 3)

    assert (table.each("health"), table.each("track")) == ([10, 5, 10, 10], [0, 0, 1, 0])
    assert (table.spoken, table.view["last"]["strikers"]) == (["Cy hits Ben for 5!"], ["p3"])


def test_a_stored_round_keeps_the_step_that_a_team_mates_loss_once_gave():
    table = Table(teams=[1, 1, 2, 2])

    table.state = table.fold(
        ['{"type":"tapped","id":1}', '{"type":"round-ended","tracks":{"p1":1,"p3":1},"damage":{"p2":5}}']
    )

    assert (table.each("health"), table.each("track")) == ([10, 5, 10, 10], [1, 0, 1, 0])


@given(st.lists(st.tuples(st.integers(1, 3), st.integers(0, 3)), min_size=2, max_size=8))
def test_nobody_is_credited_with_hurting_a_team_mate(seats):
    teams, hits = zip(*seats, strict=True)
    assume(len(set(teams)) > 1)
    team_of = dict(zip(NAMES, teams, strict=False))

    table = Table(teams=teams).round(*hits)

    said = re.findall(r"([^!]+) hits? ([^!]+) for \d!", table.view["news"])
    blows = [pair for names in said for pair in product(*(re.findall(r"[A-Z]\w+", part) for part in names))]
    players = table.view["players"].values()
    assert all(team_of[striker] != team_of[loser] for striker, loser in blows)
    assert {striker for striker, _ in blows} == {one["name"] for one in players if one["track"]}
    assert {loser for _, loser in blows} == {one["name"] for one in players if one["health"] < 10}


def test_the_last_team_standing_wins_with_its_fallen():
    table = Table(teams=[1, 1, 2])
    table.tap("health", player="p2", change=-10)

    table.round(6, 0).round(6, 0)

    assert (table.view["winner"], [player.won for player in table.summary.players]) == ("team-1", [True, True, False])


def test_health_can_be_corrected_up_to_the_starting_health(ready):
    ready.tap("health", player="p2", change=20)

    assert ready.each("health") == [10, 10]
    assert ready.refusal("health", player="p2", change=1) == "Ben has full health already."


def test_a_round_does_not_wait_for_a_wrestler_whom_a_correction_put_out():
    table = Table(3)
    table.tap("hits", player="p1", hits=3)
    table.tap("hits", player="p2", hits=1)

    table.tap("health", player="p3", change=-10)

    assert table.each("health") == [10, 8, 0]


def test_stored_facts_keep_their_outcome_whatever_todays_rules_would_say():
    stored = [
        '{"type":"tapped","id":1}',
        '{"type":"hits-entered","player":"p1","hits":1}',
        '{"type":"round-ended","tracks":{"p1":9},"damage":{"p2":7}}',
        '{"type":"move-begun","move":"combo","player":"p2","target":"p1"}',
        '{"type":"combo-rolled","damage":2}',
        '{"type":"struck","player":"p2","target":"p1","damage":5}',
        '{"type":"move-begun","move":"pin","player":"p2","target":"p1"}',
        '{"type":"pin-rolled","player":"p1","dice":["hit","miss","dodge"],"kept":[]}',
        '{"type":"pin-ended","player":"p2","target":"p1","outcome":"escaped"}',
        '{"type":"health-set","player":"p3","health":50}',
        '{"type":"fell","players":["p3"]}',
        '{"type":"won","side":"p2"}',
    ]
    table = Table(3)

    table.state = table.fold(stored)

    assert (table.each("health"), table.each("track"), table.view["winner"]) == ([5, 3, 50], [9, 0, 0], "p2")


def legal_actions(view, chance):
    can = view["can"]
    if "escape" in can:
        return [{"type": "escape", "player": can["escape"], "dice": chance.choices(FACES, k=view["move"]["dice"])}]
    if "combo-roll" in can:
        return [{"type": "combo-roll", "damage": chance.randrange(4)}] + [{"type": "combo-stop"}] * (
            "combo-stop" in can
        )
    waiting = [player for player in can["hits"] if view["players"][player]["hits"] is None]
    actions = [{"type": "hits", "player": chance.choice(waiting), "hits": hits} for hits in range(7)]
    actions.append({"type": "health", "player": chance.choice(can["health"]), "change": -1})
    for move, more in [("special", {"damage": chance.randrange(5)}), ("combo", {}), ("pin", {})]:
        for player, targets in can.get(move, {}).items():
            actions.append({"type": move, "player": player, "target": chance.choice(targets), **more})
    return actions


@pytest.mark.parametrize("players", range(2, 9))
@settings(max_examples=12)
@given(seed=st.integers(0), teams=st.sampled_from([0, 2, 3, 4]))
def test_any_game_comes_to_an_end(players, seed, teams):
    table = Table(players, teams and [seat % teams + 1 for seat in range(players)])

    def check(view):
        for player in view["players"].values():
            assert 0 <= player["health"] <= 10
            assert 0 <= player["track"] <= 3
            assert player["health"] or player["out"]

    tap_games.play_to_the_end(table, legal_actions, seed, check)

    assert {player["side"] for player in table.view["players"].values() if not player["out"]} == {table.view["winner"]}


@settings(max_examples=40)
@given(st.data())
def test_a_bad_action_is_refused_and_changes_nothing(data):
    tap_games.survives_bad_actions(Table(3), legal_actions, data)


@given(st.data())
def test_a_bad_setup_is_refused(data):
    tap_games.survives_bad_setups(KIND, {"name": "Ann", "wrestler": "Bean", "team": None, "board": BOARD}, data)


def test_through_the_hub(hub):
    tap_games.play_through_the_hub(hub, KIND, legal_actions)
