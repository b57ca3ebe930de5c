"""`battlekeep demo`: how it starts, which browsers it pairs, and how it stops."""

import contextlib
import signal
import socket
import threading
from urllib.parse import urlsplit

import pytest

from battlekeep.demo.folder import demo_folder
from battlekeep.demo.page import create_page
from battlekeep.demo.table import DemoTable
from battlekeep.serve import Settings
from battlekeep_common.system.errors import CannotRun
from battlekeep_dashboard.app import create_app
from battlekeep_dashboard.pairing import Pairing
from support.demo import demos
from support.hub import LAN_NAME
from support.shell import play_to_a_win
from support.tools import listening
from support.waiting import until

__all__ = ["demos"]


@pytest.mark.slow
@pytest.mark.parametrize(("how", "flags"), [(signal.SIGINT, []), (signal.SIGTERM, ["--autoplay"])])
def test_a_signal_stops_it_and_it_leaves_nothing_behind(demos, how, flags):
    demo = demos(*flags).ready()
    assert demo.data.parent == demo.temporary
    demo.process.send_signal(how)
    demo.ends_well()
    assert len(demo.said.splitlines()) == 2
    assert not list(demo.temporary.iterdir())
    assert not listening(urlsplit(demo.url).port)


@pytest.mark.slow
def test_a_signal_while_it_starts_stops_it_too(demos):
    demo = demos()
    until(lambda: list(demo.temporary.glob("battlekeep-demo-*")))
    demo.process.terminate()
    demo.ends_well()
    assert not list(demo.temporary.iterdir())


@pytest.mark.slow
def test_the_first_click_scores_and_a_data_folder_resumes_the_game_as_it_was_left(demos, tmp_path):
    first = demos("--data", tmp_path / "kept").ready()
    assert all(node["online"] for node in first.state()["nodes"].values())
    first.play("knock", figure="blue-ledge-2")
    until(lambda: first.fallen() == {"blue-ledge-1", "blue-ledge-2"})
    left = first.game()
    first.process.terminate()
    first.ends_well()

    second = demos("--data", tmp_path / "kept").ready()
    assert "resumes" in second.said
    assert [second.game()[key] for key in ("id", "figures", "points", "questions")] == [1, left["figures"], 5, []]
    assert second.toy()["down"] == ["blue-ledge-1", "blue-ledge-2"]
    assert second.level("castle", "keep-ledge") == "hit"


@pytest.mark.slow
@pytest.mark.parametrize("flags", [[], ["--autoplay"]])
def test_it_plays_on_a_copy_of_a_real_tables_folder(hub, demos, flags):
    def contents():
        return {path: path.is_file() and path.read_bytes() for path in hub.data.rglob("*")}

    play_to_a_win(hub, "Ann", "Bo")
    hub.stop()
    before = contents()

    demo = demos("--data", hub.data, *flags).ready()
    assert {player["name"] for player in demo.get("/api/games")["players"]} == {"Ann", "Bo"}
    assert (demo.data / "token").read_bytes() == before[hub.data / "token"]
    demo.process.terminate()
    demo.ends_well()

    assert "plays on a copy" in demo.said
    assert (contents(), list(demo.temporary.iterdir())) == (before, [])
    hub.start()


def test_a_folder_with_only_a_table_file_is_a_real_tables(tmp_path):
    (tmp_path / "table.toml").write_text("# Ours")
    with contextlib.ExitStack() as stack:
        copy = demo_folder(tmp_path, stack)
        assert (copy != tmp_path, (copy / "table.toml").read_text()) == (True, "# Ours")
    assert [path.name for path in tmp_path.iterdir()] == ["table.toml"]


def test_a_folder_is_the_demos_only_until_a_hub_runs_on_it(hub):
    hub.stop()
    with DemoTable(Settings(hub.data, "127.0.0.1", 0), threading.Event()):
        pass
    with contextlib.ExitStack() as stack:
        assert demo_folder(hub.data, stack) == hub.data
        hub.start()
        with pytest.raises(CannotRun, match="A hub is running"):
            demo_folder(hub.data, stack)


def test_autoplay_leaves_the_childrens_own_game_unfinished(hub):
    theirs = hub.red_to_fire(players={"red": "Ann", "blue": "Bo"})["game"]
    hub.stop()

    with DemoTable(Settings(hub.data, "127.0.0.1", 0), threading.Event(), autoplay=True) as demo:
        game = demo.tablet.state()["game"]

    assert (game["id"], game["players"]) == (theirs["id"] + 1, {"red": "Red", "blue": "Blue"})


