"""A table of Castle Combat on a virtual clock. It feeds the referee as the hub does, and keeps a journal in JSON."""

import copy
import random

import msgspec

from battlekeep_common.protocol.wiring import InputSpec
from battlekeep_hub.games.castle_combat import GAME
from battlekeep_hub.games.contract import Reading, Refusal, SensorEvent, SensorLevels, Tap, Tick
from battlekeep_hub.games.playset.pieces import ARMY_OF, FIGURES, TARGETS, WALKERS
from battlekeep_hub.journal.schema import to_json
from battlekeep_hub.language.text import from_stored

FACTS = msgspec.json.Decoder(list[GAME.fact_type], dec_hook=from_stored)
TABLE_FILE = {"board": {"spaces": 17, "woods": [7, 11]}, "dice": {"faces": [1, 1, 1, 2, 2, 3]}}
NODES = {"blue": "castle", "red": "siege"}
WIRING = {
    **{name: (NODES[ARMY_OF[f[0]]], InputSpec(sensor="switch", figures=f)) for name, f in TARGETS.items()},
    **{name: (NODES[ARMY_OF[name]], InputSpec(sensor="tilt", figures=(name,))) for name in WALKERS},
    "castle-guard": ("castle", InputSpec(sensor="range", guards="blue")),
    "siege-guard": ("siege", InputSpec(sensor="range", guards="red")),
    "crossbow": ("castle", InputSpec(sensor="switch", weapon="blue")),
    "cannon": ("siege", InputSpec(sensor="switch", weapon="red")),
    "roll-button": ("siege", InputSpec(sensor="switch", button="roll")),
    "miss-button": ("siege", InputSpec(sensor="switch", button="miss")),
}


def all_but(army, *kept):
    """For `left_out`: an army of just these figures."""
    return [figure for figure in FIGURES if ARMY_OF[figure] == army and figure not in kept]


