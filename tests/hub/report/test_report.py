"""`battlekeep report`, `GET /api/report` and `battlekeep replay`."""

import json
import re
import shutil
from pathlib import Path

import pytest

from battlekeep_common.system.version import VERSION
from battlekeep_hub.report import making
from battlekeep_hub.report.format import MAX_BYTES, read_report
from battlekeep_hub.report.replaying import Replay
from support.evening import Evening
from support.waiting import until

TESTS = Path(__file__).parents[2]
FIXTURE = TESTS / "fixtures" / "report-format-1.json"


@pytest.fixture
def evening(tmp_path):
    """Red has rolled, and the gate soldier has just fallen."""
    with Evening(tmp_path / "data") as evening:
        evening.new_game(players={"red": "Mia", "blue": "Tom"}, options={"goal": 2})
        evening.tap("start")
        evening.tap("roll", army="red", dice=[2, 3])
        evening.wait(10)
        evening.event("gate", "hit")
        yield evening


@pytest.fixture
def replay(battlekeep, tmp_path):
    """Returns the lines in words, and the last line's JSON."""

    def run(report, **times):
        table = tmp_path / "other.toml"
        table.write_text("[referee]\n" + "".join(f"{key} = {ms}\n" for key, ms in times.items()))
        ran = battlekeep("replay", report, *(["--table", table] if times else []))
        assert ran.returncode == 0, ran.stderr
        *lines, last = ran.stdout.splitlines()
        return lines, json.loads(last)

    return run


def put_back_after(evening, seconds):
    evening.wait(seconds)
    evening.event("gate", "set")
    evening.wait(5)


def answer(evening, answer, **fields):
    evening.tap("answer", question=evening.view["questions"][0]["id"], answer=answer, **fields)


@pytest.mark.parametrize("path", sorted((TESTS / "reports").glob("*.json")), ids=lambda path: path.stem)
def test_each_kept_report_ends_as_it_did_on_the_table(path):
    """Each report in tests/reports has been given an `expected` by hand. See CONTRIBUTING.md."""
    expected, result = json.loads(path.read_bytes())["expected"], Replay(read_report(path)).result()

    assert (result["down"], result["winner"]) == (sorted(expected["down"]), expected["winner"])


def test_format_1_is_still_read(replay):
    assert replay(FIXTURE)[1] == {"down": ["blue-tower-1", "blue-tower-2"], "winner": "red", "differences": 0}


def test_a_parent_sees_that_a_longer_time_would_have_spared_him(evening, replay):
    put_back_after(evening, 60)

    assert replay(evening.report()) == (
        ["Every ruling is the same."],
        {"down": ["blue-gate"], "winner": None, "differences": 0},
    )
    lines, result = replay(evening.report(), put_back_ms=90_000)
    assert lines == [
        "put_back_ms: 12000 then, 90000 now.",
        "1:13  Blue's gate soldier: down but unsure then, standing but unsure now."
        " Now: Blue's gate soldier is standing again.",
        "1:13  Battle Points left: 4 then, 5 now.",
    ]
    assert result == {"down": [], "winner": None, "differences": 2}


@pytest.mark.parametrize("stays_set_ms", [2000, 4000])
def test_an_answer_and_an_undo_follow_timers_that_have_moved(evening, replay, stays_set_ms):
    put_back_after(evening, 20)
    answer(evening, "ignore")
    evening.wait(5)
    evening.event("gate", "hit")
    put_back_after(evening, 4)
    evening.tap("undo")

    _, result = replay(evening.report(), stays_set_ms=stays_set_ms)

    assert result == {"down": ["blue-gate"], "winner": None, "differences": 0}


def test_a_timer_that_was_the_last_step_still_runs_out_later(evening, replay):
    put_back_after(evening, 4)

    assert replay(evening.report(), stays_set_ms=4000)[1] == {"down": [], "winner": None, "differences": 0}


def test_an_answer_and_an_undo_that_no_longer_fit_are_left_out(evening, replay):
    put_back_after(evening, 20)
    answer(evening, "count")
    evening.tap("undo")

    lines, result = replay(evening.report(), put_back_ms=30_000)

    assert '0:35  The tap "answer" no longer fits, and is left out. That question is not asked now.' in lines
    assert '0:35  The tap "undo" no longer fits, and is left out. It would take back something else now.' in lines
    assert result["down"] == []


def test_it_counts_what_the_players_corrected(evening):
    evening.tap("undo")
    evening.tap("hit", figures=["blue-general"])
    evening.tap("restore", figure="blue-general")
    for name in ("tower-1", "tower-2"):
        evening.wait(5)
        evening.event(name, "hit")
    answer(evening, "count", standing=[f for f in evening.view["figures"] if "blue" in f and f != "blue-tower-1"])

    corrections = json.loads(evening.report().read_bytes())["corrections"]

    assert corrections == {"undos": 1, "stand_ups": 1, "roll_call_changes": 1}


@pytest.mark.parametrize("name", ["Zoë Quill", "gate", "Red", "a"])
def test_a_report_is_the_same_whatever_the_players_are_called(tmp_path, name):
    def played_by(folder, name):
        with Evening(tmp_path / folder) as evening:
            evening.new_game(players={"red": name, "blue": "Xavier"}, now="2031-05-06T19:30:00+01:00", id="tablet-7")
            evening.tap("start", id="xaviers-tablet")
            evening.tap("roll", army="red", dice=[2, 3])
            evening.event("gate", "hit")
            evening.history(type="rename", **{"from": "Xavier", "to": "Yolanda"})
            evening.tap("undo")
            return evening.report().read_bytes()

    def words(report):
        return re.sub(rb"\d+", b"", report)

    report = played_by("named", name)

    assert words(report) == words(played_by("unnamed", None))
    assert b"Undid the hit on Blue's gate soldier." in report
    assert not re.search(rb"(?i)xavier|yolanda|quill|2031-|tablet", report)


