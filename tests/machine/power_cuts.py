"""Cuts the power in mid-play, and compares the journal with all that had been seen from outside the machine."""

import contextlib
import http.client
import json
import secrets
import shlex
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from random import Random

import paho.mqtt.client as mqtt

from battlekeep_common.protocol.broker_url import BrokerUrl
from machine.pi import CLOSED, DATA, OPEN, PINS
from machine.players import RELOAD_S, Players, figures_on

BLUE_TARGETS = ["tower-1", "tower-2", "keep-ledge", "gate", "wall-left", "wall-middle", "wall-right", "keep-doors"]
RED_TARGET = "barrier-centre"
# Their figures are left out. They open and close all the time, so that every cut finds events on their way.
BUSY_INPUTS = ["shield-1", "shield-2", "shield-3", "shield-4"]
# A switch must rest for 300 ms, or it is a fault.
REST_S = 0.4
MISSES = 5

READ_JOURNAL = f"""
import json, sqlite3
journal = sqlite3.connect("file:{DATA}/journal.sqlite3?mode=ro", uri=True)
print(json.dumps(journal.execute("SELECT key, source, input FROM entries WHERE key IS NOT NULL").fetchall()))
"""


@dataclass
class Tally:
    cuts: int = 0
    events_acknowledged: int = 0
    events_only_sent: int = 0
    taps_acknowledged: int = 0
    lost: int = 0
    counted_twice: int = 0
    shots_scored: int = 0
    shots_found_down: int = 0
    games_won: int = 0


class Listener:
    """Collects the journal key of each message on one of the node's topics, through the machine's own Mosquitto."""

    def __init__(self, pi, user, password, leaf):
        self.keys = set()
        subscribed = threading.Event()
        self._client = mqtt.Client(mqtt.CallbackAPIVersion.VERSION2, reconnect_on_failure=False)
        self._client.username_pw_set(user, password)
        self._client.on_connect = lambda *_: self._client.subscribe(f"battlekeep/v1/table/castle/{leaf}")
        self._client.on_subscribe = lambda *_: subscribed.set()
        self._client.on_message = lambda _, __, message: self.keys.add(
            "event:castle/{boot}/{seq}".format(**json.loads(message.payload))
        )
        self._client.connect("127.0.0.1", pi.ports[1883], keepalive=600)
        self._client.loop_start()
        pi.until(subscribed.is_set, f"the broker to let {user} listen")

    def close(self):
        self._client.disconnect()
        self._client.loop_stop()


