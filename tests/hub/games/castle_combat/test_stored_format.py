"""format_1.jsonl is a game's setup and then each entry's facts, as first released. Never write it afresh."""

import json
from pathlib import Path

import pytest

from support.castle import FACTS, Table


@pytest.fixture
def stored():
    table = Table()
    setup, *table.journal = (Path(__file__).parent / "format_1.jsonl").read_text().splitlines()
    table.setup, table.began, table.rows, table.entry, table.now = json.loads(setup), 0, {}, 1000, 10_000_000
    table.state = table.folded()
    return table


def test_a_game_stored_in_the_first_format_folds_to_the_score_that_it_had(stored):
    view = stored.view

    assert len({type(fact) for entry in stored.journal for fact in FACTS.decode(entry)}) == 15
    assert (view["turn"], view["turn_number"], view["points"]) == ("red", 3, 3)
    assert view["armies"] == {"red": {"dice": 2, "firing_line": 1}, "blue": {"dice": 1, "firing_line": None}}
    assert view["can"]["restore"] == ["blue-ledge-1", "blue-ledge-2", "blue-general"]
    assert [(question["kind"], question["figures"]) for question in view["questions"]] == [("hand", ["blue-gate"])]
    assert (view["undo"]["text"], view["set_again"]) == ("Red's roll of 3", ["red-shield-1"])


@pytest.mark.parametrize(("answer", "is_down"), [("count", True), ("ignore", False)])
def test_its_open_question_can_be_answered_and_undone_and_it_plays_on_to_a_win(stored, answer, is_down):
    stored.answer(answer)
    assert ("blue-gate" in stored.down, stored.asked) == (is_down, [])
    stored.tap("undo")
    assert stored.asked == [("hand", {"blue-gate"})]
    stored.answer("count")

    stored.hit(*(figure for figure in stored.view["can"]["hit"] if figure != "blue-tower-1"))
    stored.wait(5)
    stored.trip("tower-1")
    stored.answer("count")
    assert (stored.view["winner"], stored.folded()) == ("red", stored.state)
