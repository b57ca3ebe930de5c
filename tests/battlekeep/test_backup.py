"""`battlekeep backup`, the download, and `battlekeep restore`."""

import errno
import hashlib
import io
import itertools
import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import threading
import tracemalloc
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from battlekeep_common.system.errors import BadInput
from battlekeep_hub.backup import format as backup_format
from battlekeep_hub.backup.restoring import restore
from battlekeep_hub.backup.swap import finish_if_interrupted
from battlekeep_hub.backup.webhooks import with_webhooks, without_webhooks
from battlekeep_hub.table.reader import read_table
from support.hub import RunningHub
from support.stored_games import as_recorded
from support.tools import unavailable
from support.waiting import until

FIXTURES = Path(__file__).parents[1] / "fixtures"
FORMAT_1 = FIXTURES / "backup-format-1.backup"
TABLE = '# Ours\n[nodes.castle.inputs]\ngate = { sensor = "switch", pin = 4, figures = "blue-gate" }\n'
WEBHOOK = 'strip = { on = "win", side = "red", url = "http://127.0.0.1:9/s3cret", body = \'{"key": "s3cret"}\' }\n'


def files_in(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def unpacked(backup):
    with zipfile.ZipFile(io.BytesIO(backup)) as archive:
        return b"".join(archive.read(name) for name in archive.namelist())


@pytest.fixture
def started():
    hubs = []
    yield lambda data: hubs.append(RunningHub(data).start()) or hubs[-1]
    for hub in hubs:
        hub.close()


@pytest.fixture
def old(tmp_path):
    """A data folder with other games."""
    data = tmp_path / "old"
    (data / "backups").mkdir(parents=True)
    shutil.copyfile(FIXTURES / "journal-format-1.sqlite3", data / "journal.sqlite3")
    shutil.copyfile(FIXTURES / "journal-format-1.sqlite3", data / "backups/journal-1-2026-01-01.sqlite3")
    (data / "table.toml").write_text(TABLE)
    (data / "hub.lock").touch()
    return data


@pytest.mark.parametrize("way", ["command", "download"])
def test_a_backup_from_mid_game_restores_the_game_and_table_and_holds_no_secret(
    way, hub, battlekeep, tmp_path, started
):
    (hub.data / "table.toml").write_text(TABLE)
    hub.restart()
    hub.red_to_fire()
    game, file = hub.act(type="hit", figures=["blue-gate"])["game"], tmp_path / "saved"
    if way == "command":
        assert battlekeep("backup", file, "--data", hub.data).returncode == 0
    else:
        assert hub.request("GET", "/api/backup")[0] == 401
        status, headers, body = hub.request("GET", "/api/backup", headers={"Authorization": f"Bearer {hub.token}"})
        assert (status, headers["Content-Disposition"].endswith('.backup"')) == (200, True)
        file.write_bytes(body)

    assert battlekeep("restore", file, "--data", tmp_path / "new/card").returncode == 0

    new = started(tmp_path / "new/card")
    assert (new.game(), new.problems(), (new.data / "table.toml").read_text()) == (game, {}, TABLE)
    for secret in ("token", "node-secret", "hub-password"):
        assert (hub.data / secret).read_bytes() not in unpacked(file.read_bytes())


def test_an_older_backup_over_later_games_sets_them_aside_and_raises_no_notice(hub, battlekeep, tmp_path):
    hub.red_to_fire()
    battlekeep("backup", tmp_path / "saved", "--data", hub.data)
    hub.act(type="finish")
    (hub.data / "table.toml").write_text(TABLE)
    hub.restart()
    hub.new_game()
    refused = battlekeep("restore", tmp_path / "saved", "--data", hub.data)
    assert (refused.returncode, "A hub is running" in refused.stderr, hub.game()["id"]) == (1, True, 2)
    hub.stop()
    token, before = hub.token, files_in(hub.data)

    assert "before-restore-1" in battlekeep("restore", tmp_path / "saved", "--data", hub.data).stdout

    aside = files_in(hub.data / "before-restore-1")
    assert all(aside[name] == before[name] for name in ("journal.sqlite3", "table.toml"))
    assert (hub.start().game()["id"], hub.game()["phase"], hub.problems(), hub.token) == (1, "playing", {}, token)


@pytest.mark.slow
def test_backups_taken_while_taps_are_saved_are_all_whole(hub, battlekeep, tmp_path):
    hub.red_to_fire()
    done = threading.Event()

    def play():
        while not done.is_set():
            hub.act(type="pause"), hub.act(type="resume")

    (player := threading.Thread(target=play)).start()
    try:
        made = [battlekeep("backup", tmp_path / f"{n}", "--data", hub.data).returncode for n in range(5)]
    finally:
        done.set()
        player.join()
    assert made == [battlekeep("restore", tmp_path / f"{n}", "--data", tmp_path / "new").returncode for n in range(5)]
    assert made == [0] * 5


def test_a_download_leaves_nothing_behind_and_works_when_the_data_folder_takes_no_file(hub, tmp_path, monkeypatch):
    def games_in_download():
        body = hub.request("GET", "/api/backup", headers={"Authorization": f"Bearer {hub.token}"})[2]
        return restore(io.BytesIO(body), tmp_path / "new").games

    hub.red_to_fire()
    assert (games_in_download(), list(hub.data.glob(".*"))) == (1, [])

    def only_elsewhere(*, dir, real=tempfile.TemporaryFile):
        if dir == hub.data:
            raise OSError(errno.EROFS, "Read-only file system")
        return real(dir=dir)

    monkeypatch.setattr(tempfile, "TemporaryFile", only_elsewhere)
    assert games_in_download() == 1


def test_format_1_restores_whole(battlekeep, tmp_path, started):
    result = battlekeep("restore", FORMAT_1, "--data", tmp_path / "new")
    hub, expected = started(tmp_path / "new"), json.loads((FIXTURES / "journal-format-2.json").read_text("utf-8"))
    assert as_recorded(hub, expected["games"]) == expected["games"]
    assert (list(hub.state()["nodes"]), hub.problems()) == (["castle"], {})
    assert "Add these to table.toml again: strip." in result.stdout


def test_a_journal_of_format_1_is_backed_up_unchanged_and_opens_after_a_restore(old, battlekeep, tmp_path, started):
    before = (old / "journal.sqlite3").read_bytes()
    assert battlekeep("backup", tmp_path / "saved", "--data", old).returncode == 0
    assert (old / "journal.sqlite3").read_bytes() == before
    battlekeep("restore", tmp_path / "saved", "--data", tmp_path / "new")
    expected = json.loads((FIXTURES / "journal-format-1.json").read_text("utf-8"))["games"]
    assert as_recorded(started(tmp_path / "new"), expected) == expected


def test_a_daily_copy_is_restored_and_the_table_file_stays(old, battlekeep, started):
    (old / "journal.sqlite3").write_bytes(b"rubbish")

    result = battlekeep("restore", old / "backups/journal-1-2026-01-01.sqlite3", "--data", old)

    assert (result.returncode, (old / "table.toml").read_text()) == (0, TABLE)
    hub, expected = started(old), json.loads((FIXTURES / "journal-format-1.json").read_text("utf-8"))["games"]
    assert (as_recorded(hub, expected), hub.problems()) == (expected, {})


def test_a_copy_that_the_hub_made_is_restored_but_not_a_journal_in_use(hub, battlekeep, tmp_path):
    hub.red_to_fire()
    hub.act(type="miss")
    assert "lacks its latest moves" in battlekeep("restore", hub.data / "journal.sqlite3", "--data", tmp_path).stderr
    hub.stop()
    (copy,) = until(lambda: list(hub.data.glob("backups/journal-*.sqlite3")))

    assert battlekeep("restore", copy, "--data", tmp_path / "new").returncode == 0
    assert (tmp_path / "new/journal.sqlite3").read_bytes() == copy.read_bytes()


def test_any_cut_and_any_changed_byte_is_refused(tmp_path):
    whole = FORMAT_1.read_bytes()
    for at in [*range(150), *range(150, len(whole) - 350, 97), *range(len(whole) - 350, len(whole))]:
        for bad in (whole[:at], whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]):
            with pytest.raises(BadInput):
                restore(io.BytesIO(bad), tmp_path / "new")
    assert not (tmp_path / "new").exists()


