import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from battlekeep_hub.games.contract import Malformed
from support import tap_games

KIND = "gameshop-gladiators"
NAMES = ["Bob", "Kylie", "Cy", "Di", "Ed"]
HIGH, LOW = [4, 6], [3, 5]


class Table(tap_games.Table):
    def __init__(self, players=2, seed=0, **options):
        super().__init__(KIND, NAMES[:players], options, seed)

    def round(self, *dice):
        for player, pair in zip(self.view["fighters"], dice, strict=True):
            self.tap("attack", player=player, dice=pair)
        return self

    def fight(self, *players):
        self.tap("fight", players=list(players))
        return self

    def down_to(self, **health):
        for player, left in health.items():
            self.tap("health", player=player, change=left - self.view["players"][player]["health"])
        return self

    @property
    def health(self):
        return [player["health"] for player in self.view["players"].values()]


def test_five_gladiators_each_start_with_10_health():
    table = tap_games.Table(KIND, [{}, {"gladiator": "ccger"}, {}, {}, {}])

    assert [(one["gladiator"], one["health"]) for one in table.view["players"].values()] == [
        (kind, 10) for kind in ("rpger", "ccger", "eurogamer", "wargamer", "18xxer")
    ]


@pytest.mark.parametrize(
    ("players", "options", "says"),
    [
        ([*NAMES, "Flo"], None, "2 to 5"),
        ([{"gladiator": "rpger"}] * 2, None, "same gladiator"),
        ([{"signature": [1, 7]}, {}], None, "signature"),
        (None, {"youngest": "p3"}, "no such player"),
    ],
)
def test_a_wrong_setup_is_refused(players, options, says):
    with pytest.raises(Malformed, match=says):
        tap_games.Table(KIND, players, options)


def test_10_against_8_costs_2():
    table = Table().round(HIGH, LOW)

    assert (table.health, table.spoken) == ([10, 8], ["10 beats 8: Kylie is hit!"])


def test_a_tie_costs_both_1():
    assert Table().round([2, 5], [3, 4]).health == [9, 9]


def test_dice_can_be_changed_by_an_ability_until_both_are_entered():
    table = Table()
    table.tap("attack", player="p2", dice=[1, 1])
    table.tap("attack", player="p2", dice=[6, 6])

    table.tap("attack", player="p1", dice=HIGH)

    assert table.health == [8, 10]


def test_an_ability_moves_health_at_once_and_health_stops_at_10():
    table = Table().down_to(p1=9)

    table.tap("health", player="p1", change=3)

    assert table.health == [10, 10]
    assert "stops at 10" in table.refusal("health", player="p1", change=1)


def test_the_coin_is_flipped_once_a_round_and_undo_does_not_turn_it_over():
    firsts = set()
    for seed in range(12):
        table = Table(seed=seed)
        table.tap("flip")
        first = table.view["coin"]
        assert "The coin has spoken" in table.refusal("flip")
        table.tap("undo")
        table.tap("flip")

        assert table.view["coin"] == first
        assert table.round(HIGH, LOW).view["can"]["flip"]
        firsts.add(first)

    assert firsts == {"p1", "p2"}


def test_a_signature_move_gains_1_in_either_order_but_not_by_its_total_alone():
    table = Table().down_to(p1=5)
    table.tap("signature", player="p1", dice=[6, 4])

    assert table.round([4, 6], LOW).health == [6, 8]
    assert table.round([5, 5], LOW).health == [6, 6]


@pytest.mark.parametrize(
    ("before", "other", "after"), [(10, [1, 1], 10), (10, [6, 6], 9), (10, [4, 4], 10), (2, [6, 6], 1)]
)
def test_the_gain_and_the_loss_are_applied_together_and_stop_at_10(before, other, after):
    table = Table() if before == 10 else Table().down_to(p1=before)
    table.tap("signature", player="p1", dice=LOW)

    assert table.round(LOW, other).health[0] == after
    assert not table.view["players"]["p1"]["out"]


def test_a_signature_move_is_unknown_until_entered_and_is_then_remembered():
    table = Table()
    assert (table.view["players"]["p2"]["signature"], table.summary.remember) == (None, {})

    table.tap("signature", player="p2", dice=[2, 2])

    assert table.summary.remember == {"rpger": {"signature": [2, 2]}}
    assert table.view["setup"]["players"][1]["signature"] == [2, 2]


def test_with_three_the_youngest_picks_the_first_opponent():
    table = Table(3, youngest="p3")
    assert table.refusal("attack", player="p1", dice=HIGH) == "First, Cy picks who fights."
    assert table.refusal("fight", players=["p1", "p2"]) == "Cy is the youngest, and fights in the first round."
    assert table.refusal("fight", players=["p3", "p3"]) == "Pick two different gladiators."

    table.fight("p3", "p1")

    assert table.refusal("attack", player="p2", dice=HIGH) == "Kylie is not in this round."
    assert "picked already" in table.refusal("fight", players=["p3", "p2"])


def test_the_last_rounds_loser_picks_any_two():
    table = Table(3).fight("p1", "p2").round(HIGH, LOW)
    assert table.view["picker"] == "p2"

    assert table.fight("p1", "p3").round(HIGH, LOW).view["picker"] == "p3"


