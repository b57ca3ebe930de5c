"""Backups, and journals that are damaged or too new."""

import json
import random
import shutil
import sqlite3
from contextlib import closing
from datetime import date

import pytest

from battlekeep_common.system.errors import CannotRun
from battlekeep_hub.journal import writer
from battlekeep_hub.journal.backups import Backups
from battlekeep_hub.journal.recovery import open_journal
from battlekeep_hub.journal.witness import Witness
from battlekeep_hub.notices import Notices
from battlekeep_hub.timeline import Timeline
from support.waiting import until


def backups_of(hub):
    return sorted(path.name for path in hub.data.glob("backups/journal-*.sqlite3"))


@pytest.fixture
def journal(hub):
    """The file of a stopped hub, whose backup holds a game of Ada's."""
    hub.new_game(players={"red": "Ada"})
    until(lambda: backups_of(hub))
    hub.stop()
    return hub.data / "journal.sqlite3"


DAMAGE = {
    "overwritten": lambda whole: b"not a database" * 500,
    "cut short": lambda whole: whole[: len(whole) // 2],
    "emptied": lambda whole: b"",
    "a page zeroed": lambda whole: whole[:12288] + bytes(4096) + whole[16384:],
    "a setup garbled": lambda whole: whole.replace(b'{"players"', b'{"play\xffrs"'),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_journal_is_set_aside_and_the_newest_backup_restored(hub, journal, damage):
    damaged = DAMAGE[damage](journal.read_bytes())
    journal.write_bytes(damaged)

    hub.start()

    assert (hub.data / "journal.sqlite3.damaged-1").read_bytes() == damaged
    assert "is restored" in hub.problems()["restored"]
    assert hub.game()["players"]["red"] == "Ada"
    assert hub.act(type="start")["game"]["phase"] == "playing"


def test_with_no_whole_backup_the_hub_starts_anew_and_deletes_nothing(hub, journal):
    for path in (journal, *hub.data.glob("backups/journal-*")):
        path.write_bytes(b"rubbish" * 1000)

    hub.start()

    assert "no backup" in hub.problems()["restored"]
    assert hub.game() is None
    assert len(list(hub.data.rglob("*.damaged-1"))) == 2


def test_damage_in_a_journal_too_large_to_check_at_start_is_found_by_the_next_backup(hub, journal, monkeypatch):
    monkeypatch.setattr(writer, "CHECKED_AT_START_BYTES", 0)
    with closing(sqlite3.connect(journal)) as db:
        # A journal that ends in an empty page looks cut, and is checked whatever its size.
        db.executescript("CREATE TABLE last_page AS SELECT 'not empty'")
        (page,) = db.execute("SELECT rootpage FROM sqlite_schema WHERE name = 'standings'").fetchone()
    with journal.open("rb+") as file:
        file.seek((page - 1) * 4096)
        file.write(bytes(4096))
    (backup,) = hub.data.glob("backups/journal-*")
    backup.rename(backup.with_name("journal-1-2020-01-01.sqlite3"))
    assert hub.start().problems() == {}

    hub.act(type="start")

    assert "is restored" in until(lambda: hub.problems().get("restored"))
    assert hub.get("/api/games/1")["players"][0]["name"] == "Ada"


@pytest.mark.parametrize("newer", ["PRAGMA user_version = 99", "UPDATE games SET kind = 'pirate-battle'"])
def test_a_journal_from_a_newer_version_is_refused_untouched(hub, journal, newer):
    with closing(sqlite3.connect(journal, isolation_level=None)) as db:
        db.execute(newer)
    before = {path: path.read_bytes() for path in hub.data.glob("journal*")}

    with pytest.raises(CannotRun, match="newer Battlekeep"):
        hub.start()

    assert {path: path.read_bytes() for path in hub.data.glob("journal*")} == before


def test_a_newer_journal_that_crashed_keeps_its_wal_too(hub, journal):
    with closing(sqlite3.connect(journal, isolation_level=None)) as db:
        db.execute("PRAGMA user_version = 99")
        crashed = {path: path.read_bytes() for path in hub.data.glob("journal*")}
    for path, content in crashed.items():
        path.write_bytes(content)

    with pytest.raises(CannotRun, match="newer Battlekeep"):
        hub.start()

    assert {path: path.read_bytes() for path in hub.data.glob("journal*")} == crashed


@pytest.mark.parametrize(
    ("where", "has_witness", "damaged"),
    [(0, True, True), (-60_000, True, True), (-100, True, True), (-100, False, False)],
    ids=["header", "middle", "an answered end", "torn end"],
)
@pytest.mark.slow
def test_commits_lost_from_a_damaged_wal_are_reported_and_a_torn_end_is_not(hub_process, where, has_witness, damaged):
    hub = hub_process
    hub.new_game()
    until(lambda: backups_of(hub))
    hub.act(type="start")
    for _ in range(20):
        hub.act(type="pause")
        hub.act(type="resume")
    hub.kill()
    path = hub.data / "journal.sqlite3-wal"
    wal = bytearray(path.read_bytes())
    wal[where] ^= 0xFF
    path.write_bytes(wal)
    if not has_witness:
        (hub.data / "witness").unlink()

    hub.start()

    assert hub.game()["id"] == 1
    assert ("restored" in hub.problems()) == damaged
    assert (wal in [path.read_bytes() for path in hub.data.glob("*.damaged-*")]) == damaged


@pytest.mark.slow
def test_no_flipped_bit_stops_the_journal_from_opening(hub, journal, tmp_path):
    whole, chance = journal.read_bytes(), random.Random(1)
    used = [at for at, byte in enumerate(whole) if byte]
    for attempt in range(200):
        flipped = bytearray(whole)
        flipped[chance.choice(used[40:])] ^= 1 << chance.randrange(8)
        path = tmp_path / str(attempt) / journal.name
        shutil.copytree(hub.data / "backups", path.parent / "backups")
        path.write_bytes(flipped)
        opened, game = open_journal(path, Backups(path, on_damage=pytest.fail), Witness(path.parent), Notices(tmp_path))
        assert Timeline(hub.clock, opened).now() > 0
        assert json.loads(bytes(game.view))["kind"] == "castle-combat"
        opened.close()


def test_the_last_three_days_of_play_are_kept_even_if_the_date_goes_back(hub, journal):
    today = None
    backups = Backups(journal, on_damage=pytest.fail, today=lambda: today)
    backups.start()
    for today in (date(2030, 1, 1), date(2030, 1, 9), date(1970, 1, 1), date(2030, 2, 2)):
        backups.played(1, is_over=False, by_tap=True)
        until(lambda day=str(today): backups.newest_first()[0][1] == day)
    backups.stop()

    until(
        lambda: (
            backups_of(hub) == [f"journal-{name}.sqlite3" for name in ("3-2030-01-09", "4-1970-01-01", "5-2030-02-02")]
        )
    )
