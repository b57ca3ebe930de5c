import pytest

from faults import script
from faults.run import fault_run


@pytest.mark.long
@pytest.mark.parametrize("embedded", [False, True], ids=["Mosquitto", "embedded broker"])
def test_no_event_is_lost_or_applied_twice_and_the_game_ends_the_same(tmp_path, embedded):
    # Without a limit, the spare pins would make events faster than the hub on a busy machine can take them.
    outcome = fault_run(tmp_path, seed=1, events=500, kills=10, turns=script.SHORT, embedded=embedded, backlog_limit=20)

    assert (outcome.lost, outcome.twice, outcome.tracebacks) == (0, 0, 0)
    assert outcome.events >= 500
    assert [(turn["points"], turn["winner"]) for turn in outcome.reference["turns"]] == [(1, None), (4, "red")]
    assert outcome.games == [outcome.reference] * len(outcome.games)