class PowerCuts:
    """Red wins game after game, with one shot a turn. The power is cut around the time of a shot."""

    def __init__(self, pi, seed=1):
        self.tally = Tally()
        self._pi = pi
        self._random = Random(seed)
        self._hub_password = pi.run(f"cat {DATA}/hub-password")
        self._node_password = BrokerUrl.parse(pi.run("battlekeep pair castle 2>/dev/null").strip()).password
        self._players, self._targets_left = None, []

    def run(self, cuts):
        """Stops at the first loss, since the score is then wrong too."""
        while self.tally.cuts < cuts:
            self._play_a_turn_with_a_cut()
            print(self.tally, flush=True)
            if self.tally.lost or self.tally.counted_twice:
                return self.tally
            self._end_a_won_game()
        while self._targets_left:
            self._begin_turn()
            self._players.fire(self._targets_left.pop())
            self._end_a_won_game()
        return self.tally

    def _begin_turn(self):
        if not self._targets_left:
            self._players, self._targets_left = Players(self._pi, [*BLUE_TARGETS, RED_TARGET]), BLUE_TARGETS.copy()
        else:
            self._players.roll("blue", 1, 1)
            # For 2 s after Blue's roll, a hit would still belong to Red's last turn.
            self._pi.sleep(RELOAD_S)
        self._players.roll("red", 3, 3)

    def _end_a_won_game(self):
        assert self._pi.game()["winner"] is None
        if not self._targets_left:
            self._players.hold_roll_call()
            self.tally.games_won += 1

    def _play_a_turn_with_a_cut(self):
        pi = self._pi
        self._begin_turn()
        target = self._targets_left.pop()
        journal_before = self._journal()
        # How often each input was moved to each level, and the ids of the taps that were sent and answered.
        self._moves, self._taps_sent, self._taps_answered = Counter({(target, "hit"): 1}), [], []
        events = Listener(pi, "table", self._hub_password, "event")
        acks = Listener(pi, "table/castle", self._node_password, "ack")

        with ThreadPoolExecutor() as pool:
            try:
                work = [pool.submit(self._keep_inputs_busy)]
                pi.until(lambda: len(acks.keys) >= 2 * len(BUSY_INPUTS), "events to be acknowledged")
                pi.sleep(self._random.uniform(0, RELOAD_S))
                # No tap may follow the winning shot.
                if self._targets_left:
                    work.append(pool.submit(self._tap_misses))
                pi.sleep(self._random.uniform(0.1, 0.4))
                pi.switch([PINS[target]], OPEN, then_wait_s=self._random.choice([0, 0.02, 0.05, 0.3]))
            finally:
                pi.cut_power()
        for job in work:
            job.result()
        events.close()
        acks.close()

        pi.boot()
        journal = self._journal()
        new_events = [event for key, event in journal.items() if event and key not in journal_before]
        promised = {*journal_before, *events.keys, *acks.keys, *(f"tap:{tap}" for tap in self._taps_answered)}
        self.tally.cuts += 1
        self.tally.events_acknowledged += len(acks.keys)
        self.tally.events_only_sent += len(events.keys - acks.keys)
        self.tally.taps_acknowledged += len(self._taps_answered)
        self.tally.lost += len(promised - journal.keys())
        # Counted by what the events say, since the journal's index makes a repeated key impossible in any case.
        self.tally.counted_twice += (Counter(new_events) - self._moves).total()
        if not self.tally.lost:
            self._resume(target, was_heard=(target, "hit") in new_events)

    def _keep_inputs_busy(self):
        with contextlib.suppress(ConnectionError):
            while True:
                for name in BUSY_INPUTS:
                    level = OPEN if PINS[name] in self._pi.closed_pins else CLOSED
                    self._moves[name, "hit" if level == OPEN else "set"] += 1
                    self._pi.switch([PINS[name]], level, then_wait_s=REST_S / len(BUSY_INPUTS))

    def _tap_misses(self):
        with contextlib.suppress(ConnectionError, http.client.HTTPException):
            for _ in range(MISSES):
                self._taps_sent.append(tap := secrets.token_hex(8))
                self._pi.act(type="miss", id=tap)
                self._taps_answered.append(tap)
                self._pi.sleep(0.1)

    def _resume(self, target, was_heard):
        """The tablet sends its taps again. A shot that was not saved before the cut has no time, and is free."""
        pi, players = self._pi, self._players
        for tap in self._taps_sent:
            pi.act(type="miss", id=tap)
            players.points -= 1
        pi.until(lambda: figures_on([target]) <= pi.fallen(), f"word of {target}")
        if pi.game()["points"] == players.points:
            self.tally.shots_found_down += 1
            players.fallen |= figures_on([target])
        else:
            assert was_heard
            self.tally.shots_scored += 1
            players.count_shot(target)
        players.check_score()

    def _journal(self):
        """Each entry's key, with its (input, kind) if it is a sensor event. Read without the product's own readers."""
        rows = json.loads(self._pi.run(f"runuser --user battlekeep -- python3 -c {shlex.quote(READ_JOURNAL)}"))
        events = {key: json.loads(stored) for key, source, stored in rows if source == "sensor"}
        return {key: key in events and (events[key]["input"], events[key]["kind"]) for key, _, _ in rows}