@pytest.mark.parametrize(
    ("kind", "players", "tap"),
    [
        ("wrestling-challenge", [{"name": "Mia", "wrestlers": ["Mighty Mia"]}, "Tom"], {"type": "roll"}),
        ("lucha-wars", [{"name": "Mia", "wrestler": "Mia"}, "Tom"], {"type": "health", "player": "p1", "change": -3}),
        ("gameshop-gladiators", ["Mia", "Tom"], {"type": "health", "player": "p1", "change": -3}),
    ],
)
def test_a_dice_game_has_a_report(evening, replay, kind, players, tap):
    evening.new_game(kind, players=players)
    for each in [tap, {"type": "undo"}, tap]:
        evening.tap(**each)

    report = evening.report().read_bytes()

    assert b"Player 1" in report
    assert not re.search(rb"Mia|Tom", report)
    assert replay(evening.report(), put_back_ms=1)[1] == {"down": [], "winner": None, "differences": 0}


def test_a_real_hubs_report_has_its_wiring_and_pulses_and_no_secret(hub, battlekeep, replay, tmp_path):
    node = hub.simple_node("castle", heartbeat=False)
    pulses = {"gate": {"ignored": 3, "longest_ignored_ms": 4, "briefest_hit_ms": 35}}
    node.status(pulses=pulses, version=VERSION)
    until(lambda: hub.state()["nodes"]["castle"]["online"])
    hub.red_to_fire(players={"red": "Mia"})
    node.hit("gate")
    until(hub.fallen)
    hub.new_game()

    status, headers, fetched = hub.fetch("/api/report")
    assert (status, headers["Content-Disposition"]) == (200, 'attachment; filename="battlekeep-report-1.json"')
    assert hub.request("GET", "/api/report?game=1")[0] == 401
    assert [hub.fetch(f"/api/report?game={game}")[0] for game in (1, 9, "x")] == [200, 404, 400]
    hub.stop()
    assert battlekeep("report", tmp_path / "game.json", "--data", hub.data).returncode == 0

    assert (tmp_path / "game.json").read_bytes() == fetched
    report = json.loads(fetched)
    assert report["pulses"] == {"castle": pulses}
    assert report["versions"] == {"hub": VERSION, "played_on": VERSION, "nodes": {"castle": VERSION}}
    assert report["wiring"]["castle"]["gate"]["hold_ms"] == 10
    for private in ("Mia", hub.token, "127.0.0.1", str(tmp_path), (hub.data / "node-secret").read_text()):
        assert private.encode() not in fetched
    assert replay(tmp_path / "game.json")[1] == {"down": ["blue-gate"], "winner": None, "differences": 0}


@pytest.mark.parametrize("number", [1, 2])
def test_a_game_from_an_older_journal_is_refused(battlekeep, tmp_path, number):
    (data := tmp_path / "data").mkdir()
    shutil.copyfile(TESTS / "fixtures" / f"journal-format-{number}.sqlite3", data / "journal.sqlite3")

    for game in (1, 2, 3, 4):
        ran = battlekeep("report", tmp_path / "game.json", "--data", data, "--game", game)
        assert (ran.returncode, "began on an earlier Battlekeep" in ran.stderr) == (2, True)
    assert not (tmp_path / "game.json").exists()


def test_report_refuses_what_it_cannot_do(evening, battlekeep, tmp_path, monkeypatch):
    def refusal(file, *flags):
        ran = battlekeep("report", file, "--data", evening.data, *flags)
        assert ran.returncode == 2
        return ran.stderr

    assert "There is no game 7." in refusal(tmp_path / "game.json", "--game", 7)
    assert "one of the hub's own files" in refusal(evening.data / "journal.sqlite3")
    monkeypatch.setattr(making, "MAX_BYTES", 1000)
    assert "too long for a report" in refusal(tmp_path / "game.json")


BAD_FILES = {
    "cut short": lambda good: good[: len(good) // 2],
    "not a Battlekeep report": lambda good: b'{"games": []}',
    "nested too deeply": lambda good: good.replace(b'"kind"', b'"x": ' + b"[" * 100_000, 1),
    "over 32 MiB": lambda good: good.ljust(MAX_BYTES + 1),
    "a newer Battlekeep": lambda good: good.replace(b'_report": 1', b'_report": 2'),
    "a kind of game that this Battlekeep lacks": lambda good: good.replace(b"castle-combat", b"chess"),
    "cannot be set up": lambda good: good.replace(b'"players"', b'"plays"'),
}


@pytest.mark.parametrize("cause", BAD_FILES)
def test_a_bad_file_is_refused_with_the_cause(battlekeep, tmp_path, cause):
    (tmp_path / "bad.json").write_bytes(BAD_FILES[cause](FIXTURE.read_bytes()))

    ran = battlekeep("replay", tmp_path / "bad.json")

    assert (ran.returncode, ran.stdout) == (2, "")
    assert cause in ran.stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_report_that_notepad_saved_again_reads_the_same(tmp_path, encoding):
    (tmp_path / "again.json").write_text(FIXTURE.read_text("utf-8"), encoding, newline="\r\n")

    assert read_report(tmp_path / "again.json") == read_report(FIXTURE)
