"""Pulling the plug loses nothing."""

import time
from contextlib import closing
from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from battlekeep_hub import decider
from battlekeep_hub.journal.replay import CurrentGame
from battlekeep_hub.journal.schema import open_to_read
from battlekeep_hub.journal.sittings import stored_facts
from support.mqtt import SimpleNode


def test_after_kill_9_the_turn_points_questions_and_undo_history_are_back(hub_process):
    hub = hub_process
    castle = SimpleNode(hub.broker_url("castle"), "castle", (), heartbeat=False)
    hub.red_to_fire(options={"goal": 2})
    hub.act(type="hit", figures=["blue-gate"], id="first-hit")
    hub.act(type="step", figure="red-walker-1", direction="forward")
    castle.hit("tower-1", age_ms=None)
    castle.client.loop_stop()
    before = hub.state()

    hub.kill()
    after = hub.start().state()

    assert len(before["game"]["questions"]) == 1
    for key in ("turn", "points", "questions", "undo", "figures", "phase"):
        assert after["game"][key] == before["game"][key]
    assert after["version"] > before["version"]
    assert hub.act(type="hit", figures=["blue-gate"], id="first-hit")["game"]["points"] == 3
    while hub.game()["points"] < 5:
        hub.act(type="undo")
    assert hub.fallen() == set()


def test_after_a_reboot_play_goes_on_mid_turn(hub):
    castle = hub.simple_node("castle")
    hub.red_to_fire()
    castle.hit("gate")

    hub.stop()
    hub.clock.reboot()
    hub.start()
    castle.hit("tower-1")

    assert (hub.fallen(), hub.game()["points"], hub.game()["questions"]) == ({"blue-gate", "blue-tower-1"}, 3, [])
    seconds = [entry["seconds"] for entry in hub.get("/api/games/1")["log"]]
    assert seconds == sorted(seconds)


def test_an_event_from_before_the_hubs_reboot_is_a_fall_that_costs_no_point(hub):
    castle = hub.simple_node("castle", heartbeat=False)
    hub.red_to_fire()

    hub.stop()
    hub.clock.reboot(uptime=20)
    hub.start()
    castle.hit("gate", age_ms=60_000)

    assert (hub.fallen(), hub.game()["points"]) == ({"blue-gate"}, 5)


@pytest.mark.parametrize("jump", [-1e9, 1e9])
def test_a_wall_clock_that_jumps_changes_no_ruling_and_no_order(hub, monkeypatch, jump):
    castle = hub.simple_node("castle")
    before = hub.red_to_fire()
    real = time.time

    class Jumped(datetime):
        @classmethod
        def now(cls, tz=None):
            return datetime.fromtimestamp(real() + jump, tz)

    monkeypatch.setattr(time, "time", lambda: real() + jump)
    monkeypatch.setattr(decider, "datetime", Jumped)
    hub.restart()
    castle.hit("gate")

    assert (hub.fallen(), hub.game()["points"]) == ({"blue-gate"}, 4)
    assert hub.red_to_fire()["version"] > before["version"]
    assert [game["id"] for game in hub.get("/api/games")["games"]] == [2, 1]


@pytest.mark.slow
def test_the_fold_of_the_journal_is_the_live_state(hub):
    castle = hub.simple_node("castle", heartbeat=False)
    inputs = ["gate", "tower-1", "keep-ledge", "wall-left", "blue-walker-1", "castle-guard"]
    events = st.tuples(st.sampled_from(inputs), st.sampled_from(["hit", "set"]), st.sampled_from([0, 4000, None]))
    taps = st.sampled_from(
        [{"type": word} for word in ("miss", "undo", "pause", "resume")]
        + [{"type": "roll", "army": army} for army in ("red", "blue")]
        + [
            {"type": "step", "figure": "red-walker-1", "direction": "forward"},
            {"type": "restore", "figure": "blue-gate"},
        ]
    )

    @settings(max_examples=15)
    @given(st.lists(events | taps | st.integers(1, 5), min_size=10, max_size=30))
    def play(deeds):
        hub.red_to_fire()
        for deed in deeds:
            match deed:
                case (name, kind, age_ms):
                    castle.deliver(name, kind, age_ms=age_ms)
                case int():
                    hub.clock.advance(deed)
                case _:
                    hub.post("/api/actions", deed)
        running = hub.server.hub
        with closing(open_to_read(hub.data / "journal.sqlite3")) as db:
            live, facts = running._loop.call(lambda: (game := running._store.game, stored_facts(db, game.row)))
        assert CurrentGame.load(live.row, facts).state == live.state

    play()