def test_after_a_tie_the_same_player_picks_again():
    table = Table(3).fight("p1", "p2").round(HIGH, LOW)

    assert table.fight("p1", "p3").round(LOW, LOW).view["picker"] == "p2"


def test_at_0_a_gladiator_is_out_but_still_picks_the_next_fight():
    table = Table(4).down_to(p2=1).fight("p1", "p2").round(HIGH, LOW)

    assert (table.health[1], table.view["picker"]) == (0, "p2")
    assert table.refusal("fight", players=["p1", "p2"]) == "Kylie is out of the game."


def test_the_last_two_fight_without_being_picked():
    table = Table(3).down_to(p2=2).fight("p1", "p2").round(HIGH, LOW)

    assert (table.view["fighters"], table.view["picker"]) == (["p1", "p3"], None)


def test_an_ability_that_puts_a_fighter_out_ends_the_round_as_his_loss():
    table = Table(4).fight("p1", "p2")
    table.tap("attack", player="p1", dice=HIGH)

    table.down_to(p2=0)

    assert (table.view["picker"], table.view["players"]["p1"]["dice"]) == ("p2", None)


def test_a_fight_goes_on_when_an_onlooker_is_put_out():
    table = Table(4).fight("p1", "p2").down_to(p3=0)

    assert (table.view["fighters"], table.view["players"]["p3"]["out"]) == (["p1", "p2"], True)


def test_the_last_with_health_is_top_gamer():
    table = Table()
    for _ in range(5):
        table.round(HIGH, LOW)

    assert (table.view["winner"], table.spoken[-1]) == ("p1", "Bob is Top Gamer!")
    assert table.summary.strength == {"p1": [10] * 6, "p2": [10, 8, 6, 4, 2, 0]}


def test_if_the_last_two_fall_together_it_is_a_draw():
    table = Table().down_to(p1=1, p2=1).round(LOW, LOW)

    assert (table.view["phase"], table.view["winner"], table.spoken[-1]) == ("over", None, "It is a draw!")


def test_if_two_of_three_fall_together_the_third_wins():
    assert Table(3).down_to(p1=1, p2=1).fight("p1", "p2").round(LOW, LOW).view["winner"] == "p3"


def test_stored_facts_keep_their_outcome_whatever_todays_rules_would_say():
    stored = [
        '{"type":"tapped","id":1}',
        '{"type":"paired","players":["p2","p3"]}',
        '{"type":"signature-entered","player":"p2","dice":[1,2]}',
        '{"type":"flipped","first":"p3"}',
        '{"type":"health-set","player":"p1","health":14}',
        '{"type":"attacked","player":"p2","dice":[6,6]}',
        '{"type":"attacked","player":"p3","dice":[1,1]}',
        '{"type":"round-ended","loser":"p2","signatures":["p3"],"health":{"p2":3,"p3":12}}',
        '{"type":"fell","players":["p1"]}',
        '{"type":"picker-named","player":"p3"}',
        '{"type":"ended","winner":"p2"}',
    ]
    table = Table(3)

    table.state = table.fold(stored)

    assert (table.health, table.view["winner"]) == ([14, 3, 12], "p2")


def legal_actions(view, chance):
    can, dice = view["can"], chance.choices(range(1, 7), k=2)
    anyone = chance.choice(can["health"])
    change = -1 if view["players"][anyone]["health"] == 10 else chance.choice([-2, 1])
    actions = [
        {"type": "health", "player": anyone, "change": change},
        {"type": "signature", "player": anyone, "dice": dice},
    ]
    if fight := can.get("fight"):
        first = fight["youngest"] or chance.choice(fight["among"])
        return actions + [{"type": "fight", "players": [first, other]} for other in fight["among"] if other != first]
    attacks = [{"type": "attack", "player": player, "dice": dice} for player in can["attack"]]
    return actions + attacks * 3 + [{"type": "flip"}] * ("flip" in can)


@pytest.mark.parametrize("players", range(2, 6))
@settings(max_examples=20)
@given(seed=st.integers(0))
def test_any_game_comes_to_an_end(players, seed):
    table = Table(players, seed)

    def check(view):
        for player in view["players"].values():
            assert 0 <= player["health"] <= 10
            assert player["out"] == (player["health"] == 0)
        assert not any(view["players"][player]["out"] for player in view["fighters"] or [])

    tap_games.play_to_the_end(table, legal_actions, seed, check)

    winner = table.view["winner"]
    assert [key for key, player in table.view["players"].items() if player["health"]] == ([winner] if winner else [])


@settings(max_examples=40)
@given(st.data())
def test_a_bad_action_is_refused_and_changes_nothing(data):
    tap_games.survives_bad_actions(Table(4), legal_actions, data)


@given(st.data())
def test_a_bad_setup_is_refused(data):
    tap_games.survives_bad_setups(KIND, {"name": "Bob", "gladiator": "rpger", "signature": [1, 6]}, data)


def test_through_the_hub(hub):
    tap_games.play_through_the_hub(hub, KIND, legal_actions)
