import json

from machine.pi import PINS
from machine.players import Players


def test_a_game_from_the_kernels_lines_to_a_roll_call_and_a_win(machine):
    players = Players(machine)
    assert all(machine.line(pin) == {"used", "input", "pull-up", "rising", "falling"} for pin in PINS.values())

    players.roll("red", 2, 2)
    players.fire("tower-1")
    players.miss()
    players.fire("wall-left", "wall-middle", "wall-right")
    players.fire("keep-ledge")

    players.roll("blue", 1, 2)
    players.fire("shield-1", "shield-2")
    # The table is thumped, and a switch opens for 2 ms.
    machine.move([(0, PINS["shield-3"], 1), (0.002, PINS["shield-3"], 0)], then_wait_s=1)
    players.check_score()
    players.fire("barrier-centre")

    players.roll("red", 3, 1)
    players.fire("gate")
    players.fire("tower-2")
    players.fire("keep-doors")

    assert {"blue-tower-2", "blue-general"} <= set(players.hold_roll_call())
    latest_events = machine.get("/api/sensors")["events"][:11]
    assert {event["kind"] for event in latest_events} == {"hit"}
    assert len({event["input"] for event in latest_events}) == 11, "each bouncing switch made one event"
    said = machine.run_as_parent("battlekeep report game.json && battlekeep replay game.json")
    replayed = json.loads(said.splitlines()[-1])
    assert (replayed["winner"], replayed["differences"]) == ("red", 0)
