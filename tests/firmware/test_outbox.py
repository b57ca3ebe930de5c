import os
import shutil
import tempfile
import tracemalloc
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from battlekeep_common.system.errors import CannotRun
from battlekeep_firmware.delivery import outbox as outbox_module
from battlekeep_firmware.delivery.backlog import Backlog, SavedEvent
from battlekeep_firmware.delivery.outbox import Outbox
from battlekeep_firmware.delivery.outbox_format import HEADING, encode_lines, read_outbox
from battlekeep_firmware.delivery.sender import MAX_IN_FLIGHT, EventSender
from battlekeep_firmware.notices import Notices

FIXTURE = Path(__file__).parents[1] / "fixtures" / "outbox-format-1"


def events(*seqs):
    return [SavedEvent("boot", seq, "gate", "hit", "clock", seq / 2) for seq in seqs]


def open_outbox(path):
    return Outbox(path.parent, Notices(path.with_name("notices")))


def notices(path):
    return list(Notices(path.with_name("notices")).waiting.values())


def skip_syncs(patch):
    patch.setattr(os, "fsync", lambda _: None)
    patch.setattr(outbox_module, "_sync", lambda _: None)


def seqs(outbox):
    return [seq for _, seq in outbox.events]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "outbox"


def test_an_outbox_of_format_1_opens_whole(path):
    shutil.copy(FIXTURE, path)
    outbox = open_outbox(path)
    assert outbox.problems() == notices(path) == []
    assert [(e.boot, e.seq, e.input, e.kind, e.clock[:8], e.edge_at) for e in outbox.events.values()] == [
        ("9f2c41", 2, "gate", "hit", "5d0e7c1a", 95.5),
        ("9f2c41", 3, "gate", "set", "5d0e7c1a", 120.25),
        ("07be55", 1, "blue-walker-1", "hit", "b7a9d402", 12.0),
    ]


def test_an_event_costs_one_sync_and_an_acknowledgement_none(path, monkeypatch):
    outbox, syncs = open_outbox(path), []
    monkeypatch.setattr(outbox_module, "_sync", lambda handle: syncs.append(list(read_outbox(path).events)))
    monkeypatch.setattr(os, "fsync", syncs.append)
    outbox.add(events(1), 0)
    outbox.acknowledge(("boot", 1), 0)
    outbox.tidy(outbox.due_at)
    assert (syncs, read_outbox(path).events) == ([[("boot", 1)]], {})


def test_a_power_cut_at_any_byte_keeps_every_whole_event_and_is_no_damage(path, monkeypatch):
    skip_syncs(monkeypatch)
    lines = [encode_lines([event]) for event in events(1, 2)]
    for cut in range(len(lines[1]) - 1):
        path.write_bytes(HEADING + lines[0] + lines[1][:cut] + b"\0" * (cut % 2))
        path.with_name("outbox-tally").unlink(missing_ok=True)
        outbox = open_outbox(path)
        outbox.add(events(3), 0)
        outbox.close()
        assert (list(read_outbox(path).events), notices(path)) == ([("boot", 1), ("boot", 3)], [])


def test_a_damaged_outbox_is_set_aside_and_its_sound_events_are_kept(path):
    damaged = HEADING + encode_lines(events(1, 2, 3)).replace(b'"seq":2', b'"seq":7')
    path.write_bytes(damaged)
    outbox = open_outbox(path)
    assert seqs(outbox) == [1, 3]
    assert "some may be lost" in notices(path)[0]
    assert path.with_name("outbox.damaged-1").read_bytes() == damaged
    assert read_outbox(path) == (outbox.events, False)


@given(st.binary(max_size=300), st.integers(0, 400))
def test_no_bytes_stop_an_outbox_from_opening_or_invent_an_event(junk, where):
    whole = HEADING + encode_lines(events(1, 2, 3))
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        skip_syncs(patch)
        path = Path(folder, "outbox")
        path.write_bytes(whole[:where] + b"?" + junk + whole[where:])
        outbox = open_outbox(path)
        outbox.close()
        told = notices(path)
    assert set(outbox.events.values()) <= set(events(1, 2, 3))
    assert len(outbox.events) == 3 or (len(outbox.events) == 2 and told) or where == len(whole) - 1


def test_a_newer_format_is_refused_untouched(path):
    path.write_bytes(newer := b"battlekeep outbox 2\nwho knows\n")
    with pytest.raises(CannotRun, match="newer Battlekeep"):
        open_outbox(path)
    assert (path.read_bytes(), os.listdir(path.parent)) == (newer, ["outbox"])


