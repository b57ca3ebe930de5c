"""`seen`: a tap counts only in the moment in which it was made."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from battlekeep_hub.games import KINDS
from battlekeep_hub.games.sensors.times import Times
from battlekeep_hub.journal.schema import FILE_NAME
from support.waiting import until

BUTTONS = """
[nodes.castle.inputs]
roll = { sensor = "switch", pin = 20, set_level = "high", button = "roll" }
miss = { sensor = "switch", pin = 21, set_level = "high", button = "miss" }
"""


def seen(hub):
    return hub.game()["seen"]


def refusal(hub, path, **body):
    before = hub.game()
    status, answer = hub.post(f"/api/{path}", body)
    assert hub.game() == before
    return status, answer["error"]["code"]


@pytest.mark.parametrize("kind", KINDS)
def test_a_tap_is_stale_after_any_other_in_every_game(hub, kind):
    game = hub.new_game(kind)["game"]
    if game["phase"] == "setup":
        game = hub.act(type="start", seen=game["seen"])["game"]
    hub.act(type="pause", seen=game["seen"])

    assert refusal(hub, "actions", type="resume", seen=game["seen"]) == (409, "stale")
    assert hub.act(type="resume")["game"]["phase"] == "playing"


def test_a_repeated_id_succeeds_although_it_is_stale_and_says_whose_tap_was_last(hub):
    tap = {"type": "miss", "id": "mine", "seen": hub.red_to_fire()["game"]["seen"]}
    assert hub.act(**tap)["game"]["last_tap"] == "mine"
    after_theirs = hub.act(type="miss", id="theirs")["game"]

    assert hub.act(**tap)["game"] == after_theirs
    assert (after_theirs["points"], after_theirs["last_tap"]) == (3, "theirs")


def test_seen_does_not_come_back_with_an_undo_or_a_later_game(hub):
    values = []
    for _ in range(2):
        values += [hub.new_game()["game"]["seen"], hub.act(type="start")["game"]["seen"]]
        for action in [{"type": "roll", "army": "red", "total": 5}, {"type": "undo"}] * 2:
            values.append(hub.act(**action)["game"]["seen"])

    assert len(set(values)) == len(values)


def test_seen_does_not_come_back_when_a_backup_is_played_on(hub, tmp_path):
    hub.red_to_fire()
    hub.stop()
    shutil.copytree(hub.data, tmp_path / "backup")
    lost = hub.start().act(type="miss", id="same")["game"]["seen"]
    hub.stop()
    shutil.rmtree(hub.data)
    shutil.copytree(tmp_path / "backup", hub.data)

    hub.start().act(type="miss", id="same")

    assert refusal(hub, "actions", type="miss", seen=lost) == (409, "stale")


def test_a_hit_a_timer_a_refusal_and_a_reboot_leave_a_tap_good(hub):
    castle = hub.simple_node("castle")
    before = hub.red_to_fire()["game"]["seen"]

    castle.hit("gate")
    hub.simple_node("siege").hit("red-walker-1")
    hub.clock.advance(Times().being_moved_ms / 1000 + 1)
    until(lambda: "red-walker-1" in hub.fallen(), what="the referee's timer")
    assert refusal(hub, "actions", type="start", seen=before)[0] == 409
    hub.stop()
    hub.clock.reboot()
    hub.start()

    assert hub.act(type="miss", seen=before)["game"]["points"] == 3


def test_a_tap_is_stale_once_a_timer_has_passed_the_turn(hub):
    hub.new_game("target-practice", players=["Ann", "Ben"], options={"mode": "called", "seconds": 60})
    anns_go = hub.act(type="start")["game"]

    hub.clock.advance(120)
    until(lambda: hub.game()["player"] != anns_go["player"], what="Ben's go")

    assert refusal(hub, "actions", type="pause", seen=anns_go["seen"]) == (409, "stale")


def test_a_press_of_a_button_is_an_action_unless_it_does_nothing(hub, tmp_path):
    (tmp_path / "buttons.toml").write_text(BUTTONS)
    hub.restart(table_path=tmp_path / "buttons.toml")
    castle = hub.simple_node("castle")
    hub.new_game()
    values = [hub.act(type="start")["game"]["seen"]]

    for button, changes in [("miss", False), ("roll", True), ("miss", True)]:
        castle.hit(button)
        assert (seen(hub) not in values) == changes
        values.append(seen(hub))
        castle.set(button)
        assert seen(hub) == values[-1]
    hub.restart()
    assert seen(hub) == values[-1]


def test_a_journal_from_before_seen_gives_the_same_one_at_each_start(hub):
    hub.red_to_fire()
    hub.stop()
    with closing(sqlite3.connect(hub.data / FILE_NAME)) as db, db:
        assert db.execute("DELETE FROM meta WHERE key = 'moment'").rowcount == 1
    first = seen(hub.start())
    hub.restart()

    assert hub.act(type="miss", seen=first)["game"]["seen"] != first


def test_a_new_game_replaces_only_the_game_that_it_names(hub):
    rematch = {"kind": "lucha-wars", "game": 1}
    assert refusal(hub, "games", **rematch) == (409, "other-game")
    first = hub.new_game(game=None)["game"]
    hub.act(type="start")
    assert refusal(hub, "games", **rematch, seen=first["seen"]) == (409, "stale")

    for _ in range(2):
        assert hub.new_game(**rematch, id="from-a")["game"]["id"] == 2

    assert refusal(hub, "games", **rematch, id="from-b") == (409, "other-game")
    assert refusal(hub, "games", kind="lucha-wars", game=None) == (409, "other-game")
    assert hub.new_game()["game"]["id"] == 3


@pytest.mark.parametrize("wrong", [{"seen": 5}, {"seen": ["a"]}, {"game": "1"}, {"game": True}])
def test_seen_and_game_of_the_wrong_type_are_malformed(hub, wrong):
    hub.red_to_fire()

    assert refusal(hub, "actions", type="miss", **wrong) == (400, "malformed")
    assert refusal(hub, "games", kind="lucha-wars", **wrong) == (400, "malformed")
