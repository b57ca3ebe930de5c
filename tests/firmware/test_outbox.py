import os
import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from battlekeep_common.system.errors import CannotRun
from battlekeep_firmware.delivery import outbox as outbox_module
from battlekeep_firmware.delivery.link import MAX_IN_FLIGHT, EventSender
from battlekeep_firmware.delivery.outbox import HEADING, Outbox, SavedEvent, encode_lines, read_outbox

FIXTURE = Path(__file__).parents[1] / "fixtures" / "outbox-format-1"


def events(*seqs):
    return [SavedEvent("boot", seq, "gate", "hit", "clock", seq / 2) for seq in seqs]


def seqs(outbox):
    return [seq for _, seq in outbox.events]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "outbox"


def test_an_outbox_of_format_1_opens_whole(path):
    shutil.copy(FIXTURE, path)
    outbox = Outbox(path)
    assert outbox.problems() == []
    assert [(e.boot, e.seq, e.input, e.kind, e.clock[:8], e.edge_at) for e in outbox.events.values()] == [
        ("9f2c41", 2, "gate", "hit", "5d0e7c1a", 95.5),
        ("9f2c41", 3, "gate", "set", "5d0e7c1a", 120.25),
        ("07be55", 1, "blue-walker-1", "hit", "b7a9d402", 12.0),
    ]


def test_an_event_costs_one_sync_and_an_acknowledgement_none(path, monkeypatch):
    outbox, syncs = Outbox(path), []
    monkeypatch.setattr(outbox_module, "_sync", lambda handle: syncs.append(list(read_outbox(path).events)))
    monkeypatch.setattr(os, "fsync", syncs.append)
    outbox.add(events(1), 0)
    outbox.acknowledge(("boot", 1), 0)
    outbox.tidy(outbox.due_at)
    assert (syncs, read_outbox(path).events) == ([[("boot", 1)]], {})


def test_a_power_cut_at_any_byte_keeps_every_whole_event_and_is_no_damage(path):
    lines = [encode_lines([event]) for event in events(1, 2)]
    for cut in range(len(lines[1]) - 1):
        path.write_bytes(HEADING + lines[0] + lines[1][:cut] + b"\0" * (cut % 2))
        outbox = Outbox(path)
        outbox.add(events(3), 0)
        outbox.close()
        assert (list(read_outbox(path).events), outbox.problems()) == ([("boot", 1), ("boot", 3)], [])


def test_a_damaged_outbox_is_set_aside_and_its_sound_events_are_kept(path):
    damaged = HEADING + encode_lines(events(1, 2, 3)).replace(b'"seq":2', b'"seq":7')
    path.write_bytes(damaged)
    outbox = Outbox(path)
    assert seqs(outbox) == [1, 3]
    assert "outbox.damaged-1" in outbox.problems()[0]
    assert path.with_name("outbox.damaged-1").read_bytes() == damaged
    assert read_outbox(path) == (outbox.events, False)


@given(st.binary(max_size=300), st.integers(0, 400))
def test_no_bytes_stop_an_outbox_from_opening_or_invent_an_event(junk, where):
    whole = HEADING + encode_lines(events(1, 2, 3))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "outbox")
        path.write_bytes(whole[:where] + b"?" + junk + whole[where:])
        outbox = Outbox(path)
        outbox.close()
    assert set(outbox.events.values()) <= set(events(1, 2, 3))
    assert len(outbox.events) == 3 or (len(outbox.events) == 2 and outbox.problems()) or where == len(whole) - 1


def test_a_newer_format_is_refused_untouched(path):
    path.write_bytes(newer := b"battlekeep outbox 2\nwho knows\n")
    with pytest.raises(CannotRun, match="newer Battlekeep"):
        Outbox(path)
    assert (path.read_bytes(), os.listdir(path.parent)) == (newer, ["outbox"])


def test_the_file_does_not_grow_with_what_was_delivered(path, monkeypatch):
    monkeypatch.setattr(outbox_module, "COMPACT_AFTER_LINES", 20)
    outbox = Outbox(path)
    outbox.add(events(1), 0)
    for seq in range(2, 200):
        outbox.add(events(seq), 0)
        outbox.acknowledge(("boot", seq), 0)
        outbox.tidy(0)
    assert len(path.read_bytes().splitlines()) < 30
    assert list(read_outbox(path).events) == [("boot", 1)]


def test_a_backlog_has_a_limit_and_says_when_it_is_reached(path, monkeypatch):
    monkeypatch.setattr(outbox_module, "MAX_EVENTS", 3)
    outbox = Outbox(path)
    outbox.add(events(1, 2, 3, 4, 5), 0)
    outbox.close()
    assert "the oldest were given up" in outbox.problems()[0]
    assert seqs(outbox) == seqs(Outbox(path)) == [3, 4, 5]


@pytest.fixture
def backlog(path):
    outbox, sent = Outbox(path), []
    outbox.add(events(*range(1, 10_001)), 0)
    return EventSender(outbox, lambda event: sent.append(event.seq)), sent


def test_a_backlog_goes_out_in_order_once_each_and_a_window_at_a_time(backlog):
    sender, sent = backlog
    for seq in range(1, 10_001):
        # A hub on a slow SD card: 20 ms a commit.
        sender.send(now := seq * 0.02)
        assert len(sent) == min(seq - 1 + MAX_IN_FLIGHT, 10_000)
        sender.acknowledge(("boot", seq), now)
    assert sent == list(range(1, 10_001))


def test_a_silent_hub_is_asked_less_and_less_often(backlog):
    sender, sent = backlog
    times = [0]
    for _ in range(6):
        sender.send(times[-1])
        times.append(sender.due_at)
    assert times == [0, 0.25, 0.75, 1.75, 3.75, 5.75, 7.75]
    assert sent == list(range(1, MAX_IN_FLIGHT + 1)) * 6


def test_one_lost_event_is_sent_again_though_the_others_keep_being_answered(backlog):
    sender, sent = backlog
    for seq in range(2, 150):
        sender.send(now := seq * 0.02)
        sender.acknowledge(("boot", seq), now)
    assert sent.count(1) == 2
