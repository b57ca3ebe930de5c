"""Only the release of a fresh press of 3 to 10 s counts. Times are seconds, on the hub's clock and the node's alike."""

import pytest

from battlekeep_common.protocol.messages import Event, Status
from battlekeep_hub.power.button import PROVEN_AFTER_S, PowerButton


class Wire:
    def __init__(self, timed=True):
        self.button, self.timed, self.seq, self.boot = PowerButton("power"), timed, 0, "a"

    def event(self, kind, at, arrives=None, name="power", is_latest=True, ageless=False):
        self.seq += 1
        times = {"sent_ms": at * 1000} if self.timed else {}
        event = Event(self.boot, self.seq, name, kind, None if ageless else 0, **times)
        arrives = arrives or at
        self.button.on_event(event, None if ageless else at if self.timed else arrives, is_latest, arrives)
        return self.button.take_long_press()

    def status(self, level, at, arrives=None):
        fields = {"sent_ms": at * 1000, "seq": self.seq} if self.timed else {}
        self.button.on_status(
            Status(True, self.boot, {"power": level} if level else {}, **fields), level, arrives or at
        )
        return self.button.take_long_press()

    def rested(self):
        self.status("set", -PROVEN_AFTER_S)
        self.status("set", 1)
        return self


@pytest.fixture
def wire():
    return Wire().rested()


def test_it_counts_at_its_release_and_once(wire):
    assert not any([wire.event("hit", 10), wire.status("hit", 12), wire.status("hit", 14)])
    assert [wire.event("set", 15), wire.status("set", 16)] == [True, False]


def test_a_press_that_was_too_short_can_be_tried_again_at_once(wire):
    assert not any([wire.event("hit", 10), wire.event("set", 12), wire.event("hit", 13)])
    assert wire.event("set", 17)


@pytest.mark.parametrize(("seconds", "counts"), [(0.2, False), (2.9, False), (3.1, True), (9.9, True), (10.1, False)])
def test_the_release_shows_how_long_it_was_held(wire, seconds, counts):
    wire.event("hit", 10)
    wire.status("set", 10 + seconds)
    assert wire.event("set", 10 + seconds) == counts


@pytest.mark.parametrize("timed", [True, False])
@pytest.mark.parametrize("sends_status", [True, False])
@pytest.mark.parametrize("pressed_s", [0.2, 4, 20])
def test_a_button_that_is_wired_backwards_never_counts(timed, sends_status, pressed_s):
    wire, counted = Wire(timed), []
    for at in range(2, 200, int(pressed_s) + 5):
        if sends_status:
            counted += [wire.status("hit", at - 1.5), wire.status("hit", at - 1)]
        counted += [wire.event("set", at), wire.event("hit", at + pressed_s)]
    assert not any(counted)


def test_a_backwards_button_that_is_connected_while_the_table_is_on_never_counts(wire):
    assert not any([wire.event("hit", 10), *(wire.status("hit", at) for at in range(11, 100, 2))])
    assert not any(wire.event(kind, at + after) for at in (100, 105, 110) for kind, after in (("set", 0), ("hit", 1)))


def test_a_backwards_button_that_is_held_while_the_hub_starts_never_counts():
    wire = Wire()
    assert not any([wire.status("set", 1), wire.event("hit", 5), wire.status("hit", 9), wire.event("set", 10)])


def test_a_button_that_was_stuck_counts_once_it_has_rested():
    wire = Wire()
    assert not any([wire.status("hit", 1), wire.event("set", 17), wire.status("set", 18)])
    wire.event("hit", 18 + PROVEN_AFTER_S)
    assert wire.event("set", 22 + PROVEN_AFTER_S)


@pytest.mark.parametrize("how", [{"arrives": 13}, {"ageless": True}, {"is_latest": False}])
def test_a_stale_ageless_or_repeated_press_never_counts(wire, how):
    assert not any([wire.event("hit", 10, **how), wire.status("hit", 14), wire.event("set", 15)])


def test_a_stale_release_does_not_arm_it():
    wire = Wire()
    assert not any([wire.event("set", 1, arrives=10), wire.event("hit", 35), wire.event("set", 39)])


@pytest.mark.parametrize("timed", [True, False])
def test_a_short_press_does_not_count_when_the_link_holds_up_its_release(timed):
    wire = Wire(timed).rested()
    wire.event("hit", 10)
    assert not any([wire.status("hit", 10.5, arrives=15), wire.event("set", 11, arrives=15.01)])


def test_two_short_presses_do_not_count_while_the_events_between_them_are_missing(wire):
    wire.event("hit", 10)
    wire.seq += 2
    assert not any([wire.status("hit", 13.5), wire.event("set", 14)])


def test_another_inputs_events_do_not_spoil_a_press(wire):
    wire.event("hit", 10)
    wire.event("hit", 11, name="gate")
    assert wire.event("set", 13)


def test_a_fault_ends_a_press(wire):
    assert not any([wire.event("hit", 10), wire.status("fault", 11), wire.event("set", 14)])


def test_a_long_stall_ends_a_press(wire):
    assert not any([wire.event("hit", 10), wire.event("set", 14, arrives=30)])


def test_a_nodes_restart_ends_a_press(wire):
    wire.event("hit", 10)
    wire.boot = "b"
    assert not wire.event("set", 14)


@pytest.mark.parametrize("statuses", [(), (9.5, 11.5)], ids=["no status", "statuses"])
@pytest.mark.parametrize(("seconds", "counts"), [(2.9, False), (3.1, True)])
def test_the_release_counts_from_a_node_that_gives_no_times(statuses, seconds, counts):
    wire = Wire(timed=False)
    wire.event("set", -PROVEN_AFTER_S)
    for at in statuses[:1]:
        wire.status("set", at)
    wire.event("hit", 10)
    for at in statuses[1:]:
        wire.status("hit", at)
    assert wire.event("set", 10 + seconds) == counts


@pytest.mark.parametrize("statuses", [(), (11, 13)], ids=["the link stalled", "it was sent again"])
def test_a_late_release_with_no_time_does_not_make_a_press_long(statuses):
    wire = Wire(timed=False).rested()
    assert not any([wire.status("set", 9), wire.event("hit", 10), *(wire.status("set", at) for at in statuses)])
    assert not wire.event("set", 10.2, arrives=13.2)


def test_a_status_with_no_levels_leaves_the_last_event_standing():
    wire = Wire()
    assert not any([wire.event("set", 7), wire.status(None, 8), wire.event("hit", 40), wire.status(None, 41)])
    assert wire.event("set", 44)


def test_a_last_will_ends_a_press(wire):
    wire.event("hit", 10)
    wire.button.on_status(Status(False, wire.boot), None, 11)
    assert not wire.event("set", 14)