def made_of(path, journal, table=None):
    with path.open("wb+") as file, journal.open("rb") as source:
        backup_format.write(file, source, backup_format.Contents(table, []))


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("missing", "There is no file"),
        ("foreign", "not a Battlekeep backup"),
        ("cut", "cut short"),
        ("oversized", "over 1 GiB"),
        ("swells", "too large"),
        ("newer", "newer Battlekeep"),
        ("newer journal", "newer Battlekeep"),
        ("damaged journal", "damaged journal"),
        ("empty journal", "damaged journal"),
        ("newer table", "cannot read"),
        ("cut daily copy", "cut short"),
        ("daily copy without its end", "damaged journal"),
        ("other database", "damaged journal"),
    ],
)
def test_a_bad_file_is_refused_with_status_2_and_changes_nothing(fault, words, old, battlekeep, tmp_path, monkeypatch):
    file, journal = tmp_path / "bad", shutil.copyfile(FIXTURES / "journal-format-2.sqlite3", tmp_path / "journal")
    match fault:
        case "foreign":
            shutil.make_archive(tmp_path / "other", "zip", old)
            (tmp_path / "other.zip").rename(file)
        case "cut" | "oversized":
            shutil.copyfile(FORMAT_1, file)
            os.truncate(file, 2000 if fault == "cut" else 2 * 1024**3)
        case "swells":
            made_of(file, journal, b"#" * 300_000)
        case "newer":
            with monkeypatch.context() as patch:
                patch.setattr(backup_format, "FORMAT", 2)
                made_of(file, journal)
        case "newer journal":
            with closing(sqlite3.connect(journal)) as db:
                db.execute("PRAGMA user_version = 99")
            made_of(file, journal)
        case "damaged journal" | "empty journal":
            os.truncate(journal, 8192 if fault == "damaged journal" else 0)
            made_of(file, journal)
        case "newer table":
            made_of(file, journal, b"[later]\nkey = 1\n")
        case "cut daily copy" | "daily copy without its end":
            os.truncate(journal.rename(file), file.stat().st_size - (100 if fault == "cut daily copy" else 4096))
        case "other database":
            with closing(sqlite3.connect(file)) as db:
                db.execute("CREATE TABLE recipes (name)")
    before = files_in(old)

    result = battlekeep("restore", file, "--data", old)

    assert (result.returncode, words in result.stderr, result.stderr.count("\n")) == (2, True, 1), result.stderr
    assert files_in(old) == before


