"""format_1.jsonl is a game's setup and then each entry's facts, as first released. Never write it afresh."""

import json
from pathlib import Path

from battlekeep_hub.games.castle_combat import GAME
from support.castle import FACTS


def test_a_game_stored_in_the_first_format_folds_to_the_score_that_it_had():
    setup, *entries = (Path(__file__).parent / "format_1.jsonl").read_text().splitlines()
    state = GAME.new(json.loads(setup), 0)
    facts = [fact for entry in entries for fact in FACTS.decode(entry)]
    for fact in facts:
        state = GAME.apply(state, fact)
    view = GAME.view(state)

    assert len({type(fact) for fact in facts}) == 15
    assert (view["turn"], view["turn_number"], view["points"]) == ("red", 3, 3)
    assert view["armies"] == {"red": {"dice": 2, "firing_line": 1}, "blue": {"dice": 1, "firing_line": None}}
    assert view["can"]["restore"] == ["blue-ledge-1", "blue-ledge-2", "blue-general"]
    assert [(question["kind"], question["figures"]) for question in view["questions"]] == [("hand", ["blue-gate"])]
    assert (view["undo"]["text"], view["set_again"]) == ("Red's roll of 3", ["red-shield-1"])
