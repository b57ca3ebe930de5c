"""What the hub passes between the table file, the referee and the Sensors page."""

import pytest

from support.waiting import until


def rulings(hub):
    return [(event["input"], event["ruling"]) for event in reversed(hub.get("/api/sensors")["events"])]


def test_each_hit_shows_how_it_ended_across_a_restart_and_the_log_keeps_both(hub):
    castle = hub.simple_node("castle")
    hub.red_to_fire()
    for name in ("gate", "tower-1"):
        hub.clock.advance(2)
        castle.hit(name)
    gate, tower = rulings(hub)

    hub.act(type="undo")
    hub.restart()

    first, (_, ended) = rulings(hub)
    assert first == gate
    assert ended.startswith("Not counted.")
    assert [row["text"] for row in hub.get("/api/games/1")["log"] if row["source"] == "sensor"] == [
        f"gate on castle: {gate[1]}",
        f"tower-1 on castle: {tower[1]} Later: {ended}",
    ]


@pytest.mark.parametrize(("answer", "ended"), [("count", "Counted:"), ("ignore", "Not counted.")])
def test_a_hit_of_unknown_time_shows_its_answer(hub, answer, ended):
    castle = hub.simple_node("castle")
    hub.red_to_fire()
    castle.hit("gate", age_ms=None)
    hub.clock.advance(60)
    castle.set("gate")
    hub.clock.advance(4)
    (question,) = until(lambda: hub.game()["questions"])

    hub.act(type="answer", question=question["id"], answer=answer)

    assert rulings(hub)[0][1].startswith(ended)


def test_undoing_a_tapped_hit_leaves_that_sensors_earlier_events_alone(hub):
    castle = hub.simple_node("castle")
    hub.new_game()
    castle.hit("gate")
    castle.set("gate")
    hub.clock.advance(1)
    hub.red_to_fire()
    before = rulings(hub)
    hub.act(type="hit", figures=["blue-gate"])
    hub.clock.advance(1)

    hub.act(type="undo")

    assert rulings(hub) == before


def test_a_figure_whose_sensor_is_switched_off_is_scored_by_tap(hub):
    hub.simple_node("castle")
    hub.new_game()

    hub.post("/api/table", {"node": "castle", "input": "gate", "set": {"enabled": False}})

    game = hub.game()
    assert [row["level"] for row in game["checklist"] if row["input"] == "gate"] == ["off"]
    assert "blue-gate" in game["by_tap"]


def test_a_game_keeps_the_referees_times_that_it_began_with(hub):
    table = hub.data / "table.toml"
    table.write_text("[referee]\nsame_ball_ms = 60000\n")
    hub.restart()
    hub.red_to_fire()
    table.write_text("[referee]\nsame_ball_ms = 1000\n")
    hub.restart()
    castle = hub.simple_node("castle")
    until(lambda: "blue-gate" not in hub.game()["by_tap"])

    castle.hit("gate")
    hub.clock.advance(2.5)
    castle.hit("tower-1")

    assert (len(hub.fallen()), hub.game()["points"]) == (2, 4)
