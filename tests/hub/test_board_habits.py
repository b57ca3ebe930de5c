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


def test_an_event_with_a_used_seq_but_another_input_scores_once(hub, board):
    board.send(1, "gate")
    hub.clock.advance(5)
    for _ in range(2):
        board.send(1, "tower-1")
    board.send(1, "gate")
    board.restart_hub()
    board.send(1, "tower-1")

    assert board.saved() == [("gate", "hit"), ("tower-1", "hit")]
    assert (hub.fallen(), hub.game()["points"]) == ({"blue-gate", "blue-tower-1"}, 3)


@pytest.mark.parametrize("hub_goes", ["on", "restarts", "reboots"])
def test_a_board_that_repeats_its_boot_and_gives_no_time_scores_every_evening(hub, board, hub_goes):
    for evening in (1, 2, 3):
        for _ in range(2):
            board.send(1, "gate")
            hub.clock.advance(1)

        assert (hub.fallen(), hub.game()["points"], len(board.saved())) == ({"blue-gate"}, 4, 2 * evening - 1)
        assert (hub.state()["nodes"]["pico"]["inputs"]["gate"], hub.problems()) == ("hit", {})
        board.send(2, "gate", "set")
        if hub_goes != "on":
            board.restart_hub(reboot=hub_goes == "reboots")
        hub.clock.advance(60)
        board.next_game()


def test_the_levels_of_a_board_that_came_back_with_the_same_boot_are_believed(hub, board):
    board.send(7, "gate")
    board.status(online=False)
    for level in ("hit", "set"):
        board.status(inputs={"gate": level}, seq=0)

    assert hub.state()["nodes"]["pico"]["inputs"] == {"gate": "set"}


def test_a_clock_that_lost_time_over_a_last_will_has_restarted_though_it_reads_more(hub, board):
    board.status(sent_ms=4000)
    board.send(1, "gate", sent_ms=4000)
    board.status(online=False)
    hub.clock.advance(60)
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


def assert_counted_once(hub, board):
    assert (len(board.saved()), hub.fallen(), hub.game()["questions"]) == (1, set(), [])


@pytest.mark.parametrize("says", ["its true age", "no age", "its clock"])
def test_a_copy_is_still_one_minutes_and_days_later(hub, board, says):
    board.send(1, "gate", **{"clock": "a"} if says == "its clock" else {})
    board.next_game()
    age_s = 20
    for seconds, reboots in [(90, False), (4 * 86_400, False), (60, True)]:
        hub.clock.advance(seconds)
        age_s += seconds
        if reboots:
            board.restart_hub(reboot=True)
        fields = {"its true age": {"age_ms": age_s * 1000}, "no age": {"age_ms": None}, "its clock": {"clock": "a"}}
        board.send(1, "gate", **fields[says])

    assert_counted_once(hub, board)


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
