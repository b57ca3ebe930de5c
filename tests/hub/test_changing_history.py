"""One child has one row, and a paired screen can rename, merge, undo those, delete and reopen."""

import json
from contextlib import suppress

import pytest

from battlekeep_hub.games import KINDS
from battlekeep_hub.journal.archive import Archive
from battlekeep_hub.journal.renaming import Renaming
from support.waiting import until


def wins(hub, red, blue):
    figures = hub.red_to_fire(players={"red": red, "blue": blue})["game"]["figures"]
    hub.act(type="miss")
    hub.act(type="hit", figures=[name for name in figures if name.startswith("blue")])


def standings(hub):
    return {one["name"]: (one["wins"], one["games"]) for one in hub.get("/api/games")["players"]}


def listed(hub):
    """The history's ids, which must be the export's too."""
    ids = [game["id"] for game in hub.get("/api/games")["games"]]
    assert [game["id"] for game in hub.get("/api/export")["games"]] == ids[::-1]
    return ids


def position(game):
    return {key: value for key, value in game.items() if key not in ("calls", "seen", "last_tap")}


def test_a_child_has_one_row_and_a_stand_in_has_none(hub):
    wins(hub, "Zo\u00eb", "Blue")
    wins(hub, "Red", "ZOE\u0308")
    wins(hub, "zo\u00eb", "Blue")
    assert standings(hub) == {"Zoë": (2, 3)}

    hub.new_game()
    assert standings(hub) == {"Zoë": (2, 3)}


def test_changing_names_or_sides_before_play_leaves_no_stray_game_or_name(hub):
    wins(hub, "Mia", "Blue")
    hub.new_game(players={"red": "Knigth"})
    hub.new_game("lucha-wars", players=["Knigth", "Mia"])
    hub.new_game(players={"red": "MIA", "blue": "Knight"})
    assert (listed(hub), hub.get("/api/games?limit=1")["next"]) == ([1], None)

    hub.act(type="start")
    hub.new_game()

    assert listed(hub) == [4, 1]
    assert hub.get("/api/kinds")["players"] == ["MIA", "Knight"]


def test_a_rename_shows_everywhere_and_nothing_is_spoken_again(hub):
    castle = hub.simple_node("castle")
    wins(hub, "Knigth", "Mia")
    hub.red_to_fire(players={"red": "Mia", "blue": "KNIGTH"})
    castle.hit("gate")
    before = hub.game()

    game = hub.history(type="rename", **{"from": "knigth", "to": " Knight "})["game"]

    assert game["players"] == {"red": "Mia", "blue": "Knight"}
    assert (game["figures"], game["points"]) == (before["figures"], before["points"])
    assert [call["late"] for call in game["calls"]] == [True] * len(before["calls"])
    for _ in range(2):
        shown = json.dumps([hub.get(f"/api/{path}") for path in ("state", "games", "export", "kinds", "sensors")])
        assert "knigth" not in shown.lower()
        assert "Knight's gate soldier" in hub.get("/api/games/2")["log"][-1]["text"]
        assert standings(hub) == {"Knight": (1, 1), "Mia": (0, 1)}
        hub.restart()
    assert not hub.act(type="hit", figures=["blue-tower-1"])["game"]["calls"][-1]["late"]


@pytest.mark.parametrize("kind", KINDS)
def test_a_player_of_any_kind_of_game_can_be_renamed(hub, kind):
    hub.new_game(kind, players={"red": "Knigth"} if kind == "castle-combat" else ["Knigth", "Mia"])

    state = hub.history(type="rename", **{"from": "Knigth", "to": "Knight"})

    assert "Knigth" not in json.dumps(state)
    assert hub.get("/api/games/1")["players"][0]["name"] == "Knight"


def test_a_board_that_is_remembered_under_a_players_name_follows_him(hub):
    hub.new_game("lucha-wars", players=[{"name": "Knigth", "board": {"health": 20}}, "Mia"])
    hub.new_game()

    hub.history(type="rename", **{"from": "Knigth", "to": "Knight"})

    (lucha,) = (kind for kind in hub.get("/api/kinds")["kinds"] if kind["kind"] == "lucha-wars")
    assert {name: board["health"] for name, board in lucha["remembered"].items()} == {"Knight": 20}

    hub.history(type="undo")

    (lucha,) = (kind for kind in hub.get("/api/kinds")["kinds"] if kind["kind"] == "lucha-wars")
    assert list(lucha["remembered"]) == ["Knigth"]