@pytest.mark.slow
def test_it_takes_another_port_only_if_none_was_asked_for(demos):
    with contextlib.ExitStack() as held:
        # If this fails, another program already holds the port, which serves the test too.
        with contextlib.suppress(OSError):
            held.enter_context(socket.create_server(("127.0.0.1", 8080)))
        moved, refused = demos(port=None), demos(port=8080)
        port = urlsplit(moved.ready().url).port
        assert refused.process.wait(60) == 1
    assert f"Port 8080 is in use, so the demo takes {port}." in moved.said
    assert refused.errors == "Port 8080 is already in use. Choose another with --port.\n"
    assert not list(refused.temporary.iterdir())


@pytest.mark.parametrize("flags", [["--games", 0], ["--seed", "x"], ["--table", "missing.toml"]])
def test_a_bad_flag_gets_one_line(demos, flags):
    demo = demos(*flags)
    assert demo.process.wait(60) == 2
    assert (demo.said, len(demo.errors.splitlines())) == ("", 1)
    assert not list(demo.temporary.iterdir())


@pytest.mark.slow
def test_the_toy_follows_a_change_of_wiring(demos):
    demo = demos().ready()
    assert demo.post("/api/table", {"node": "castle", "input": "gate", "set": {"pin": 22}})[0] == 200
    until(lambda: demo.get("/api/sensors")["nodes"]["castle"]["pins"].keys() & {"11"}, what="its old pin to be free")
    demo.play("knock", figure="blue-gate")
    until(lambda: demo.fallen() == {"blue-gate"})
    assert demo.toy()["signal"]["pin"] == 22


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    with DemoTable(Settings(tmp_path_factory.mktemp("data"), "127.0.0.1", 0), threading.Event()) as demo:
        yield demo


@pytest.fixture
def visitor(demo):
    """Flask's own client, which can claim any address without a packet leaving this machine."""
    server = demo.server
    pairing = Pairing(server.secrets, [LAN_NAME], server.settings.clock, lambda: server.url)
    app = create_app(server.hub, pairing)
    app.register_blueprint(create_page(demo.toy, server.hub.feed, pairing, server.secrets, autoplay=False))
    return app.test_client()


@pytest.mark.parametrize(
    ("address", "name", "paired"),
    [
        ("127.0.0.1", "localhost", True),
        ("::1", "localhost", True),
        ("192.0.2.7", LAN_NAME, False),
        ("192.0.2.7", "localhost", False),
        ("127.0.0.1", LAN_NAME, False),
    ],
)
def test_only_this_machine_is_paired_by_a_visit(visitor, address, name, paired):
    origin = {"base_url": f"http://{name}", "environ_base": {"REMOTE_ADDR": address}}
    assert visitor.get("/demo", **origin).status_code == 200
    assert visitor.get("/demo/playset", **origin).json["paired"] is paired
    assert visitor.post("/demo/playset", json={"type": "set-up"}, **origin).status_code == (200 if paired else 401)


def test_the_token_pairs_anyone_and_leaves_the_address_bar(visitor, demo):
    visitor.environ_base["REMOTE_ADDR"] = "192.0.2.7"
    for token, paired in (("wrong", False), (demo.server.secrets.token, True)):
        assert visitor.get(f"/demo?token={token}").location == "/demo"
        assert visitor.get("/api/session").json["paired"] is paired


@pytest.mark.parametrize(
    ("move", "status"),
    [
        ({}, 400),
        ({"type": "knock", "figure": "green-dragon"}, 400),
        ({"type": "stand", "figure": ["blue-gate"]}, 400),
        ({"type": "reach", "army": {}}, 400),
        ({"type": "press", "node": "castle", "input": "gate"}, 409),
    ],
)
def test_a_bad_move_is_refused_and_moves_nothing(visitor, demo, move, status):
    visitor.get("/demo")
    before = demo.toy.view()
    assert visitor.post("/demo/playset", json=move).status_code == status
    assert demo.toy.view() == before


def test_it_runs_no_firmware_for_an_external_node_and_offers_no_power_button(tmp_path):
    (tmp_path / "table.toml").write_text("""
        [nodes.castle.inputs]
        gate = { sensor = "switch", pin = 11, figures = "blue-gate" }
        off = { sensor = "switch", pin = 21, set_level = "high", button = "power" }
        [nodes.pico]
        external = true
        inputs.tower = { sensor = "switch", figures = "blue-tower-1" }
    """)
    with DemoTable(Settings(tmp_path, "127.0.0.1", 0), threading.Event()) as demo:
        assert [node.name for node in demo.nodes] == ["castle"]
        assert [demo.toy.view()[key] for key in ("sensed", "buttons", "outputs")] == [["blue-gate"], [], []]
