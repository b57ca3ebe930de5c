"""The voice cheers what matters, by name."""

import pytest

from support.castle import all_but


@pytest.fixture
def free(table):
    table.start({"red": "Ada", "blue": "Ben"}, free_fire=True)
    return table


def said_of(table, *names):
    said = []
    for name in names:
        table.wait(5)
        table.trip(name)
        said.append(table.spoken[-1])
    return said


def test_a_first_hit_three_in_a_row_and_a_general(free):
    assert said_of(free, "gate", "tower-1", "tower-2", "keep-doors") == [
        "Ben's gate soldier is down! First hit, Ada!",
        "Ada hit Ben's tower soldier 1!",
        "Down goes Ben's tower soldier 2! Ada is on fire! Three in a row!",
        "Direct hit! Ben's General is down. Great shot, Ada!",
    ]


def test_a_comeback_is_cheered_once(free):
    said = said_of(free, "gate", "tower-1", "tower-2", "shield-1", "shield-2", "shield-3", "shield-4")

    assert ["comeback" in words for words in said] == [False] * 5 + [True, False]
    assert "Ben" in said[5]


def test_the_last_figure_standing_is_encouraged(table):
    table.start({"red": "Ada", "blue": "Ben"}, free_fire=True, left_out=all_but("blue", "blue-gate", "blue-general"))

    assert said_of(table, "gate")[0].endswith("Ben's last figure stands firm!")


def test_a_miss_breaks_a_run(firing):
    said_of(firing, "gate", "tower-1")
    firing.tap("miss")

    assert "row" not in said_of(firing, "tower-2")[0]


def test_a_correction_is_not_cheered(firing):
    firing.tap("remove", figure="blue-general")

    assert firing.spoken[-1] == "Blue's General is down!"


def test_a_name_with_braces_stays_text(table):
    table.start({"red": "{owner}", "blue": "{0}"}, free_fire=True)

    assert said_of(table, "gate") == ["{0}'s gate soldier is down! First hit, {owner}!"]
