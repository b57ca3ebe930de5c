"""When a node sends an event, and when it sends it again."""

import contextlib

import pytest

from battlekeep_firmware.delivery.outbox import Outbox
from battlekeep_firmware.delivery.outbox_file import SavedEvent
from battlekeep_firmware.delivery.sender import MAX_IN_FLIGHT, EventSender
from battlekeep_firmware.notices import Notices


def events(*seqs):
    return [SavedEvent("boot", seq, "gate", "hit", "clock", seq / 2) for seq in seqs]


@pytest.fixture
def outbox(tmp_path):
    with contextlib.closing(Outbox(tmp_path, Notices(tmp_path / "notices"))) as opened:
        yield opened


@pytest.fixture
def backlog(outbox):
    sent = []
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


def test_a_hit_does_not_wait_for_the_next_copy_of_an_older_one(outbox):
    sent = []
    sender = EventSender(outbox, lambda event: sent.append(event.seq))
    for seq in range(1, 6):
        outbox.add(events(seq), seq)
        sender.send(seq)
        assert sent[-1] == seq
