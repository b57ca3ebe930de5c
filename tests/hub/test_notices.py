"""A notice stays until a player dismisses it or begins a new game."""

import json
import zlib

import pytest

from battlekeep_hub.notices import MOST_NOTICES, Notices
from support.mqtt import PlainClient
from support.waiting import until


def notices_of(hub):
    return [problem for problem in hub.state()["problems"] if "notice" in problem]


@pytest.fixture
def warned(hub):
    hub.stop()
    (hub.data / "journal.sqlite3").write_bytes(b"rubbish" * 1000)
    return hub.start()


def test_a_notice_outlasts_a_restart_until_a_paired_player_dismisses_it(warned):
    (notice,) = notices_of(warned)
    warned.restart()
    assert notices_of(warned) == [notice]
    dismissal = {"type": "dismiss", "notice": notice["notice"]}
    assert warned.request("POST", "/api/notices", json.dumps(dismissal), {"Content-Type": "application/json"})[0] == 401
    assert warned.post("/api/notices", {"type": "dismiss"})[0] == 400

    for _ in range(2):
        status, state = warned.post("/api/notices", dismissal)
        assert (status, state["problems"]) == (200, [])

    warned.restart()
    assert warned.problems() == {}


def test_a_new_game_ends_every_notice_but_a_repeat_of_its_request_does_not(hub):
    hub.new_game(id="once")
    hub.stop()
    Notices(hub.data).add("damaged", "Something is lost.")
    assert hub.start().new_game(id="once")["problems"]
    assert hub.new_game()["problems"] == []
    hub.restart()
    assert hub.problems() == {}


def test_a_file_that_cannot_be_read_is_set_aside_and_is_a_notice(tmp_path):
    (tmp_path / "notices").write_bytes(bytes(100))
    assert "may be missing" in Notices(tmp_path).view()[0]["text"]
    assert (tmp_path / "notices.damaged-1").read_bytes() == bytes(100)


def test_the_notices_that_version_0_1_saved_are_shown(tmp_path):
    body = b'1 {"standing":[{"id":"a1","code":"restored","text":"Check the score."}],"keys":[]}\n'
    (tmp_path / "notices").write_bytes(b"%08x %s" % (zlib.crc32(body), body))
    assert Notices(tmp_path).view() == [{"code": "restored", "text": "Check the score.", "notice": "a1"}]


def test_a_notice_that_cannot_be_saved_is_shown_and_its_node_is_not_answered(tmp_path):
    notices = Notices(tmp_path / "absent")
    assert list(notices.add_from_node("castle", {"a": "Hits are lost."})) == []
    assert len(notices.view()) == 1
    (tmp_path / "absent").mkdir()
    assert list(notices.add_from_node("castle", {"a": "Hits are lost."})) == ["a"]
    assert Notices(tmp_path / "absent").view() == notices.view()


def test_a_node_with_many_notices_waits_for_room(tmp_path):
    notices, texts = Notices(tmp_path), {str(n): f"Loss {n}." for n in range(MOST_NOTICES)}
    assert len(list(notices.add_from_node("castle", texts))) == MOST_NOTICES // 2
    notices.dismiss()
    assert list(notices.add_from_node("castle", texts)) == list(texts)


def test_a_nodes_notice_is_shown_once_and_answered_each_time(hub, request):
    prefix = "battlekeep/v1/table/castle"
    node = PlainClient(hub.broker_url("castle"), [f"{prefix}/command"])
    request.addfinalizer(node.close)

    def report():
        node.messages.clear()
        status = {"online": True, "boot": "b", "sent_ms": 5, "notices": {"n1": "Hits may be lost."}}
        node.publish(f"{prefix}/status", status)
        command = until(lambda: node.received("command"))[0]
        assert (command["type"], command["notice"], command["boot"]) == ("noted", "n1", "b")

    report()
    (notice,) = until(lambda: notices_of(hub))
    assert notice["text"] == "Node castle: Hits may be lost."
    hub.post("/api/notices", {"type": "dismiss", "notice": notice["notice"]})
    report()
    hub.get("/api/sensors")  # This waits its turn behind the status.
    assert notices_of(hub) == []