def test_renaming_to_a_name_that_exists_merges_the_two(hub):
    wins(hub, "Sam", "Mia")
    wins(hub, "Sammy", "Blue")
    hub.new_game(players={"red": "Sam", "blue": "Sammy"})  # It never begins, so they have not played each other.
    wins(hub, "Mia", "Sammy")

    hub.history(type="rename", **{"from": "Sammy", "to": "SAM"})

    assert standings(hub) == {"SAM": (2, 3), "Mia": (1, 2)}


def test_renames_and_merges_are_undone_latest_first_after_a_restart_too(hub):
    def everything():
        return hub.get("/api/export"), hub.get("/api/games"), hub.get("/api/kinds"), position(hub.game())

    wins(hub, "Sam", "Mia")
    wins(hub, "Mia", "sammy")
    wins(hub, "Sammy", "Mia")
    earlier = []
    for old, new in [("Sammy", "SAM"), ("Mia", "Jo"), ("Sam", "Mia")]:
        earlier.append(everything())
        hub.history(type="rename", **{"from": old, "to": new})

    for expected in reversed(earlier):
        hub.restart()
        hub.history(type="undo")
        assert everything() == expected
    assert hub.post("/api/history", {"type": "undo"})[0] == 409


def test_an_undo_rewords_what_was_played_since_and_leaves_later_games_alone(hub):
    hub.red_to_fire(players={"blue": "Knigth"})
    hub.history(type="rename", **{"from": "Knigth", "to": "Knight"})
    hub.act(type="hit", figures=["blue-gate"])
    hub.red_to_fire(players={"blue": "Knight"})
    rename = hub.get("/api/history")["last_rename"]
    assert hub.post("/api/history", {"type": "undo", "target": rename["id"] + 1})[0] == 409

    hub.history(type="undo", target=rename["id"])

    assert "Knigth's gate soldier" in hub.get("/api/games/1")["log"][-1]["text"]
    assert hub.game()["players"]["blue"] == "Knight"


def test_a_merge_of_two_opponents_as_format_2_allowed_is_undone(hub):
    wins(hub, "Mia", "Sam")
    hub.new_game()
    before = hub.get("/api/export")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Archive, "lists", lambda *_: False)
        hub.history(type="rename", **{"from": "Sam", "to": "Mia"})
    assert standings(hub) == {"Mia": (1, 1)}

    hub.history(type="undo")

    assert (hub.get("/api/export"), standings(hub)) == (before, {"Mia": (1, 1), "Sam": (0, 1)})


@pytest.mark.parametrize("kind", KINDS)
def test_one_name_cannot_take_two_sides(hub, kind):
    players = {"red": "Mia", "blue": "MIA"} if kind == "castle-combat" else ["Mia", "MIA"]

    status, answer = hub.post("/api/games", {"kind": kind, "players": players})

    assert (status, answer["error"]["code"]) == (400, "same-name")


def test_overrides_of_direction_are_dropped_from_a_typed_name(hub):
    game = hub.new_game(players={"red": "\u202eMia\u2067", "blue": "\u202e"})["game"]

    assert game["players"] == {"red": "Mia", "blue": "Blue"}


@pytest.mark.parametrize(
    ("names", "before", "after"),
    [
        ({"Sam": "Jo", "Big Sam": "Big Sam"}, "Sam beat Big Sam. Same ball.", "Jo beat Big Sam. Same ball."),
        ({"A": "Jo"}, "A hand is near A's targets.", "A hand is near Jo's targets."),
        ({"General": "Jo"}, "It's General's turn. General hit Mia's General.", "It's Jo's turn. Jo hit Mia's General."),
        ({"(.*)": r"\1"}, "(.*) wins.", r"\1 wins."),
        ({"Sam": "Sam B"}, "Sam B, or Sam.", "Sam B, or Sam B."),
    ],
)
def test_an_old_sentence_changes_only_where_it_names_the_player(names, before, after):
    assert Renaming(1, names).reword(before) == after