class Table:
    """Times are in seconds. Each input takes a millisecond, and otherwise only `wait` moves the clock."""

    game, facts = GAME, FACTS

    def __init__(self):
        self.wiring = dict(WIRING)
        self.table_file = dict(TABLE_FILE)
        self.levels = {}
        self.offline = set()
        self.now = 1_000_000
        self.entry = 0
        self.luck = random.Random(1)
        self.news = []
        self._heard = {}

    # The hub

    def new_game(self, players=None, **options):
        self.setup = msgspec.json.decode(msgspec.json.encode(self.game.setup(players, options, self.table_file)))
        self.began = self.now
        self.state = self.game.new(self.setup, self.began)
        self.journal = []
        self.rows = {}  # What the Sensors page says of each input's last hit.
        self.survey()

    def give(self, kind, *fields):
        self.wait(0.001)
        return self._decide(kind, *fields)

    def _decide(self, kind, *fields):
        self.entry += 1
        decision = self.game.decide(self.state, kind(self.entry, self.now, self.luck.getrandbits(64), *fields))
        self.journal.append(to_json(decision.facts))
        for fact in self.facts.decode(self.journal[-1]):
            self.state = self.game.apply(self.state, fact)
        self.ruling = decision.text
        self.news += decision.news
        if kind is SensorEvent and fields[3] == "hit":
            self.rows[fields[1]] = decision.text
        self.rows |= {revision.input: revision.text for revision in decision.revisions}
        return decision

    def wait(self, seconds):
        until = self.now + round(seconds * 1000)
        while (due := self.game.deadline(self.state)) is not None and due <= until:
            self.now = max(self.now, due)
            self._decide(Tick)
            following = self.game.deadline(self.state)
            assert following is None or following > self.now, "a tick must move the deadline on"
        self.now = until

    def folded(self):
        state = self.game.new(self.setup, self.began)
        for facts in self.journal:
            for fact in self.facts.decode(facts):
                state = self.game.apply(state, fact)
        return state

    def fork(self):
        """A table that plays on from here by itself."""
        twin = type(self)()
        twin.__dict__ = {name: copy.copy(value) for name, value in vars(self).items()}
        return twin

    # The players

    def tap(self, type, **fields):
        self.give(Tap, {"type": type, **fields})

    def refusal(self, type, **fields):
        """Tap something that must be refused, and check that it changed nothing."""
        self.wait(0.001)
        before = self.view
        try:
            self._decide(Tap, {"type": type, **fields})
        except Refusal as refusal:
            assert self.view == before
            return refusal
        raise AssertionError(f"{type} {fields} was accepted")

    def start(self, players=None, **options):
        self.new_game(players, **options)
        self.tap("start")

    def red_rolls(self, *dice):
        self.tap("roll", army="red", dice=list(dice))

    def blue_rolls(self, *dice):
        self.tap("roll", army="blue", dice=list(dice))

    def hit(self, *figures):
        self.tap("hit", figures=list(figures))

    def step(self, walker, direction="forward", times=1):
        for _ in range(times):
            self.tap("step", figure=walker, direction=direction)

    def answer(self, answer, **fields):
        self.tap("answer", question=self.question["id"], answer=answer, **fields)

    def put_back(self, *names, after):
        """Set them again that many seconds from now, and wait until that has lasted."""
        self.wait(after)
        self.set(*names)
        self.wait(3.5)

    # The sensors

    def on_cable(self, cable, *names):
        for name in names:
            node, spec = self.wiring[name]
            self.wiring[name] = node, msgspec.structs.replace(spec, cable=cable, set_level="low")

    def event(self, name, kind, ago=0):
        """`ago` is None if nobody knows when it happened."""
        self.wait(0.001)
        self.event_at(name, kind, None if ago is None else self.now - round(ago * 1000))

    def event_at(self, name, kind, happened):
        newest = happened is None or happened >= self._heard.get(name, happened)
        latest = newest or kind == self.levels.get(name)
        if newest:
            self.levels[name] = kind
            self._heard[name] = self.now if happened is None else happened
        node, spec = self.wiring[name]
        decision = self._decide(SensorEvent, node, name, spec, kind, happened, latest)
        assert decision.text, "every event needs a ruling"

    def trip(self, *names, ago=0):
        for name in names:
            self.event(name, "hit", ago)

    def set(self, *names, ago=0):
        for name in names:
            self.event(name, "set", ago)

    def survey(self, levels=None, pending=False):
        self.levels |= levels or {}
        readings = tuple(
            Reading(node, name, spec, "offline", False)
            if node in self.offline
            else Reading(node, name, spec, self.levels.get(name, "set"), not pending)
            for name, (node, spec) in self.wiring.items()
        )
        return self.give(SensorLevels, readings)

    def falls_silent(self, *nodes):
        self.offline |= {*nodes}
        self.survey()

    def returns(self, *nodes, levels=None, pending=False):
        self.offline -= {*nodes}
        self.survey(levels, pending)

    # The scoreboard

    @property
    def view(self):
        return self.game.view(self.state)

    @property
    def summary(self):
        return self.game.summary(self.state)

    @property
    def points(self):
        return self.view["points"]

    @property
    def down(self):
        return {name for name, figure in self.view["figures"].items() if not figure["standing"]}

    @property
    def unsure(self):
        return {name for name, figure in self.view["figures"].items() if figure["unsure"]}

    @property
    def asked(self):
        """Each open question's kind and figures."""
        return [(question["kind"], {*question["figures"]}) for question in self.view["questions"]]

    @property
    def question(self):
        (question,) = self.view["questions"]
        return question

    @property
    def spoken(self):
        return [call["text"] for call in self.view["calls"] if call["text"] and not call["late"]]

    def dice(self, army):
        return self.view["armies"][army]["dice"]

    def space(self, walker):
        return self.view["figures"][walker]["space"]
