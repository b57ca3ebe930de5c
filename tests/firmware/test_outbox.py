"""A kill, a power cut or a full disk loses no event. After damage, nothing is lost or a notice says so."""

import contextlib
import os
import random
import shutil
import sqlite3
import zlib
from pathlib import Path

import pytest

from battlekeep_common.system.errors import CannotRun
from battlekeep_firmware.delivery import outbox as outbox_module
from battlekeep_firmware.delivery import outbox_file
from battlekeep_firmware.delivery.outbox import Outbox
from battlekeep_firmware.delivery.outbox_file import SavedEvent, read_outbox
from battlekeep_firmware.folder import NOTICES, OUTBOX, OUTBOX_WITNESS
from battlekeep_firmware.notices import Notices

FIXTURES = Path(__file__).parents[1] / "fixtures"
FORMAT_1 = (FIXTURES / "outbox-format-1").read_bytes()
FIRST_CLOCK, SECOND_CLOCK = "5d0e7c1a-31f4-4a0b-9a57-0c6f2f6b8e11", "b7a9d402-6c3e-4f58-8d21-7e4a1c9f0a33"
IN_THE_FIXTURES = [
    SavedEvent("9f2c41", 2, "gate", "hit", FIRST_CLOCK, 95.5),
    SavedEvent("9f2c41", 3, "gate", "set", FIRST_CLOCK, 120.25),
    SavedEvent("07be55", 1, "blue-walker-1", "hit", SECOND_CLOCK, 12.0),
]
WAL = f"{OUTBOX}-wal"


def events(*seqs):
    return [SavedEvent("boot", seq, "gate", "hit", "clock", seq / 2) for seq in seqs]


def open_outbox(folder):
    return Outbox(folder, Notices(folder / NOTICES))


def start_on(folder, files=None):
    """Start and stop on the folder, or on just these files in it. Returns the events that wait, and the notices."""
    if files is not None:
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        for name, data in files.items():
            if data is not None:
                (folder / name).write_bytes(data)
    with contextlib.closing(open_outbox(folder)) as outbox:
        assert outbox.problems() == []
    assert read_outbox(folder) == (list(outbox.events.values()), False)
    return list(outbox.events.values()), list(Notices(folder / NOTICES).waiting.values())


def files_in(folder):
    """What a kill would leave just now."""
    return {file.name: file.read_bytes() for file in folder.iterdir() if file.is_file()}


def zeroed(data, start, length):
    return data[:start] + bytes(len(data[start : start + length])) + data[start + length :]


def checksummed(text):
    return b"%08x %b\n" % (zlib.crc32(text), text)


@pytest.fixture
def outbox(tmp_path):
    with contextlib.closing(open_outbox(tmp_path)) as opened:
        yield opened


@contextlib.contextmanager
def full_disk():
    resource = pytest.importorskip("resource")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def test_an_outbox_of_format_2_opens_whole(tmp_path):
    assert start_on(tmp_path, {OUTBOX: (FIXTURES / "outbox-format-2").read_bytes()}) == (IN_THE_FIXTURES, [])


def test_an_outbox_of_format_1_is_imported_whole_and_once(tmp_path):
    tally = checksummed(b'{"type":"tally","waiting":3,"newest":["07be55",1]}').ljust(256, b"\n")
    assert start_on(tmp_path, {"outbox": FORMAT_1, "outbox-tally": tally}) == (IN_THE_FIXTURES, [])
    assert files_in(tmp_path).keys() == {OUTBOX, OUTBOX_WITNESS}
    with contextlib.closing(open_outbox(tmp_path)) as outbox:
        outbox.acknowledge(("9f2c41", 2), 0)
    assert start_on(tmp_path) == (IN_THE_FIXTURES[1:], [])


def test_a_power_cut_during_the_import_loses_and_doubles_nothing(tmp_path):
    assert start_on(tmp_path, {"outbox": FORMAT_1, OUTBOX: b""}) == (IN_THE_FIXTURES, [])
    assert start_on(tmp_path, files_in(tmp_path) | {"outbox": FORMAT_1}) == (IN_THE_FIXTURES, [])


