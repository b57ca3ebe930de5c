"""A journal that has lost something never plays on in silence, and a power cut is no loss."""

import random
import shutil
import sqlite3
from contextlib import closing, suppress
from typing import NamedTuple

import pytest

from battlekeep_hub.journal import writer
from battlekeep_hub.journal.schema import Damaged
from battlekeep_hub.journal.witness import Witness
from battlekeep_hub.notices import Notices
from battlekeep_hub.table.reader import ready_table
from support.hub import RunningHub
from support.machine_clock import MachineClock
from support.still_hub import StillHub
from support.waiting import until

WARNING = "A warning that nobody has read yet."


class Evening(NamedTuple):
    """Copies of one data folder, and what its players had been told was safe by the end."""

    earlier: object
    killed: object
    stopped: object
    promised: dict


def what_is_kept(hub):
    events, games = [], None
    with suppress(Damaged), hub.archive() as archive:
        games = archive.page(2**62, 100)
        events = archive.sensor_events(0, 1000)
    return {
        "game": hub.state()["game"],
        "games": games,
        "events": [(event["input"], event["kind"]) for event in events],
    }


@pytest.fixture(scope="module")
def evening(tmp_path_factory):
    folder = tmp_path_factory.mktemp("evening")
    data = folder / "data"
    data.mkdir()
    (data / "table.toml").write_bytes(ready_table("two-pis").replace(b'"table"', b'"kitchen"'))
    Notices(data).add("damaged", "A warning that is dismissed.")
    with closing(RunningHub(data, clock=MachineClock()).start()) as hub:
        hub.clock.freeze()
        hub.red_to_fire(players={"red": "Ada"})
        until(lambda: list(data.glob("backups/journal-*")))
        hub.stop()
        next(data.glob("backups/journal-*")).rename(data / "backups/journal-1-2020-01-01.sqlite3")
        hub.start().red_to_fire(players={"red": "Ben"})
        until(lambda: list(data.glob("backups/journal-2-*")) and not list(data.glob("backups/draft*")))
        shutil.copytree(data, folder / "earlier")

        hub.stop()
        Notices(data).add("damaged", WARNING)
        castle = hub.start().simple_node("castle", heartbeat=False)
        # Enough for SQLite to begin its WAL again, so that neither file has everything.
        for move in range(70):
            hub.act(type="place", figure="red-walker-1", space=1 + move % 2)
        for target in ("gate", "tower-1"):
            castle.hit(target)
        hub.act(type="pause")
        shutil.copytree(data, folder / "killed")
        # A node that says goodbye would add an entry.
        hub.stop()
    shutil.copytree(data, folder / "stopped")
    with StillHub(data) as hub:
        promised = what_is_kept(hub)
    assert len(promised["events"]) == 2
    return Evening(folder / "earlier", folder / "killed", folder / "stopped", promised)


def damages(whole, older, chance):
    """Each kind of damage, with what it leaves in the file."""
    yield "deleted", None
    if older not in (None, whole):
        yield "an older copy", older
    if not whole:
        return
    yield "emptied", b""
    yield "zeroed", bytes(len(whole))
    for at in {chance.randrange(len(whole)), len(whole) - 1}:
        yield f"cut at {at}", whole[:at]
    for at in {chance.randrange(len(whole)), *(max(0, len(whole) - size) for size in (4096, 32768))} - {0}:
        yield f"zeroed from {at}", whole[:at] + bytes(len(whole) - at)


def start_and_check(data, promised):
    """Returns what was lost, once it has checked that the tablet says so, after a restart too."""
    with StillHub(data) as hub:
        said = hub.texts()
        lost = [what for what, kept in what_is_kept(hub).items() if kept != promised[what]]
    assert WARNING in said
    said.remove(WARNING)
    if lost:
        advice = ["Check the score"] if "game" in lost else ["Check the score", "History may not show it"]
        assert any(words in text for words in advice for text in said), lost
    if said:
        with StillHub(data) as hub:
            assert set(hub.texts()) == {WARNING, *said}
    return lost, said


@pytest.mark.parametrize("end", ["killed", "stopped"])
@pytest.mark.long
def test_nothing_is_lost_in_silence(evening, end, tmp_path):
    source, chance, costly = getattr(evening, end), random.Random(16), set()
    names = {path.relative_to(folder) for folder in (source, evening.earlier) for path in folder.rglob("*")}
    for name in sorted(name for name in names if not (source / name).is_dir()):
        if not any(name.match(pattern) for pattern in ("journal*", "witness")):
            continue
        whole, older = (
            (path.read_bytes() if path.exists() else None) for path in (source / name, evening.earlier / name)
        )
        for damage, left in damages(whole, older, chance):
            data = shutil.copytree(source, tmp_path / "data")
            (data / name).unlink(missing_ok=True) if left is None else (data / name).write_bytes(left)
            try:
                lost, said = start_and_check(data, evening.promised)
            except Exception as error:
                error.add_note(f"{name}: {damage}")
                raise
            if lost or said:
                costly.add(str(name))
            shutil.rmtree(data)
    assert costly == {"journal.sqlite3", "journal.sqlite3-wal"}


