"""An older journal becomes one of the newest format, but not while the installer may go back."""

import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from battlekeep_hub.journal import migration
from battlekeep_hub.journal.archive import open_archive
from battlekeep_hub.journal.schema import FORMAT
from battlekeep_hub.journal.writer import Journal
from support.tools import unavailable
from support.waiting import until

# The first release wrote it. In game 6, Red rolled 5, and sensors then scored Blue's gate and, 3 s later, a tower.
MID_TURN = Path(__file__).parents[1] / "fixtures" / "journal-format-1-mid-turn.sqlite3"
OLDER = [MID_TURN, *(MID_TURN.with_name(f"journal-format-{number}.sqlite3") for number in (1, 2))]
SCRIPTS = Path(__file__).parents[2] / "systemd"


@pytest.fixture
def journal(hub):
    """The file of a stopped hub, whose machine has just booted."""
    hub.stop()
    hub.clock.freeze()
    hub.clock.reboot(uptime=3)
    return shutil.copyfile(MID_TURN, hub.data / "journal.sqlite3")


def dump(path):
    with closing(sqlite3.connect(path)) as db:
        return db.execute("PRAGMA user_version").fetchone()[0], list(db.iterdump())


def test_a_game_left_in_mid_turn_plays_on_and_its_last_casualty_can_be_stood_up(hub, journal):
    game = hub.start().game()
    assert (hub.fallen(), game["turn"], game["points"]) == ({"blue-gate", "blue-tower-1"}, "red", 3)
    assert dump(journal)[0] == FORMAT

    castle = hub.simple_node("castle", heartbeat=False)
    game = hub.act(type="restore", figure="blue-tower-1", refund=True)["game"]

    assert (hub.fallen(), game["points"]) == ({"blue-gate"}, 4)
    castle.hit("wall-left", age_ms=0)
    hub.restart()
    assert (hub.fallen(), hub.game()["points"]) == ({"blue-gate", "blue-wall-left"}, 3)


def test_an_old_games_sensor_rows_name_their_inputs_and_reading_them_changes_nothing(journal):
    with open_archive(journal) as archive:
        rows = [row["text"] for row in archive.log(6) if row["source"] == "sensor"]

    assert [text.partition(":")[0] for text in rows] == ["gate on castle", "tower-1 on castle"]
    assert journal.read_bytes() == MID_TURN.read_bytes()


@pytest.mark.parametrize("migrated", [False, True])
def test_stored_games_get_one_row_for_each_child(hub, journal, migrated):
    """Zoë beat D'Arcy twice, spelt in two ways. Sam played sam, Red played Blue, and game 5 never began."""
    if migrated:
        hub.start()
    with open_archive(journal) as archive:
        page = archive.page(99, 20)

    rows = [(one["name"], one["games"], one["wins"], one["shots"]) for one in page["players"]]
    assert rows == [("Zoë", 2, 2, 4), ("Sam", 1, 1, 2), ("D'Arcy", 2, 0, 0)]
    assert [game["id"] for game in page["games"]] == [6, 4, 3, 2, 1]


def test_an_unfinished_game_of_format_1_can_be_reopened(hub, journal):
    hub.start().new_game()

    game = hub.history(type="reopen", game=6)["game"]

    assert (hub.fallen(), game["phase"], game["points"]) == ({"blue-gate", "blue-tower-1"}, "playing", 3)


def test_a_backup_of_format_1_is_restored(hub, journal):
    (hub.data / "backups").mkdir(exist_ok=True)
    shutil.copyfile(MID_TURN, hub.data / "backups" / "journal-1-2020-01-01.sqlite3")
    journal.write_bytes(b"rubbish" * 1000)

    assert "is restored" in hub.start().problems()["restored"]
    assert hub.act(type="undo")["game"]["points"] == 4


@pytest.mark.parametrize("older", OLDER, ids=lambda path: path.stem)
def test_a_migration_keeps_every_row_and_ends_with_the_tables_of_a_new_journal(hub, older):
    hub.stop()
    path = hub.data / "journal.sqlite3"
    new_tables = {line for line in dump(path)[1] if line.startswith("CREATE")}
    # The standings replace format 1's table of players.
    rows = {line for line in dump(shutil.copyfile(older, path))[1] if re.match('INSERT INTO "(?!players)', line)}

    Journal(path).close()
    assert dump(path)[0] < FORMAT
    with closing(Journal(path)) as opened:
        opened.migrate_if_possible()

    number, lines = dump(path)
    assert (number, rows - set(lines)) == (FORMAT, set())
    assert {line.split("(")[0] for line in lines if line.startswith("CREATE")} == {
        line.split("(")[0] for line in new_tables
    }


@pytest.mark.slow
@pytest.mark.parametrize("older", OLDER[::2], ids=lambda path: path.stem)
def test_a_migration_that_is_killed_half_way_leaves_the_old_format(hub, journal, older):
    shutil.copyfile(older, journal)
    before = dump(journal)
    script = f"""
import os, pathlib, sys
from {migration.__package__} import migration, schema
db = schema.open_to_write(path := pathlib.Path(sys.argv[1]))
db.execute("PRAGMA cache_size = 0")
db.set_trace_callback(lambda statement: statement == "COMMIT" and os._exit(9))
migration.migrate(db, path)
"""
    assert subprocess.run([sys.executable, "-c", script, journal]).returncode == 9

    assert dump(journal) == before
    assert hub.start().problems() == {}
    assert dump(journal)[0] == FORMAT


@contextmanager
def installer_may_go_back(data):
    """Runs only the installer's function that locks the data folder."""
    if sys.platform != "linux":
        unavailable("needs Linux")
    command = ["bash", "-c", "DATA=$1; source lib/release.sh; hold_journal; echo held; read -r", "-", data]
    with subprocess.Popen(command, cwd=SCRIPTS, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as installer:
        assert installer.stdout.readline() == b"held\n"
        yield


def test_while_the_installer_may_go_back_nothing_is_written_or_acknowledged(hub, journal):
    before = dump(journal)
    with installer_may_go_back(hub.data):
        castle = hub.start().simple_node("castle", heartbeat=False)
        castle.send("wall-left", "hit", age_ms=0)
        assert "being upgraded" in until(lambda: hub.problems().get("not-saved"))
        assert hub.post("/api/actions", {"type": "miss"})[0] == 503
        assert hub.get("/api/games")["games"][0]["id"] == hub.game()["id"] == 6

        assert (castle.received("ack"), dump(journal), list(hub.data.glob("backups/*"))) == ([], before, [])

    castle.hit("wall-left", seq=1, age_ms=0)
    assert (len(hub.fallen()), hub.problems(), dump(journal)[0]) == (3, {}, FORMAT)


def test_a_journal_that_needs_no_migration_is_not_held(hub):
    hub.stop()
    with installer_may_go_back(hub.data):
        assert hub.start().new_game()["game"]["id"] == 1
