import pytest

from battlekeep_common.protocol.messages import Event, Status
from battlekeep_hub.nodes.presence import Presence


def beating(until_s, boot="a", clock_rate=1.0):
    node = Presence()
    for second in range(0, until_s + 1, 2):
        node.record_status(Status(True, boot, {"gate": "set"}, sent_ms=(500 + second * clock_rate) * 1000), second)
    return node


def test_a_stall_of_any_length_is_measured():
    node = beating(60)

    assert node.happened_at(Event("a", 1, "gate", "hit", 0, sent_ms=561_000), arrived_at=3_661) == pytest.approx(
        61, abs=0.5
    )


def test_a_slow_crystal_is_not_taken_for_a_stall():
    node = beating(36_000, clock_rate=0.9999)

    event = Event("a", 1, "gate", "hit", 0, sent_ms=(500 + 36_001 * 0.9999) * 1000)
    assert node.happened_at(event, arrived_at=36_001) == pytest.approx(36_001, abs=0.01)


def test_a_rebooted_nodes_small_clock_is_not_taken_for_a_stall():
    node = beating(60)

    assert node.happened_at(Event("b", 1, "gate", "hit", 0, sent_ms=9_000), arrived_at=100) == 100


def test_a_restarted_program_is_measured_against_the_clock_that_it_kept():
    node = Presence()
    node.record_status(Status(True, "a", sent_ms=500_000, clock="kernel"), 0)

    event = Event("b", 1, "gate", "hit", 0, sent_ms=510_000, clock="kernel")
    assert node.happened_at(event, arrived_at=15) == pytest.approx(10, abs=0.01)


def test_a_restart_is_not_a_twin_and_the_old_runs_last_words_change_nothing():
    node = beating(10)
    node.record_status(Status(True, "b", {"gate": "hit"}), 20)

    node.record_status(Status(True, "a", {"gate": "set"}, sent_ms=512_000), 21)
    node.record_status(Status(False, "a"), 22)

    assert (node.levels, node.twin_heard_at, node.settled) == ({"gate": "hit"}, None, True)


def test_a_resent_event_does_not_outdate_a_newer_status():
    node = Presence()
    node.record_status(Status(True, "b", {"gate": "set"}, pending=3, seq=2), 10)

    assert not node.is_latest(Event("b", 1, "gate", "hit"), happened_at=5)
    assert not node.is_latest(Event("a", 9, "gate", "hit"), happened_at=2)
    assert node.is_latest(Event("b", 3, "gate", "hit"), happened_at=11)
    assert not node.settled


def near_a_wrap(highest_ms):
    node = Presence()
    for second in range(0, 62, 2):
        node.record_status(Status(True, "a", sent_ms=highest_ms - 61_000 + second * 1000), second)
    return node


@pytest.mark.parametrize(("highest_ms", "lowest_ms"), [(2**29, 0), (2**30, 0), (2**32, 0), (2**31, -(2**31))])
@pytest.mark.parametrize("stall_s", [0, 40])
def test_a_wrap_is_no_stall_and_hides_none(highest_ms, lowest_ms, stall_s):
    node = near_a_wrap(highest_ms)

    event = Event("a", 1, "gate", "hit", 0, sent_ms=lowest_ms + 500)
    assert node.happened_at(event, arrived_at=61.5 + stall_s) == pytest.approx(61.5, abs=0.02)
    assert node.clock_ms(110) == pytest.approx(lowest_ms + 49_000, abs=20)


def test_an_event_from_before_a_wrap_may_come_after_it():
    node = near_a_wrap(2**30)
    node.record_status(Status(True, "a", sent_ms=1000), 62)

    assert node.happened_at(Event("a", 1, "gate", "hit", 0, sent_ms=2**30 - 500), 63) == pytest.approx(60.5, abs=0.02)
    assert not node.clock_has_restarted(Status(True, "a", sent_ms=3000), 64)


def test_a_restarted_counter_is_measured_afresh():
    node = beating(60)
    node.record_status(Status(True, "a", sent_ms=555_000), 62)

    assert node.clock_ms(63) == pytest.approx(556_000, abs=1)
    assert node.happened_at(Event("a", 1, "gate", "hit", 0, sent_ms=556_000), 73) == pytest.approx(63, abs=0.01)


def test_an_event_that_waited_out_an_outage_word_for_word_keeps_its_time():
    node = beating(60)
    node.record_status(Status(True, "a", sent_ms=700_000), 200)

    assert node.happened_at(Event("a", 1, "gate", "hit", 0, sent_ms=570_000), 201) == pytest.approx(70, abs=0.02)
