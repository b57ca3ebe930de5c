"""Personal bests and the clock, through a real hub."""

import pytest

from support.waiting import until


@pytest.fixture
def hub(hub):
    hub.clock.freeze()
    return hub


def play(hub, name, seconds, **options):
    """One go by tap. Returns the game's id, and whether the go was a new best."""
    hub.new_game("target-practice", players=[name], options=options)
    figures = hub.act(type="start")["game"]["can"]["hit"]
    hub.clock.advance(seconds + 0.05)
    game = hub.act(type="hit", figures=figures)["game"]
    return game["id"], game["goes"][0]["new_best"]


def bests(hub):
    return {(best["name"], best["score"]) for best in hub.get("/api/bests")["bests"]}


def change_history(hub, change):
    assert hub.post("/api/history", change)[0] == 200


def test_each_child_has_a_best_for_each_set_of_figures(hub):
    goes = [("Zoë", 40, "blue"), ("Bo", 50, "blue"), ("ZOË", 45, "blue"), ("zoe\u0308", 30, "blue"), ("Zoë", 20, "red")]
    assert [play(hub, name, seconds, army=army)[1] for name, seconds, army in goes] == [
        False, False, False, True, False
    ]  # fmt: skip
    play(hub, "", 5)
    assert bests(hub) == {("zoe\u0308", 30_000), ("Bo", 50_000), ("Zoë", 20_000)}


def test_bests_follow_a_merge_and_a_deletion(hub):
    play(hub, "Knight", 40)
    misspelt, _ = play(hub, "Knigth", 20)
    change_history(hub, {"type": "rename", "from": "Knigth", "to": "Knight"})
    assert bests(hub) == {("Knight", 20_000)}
    assert not play(hub, "Knight", 35)[1]
    change_history(hub, {"type": "delete", "game": misspelt})
    assert bests(hub) == {("Knight", 35_000)}
    assert play(hub, "Knight", 30)[1]


def test_a_game_that_is_reopened_has_lost_none_of_its_time(hub):
    game_id = hub.new_game("target-practice", options={"mode": "called", "seconds": 60})["game"]["id"]
    hub.act(type="start")
    hub.clock.advance(10)
    hub.new_game()
    hub.clock.advance(3600)
    change_history(hub, {"type": "reopen", "game": game_id})
    hub.act(type="hit", figures=["blue-gate"])
    assert hub.act(type="pause")["game"]["clock"]["elapsed_ms"] == pytest.approx(10_000, abs=2)


@pytest.mark.parametrize("outage", ["the process", "the machine"])
def test_the_clock_keeps_the_time_before_an_outage_and_leaves_out_the_outage(hub, outage):
    hub.new_game("target-practice", options={"mode": "called", "seconds": 60})
    version = hub.act(type="start")["version"]
    hub.clock.advance(25)
    timeline = hub.server.hub._store.timeline
    until(lambda: timeline.last_on_at == timeline.now())
    assert hub.state()["version"] == version, "the state does not change as the clock runs"
    hub.stop()
    hub.clock.advance(600) if outage == "the process" else hub.clock.reboot()
    hub.start()
    clock = until(lambda: (clock := hub.game()["clock"])["elapsed_ms"] and clock)
    assert (clock["elapsed_ms"], clock["since"]) == (pytest.approx(25_000, abs=2), hub.get("/api/time")["now"])
    hub.clock.advance(36)
    until(lambda: hub.game()["phase"] == "over")
