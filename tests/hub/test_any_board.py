"""Seeded evenings of a board that repeats its `boot`, and of one that keeps the contract: each event is saved once."""

import random

import pytest
from msgspec import UNSET

from battlekeep_common.protocol.messages import Event, Status
from support.board import hub_with_board

WRAP_MS = 2**30
STEPS = 120


class Evening:
    """`habits` are the fields that the board sends truly. Messages go straight to the hub's loop, in order."""

    def __init__(self, hub, seed, habits):
        self.hub, self.luck, self.habits = hub, random.Random(seed), habits
        self.made, self.held_up = 0, None
        self.start(uptime_s=WRAP_MS / 1000 - 40)

    def start(self, uptime_s):
        self.started_at, self.seq, self.waiting = self.hub.clock.now() - uptime_s, 0, []
        self.status()

    def ticks(self):
        return round((self.hub.clock.now() - self.started_at) * 1000) % WRAP_MS if "clock" in self.habits else UNSET

    def send(self, message):
        if self.held_up is not None:
            return self.held_up.append(message)
        hub = self.hub.server.hub
        take = hub._on_event if isinstance(message, Event) else hub._on_status
        return hub._loop.call(lambda: take("pico", message, hub.clock.now()))

    def status(self):
        seq = self.seq if "seq" in self.habits else UNSET
        self.send(Status(True, "same", {"gate": "set"}, sent_ms=self.ticks(), seq=seq))

    def resend(self):
        for seq, kind, at in self.waiting:
            age_ms = round((self.hub.clock.now() - at) * 1000) if "age" in self.habits else 0
            self.send(Event("same", seq, "gate", kind, age_ms, self.ticks()))

    def hit(self):
        self.seq, self.made = self.seq + 1, self.made + 1
        self.waiting.append((self.seq, "hit" if self.seq % 2 else "set", self.hub.clock.now()))
        self.resend()

    def acknowledged(self):
        self.waiting.clear()

    def stall(self):
        self.held_up = []
        for _ in range(self.luck.randint(1, 10)):
            self.hub.clock.advance(2)
            self.luck.choice([self.status, self.resend, self.hit])()
        held_up, self.held_up = self.held_up, None
        for message in held_up:
            self.send(message)
        self.status()

    def reconnect(self):
        self.send(Status(False, "same"))
        self.hub.clock.advance(self.luck.uniform(0, 10))
        self.status()

    def reset(self):
        if abs(self.hub.clock.now() - self.started_at - WRAP_MS / 1000) < 90:
            return  # To a hub that has only the clock to go by, this would look like the wrap.
        if self.luck.random() < 0.5:
            self.send(Status(False, "same"))
        self.hub.clock.advance(self.luck.uniform(5, 30))
        self.start(uptime_s=self.luck.uniform(2, 3))
        self.hub.clock.advance(2)
        self.status()

    def restart_hub(self):
        self.hub.restart()
        self.status()

    def play(self):
        steps = {self.hit: 9, self.resend: 6, self.status: 6, self.acknowledged: 6, self.reset: 3}
        steps |= {self.stall: 2, self.reconnect: 2, self.restart_hub: 1}
        for step in self.luck.choices(list(steps), list(steps.values()), k=STEPS):
            self.hub.clock.advance(self.luck.uniform(0.1, 3))
            step()
            yield step.__name__


class FaithfulEvening(Evening):
    """It is never reset, but sends copies however late, and its last messages again when it reconnects."""

    def __init__(self, *given):
        self.sent = []
        super().__init__(*given)

    def send(self, message):
        self.sent.append(message)
        super().send(message)

    def reconnect(self):
        last = [message for message in self.sent[-self.luck.randint(1, 8) :] if getattr(message, "online", True)]
        self.send(Status(False, "same"))
        self.hub.clock.advance(self.luck.choice([0, 5, 100]))
        for message in last:
            super().send(message)
        self.status()

    def reset(self):
        self.hub.clock.advance(self.luck.choice([90, 3600, 4 * 86_400]))
        self.resend()


def play(data, evening_of, seed, habits):
    hub = hub_with_board(data).start()
    hub.clock.freeze()
    try:
        evening, steps = evening_of(hub, seed, habits), []
        for step in evening.play():
            steps.append(step)
            with hub.server.hub.archive() as archive:
                assert len(archive.sensor_events(0, 1000)) == evening.made, steps[-12:]
        return hub.problems()
    finally:
        hub.close()


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 3])
@pytest.mark.parametrize("habits", ["seq clock age", "seq", "seq clock", "clock age", "clock"])
def test_each_event_is_saved_once(tmp_path, seed, habits):
    assert "same-boot" in play(tmp_path / "data", Evening, seed, habits)


@pytest.mark.slow
@pytest.mark.parametrize("habits", ["", "seq", "seq clock", "clock age", "clock"])
def test_a_board_that_keeps_the_contract_is_never_taken_to_be_reset(tmp_path, habits):
    assert "same-boot" not in play(tmp_path / "data", FaithfulEvening, 1, habits)
