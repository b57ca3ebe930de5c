import gzip
from pathlib import Path

import pytest

import battlekeep_dashboard


def test_before_the_first_game(hub):
    state = hub.state()

    assert state["game"] is None
    assert state["nodes"] == {name: {"online": False, "inputs": {}} for name in ("castle", "siege")}
    assert hub.post("/api/actions", {"type": "start"})[1]["error"]["code"] == "no-game"


def test_an_illegal_action_gets_a_sentence_and_changes_nothing(hub):
    hub.red_to_fire()
    for _ in range(5):
        before = hub.act(type="miss")

    assert hub.post("/api/actions", {"type": "miss"}) == (
        409,
        {"error": {"code": "no-points", "message": "Red has no Battle Points left."}},
    )
    assert hub.state() == before


def test_a_repeated_id_succeeds_and_changes_nothing(hub):
    hub.red_to_fire(id="game")
    first = hub.act(type="miss", id=7)

    assert hub.act(type="miss", id=7) == first
    assert hub.new_game(id="game") == first


def test_a_refused_action_does_not_use_up_its_id(hub):
    hub.new_game()
    assert hub.post("/api/actions", {"type": "miss", "id": "a"})[0] == 409

    assert hub.act(type="start", id="a")["game"]["phase"] == "playing"


def test_an_action_for_another_game_is_refused(hub):
    hub.new_game()
    hub.new_game()

    assert hub.post("/api/actions", {"type": "start", "game": 1})[0] == 409
    assert hub.post("/api/actions", {"type": "start", "game": 2})[0] == 200


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/api/actions", b"not json"),
        ("/api/actions", b"[]"),
        ("/api/actions", b'{"type": "miss", "x": ' + b"[" * 500 + b"]" * 500 + b"}"),
        ("/api/actions", {}),
        ("/api/actions", {"type": "dance"}),
        ("/api/actions", {"type": "miss", "id": ["a"]}),
        ("/api/actions", {"type": "miss", "game": "1"}),
        ("/api/games", {}),
        ("/api/games", {"kind": ["castle-combat"]}),
        ("/api/games", {"kind": "castle-combat", "players": {"red": "x" * 41}}),
        ("/api/table", {"node": "castle", "input": "gate", "set": {"pin": 99}}),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_malformed_request_is_400(hub, path, body):
    before = hub.red_to_fire()

    assert hub.post(path, body)[0] == 400
    assert hub.state() == before


@pytest.mark.parametrize(("size", "status"), [(16 * 1024, 200), (16 * 1024 + 1, 413), (1_000_000, 413)])
def test_a_body_may_have_16_kib(hub, size, status):
    assert hub.post("/api/games", b'{"kind": "castle-combat"}'.ljust(size))[0] == status


def test_a_body_announced_as_huge_is_refused_unread(hub):
    assert hub.request("POST", "/api/games", headers={"Content-Length": "1000000000"})[0] == 413


def test_a_change_to_the_table_reaches_the_file_the_node_and_the_next_game(hub):
    castle = hub.simple_node("castle", heartbeat=False)
    castle.status(config="old")
    castle.set("gate")

    assert hub.post("/api/table", {"node": "castle", "input": "gate", "set": {"pin": 27}})[0] == 200
    assert hub.post("/api/table", {"board": {"spaces": 9, "woods": [4, 6]}})[0] == 200
    castle.set("gate")
    hub.restart()

    assert castle.received("config")[-1]["inputs"]["gate"]["pin"] == 27
    assert hub.get("/api/sensors")["nodes"]["castle"]["inputs"]["gate"]["wire"]["header_pin"] == 13
    assert hub.new_game()["game"]["options"]["board"] == {"spaces": 9, "woods": [4, 6]}


def test_the_pages_files_are_compressed_for_those_who_ask(hub):
    _, _, plain = hub.request("GET", "/static/lib/dom.js")
    _, headers, packed = hub.request("GET", "/static/lib/dom.js", headers={"Accept-Encoding": "gzip"})

    assert (
        gzip.decompress(packed)
        == plain
        == Path(battlekeep_dashboard.__file__).with_name("static").joinpath("lib/dom.js").read_bytes()
    )
    assert headers["Content-Type"].startswith("text/javascript")
