"""The table file is edited while a hit waits on its node."""

import pytest

from support.board import hub_with_board
from support.waiting import until

TABLE = """
[nodes.castle.inputs]
gate = { sensor = "switch", pin = 17, figures = "blue-gate" }
tower = { sensor = "switch", pin = 4, figures = "blue-tower-1" }
spare = { sensor = "switch", pin = 5, figures = "blue-tower-2", enabled = false }
"""
WITHOUT_GATE = TABLE.replace("gate = ", "# ").replace("spare = ", "# ")


@pytest.fixture
def hub(tmp_path):
    running = hub_with_board(tmp_path / "data", TABLE).start()
    running.clock.freeze()
    yield running
    running.close()


def edit_in_play(hub, table):
    """Ten seconds into Red's turn. Returns the node, five seconds after the edit."""
    castle = hub.simple_node("castle")
    hub.red_to_fire()
    castle.close()
    hub.clock.advance(10)
    hub.stop()
    (hub.data / "table.toml").write_text(table)
    hub.start()
    hub.clock.advance(5)
    return hub.simple_node("castle", heartbeat=False)


@pytest.mark.parametrize("age_ms", [0, 10_000])
@pytest.mark.parametrize(
    ("old", "new", "node", "name"),
    [("gate =", "door =", "castle", "door"), ("nodes.castle", "nodes.keep", "keep", "gate")],
)
def test_a_hit_under_a_former_name_scores_once(hub, old, new, node, name, age_ms):
    castle = edit_in_play(hub, TABLE.replace(old, new))

    castle.hit("gate", age_ms=age_ms)
    castle.hit("gate", age_ms=age_ms, seq=1)
    hub.simple_node(node, heartbeat=False).status(inputs={name: "hit"})
    until(lambda: hub.state()["nodes"][node]["inputs"].get(name) == "hit")

    assert (hub.fallen(), hub.game()["points"], hub.game()["questions"]) == ({"blue-gate"}, 4, [])
    assert "lost-hit" not in hub.problems()


def test_a_hit_from_before_its_input_was_removed_scores(hub):
    castle = edit_in_play(hub, WITHOUT_GATE)

    castle.hit("gate", age_ms=10_000)
    castle.status()
    castle.set("tower")

    assert (hub.fallen(), "lost-hit" in hub.problems()) == ({"blue-gate"}, False)


def test_an_input_that_is_removed_on_the_tablet_is_remembered_too(hub):
    hub.red_to_fire()
    hub.clock.advance(10)
    assert hub.post("/api/table", {"node": "castle", "input": "gate", "remove": True})[0] == 200

    hub.simple_node("castle", heartbeat=False).hit("gate", age_ms=5000)

    assert hub.fallen() == {"blue-gate"}


@pytest.mark.parametrize("name", ["gate", "moat"])
def test_a_hit_that_cannot_be_scored_leaves_a_notice(hub, name):
    edit_in_play(hub, WITHOUT_GATE).hit(name)
    hub.restart()

    assert hub.fallen() == set()
    assert f"A hit on `{name}` of node `castle` did not count" in hub.problems()["lost-hit"]


def test_there_is_no_notice_where_nothing_could_be_lost(hub):
    castle = edit_in_play(hub, WITHOUT_GATE)
    castle.set("moat")
    castle.hit("spare")
    castle.hit("moat", age_ms=60_000)
    assert "lost-hit" not in hub.problems()

    for kind in ("castle-combat", "lucha-wars"):
        hub.new_game(kind)
        castle.hit("moat")
        assert "lost-hit" not in hub.problems()