@pytest.mark.parametrize("bomb", ["bzip2", "lzma", "zeros", "understated manifest", "many members", "huge value"])
def test_a_file_that_swells_is_refused_in_little_memory(bomb, tmp_path):
    members = {backup_format.MANIFEST: b'{"format": 1}', backup_format.JOURNAL: bytes(20 * 2**20)}
    if bomb == "understated manifest":
        members[backup_format.MANIFEST] = members.pop(backup_format.JOURNAL)
    elif bomb == "many members":
        members |= {f"{n:01000}": b"" for n in range(5000)}
    elif bomb == "huge value":
        journal = shutil.copyfile(FIXTURES / "journal-format-2.sqlite3", tmp_path / "journal")
        with closing(sqlite3.connect(journal)) as db, db:
            db.execute("UPDATE games SET setup = zeroblob(20000000) WHERE id = 1")
        members[backup_format.JOURNAL] = journal.read_bytes()
    method = {"bzip2": zipfile.ZIP_BZIP2, "lzma": zipfile.ZIP_LZMA}.get(bomb, zipfile.ZIP_DEFLATED)
    with zipfile.ZipFile(packed := io.BytesIO(), "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
        archive.getinfo(backup_format.MANIFEST).file_size = 13
        archive.comment = bytes(64)
    body = packed.getvalue()[:-64]
    file = io.BytesIO(body + hashlib.sha256(body).hexdigest().encode())

    tracemalloc.start()
    try:
        with pytest.raises(BadInput, match="Use another backup"):
            restore(file, tmp_path / "new")
        assert tracemalloc.get_traced_memory()[1] < 4 * 2**20
    finally:
        tracemalloc.stop()


@pytest.mark.slow
@pytest.mark.parametrize("killed_in", ["making.schema.verify_open", "making.format._checksum", "os.fsync"])
def test_a_backup_that_is_killed_leaves_nothing(killed_in, old, tmp_path):
    if sys.platform != "linux":
        unavailable("needs Linux")
    (out := tmp_path / "out").mkdir()
    script = f"""
import os, runpy
from battlekeep_hub.backup import making
{killed_in} = lambda *_: os.kill(os.getpid(), 9)
runpy.run_module("battlekeep", run_name="__main__")
"""
    command = [sys.executable, "-c", script, "backup", out / "saved", "--data", old]

    assert subprocess.run(command, env=os.environ | {"TMPDIR": str(out)}).returncode == -9
    assert list(out.iterdir()) == []


def test_a_restore_that_is_interrupted_at_any_step_leaves_the_old_files_or_the_new(old, tmp_path, monkeypatch, started):
    class PowerCut(BaseException):
        pass

    def interrupted_at(step, data):
        steps = itertools.count()

        def or_cut(real):
            def act(*arguments, **more):
                if next(steps) >= step:
                    raise PowerCut
                return real(*arguments, **more)

            return act

        with monkeypatch.context() as patch, FORMAT_1.open("rb") as file:
            for name in ("rename", "rmdir"):
                patch.setattr(Path, name, or_cut(getattr(Path, name)))
            try:
                restore(file, data)
            except PowerCut:
                return True
        return False

    def kept(folder):
        return {name: files_in(folder).get(name) for name in ("journal.sqlite3", "table.toml")}

    interrupted_at(99, shutil.copytree(old, tmp_path / "whole"))
    step = 0
    while interrupted_at(step, data := shutil.copytree(old, tmp_path / f"cut-{step}")):
        if step == 3:
            hub = started(shutil.copytree(data, tmp_path / "started"))
            assert (hub.problems(), kept(hub.data / "before-restore-1")) == ({}, kept(old))
        finish_if_interrupted(data)
        assert kept(data) == kept(tmp_path / "whole" if step else old)
        assert kept(data / "before-restore-1" if step else data) == kept(old)
        step += 1
    assert step > 6


def test_a_backup_that_fails_leaves_the_last_one_as_it_was(old, battlekeep, tmp_path):
    (file := tmp_path / "out/saved").parent.mkdir()
    file.write_bytes(b"the last one")
    os.truncate(old / "journal.sqlite3", 8192)
    result = battlekeep("backup", file, "--data", old)
    assert (result.returncode, "is damaged" in result.stderr) == (1, True)
    assert files_in(file.parent) == {"saved": b"the last one"}


def test_a_backup_is_never_written_over_the_hubs_own_files(old, battlekeep, tmp_path):
    assert battlekeep("backup", old / "journal.sqlite3", "--data", old).returncode == 2
    assert battlekeep("backup", tmp_path / "saved", "--data", tmp_path / "nowhere").returncode == 2


def test_a_mistake_in_the_table_file_does_not_stop_the_games_being_saved(old, battlekeep, tmp_path):
    (old / "table.toml").write_text('url = "s3cret')
    result = battlekeep("backup", tmp_path / "saved", "--data", old)
    assert (result.returncode, "has no table file" in result.stderr) == (0, True)
    assert b"s3cret" not in unpacked((tmp_path / "saved").read_bytes())


def test_a_download_has_the_last_good_table_while_the_hub_runs_on_it(hub, tmp_path):
    for text in (TABLE, f"{TABLE}oops"):
        (hub.data / "table.toml").write_text(text)
        hub.restart()
    body = hub.request("GET", "/api/backup", headers={"Authorization": f"Bearer {hub.token}"})[2]
    restore(io.BytesIO(body), tmp_path / "new")
    assert (tmp_path / "new/table.toml").read_text() == TABLE


def test_webhooks_are_left_out_and_a_folder_keeps_its_own(old, battlekeep, tmp_path):
    (old / "table.toml").write_text(f"{TABLE}[webhooks]\n{WEBHOOK}# {WEBHOOK}")
    table = read_table((old / "table.toml").read_bytes(), "")
    assert "left out: strip" in battlekeep("backup", tmp_path / "saved", "--data", old).stderr
    assert b"s3cret" not in unpacked((tmp_path / "saved").read_bytes())
    assert "again" not in battlekeep("restore", tmp_path / "saved", "--data", old).stdout
    assert read_table((old / "table.toml").read_bytes(), "") == table


@pytest.mark.parametrize(
    "text",
    [
        f"[Webhooks] # lights\n{WEBHOOK}{TABLE}",
        f"webhooks.{WEBHOOK}{TABLE}",
        f'[webhooks.a]\non = "win"\nurl = "http://127.0.0.1/s3cret"\n{TABLE}[webhooks.b]\non = "hit"\nurl = "http://127.0.0.1/s3cret"',
        f"\ufeff{TABLE}[webhooks]\n{WEBHOOK}".replace("\n", "\r\n"),
    ],
)
def test_webhooks_are_found_however_they_are_typed(text):
    table = read_table(text.encode(), "")
    cleaned, names = without_webhooks(text.encode())
    assert (b"s3cret" in cleaned, b"# Ours" in cleaned, names) == (False, True, list(table.webhooks))
    assert read_table(with_webhooks(cleaned, table.webhooks), "") == table


@pytest.mark.slow
def test_a_backup_goes_through_a_pipe(old, tmp_path):
    command = [sys.executable, "-m", "battlekeep"]
    backup = subprocess.run([*command, "backup", "-", "--data", old], capture_output=True, check=True).stdout
    subprocess.run([*command, "restore", "-", "--data", tmp_path / "new"], input=backup, check=True)
    assert (tmp_path / "new/table.toml").read_text() == TABLE