@pytest.mark.parametrize("torn", [b'0badc0de {"type":"ev', bytes(100)])
def test_a_torn_last_line_of_format_1_is_no_damage(tmp_path, torn):
    assert start_on(tmp_path, {"outbox": FORMAT_1 + torn}) == (IN_THE_FIXTURES, [])


@pytest.mark.parametrize(
    ("old", "kept"),
    [(FORMAT_1.replace(b'"seq":3', b'"seq":7'), [0, 2]), (FORMAT_1[:-60], [0, 1]), (b"", []), (None, [])],
    ids=["changed", "cut", "emptied", "deleted"],
)
def test_a_damaged_outbox_of_format_1_gives_its_sound_events_and_a_notice(tmp_path, old, kept):
    tally = checksummed(b'{"type":"tally","waiting":3,"newest":["07be55",1]}')
    found, (notice,) = start_on(tmp_path, {"outbox": old, "outbox-tally": tally})
    assert (found, "some may be lost" in notice) == ([IN_THE_FIXTURES[n] for n in kept], True)
    assert files_in(tmp_path).get("outbox.damaged-1") == old


def test_a_newer_format_is_refused_untouched(tmp_path):
    with contextlib.closing(sqlite3.connect(tmp_path / OUTBOX)) as db:
        db.execute("PRAGMA user_version = 3")
    before = files_in(tmp_path)
    with pytest.raises(CannotRun, match="newer Battlekeep"):
        open_outbox(tmp_path)
    assert files_in(tmp_path) == before


def test_each_commit_is_synced(outbox):
    assert outbox._file._db.execute("PRAGMA synchronous").fetchone() == (2,)


def test_a_power_cut_loses_no_saved_event_and_raises_no_notice(tmp_path, outbox):
    """The disk has any part of the commit that was being written, and any earlier witness."""
    chance, witnesses = random.Random(1), [None, b"", bytes(20)]
    for seq in range(1, 13):
        before, waited = files_in(tmp_path), list(outbox.events.values())
        witnesses.append(before[OUTBOX_WITNESS])
        if seq % 3:
            outbox.add(events(seq), 0)
        else:
            outbox.acknowledge(next(iter(outbox.events)), 0)
            outbox.save(0)
        after, synced = files_in(tmp_path), len(before[WAL])
        at = chance.randrange(synced, len(after[WAL]))
        for wal in (after[WAL][:at], zeroed(after[WAL], at, 512), after[WAL]):
            found, notices = start_on(tmp_path / "cut", after | {WAL: wal, OUTBOX_WITNESS: chance.choice(witnesses)})
            assert (found in (waited, list(outbox.events.values())), notices) == (True, [])