def test_the_file_does_not_grow_with_what_was_delivered(path, monkeypatch):
    monkeypatch.setattr(outbox_module, "COMPACT_AFTER_LINES", 20)
    outbox = open_outbox(path)
    outbox.add(events(1), 0)
    for seq in range(2, 200):
        outbox.add(events(seq), 0)
        outbox.acknowledge(("boot", seq), 0)
        outbox.tidy(0)
    assert len(path.read_bytes().splitlines()) < 30
    assert list(read_outbox(path).events) == [("boot", 1)]


def test_a_backlog_has_a_limit_and_says_when_it_is_reached(path, monkeypatch):
    monkeypatch.setattr(outbox_module, "MAX_EVENTS", 3)
    outbox = open_outbox(path)
    outbox.add(events(1, 2, 3, 4, 5), 0)
    outbox.close()
    assert "the oldest were given up" in notices(path)[0]
    assert seqs(outbox) == seqs(open_outbox(path)) == [3, 4, 5]


@pytest.fixture
def backlog(path):
    outbox, sent = open_outbox(path), []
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


def test_a_silent_hub_is_asked_less_and_less_often_and_gets_all_when_it_is_back(backlog):
    sender, sent = backlog
    times = [0]
    for _ in range(6):
        sender.send(times[-1])
        times.append(sender.due_at)
    assert times == [0, 0.25, 0.75, 1.75, 3.75, 5.75, 7.75]
    assert sent == [*range(1, MAX_IN_FLIGHT + 1), *[1, 2] * 5]
    del sent[:-2]
    for seq in sent:  # It grows meanwhile, though no time passes.
        sender.acknowledge(("boot", seq), 5.75)
        sender.send(5.75)
    assert sorted(sent) == list(range(1, 10_001))


def test_one_lost_event_is_sent_again_though_the_others_keep_being_answered(backlog):
    sender, sent = backlog
    for seq in range(2, 150):
        sender.send(now := seq * 0.02)
        sender.acknowledge(("boot", seq), now)
    assert (sent.count(1), len(sent) - len(set(sent))) == (2, 1)


@pytest.mark.parametrize("each_s", [0.02, 0.1, 0.3, 0.7, 1.5])
def test_copies_do_not_swamp_a_slow_hub(backlog, each_s):
    """The hub takes as long over a copy as over a new event."""
    sender, queue = backlog
    sender.send(0)
    answered, longest = [], 0
    for turn in range(1, 601):
        while sender.due_at < turn * each_s:
            sender.send(sender.due_at)
        answered.append(queue.pop(0))
        sender.acknowledge(("boot", answered[-1]), turn * each_s)
        sender.send(turn * each_s)
        longest = max(longest, len(queue))
    assert longest <= 3 * MAX_IN_FLIGHT
    assert len(set(answered)) >= 0.8 * len(answered)


def test_a_hit_does_not_wait_for_the_next_copy_of_an_older_one(path):
    outbox, sent = open_outbox(path), []
    sender = EventSender(outbox, lambda event: sent.append(event.seq))
    for seq in range(1, 6):
        outbox.add(events(seq), seq)
        sender.send(seq)
        assert sent[-1] == seq


@given(st.lists(st.tuples(st.booleans(), st.sampled_from("ab"), st.integers(250, 262)), max_size=60))
def test_a_backlog_holds_what_a_dict_would(steps):
    backlog, model = Backlog(), {}
    for at, (adding, boot, seq) in enumerate(steps):
        if adding:
            backlog[boot, seq] = model[boot, seq] = SavedEvent(boot, seq, f"input-{at % 3}", "hit", "clock", at / 7)
        else:
            assert backlog.pop((boot, seq), None) == model.pop((boot, seq), None)
        assert (dict(backlog), len(backlog), backlog.newest()) == (model, len(model), [None, *backlog][-1])


def test_an_outbox_opens_with_little_memory_for_each_event(path):
    path.write_bytes(HEADING + encode_lines(events(*range(1, 10_001))))
    tracemalloc.start()
    try:
        outbox = open_outbox(path)
        assert tracemalloc.get_traced_memory()[1] < 800_000
    finally:
        tracemalloc.stop()
    assert len(outbox.events) == len(read_outbox(path).events) == 10_000
