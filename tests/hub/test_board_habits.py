"""The usual habits of boards with firmware of their own: a `boot` that repeats, and a counter that wraps."""

import pytest

from support.board import hub_with_board
from support.waiting import until


@pytest.fixture
def hub(tmp_path):
    running = hub_with_board(tmp_path / "data").start()
    running.clock.freeze()
    yield running
    running.close()


class Board:
    """It sends only what a test tells it to, and waits until the hub has dealt with each message."""

    def __init__(self, hub):
        self.hub = hub
        self.connect()

    def connect(self):
        self.node = self.hub.simple_node("pico", heartbeat=False)
        self.node.boot = "4711"
        self.fence = self.hub.simple_node("fence", heartbeat=False)
        self.fence.set("fence")

    def status(self, **fields):
        self.node.publish(f"{self.node.prefix}/status", {"online": True, "boot": "4711"} | fields).wait_for_publish()
        self.node.set("fence", boot="fence", seq=1)

    def send(self, seq, name, kind="hit", **fields):
        self.node.deliver(name, kind, seq=seq, **fields)

    def restart_hub(self, reboot=False):
        self.node.client.disconnect()
        self.hub.stop()
        if reboot:
            self.hub.clock.reboot()
        self.hub.start()
        self.connect()

    def saved(self):
        events = reversed(self.hub.get("/api/sensors")["events"])
        return [(event["input"], event["kind"]) for event in events if event["input"] != "fence"]

    def ago_s(self):
        return self.hub.get("/api/sensors")["events"][0]["ago_s"]

    def next_game(self):
        self.hub.clock.advance(10)
        self.hub.red_to_fire()
        self.hub.clock.advance(10)


@pytest.fixture
def board(hub):
    board = Board(hub)
    board.next_game()
    return board


ALL_SET = dict.fromkeys(["gate", "tower-1", "tower-2"], "set")


def test_an_event_that_differs_from_its_namesake_scores_once_and_the_mistake_is_named(hub, board):
    board.send(1, "gate")
    hub.clock.advance(5)
    for _ in range(2):
        board.send(1, "tower-1")
    board.send(1, "gate")
    board.restart_hub()
    board.send(1, "tower-1")

    assert board.saved() == [("gate", "hit"), ("tower-1", "hit")]
    assert (hub.fallen(), hub.game()["points"]) == ({"blue-gate", "blue-tower-1"}, 3)
    assert "pico uses the same `boot`" in hub.problems()["same-boot"]


@pytest.mark.parametrize("hub_restarts", [False, True])
def test_once_a_reset_is_known_later_events_count_though_they_match(hub, board, hub_restarts):
    for seq, name, kind in [(1, "tower-1", "hit"), (2, "gate", "hit"), (3, "gate", "set")]:
        board.send(seq, name, kind)
    board.next_game()
    board.send(1, "tower-2")
    if hub_restarts:
        board.restart_hub()
    hub.clock.advance(5)
    for _ in range(2):
        board.send(2, "gate")

    assert hub.fallen() == {"blue-tower-2", "blue-gate"}
    assert len(board.saved()) == 5
    assert hub.state()["nodes"]["pico"]["inputs"]["gate"] == "hit"


def test_a_third_run_may_begin_as_the_first_did(hub, board):
    for name in ("gate", "tower-1", "gate"):
        board.next_game()
        board.send(1, name)
        assert hub.fallen() == {f"blue-{name}"}


# The status and the hit before the reset. Then the statuses after it, which come 2 s apart, and the hit.
SIGNS_OF_A_RESET = {
    "the status's seq fell": ({"seq": 1}, {}, [{"seq": 0}] * 2, {}),
    "the status's clock went back": ({"sent_ms": 90_000}, {"sent_ms": 90_000}, [{"sent_ms": 3000}], {"sent_ms": 5000}),
    "the clock lost time, though it reads more": (
        {"sent_ms": 9000, "seq": 1},
        {"sent_ms": 9000},
        [{"sent_ms": 7500, "seq": 1}],
        {"sent_ms": 9500},
    ),
    "the event's clock went back": (None, {"sent_ms": 9000}, [], {"sent_ms": 8000}),
}


