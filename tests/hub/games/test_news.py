"""Which news each kind of play makes, on a virtual clock."""

import pytest

from support import castle, tap_games
from support.castle import all_but
from support.practice import THREE_TARGETS, PracticeTable


class Told:
    def told(self):
        """The news since the last call, each as its event, any side and any figures."""
        news, self.news = self.news, []
        assert all(each.text for each in news)
        return [" ".join(filter(None, (each.event, each.side, *each.figures))) for each in news]


class Castle(Told, castle.Table):
    pass


class Practice(Told, PracticeTable):
    pass


class ByTap(Told, tap_games.Table):
    news = ()

    def send(self, action):
        self.news = [*self.news, *super().send(action).news]


def red_to_fire(**options):
    table = Castle()
    table.start(**options)
    table.red_rolls(2, 3)
    table.wait(10)
    assert table.told() == ["start", "turn red"]
    return table


@pytest.fixture
def firing():
    return red_to_fire()


@pytest.fixture
def last_man():
    return red_to_fire(left_out=all_but("blue", "blue-gate"))


def test_a_hit_names_its_figures_and_a_generals_fall_follows_it(firing):
    firing.trip("keep-ledge")
    firing.wait(5)
    firing.hit("blue-general", "blue-gate")
    assert firing.news[0].text == "Blue's ledge soldier 1 and ledge soldier 2 are down."
    assert firing.told() == [
        "hit blue blue-ledge-1 blue-ledge-2",
        "hit blue blue-general blue-gate",
        "general blue blue-general",
    ]


def test_only_a_roll_begins_a_turn_and_a_miss_a_step_or_a_pause_is_no_news(firing):
    firing.tap("miss")
    firing.step("red-walker-1")
    firing.tap("pause")
    firing.tap("resume")
    firing.blue_rolls(1, 1)
    firing.tap("roll", army="blue", dice=[1, 1], again=True)
    firing.tap("undo")
    firing.tap("undo")
    assert firing.told() == ["turn blue", "turn blue", "undo", "undo"]


def test_a_forgotten_turn_begins_before_its_hit(firing):
    firing.trip("shield-1")
    assert firing.told() == ["turn blue", "hit red red-shield-1"]


def test_a_hit_that_is_undone_and_made_again_is_news_again(firing):
    firing.trip("gate")
    firing.tap("undo")
    firing.set("gate")
    firing.wait(30)
    firing.trip("gate")
    assert firing.told() == ["hit blue blue-gate", "undo", "hit blue blue-gate"]


def test_undoing_a_stand_up_is_no_new_hit(firing):
    firing.hit("blue-general")
    firing.told()
    firing.tap("restore", figures=["blue-general"])
    firing.tap("undo")
    assert (firing.down, firing.told()) == ({"blue-general"}, ["undo"])


def test_the_referees_taking_a_hit_back_is_no_news_and_nor_is_undoing_that():
    table = Castle()
    table.start(free_fire=True)
    table.wait(10)
    table.trip("gate")
    table.wait(3)
    table.set("gate")
    table.wait(10)
    assert (table.down, table.told()) == (set(), ["start", "hit blue blue-gate"])
    table.tap("undo")
    assert (table.down, table.told()) == ({"blue-gate"}, ["undo"])


def test_a_figure_who_is_put_back_and_hit_again_is_hit_twice(firing):
    firing.trip("gate")
    firing.wait(4)
    firing.set("gate")
    firing.wait(8)
    firing.trip("gate")
    assert firing.told() == ["hit blue blue-gate", "hit blue blue-gate"]


@pytest.mark.parametrize("ago", [4, None])
@pytest.mark.parametrize("name", ["keep-doors", "shield-1"])
def test_an_event_that_waited_on_its_node_is_no_news(firing, name, ago):
    firing.event(name, "hit", ago)
    firing.wait(60)
    assert firing.down or firing.asked
    assert firing.told() == []


def test_a_win_that_is_undone_and_won_again_is_told_again(last_man):
    last_man.hit("blue-gate")
    last_man.tap("undo")
    last_man.hit("blue-gate")
    assert last_man.told() == ["hit blue blue-gate", "win red", "undo", "hit blue blue-gate", "win red"]


