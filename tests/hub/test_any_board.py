"""Seeded evenings of a board with firmware of its own, on a link that stalls and drops: each event is saved once."""

import random

import pytest
from msgspec import UNSET

from battlekeep_common.protocol.messages import Event, Status
from support.board import hub_with_board

WRAP_MS = 2**30
STEPS = 120


class Evening:
    """The board keeps its `boot` when it is reset. Messages go straight to the hub's loop, in order."""

    def __init__(self, hub, seed, has_a_clock):
        self.hub, self.luck, self.has_a_clock = hub, random.Random(seed), has_a_clock
        self.made, self.held_up = 0, None
        self.start(uptime_s=WRAP_MS / 1000 - 40)

    def start(self, uptime_s):
        self.started_at, self.seq, self.waiting = self.hub.clock.now() - uptime_s, 0, []
        self.status()

    def ticks(self):
        return round((self.hub.clock.now() - self.started_at) * 1000) % WRAP_MS if self.has_a_clock else UNSET

    def send(self, message):
        if self.held_up is not None:
            return self.held_up.append(message)
        hub = self.hub.server.hub
        take = hub._on_event if isinstance(message, Event) else hub._on_status
        return hub._loop.call(lambda: take("pico", message, hub.clock.now()))

    def status(self):
        self.send(Status(True, "same", {"gate": "set"}, sent_ms=self.ticks(), seq=self.seq))

    def resend(self):
        for seq, kind, at in self.waiting:
            self.send(Event("same", seq, "gate", kind, round((self.hub.clock.now() - at) * 1000), self.ticks()))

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
        self.hub.clock.advance(self.luck.choice([0, 5, 100, 3600]))
        self.status()

    def switch_off_and_on(self):
        self.send(Status(False, "same"))
        self.hub.clock.advance(self.luck.choice([61, 86_400]))
        self.start(uptime_s=self.luck.uniform(2, 3))

    def restart_hub(self):
        self.hub.restart()
        self.status()

    def play(self):
        steps = {self.hit: 9, self.resend: 6, self.status: 6, self.acknowledged: 6, self.switch_off_and_on: 3}
        steps |= {self.stall: 2, self.reconnect: 2, self.restart_hub: 1}
        for step in self.luck.choices(list(steps), list(steps.values()), k=STEPS):
            self.hub.clock.advance(self.luck.uniform(0.1, 3))
            step()
            yield step.__name__


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 3])
@pytest.mark.parametrize("has_a_clock", [False, True])
def test_each_event_is_saved_once(tmp_path, seed, has_a_clock):
    hub = hub_with_board(tmp_path / "data").start()
    hub.clock.freeze()
    try:
        evening, steps = Evening(hub, seed, has_a_clock), []
        for step in evening.play():
            steps.append(step)
            with hub.server.hub.archive() as archive:
                assert len(archive.sensor_events(0, 1000)) == evening.made, steps[-12:]
    finally:
        hub.close()