DAMAGE = {
    "cut": lambda data, older, at: data[:at],
    "end zeroed": lambda data, older, at: zeroed(data, at, len(data)),
    "page zeroed": lambda data, older, at: zeroed(data, at // 4096 * 4096, 4096),
    "all zeroed": lambda data, older, at: bytes(len(data)),
    "emptied": lambda data, older, at: b"",
    "deleted": lambda data, older, at: None,
    "older copy": lambda data, older, at: older,
}


@pytest.mark.parametrize("killed", [False, True])
@pytest.mark.parametrize("how", DAMAGE)
def test_after_damage_nothing_is_lost_or_a_notice_says_so(tmp_path, how, killed):
    chance, folder = random.Random(how), tmp_path / "node"
    older = files = {}
    for first in (1, 151):
        older = files
        with contextlib.closing(open_outbox(folder)) as outbox:
            for seq in range(first, first + 150, 50):
                outbox.add(events(*range(seq, seq + 50)), 0)
            files = files_in(folder)
        files = files if killed else files_in(folder)
    for name in [*files] * 3:
        damaged = DAMAGE[how](files[name], older[name], chance.randrange(len(files[name])))
        found, notices = start_on(folder, files | {name: damaged})
        assert found == events(*range(1, 301)) or "some may be lost" in notices[0], name
        assert name in (OUTBOX, WAL) or notices == [], name
        assert start_on(folder) == (found, notices)


def test_losing_an_outbox_in_which_nothing_waits_raises_no_notice(tmp_path, outbox):
    outbox.add(events(1), 0)
    outbox.acknowledge(("boot", 1), 0)
    outbox.close()
    (tmp_path / OUTBOX).unlink()
    assert start_on(tmp_path) == ([], [])


def test_an_outbox_that_is_deleted_while_the_node_runs_is_not_lost_in_silence(tmp_path, outbox):
    (tmp_path / OUTBOX).unlink()
    outbox.add(events(1), 0)
    found, notices = start_on(tmp_path / "next", files_in(tmp_path))
    assert found == events(1) or "some may be lost" in notices[0]


def test_what_happens_on_a_full_disk_is_saved_once_there_is_room(tmp_path, outbox):
    outbox.add(events(1, 2), 0)
    with full_disk():
        outbox.add(events(3), 0)
        outbox.acknowledge(("boot", 1), 0)
        outbox.save(outbox.due_at)
    assert ("Hits cannot be saved" in outbox.problems()[0], outbox.is_safe) == (True, False)
    outbox.save(outbox.due_at)
    assert (outbox.problems(), outbox.is_safe) == ([], True)
    assert start_on(tmp_path / "next", files_in(tmp_path)) == (events(2, 3), [])


@pytest.mark.parametrize(("name", "fixture"), [("outbox", "outbox-format-1"), (OUTBOX, "outbox-format-2")])
def test_a_node_that_starts_on_a_full_disk_has_its_backlog_and_keeps_it(tmp_path, name, fixture):
    shutil.copy(FIXTURES / fixture, tmp_path / name)
    with full_disk():
        outbox = open_outbox(tmp_path)
        outbox.close()
    assert (list(outbox.events.values()), len(outbox.problems())) == (IN_THE_FIXTURES, 1)
    assert start_on(tmp_path) == (IN_THE_FIXTURES, [])


def test_damage_on_a_full_disk_is_set_aside_once_and_still_told_after_a_power_cut(tmp_path, outbox):
    outbox.add(events(1), 0)
    outbox.close()
    os.truncate(tmp_path / OUTBOX, 5000)
    with full_disk():
        again = open_outbox(tmp_path)
        again.save(again.due_at)
        again.close()
    assert [path.name for path in tmp_path.glob("*.damaged-?")] == [f"{OUTBOX}.damaged-1"]
    assert "some may be lost" in start_on(tmp_path)[1][0]


def test_the_file_does_not_grow_with_what_was_delivered(tmp_path, outbox, monkeypatch):
    monkeypatch.setattr(outbox_file, "ROWS_KEPT", 5)
    outbox.add(events(*range(1, 101)), 0)
    for seq in range(2, 101):
        outbox.acknowledge(("boot", seq), 0)
    outbox.close()
    with contextlib.closing(sqlite3.connect(tmp_path / OUTBOX)) as db:
        assert [seq for (seq,) in db.execute("SELECT seq FROM events ORDER BY id")] == [1, 96, 97, 98, 99, 100]
    assert start_on(tmp_path) == (events(1), [])


def test_a_backlog_has_a_limit_and_says_when_it_is_reached(tmp_path, outbox, monkeypatch):
    monkeypatch.setattr(outbox_module, "MAX_EVENTS", 3)
    outbox.add(events(1, 2, 3, 4, 5), 0)
    outbox.close()
    found, (notice,) = start_on(tmp_path)
    assert (found, "the oldest were given up" in notice) == (events(3, 4, 5), True)


def test_notices_that_an_earlier_release_saved_are_kept(tmp_path):
    (tmp_path / NOTICES).write_bytes(checksummed(b'3 {"4be1":"Some hits may be lost."}'))
    assert Notices(tmp_path / NOTICES).waiting == {"4be1": "Some hits may be lost."}