def test_a_deleted_game_leaves_everything_and_neither_its_id_nor_its_taps_come_back(hub):
    hub.red_to_fire(players={"red": "Mia"})
    wins(hub, "Sam", "Mia")
    hub.act(type="undo", id="once")
    wins(hub, "Sam", "Mia")
    log = hub.get("/api/games/1")["log"]
    hub.history(type="reopen", game=1)

    for game in (2, 3):
        hub.history(type="delete", game=game)
    hub.restart()

    assert (listed(hub), standings(hub), hub.get("/api/kinds")["players"]) == ([1], {}, ["Mia"])
    assert hub.fetch("/api/games/3")[0] == 404
    assert hub.get("/api/games/1")["log"][:-1] == log
    assert hub.act(type="undo", id="once")["game"]["points"] == 5
    assert hub.new_game()["game"]["id"] == 4


@pytest.mark.parametrize("kind", KINDS)
def test_a_deleted_games_name_is_nowhere_in_the_daily_copy(hub, kind):
    players = {
        "castle-combat": {"red": "Zo\u00eblla"},
        "lucha-wars": [{"name": "Zo\u00eblla", "board": {"health": 20}}, "Mia"],
    }
    hub.new_game(kind, players=players.get(kind, ["Zo\u00eblla", "Mia"]))
    hub.act(type="start")
    hub.new_game()

    hub.history(type="delete", game=1)

    def has_a_clean_copy():
        with suppress(FileNotFoundError):
            return [b"Zo\xc3\xablla" in copy.read_bytes() for copy in hub.data.glob("backups/journal-*")] == [False]

    until(has_a_clean_copy, timeout=10)


def test_a_board_is_remembered_until_its_last_game_is_deleted(hub):
    for _ in range(2):
        hub.new_game("lucha-wars", players=[{"name": 'Zo\u00e9 "Z"', "board": {"health": 20}}, "Mia"])
    hub.new_game()

    for game, left in ((2, ['Zo\u00e9 "Z"']), (1, [])):
        hub.history(type="delete", game=game)
        (lucha,) = (kind for kind in hub.get("/api/kinds")["kinds"] if kind["kind"] == "lucha-wars")
        assert list(lucha["remembered"]) == left


def test_other_users_cannot_read_the_journal_or_its_copies_though_they_once_could(hub):
    def files():
        return [*hub.data.glob("journal*"), hub.data / "backups", *hub.data.glob("backups/journal-*")]

    hub.new_game()
    until(lambda: list(hub.data.glob("backups/journal-*")))
    assert [path for path in files() if path.stat().st_mode & 0o077] == []
    hub.stop()
    for path in (hub.data, *files()):
        path.chmod(0o755)

    hub.start()

    assert [path for path in (hub.data, *files()) if path.stat().st_mode & 0o077] == [hub.data]


def test_a_reopened_game_plays_on_as_it_stood_and_is_counted_once(hub):
    hub.clock.freeze()
    hub.red_to_fire(players={"red": "Mia", "blue": "Sam"})
    before = hub.act(type="hit", figures=["blue-gate"])["game"]
    wins(hub, "Sam", "Mia")
    hub.clock.advance(3600)

    game = hub.history(type="reopen", game=1)["game"]

    assert position(game) == position(before)
    assert hub.post("/api/actions", {"type": "miss", "seen": before["seen"]})[1]["error"]["code"] == "stale"
    assert all(call["late"] for call in game["calls"] if call["text"])
    assert standings(hub) == {"Sam": (1, 1), "Mia": (0, 1)}
    hub.restart()
    assert hub.game() == game
    assert hub.act(type="undo")["game"]["points"] == 5
    hub.act(type="hit", figures=[name for name in game["figures"] if name.startswith("blue")])
    hub.new_game()
    assert standings(hub) == {"Sam": (1, 2), "Mia": (1, 2)}
    log = hub.get("/api/games/1")["log"]
    assert (len(log), log[4]["text"], log[-1]["seconds"]) == (7, "Reopened from the history.", 0)


