"""A table of Target practice on a virtual clock."""

import msgspec

from battlekeep_hub.games.contract import HubStarted, Tap
from battlekeep_hub.games.target_practice import GAME
from battlekeep_hub.language.text import from_stored
from support.castle import WIRING, Table

THREE_TARGETS = ("gate", "tower-1", "keep-doors")


class PracticeTable(Table):
    """Only three of Blue's targets and the castle's guard are wired, until a test changes `wiring`."""

    game, facts = GAME, msgspec.json.Decoder(list[GAME.fact_type], dec_hook=from_stored)

    def __init__(self):
        super().__init__()
        self.wire(*THREE_TARGETS, "castle-guard")
        self.bests = {}

    def wire(self, *inputs):
        self.wiring = {name: WIRING[name] for name in inputs}

    def tap(self, type, **fields):
        self.give(Tap, {"type": type, **fields}, lambda contest, name: self.bests.get(name))

    def fell(self, *inputs, every=5):
        for name in inputs:
            self.wait(every)
            self.trip(name)
        # A last fall ends the go only once it is clear that it was no bump.
        if self.down == set(self.view["figures"]):
            self.wait(1.8)

    def next_go(self):
        self.set(*(name for name, level in self.levels.items() if level == "hit"))
        self.wait(5)
        self.tap("start")

    def hub_is_off(self, seconds):
        off_since = self.now
        self.now += seconds * 1000
        self._decide(HubStarted, off_since)

    def input_of(self, figure):
        return next(name for name, (_, spec) in self.wiring.items() if figure in spec.figures)

    @property
    def phase(self):
        return self.view["phase"]

    @property
    def scores(self):
        return [go["score"] for go in self.view["goes"]]