@pytest.mark.parametrize(("ago", "news"), [(0, ["question blue-gate"]), (10, [])])
def test_a_question_about_a_put_back_is_no_news_if_that_waited(firing, ago, news):
    firing.trip("gate")
    firing.wait(20 + ago)
    firing.told()
    firing.set("gate", ago=ago)
    firing.wait(60)
    assert (len(firing.asked), firing.told()) == (1, news)


def test_a_win_at_target_practice_by_a_hit_that_waited_is_no_news():
    table = Practice()
    table.start(["Ada"])
    table.fell(*THREE_TARGETS[:2])
    table.wait(10)
    table.told()
    table.trip(THREE_TARGETS[2], ago=4)
    table.wait(60)
    assert (table.view["winner"], table.told()) == ("p1", [])


def test_a_draw_is_no_win(firing):
    firing.tap("finish")
    assert (firing.view["phase"], firing.told()) == ("over", [])


def test_free_fire_has_no_turns_and_its_clock_can_bring_the_win():
    table = Castle()
    table.start(free_fire=True, minutes=1)
    table.wait(10)
    table.trip("shield-1")
    table.wait(60)
    assert table.told() == ["start", "hit red red-shield-1", "win blue"]


def test_target_practice_starts_once_and_each_go_is_a_turn():
    table = Practice()
    table.start(["Ada", "Bob"])
    assert table.news[1].text == "Ada's turn."
    table.fell(*THREE_TARGETS)
    hits = ["hit blue blue-gate", "hit blue blue-tower-1", "hit blue blue-general", "general blue blue-general"]
    assert table.told() == ["start", "turn p1", *hits]
    table.next_go()
    table.fell(*THREE_TARGETS, every=4)
    table.wait(60)
    assert table.told() == ["turn p2", *hits, "win p2"]


def test_in_lucha_wars_lost_health_is_a_hit_and_healing_is_not():
    table = ByTap("lucha-wars")
    table.tap("hits", player="p1", hits=3)
    table.tap("hits", player="p2", hits=1)
    table.tap("health", player="p2", change=1)
    table.tap("undo")
    assert table.told() == ["hit p2", "undo"]
    table.tap("health", player="p2", change=-table.view["players"]["p2"]["health"])
    assert table.told() == ["hit p2", "win p1"]


def test_in_gameshop_gladiators_a_tie_hits_both_and_may_end_in_a_draw():
    table = ByTap("gameshop-gladiators")
    while table.view["phase"] != "over":
        table.tap("attack", player="p1", dice=[1, 2])
        table.tap("attack", player="p2", dice=[1, 2])
    assert table.told() == ["hit p1", "hit p2"] * 10


def test_in_wrestling_challenge_a_lost_wrestler_is_a_hit_before_the_turn_passes():
    table = ByTap("wrestling-challenge")
    table.tap("roll", player="p1", total=6)
    table.tap("roll", player="p2", total=1)
    offer = table.view["can"]["battle"]
    table.tap("battle", challenger=offer["challengers"][0], defender=offer["defenders"][0])
    for _ in range(3):
        table.tap("roll", player="p1", total=6)
        table.tap("roll", player="p2", total=1)
    assert table.told() == ["turn p1", "hit p2", "turn p2"]


def test_a_win_is_told_once_when_its_roll_call_is_answered(last_man):
    last_man.trip("gate")
    last_man.wait(60)
    assert last_man.told() == ["hit blue blue-gate", "question blue-gate"]
    last_man.answer("count")
    last_man.put_back("gate", after=5)
    assert last_man.news[0].text == "Red wins!"
    assert last_man.told() == ["win red"]
    last_man.tap("undo")
    assert last_man.told() == ["undo"]


def test_a_stale_hit_and_its_roll_call_are_no_news_but_the_answer_is(last_man):
    last_man.trip("gate", ago=4)
    last_man.answer("count")
    assert last_man.told() == ["win red"]


@pytest.mark.parametrize(("ago", "news"), [(0, ["hit blue blue-gate", "win red"]), (4, [])])
def test_a_win_in_free_fire_is_no_news_if_its_hit_waited(ago, news):
    table = Castle()
    table.start(free_fire=True, goal=1)
    table.wait(10)
    table.trip("gate", ago=ago)
    table.wait(60)
    assert (table.view["winner"], table.told()) == ("red", ["start", *news])


def test_a_fall_that_only_a_level_shows_is_no_news(firing):
    firing.survey({"gate": "hit"})
    assert (firing.down, firing.told()) == ({"blue-gate"}, [])