@pytest.mark.parametrize("paused", [False, True])
@pytest.mark.parametrize("kind", KINDS)
def test_a_game_of_any_kind_is_reopened_in_its_phase(hub, kind, paused):
    hub.clock.freeze()
    hub.new_game(kind)
    hub.act(type="start")
    before = hub.act(type="pause")["game"] if paused else hub.game()
    hub.new_game()

    assert position(hub.history(type="reopen", game=1)["game"]) == position(before)


def test_what_happened_while_a_game_was_away_does_it_no_harm(hub):
    castle = hub.simple_node("castle")
    hub.red_to_fire()
    hub.act(type="roll", army="blue", total=3)
    hub.clock.freeze()
    castle.hit("blue-walker-1")  # In 5 s he would be asked about.
    hub.red_to_fire()
    castle.set("blue-walker-1")
    castle.hit("gate")
    castle.set("gate")
    hub.clock.advance(60)
    castle.status()
    until(lambda: hub.state()["nodes"]["castle"]["online"])

    hub.history(type="reopen", game=1)
    castle.hit("gate", seq=3)
    castle.hit("tower-1", age_ms=30_000)
    castle.set("tower-1", age_ms=20_000)
    hub.clock.advance(10)
    game = hub.act(type="roll", army="red", total=4)["game"]

    assert (hub.fallen(), game["questions"]) == (set(), [])
    castle.hit("wall-left")
    assert hub.fallen() == {"blue-wall-left"}


def test_a_reopened_games_clock_has_not_run_while_it_was_away(hub):
    hub.clock.freeze()
    hub.new_game(options={"free_fire": True, "minutes": 1})
    hub.act(type="start")
    hub.clock.advance(20)
    hub.new_game()
    hub.clock.advance(600)

    hub.history(type="reopen", game=1)

    game = hub.act(type="pause")["game"]
    assert (game["phase"], round(game["clock"]["elapsed_ms"] / 1000)) == ("paused", 20)


def test_targets_that_another_game_has_left_down_are_no_hits_in_one_that_is_reopened(hub):
    castle, _ = hub.simple_node("castle"), hub.simple_node("siege")
    hub.new_game(options={"free_fire": True, "goal": 1})
    hub.act(type="start")
    hub.red_to_fire()
    castle.hit("gate")
    castle.status()
    castle.set("tower-1")  # Once this is acknowledged, the status has been heard.

    game = hub.history(type="reopen", game=1)["game"]

    assert (game["phase"], hub.fallen(), game["pulled_cables"]) == ("playing", set(), [])
    assert game["set_again"] == ["blue-gate"]


def test_a_change_that_is_sent_again_succeeds(hub):
    hub.red_to_fire()
    hub.new_game()

    for _ in range(2):
        hub.history(type="delete", game=1, id="once")

    assert listed(hub) == []


def test_a_change_that_makes_no_sense_is_refused_with_its_reason(hub):
    wins(hub, "Mia", "Sam")
    hub.red_to_fire()
    before = hub.get("/api/export")
    refusals = [
        ({"type": "delete", "game": 2}, 409, "current game"),
        ({"type": "reopen", "game": 1}, 409, "finished"),
        ({"type": "delete", "game": 3}, 404, "no game 3"),
        ({"type": "reopen", "game": 2**63}, 404, "no game"),
        ({"type": "delete", "game": True}, 400, "Expected `int`"),
        ({"type": "rename", "from": "Nobody", "to": "Mia"}, 409, "called Nobody"),
        ({"type": "rename", "from": "Mia", "to": " \u200b"}, 400, "cannot be empty"),
        ({"type": "rename", "from": "Mia", "to": "x" * 41}, 400, "40 letters"),
        ({"type": "rename", "from": "Mia"}, 400, "`to`"),
        ({"type": "rename", "from": "sam", "to": "MIA"}, 409, "have played each other"),
        ({"type": "rename", "from": "Mia", "to": "red"}, 409, "a player with no name"),
        ({"type": "rename", "from": "Mia", "to": "Player 2"}, 409, "a player with no name"),
        ({"type": "undo"}, 409, "no rename or merge"),
        ({"type": "merge"}, 400, "rename, delete, reopen"),
    ]

    for change, status, reason in refusals:
        answer = hub.post("/api/history", change)
        assert (answer[0], reason in answer[1]["error"]["message"]) == (status, True), answer

    assert hub.get("/api/export") == before
