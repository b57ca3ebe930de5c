"""The virtual clock, and the nodes between the toy and the referee, with the delays of docs/sensors.md."""

import heapq
import itertools
from collections import Counter

from battlekeep_hub.games.castle_combat import GAME
from battlekeep_hub.games.playset.pieces import TARGETS, WALKERS
from support.castle import WIRING, Table

WIRINGS = {"all": (*TARGETS, *WALKERS, "castle-guard", "siege-guard"), "targets": tuple(TARGETS)}
HOLD_S = {"switch": 0.01, "tilt": 0.25, "range": 0}
SET_S = 0.3
STATUS_MS = 2000


class Room(Table):
    """A table that runs activities side by side. An activity is a generator that yields the seconds that it waits."""

    def __init__(self, wiring):
        super().__init__()
        self.wiring = {name: WIRING[name] for name in WIRINGS[wiring]}
        self.story = []
        self.watchers = []
        self._waiting = []
        self._order = itertools.count()
        self.start()
        self.screen = self.view
        """The tablet's view, which is all that the children and the score see of the referee."""

    def tell(self, who, text):
        self.story.append(((self.now - self.began) / 1000, who, text))

    def _decide(self, kind, *fields):
        decision = super()._decide(kind, *fields)
        if decision.text:
            self.tell("referee", decision.text)
        if decision.facts:
            self.screen = self.view
            for watcher in self.watchers:
                watcher(self.screen)
        return decision

    def begin(self, activity, after_s=0):
        heapq.heappush(self._waiting, (self.now + round(after_s * 1000), next(self._order), activity))

    def run(self):
        """Until every activity has ended."""
        while self._waiting:
            due_at, tick_at = self._waiting[0][0], GAME.deadline(self.state)
            if tick_at is not None and tick_at <= due_at:
                self.wait(max(0, tick_at - self.now) / 1000)
                continue
            self.now = max(self.now, due_at)
            activity = heapq.heappop(self._waiting)[2]
            if (seconds := next(activity, None)) is not None:
                self.begin(activity, seconds)


class Nodes:
    """Turns what the contacts and guards feel into sensor events and statuses."""

    def __init__(self, room, rates, luck):
        self.room, self.rates, self.luck = room, rates, luck
        self._edges = Counter()
        self._felt = {}
        self._reported = {}
        self._arrives_at = Counter()
        self._status_due = set()
        self._clock_error_ms = {node: luck.randint(-30, 30) for node in ("castle", "siege")}

    def feel(self, name, level):
        if name in self.room.wiring and level != self._felt.get(name, "set"):
            self._felt[name] = level
            self._edges[name] += 1
            self.room.begin(self._report(name, level, self._edges[name], self.room.now))

    def _report(self, name, level, edge, edge_at):
        room = self.room
        node, spec = room.wiring[name]
        yield HOLD_S[spec.sensor] if level == "hit" else SET_S
        if edge != self._edges[name] or level == self._reported.get(name, "set"):
            return
        self._reported[name] = level
        delayed = self.luck.random() < self.rates.event_delayed
        delay_ms = self.luck.randint(300, 4000) if delayed else self.luck.randint(5, 40)
        # A node's events keep their order, so a delay holds up those behind it, and not the other node's.
        self._arrives_at[node] = max(self._arrives_at[node] + 1, room.now + delay_ms)
        yield (self._arrives_at[node] - room.now) / 1000
        happened_at = min(room.now, edge_at + self._clock_error_ms[node])
        room.tell("sensor", f"{name} {level}, {room.now - happened_at} ms ago")
        room.event_at(name, level, happened_at)
        # For speed, only the first status after a change is sent. By the contract the others lead to no facts.
        if node not in self._status_due:
            self._status_due.add(node)
            yield (STATUS_MS - (room.now + (700 if node == "siege" else 0)) % STATUS_MS) / 1000
            self._status_due.remove(node)
            room.survey()