@pytest.mark.parametrize("hub_goes", ["on", "restarts", "reboots"])
@pytest.mark.parametrize("sign", SIGNS_OF_A_RESET)
def test_the_same_hit_after_a_reset_scores_once(hub, board, sign, hub_goes):
    status_before, hit_before, statuses_after, hit_after = SIGNS_OF_A_RESET[sign]
    board.send(1, "gate", **hit_before)
    if status_before:
        board.status(inputs=ALL_SET, **status_before)
    board.next_game()
    if hub_goes != "on":
        board.restart_hub(reboot=hub_goes == "reboots")
    for status in statuses_after:
        board.status(inputs=ALL_SET, **status)
        hub.clock.advance(2)
    for _ in range(2):
        board.send(1, "gate", **hit_after)
        hub.clock.advance(1)

    assert (hub.fallen(), hub.game()["points"], hub.game()["questions"]) == ({"blue-gate"}, 4, [])
    assert (len(board.saved()), board.ago_s()) == (2, pytest.approx(2, abs=0.1))
    assert hub.state()["nodes"]["pico"]["inputs"]["gate"] == "hit"
    assert "same-boot" in hub.problems()


def test_a_reset_that_only_a_status_showed_outlasts_a_restart_of_the_hub(hub, board):
    board.send(1, "gate")
    board.next_game()
    for _ in range(2):
        board.status(seq=0)
        hub.clock.advance(2)
    board.restart_hub()

    board.send(1, "gate")

    assert hub.fallen() == {"blue-gate"}


def test_a_clock_that_lost_time_over_a_last_will_has_restarted_though_it_reads_more(hub, board):
    board.status(sent_ms=4000)
    board.send(1, "gate", sent_ms=4000)
    board.status(online=False)
    board.next_game()
    board.status(sent_ms=6000)
    hub.clock.advance(1.5)

    board.send(1, "gate", sent_ms=7500)

    assert (hub.fallen(), board.ago_s()) == ({"blue-gate"}, pytest.approx(0, abs=0.01))


TRUE_COPIES = {
    "with no times": ({}, {}),
    "with a fixed age": ({"age_ms": 3}, {"age_ms": 3}),
    "with a fixed age, and stalled": ({"age_ms": 3, "sent_ms": 5000}, {"age_ms": 3, "sent_ms": 6000}),
    "word for word": ({"age_ms": 3, "sent_ms": 5000}, {"age_ms": 3, "sent_ms": 5000}),
    "with a true age": ({"age_ms": 3, "sent_ms": 5000}, {"age_ms": 20_003, "sent_ms": 25_000}),
    "across a wrap": ({"age_ms": 0, "sent_ms": 2**29 - 1000}, {"age_ms": 0, "sent_ms": 19_000}),
    "after a Pi's reboot": ({"sent_ms": 90_000, "clock": "a"}, {"age_ms": None, "sent_ms": 9000, "clock": "b"}),
    "with only its age changed": ({"age_ms": 3, "sent_ms": 5000}, {"age_ms": 900, "sent_ms": 5000}),
    "with a rough age, and stalled": ({"age_ms": 3, "sent_ms": 5000}, {"age_ms": 900, "sent_ms": 7000}),
    "by another clock": ({"sent_ms": 90_000, "clock": "a"}, {"sent_ms": 9000, "clock": "b"}),
    "from a restarted program": ({"sent_ms": 90_000}, {"age_ms": 19_900, "sent_ms": 300}),
}


@pytest.mark.parametrize("copy", TRUE_COPIES)
def test_a_true_copy_never_counts_again_after_a_last_will_a_new_game_and_a_restart(hub, board, copy):
    first, again = TRUE_COPIES[copy]
    board.send(1, "gate", **first)
    board.status(online=False)
    board.next_game()
    board.send(1, "gate", **again)
    board.restart_hub()
    board.status(seq=1)
    board.send(1, "gate", **again)

    assert (board.saved(), hub.fallen(), hub.game()["questions"]) == ([("gate", "hit")], set(), [])
    assert "same-boot" not in hub.problems()


