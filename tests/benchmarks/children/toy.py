"""What balls and hands do to the playset. A piece is a target or a walker, by the name of its input."""

from collections import Counter

from battlekeep_hub.games.playset.pieces import ARMY_OF, TARGETS, WALKERS
from benchmarks.children.rates import BUMP_SIZES

FIGURES_ON = {**TARGETS, **{walker: (walker,) for walker in WALKERS}}
GUARDS = {"blue": "castle-guard", "red": "siege-guard"}
# Two readings of a range sensor.
GUARD_LATENCY_S = 0.066


def army_of(piece):
    return ARMY_OF[FIGURES_ON[piece][0]]


class Toy:
    def __init__(self, room, nodes, score, rates, luck):
        self.room, self.nodes, self.score, self.rates, self.luck = room, nodes, score, rates, luck
        self.between = luck.uniform
        self._out_of_place = set()
        self._stood_beside = []
        self._hands = Counter()
        self._tidying = False

    def happens(self, chance):
        return self.luck.random() < chance

    def is_casualty(self, piece):
        return FIGURES_ON[piece][0] in self.score.casualties

    def in_place(self, army, among=FIGURES_ON):
        """The pieces that are in the game, and stand where they should."""
        return [p for p in among if army_of(p) == army and p not in self._out_of_place and not self.is_casualty(p)]

    def roll_note(self, army):
        """For the cause of something that this army does while the tablet shows the other's turn."""
        return "" if self.room.screen["turn"] == army else " with no roll"

    # Hands

    def reach(self, army, seconds, seen):
        """A hand is among this army's figures from now on. `seen` is the chance that the guard sees it."""
        if self.happens(seen):
            late_s = self.between(0.3, 1.5) if self.happens(self.rates.guard_late) else 0
            self.room.begin(self._guard_sees(army, max(0.2, seconds - late_s)), GUARD_LATENCY_S + late_s)

    def _guard_sees(self, army, seconds):
        self._hands[army] += 1
        self.nodes.feel(GUARDS[army], "hit")
        yield seconds
        self._hands[army] -= 1
        if not self._hands[army]:
            self.nodes.feel(GUARDS[army], "set")

    def _reach_for(self, piece, seconds):
        # A guard looks along the targets, and most walkers are out on the path.
        self.reach(army_of(piece), seconds, self.rates.guard_sees_hand * (0.3 if piece in WALKERS else 1))

    def fetch_ball(self, army, clumsiness):
        seconds = self.between(1, 3)
        self.room.tell("truth", f"a ball is fetched from among {army}'s figures")
        self.reach(army, seconds, self.rates.guard_sees_hand)
        yield self.between(0.1, seconds)
        if self.happens(self.rates.hand_knocks * clumsiness):
            self.knock_one(self.in_place(army), "fetching hand")

    def sleeve(self, army):
        self.reach(army, self.between(0.4, 1.5), self.rates.guard_sees_sleeve)
        yield self.between(0, 0.4)
        self.knock_one(self.in_place(army), "sleeve")

    def step(self, walker, clumsiness):
        dawdles = self.happens(self.rates.step_dawdles)
        seconds = self.between(3, 10) if dawdles else self.between(0.4, 2.5)
        self._out_of_place.add(walker)
        self._reach_for(walker, seconds)
        self.score.befell([walker], ("slow step" if dawdles else "step") + self.roll_note(army_of(walker)))
        if self.happens(self.rates.step_tilts):
            self.nodes.feel(walker, "hit")
        yield seconds * 0.7
        if self.happens(self.rates.step_knocks * clumsiness):
            army = army_of(walker) if self.happens(0.7) else self.luck.choice(list(GUARDS))
            self.knock_one(self.in_place(army, WALKERS), "neighbour's step")
        yield seconds * 0.3
        self.nodes.feel(walker, "set")
        self._out_of_place.remove(walker)

    # Accidents

    def bump(self):
        (size,) = self.luck.choices(list(BUMP_SIZES), list(BUMP_SIZES.values()))
        pieces = [*self.in_place("red"), *self.in_place("blue"), *self._stood_beside]
        busy_s = 0
        for piece in self.luck.sample(pieces, min(size, len(pieces))):
            yield self.between(0, 0.25)
            if piece in self._stood_beside:
                self._stood_beside.remove(piece)
                self.nodes.feel(piece, "hit")
            elif piece in WALKERS and self.happens(0.3):
                self.room.begin(self._wobble(piece))
            else:
                self.knock_one([piece], "small bump" if size < 4 else "big bump", busy_s)
                busy_s += self.between(1, 3)

    def _wobble(self, walker):
        if walker in self.in_place(army_of(walker)):
            self._out_of_place.add(walker)
            self.score.befell([walker], "wobble")
            self.nodes.feel(walker, "hit")
            yield self.between(0.1, 0.7)
            self.nodes.feel(walker, "set")
            self._out_of_place.remove(walker)

    def knock_one(self, pieces, cause, busy_s=0):
        """`busy_s` is how long the children need for other figures, before they can put this one back."""
        if pieces := [piece for piece in pieces if piece in self.in_place(army_of(piece))]:
            piece = self.luck.choice(pieces)
            self._out_of_place.add(piece)
            self.score.befell(FIGURES_ON[piece], cause)
            self.nodes.feel(piece, "hit")
            self.room.begin(self._put_back(piece), busy_s)

    def _put_back(self, piece):
        figures, rates = FIGURES_ON[piece], self.rates
        how, seconds = "put back", self.between(1.5, 5) if piece in WALKERS else self.between(2.5, 9)
        if self.happens(rates.waits_for_tablet):
            how = "put back minutes later"
            for _ in range(self.luck.randint(60, 180)):
                yield 1
                if figures[0] in self.room.screen["set_again"]:
                    how = "put back when told"
                    break
        elif self.happens(rates.put_back_slowly):
            how, seconds = "put back slowly", self.between(10, 35)
        yield max(0, seconds * rates.slowness - 1.5)
        self._reach_for(piece, 2.2)
        yield 1.5
        if self.happens(rates.fumbled):
            self.score.befell(figures, "fumbled", follows=True)
            self.nodes.feel(piece, "set")
            yield self.between(0.2, 3)
            self.nodes.feel(piece, "hit")
            self._reach_for(piece, 3)
            yield self.between(1, 4) * rates.slowness
        self.score.befell(figures, how, follows=True)
        self.nodes.feel(piece, "set")
        self._out_of_place.remove(piece)

    # True hits

    def ball_hits(self, piece, how):
        self.score.ball_hit(FIGURES_ON[piece], how)
        self.nodes.feel(piece, "hit")
        self.room.begin(self._carry_off(piece) if piece in WALKERS else self._after_exploding(piece))

    def _carry_off(self, walker):
        if not self.happens(self.rates.carried_off):
            return
        yield self.between(2, 15)
        self._reach_for(walker, 1.5)
        yield 0.7
        if self.happens(self.rates.upright_in_hand):
            self.score.befell([walker], "upright in a hand", follows=True)
            for _ in range(self.luck.randint(1, 2)):
                self.nodes.feel(walker, "set")
                yield self.between(1.5, 3) if self.happens(0.1) else self.between(0.2, 1.5)
                self.nodes.feel(walker, "hit")
                yield self.between(0.3, 1)
        if self.happens(self.rates.stood_beside):
            yield self.between(0.5, 3)
            self.score.befell([walker], "stood beside the board", follows=True)
            self.nodes.feel(walker, "set")
            self._stood_beside.append(walker)

    def _after_exploding(self, target):
        if self.happens(self.rates.springs_back):
            how = "sprang back"
            yield self.between(0.05, 0.8)
        else:
            if self.happens(self.rates.casualty_set_early):
                how, seconds = "set again early", self.between(3, 20)
            elif self.happens(self.rates.casualty_set_later):
                how, seconds = "set again later", self.between(30, 240)
            else:
                return
            yield seconds
            self._reach_for(target, 2.2)
            yield 1.5
        if not self._tidying:
            self.score.befell(FIGURES_ON[target], how, follows=True)
            self.nodes.feel(target, "set")

    def tidy_up(self):
        """Either set everything up for another game, or also knock the survivors down."""
        self._tidying = True
        clears = self.happens(0.5)
        for piece in self.luck.sample(list(FIGURES_ON), len(FIGURES_ON)):
            if self.is_casualty(piece) or clears:
                self._reach_for(piece, 1.5)
                yield self.between(0.5, 3)
                self.score.befell(FIGURES_ON[piece], "tidied", follows=True)
                self.nodes.feel(piece, "set" if self.is_casualty(piece) else "hit")