def test_a_power_cut_is_no_damage(evening, tmp_path):
    """It may lose or tear each unsynced write: the witness, the WAL's index, and a commit that was under way."""
    chance, before = random.Random(16), evening.killed
    after = shutil.copytree(before, tmp_path / "after")
    with StillHub(after) as hub:
        hub.act({"type": "resume"})
        before = shutil.copytree(after, tmp_path / "before")
        hub.act({"type": "hit", "figures": ["blue-tower-2"]})
        old, new = ((folder / "journal.sqlite3-wal").read_bytes() for folder in (before, after))
    assert old != new
    old = old.ljust(len(new), b"\0")
    witnesses = [(folder / "witness").read_bytes() for folder in (evening.earlier, before)]
    for cut in range(12):
        data = shutil.copytree(before, tmp_path / str(cut))
        sectors = (chance.choice((old, *[new] * (1 + 5 * cut)))[at : at + 512] for at in range(0, len(new), 512))
        (data / "journal.sqlite3-wal").write_bytes(b"".join(sectors))
        (data / "journal.sqlite3-shm").write_bytes(chance.randbytes(32768))
        (data / "witness").write_bytes([*witnesses, bytes(42), b""][cut % 4])
        with StillHub(data) as hub:
            assert (hub.texts(), hub.state()["game"]["phase"]) == ([WARNING], "playing")


def test_a_journal_alone_in_a_new_folder_is_no_damage(evening, tmp_path):
    shutil.copy(evening.stopped / "journal.sqlite3", tmp_path)
    with StillHub(tmp_path) as hub:
        assert (hub.texts(), hub.state()["game"]) == ([], evening.promised["game"])


def test_nor_is_one_that_replaces_a_journal_with_no_game(evening, hub):
    hub.simple_node("castle").hit("gate")
    hub.stop()
    shutil.copy(evening.stopped / "journal.sqlite3", hub.data)
    assert hub.start().problems() == {}


def test_a_restored_backup_is_no_damage(evening, tmp_path, battlekeep):
    earlier, data = (shutil.copytree(folder, tmp_path / folder.name) for folder in (evening.earlier, evening.killed))
    assert battlekeep("backup", tmp_path / "backup", "--data", earlier).returncode == 0
    assert battlekeep("restore", tmp_path / "backup", "--data", data).returncode == 0
    with StillHub(data) as hub:
        assert (hub.texts(), hub.state()["game"]["phase"]) == ([], "playing")


def test_a_dismissed_loss_is_not_reported_again(evening, tmp_path):
    data = shutil.copytree(evening.killed, tmp_path / "data")
    wal = (data / "journal.sqlite3-wal").read_bytes()
    (data / "journal.sqlite3-wal").write_bytes(wal[:10_000])
    with StillHub(data) as hub:
        (_, loss) = hub.state()["problems"]
        assert (loss["code"], loss["text"][:23]) == ("restored", "The last moves are lost")
        hub.dismiss_notice(loss["notice"])
    with StillHub(data) as hub:
        assert hub.texts() == [WARNING]


def test_an_older_file_under_a_newer_wal_is_found_in_a_large_journal_too(evening, tmp_path, monkeypatch):
    monkeypatch.setattr(writer, "CHECKED_AT_START_BYTES", 0)
    data = shutil.copytree(evening.killed, tmp_path / "data")
    shutil.copy(evening.earlier / "journal.sqlite3", data)
    start_and_check(data, evening.promised)


def test_zeros_that_sqlite_does_not_notice_are_reported_once(evening, tmp_path):
    data = shutil.copytree(evening.stopped, tmp_path / "data")
    with closing(sqlite3.connect(data / "journal.sqlite3")) as db, db:
        # Blanks do not change JSON. These put the end of the first game's result at the end of the file.
        db.execute("UPDATE games SET summary = summary || printf('%20000c', ' ') WHERE id = 1")
    whole = (data / "journal.sqlite3").read_bytes()
    (data / "journal.sqlite3").write_bytes(whole[:-4096] + bytes(4096))
    with StillHub(data) as hub:
        (_, loss) = hub.state()["problems"]
        assert "an earlier game" in loss["text"]
        assert hub.state()["game"] == evening.promised["game"]
        hub.dismiss_notice(loss["notice"])
    with StillHub(data) as hub:
        assert hub.texts() == [WARNING]


@pytest.mark.parametrize("damage", [lambda whole: whole[:-4096] + bytes(4096), lambda whole: whole[:-4000]])
def test_a_large_journal_whose_end_is_gone_is_checked_at_once(evening, tmp_path, monkeypatch, damage):
    monkeypatch.setattr(writer, "CHECKED_AT_START_BYTES", 0)
    data = shutil.copytree(evening.stopped, tmp_path / "data")
    with closing(sqlite3.connect(data / "journal.sqlite3")) as db:
        db.executescript("CREATE TABLE not_read_at_a_start AS SELECT * FROM entries LIMIT 5")
    (data / "journal.sqlite3").write_bytes(damage((data / "journal.sqlite3").read_bytes()))
    with StillHub(data) as hub:
        assert "is restored" in hub.texts()[1]


@pytest.mark.parametrize("left", [None, b"", b"12345", b"0123456789abcdef0123", bytes(32)])
@pytest.mark.parametrize("name", ["token", "code", "node-secret"])
def test_a_lost_secret_is_renewed_and_the_tablet_names_the_remedy_once(hub, name, left):
    hub.stop()
    path = hub.data / name
    path.unlink() if left is None else path.write_bytes(left)

    (loss,) = hub.start().state()["problems"]

    assert "`battlekeep pair" in loss["text"]
    assert [aside.read_bytes() for aside in hub.data.glob(f"{name}.damaged-*")] == [left] * (left is not None)
    assert hub.post("/api/notices", {"type": "dismiss", "notice": loss["notice"]})[0] == 200
    hub.restart()
    assert hub.problems() == {}


def test_the_witness_of_version_0_1_is_read(tmp_path):
    (tmp_path / "witness").write_bytes(b"00000000000000000007 00000000000001000123 5d1c0a9e\n")
    assert Witness(tmp_path).entry == (7, 1000123)