def assert_counted_once(hub, board):
    assert (len(board.saved()), hub.fallen(), hub.game()["questions"]) == (1, set(), [])
    assert "same-boot" not in hub.problems()


@pytest.mark.parametrize("has_a_clock", [False, True])
def test_a_copy_with_no_age_is_still_one_minutes_and_days_later(hub, board, has_a_clock):
    board.send(1, "gate", **{"sent_ms": 5000} if has_a_clock else {})
    board.next_game()
    sent_ms = 25_000
    for seconds, reboots in [(90, False), (4 * 86_400, False), (60, True)]:
        hub.clock.advance(seconds)
        if reboots:
            board.restart_hub(reboot=True)
        sent_ms += seconds * 1000
        board.status(**{"sent_ms": sent_ms} if has_a_clock else {})
        hub.clock.advance(2)
        sent_ms += 2000
        board.send(1, "gate", **{"sent_ms": sent_ms} if has_a_clock else {})

    assert_counted_once(hub, board)
    assert any("taken for a copy" in mistake["text"] for mistake in hub.get("/api/sensors")["mistakes"])


@pytest.mark.parametrize("seq", [1, 9])
@pytest.mark.parametrize("fields", ["", "seq", "sent_ms", "seq sent_ms", "seq sent_ms clock"])
def test_messages_that_a_client_sends_again_on_reconnecting_are_no_reset(hub, board, fields, seq):
    """paho sends again whatever had no PUBACK, even in a clean session."""

    def status(count, sent_ms):
        known = {"seq": count, "sent_ms": sent_ms, "clock": "a"}
        board.status(**{name: known[name] for name in fields.split()})

    def hit(sent_ms):
        known = {"sent_ms": sent_ms, "clock": "a"}
        board.send(seq, "gate", **{name: known[name] for name in fields.split() if name in known})

    def last_messages():
        for step in (lambda: status(seq - 1, 5000), lambda: hit(6000), lambda: status(seq, 7000), lambda: hit(7000)):
            step()
            yield

    for _ in last_messages():
        hub.clock.advance(0.7)
    board.status(online=False)
    board.next_game()
    list(last_messages())
    status(seq, 27_800)
    hub.clock.advance(2)
    hit(29_800)

    assert_counted_once(hub, board)


def test_a_node_that_has_made_a_new_boot_may_send_an_old_event_by_its_new_clock(hub, board):
    board.send(1, "gate", sent_ms=90_000)
    board.next_game()
    board.status(boot="4712", sent_ms=300, seq=0)

    board.send(1, "gate", sent_ms=300)

    assert_counted_once(hub, board)


@pytest.mark.parametrize(
    ("before", "after", "age_ms"),
    [(2**29 - 500, 500, 0), (2**31 - 500, -(2**31) + 500, 0), (2**30 - 500, 500, 700 - 2**30), (600_000, 500, 0)],
)
def test_a_hit_after_the_counter_fell_back_scores_with_the_right_time(hub, board, before, after, age_ms):
    board.status(inputs=ALL_SET, sent_ms=before)
    hub.clock.advance(1)

    board.send(1, "gate", sent_ms=after, age_ms=age_ms)

    assert (hub.fallen(), board.ago_s()) == ({"blue-gate"}, pytest.approx(0.7 if age_ms else 0, abs=0.01))


def test_a_board_that_sends_no_status_scores(hub, board):
    board.send(1, "gate")
    hub.clock.advance(10)
    until(lambda: not hub.state()["nodes"]["pico"]["online"])
    board.send(2, "tower-1")

    assert hub.fallen() == {"blue-gate", "blue-tower-1"}


def test_a_board_whose_status_has_no_inputs_scores(hub, board):
    for seq, name in enumerate(["gate", "tower-1"], 1):
        board.status()
        board.send(seq, name)
        hub.clock.advance(3)

    assert (hub.fallen(), hub.game()["questions"]) == ({"blue-gate", "blue-tower-1"}, [])
