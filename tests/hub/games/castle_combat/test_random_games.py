"""Random games of taps, surveys, ticks and sensor events: late, out of order, and of unknown time."""

import contextlib

import msgspec
from hypothesis import given, settings
from hypothesis import strategies as st

from battlekeep_common.protocol.wiring import InputSpec
from battlekeep_hub.games.castle_combat import GAME
from battlekeep_hub.games.castle_combat.actions import SHAPES
from battlekeep_hub.games.contract import Malformed, Refusal, Tap
from battlekeep_hub.games.playset.pieces import ARMIES, ARMY_OF, FIGURES, TARGETS, WALKERS
from battlekeep_hub.language.catalogue import ENGLISH
from support.castle import TABLE_FILE, Table, all_but

BOARD = {"spaces": 4, "woods": [2, 3]}
FEW = ("blue-gate", "blue-general", "blue-ledge-1", "blue-ledge-2", "blue-walker-1", "blue-walker-2")
FEW += ("red-general", "red-shield-1", "red-walker-1", "red-walker-2")
ODD_WIRING = {
    "gate-tilt": ("shed", InputSpec(sensor="tilt", figures=("blue-gate",))),
    "both": ("shed", InputSpec(sensor="range", figures=("blue-walker-2", "red-general", "red-walker-2"))),
}
WAYS_TO_PLAY = [
    {},
    {"general_is_dead": True},
    {"general_is_dead": True, "goal": 3, "bonus": {"blue": 2}, "minutes": 2},
    {"free_fire": True},
    {"free_fire": True, "goal": "general"},
]


def offers(view):
    """Every action worth trying, with whether the view says that it is possible."""
    can = view["can"]
    for name in ("start", "pause", "resume", "miss", "finish"):
        yield {"type": name}, can[name]
    yield {"type": "undo"}, view["undo"] is not None
    for army in ARMIES:
        offered = (can["roll"], can["late_roll"], can["again"])
        first, late, again = (offer if offer and offer["army"] == army else None for offer in offered)
        yield {"type": "roll", "army": army}, first or late
        for total in (1, 2, 6, 7):
            action = {"type": "roll", "army": army, "total": total, "again": True}
            yield action, total in (first or again or {"totals": []})["totals"]
    for name, figure in view["figures"].items():
        yield {"type": "hit", "figures": [name]}, name in can["hit"]
        yield {"type": "hit", "figures": [name], "new_turn": True}, name in can["hit_in_new_turn"]
        yield {"type": "remove", "figure": name}, name in can["remove"]
        yield {"type": "restore", "figure": name, "refund": len(name) % 2 == 0}, name in can["restore"]
        if "space" in figure:
            for way in ("forward", "back"):
                yield {"type": "step", "figure": name, "direction": way}, way in can["step"].get(name, {})
            for space in {1, 2, 3, 4} - {figure["space"]}:
                free = figure["standing"] and space in can["place"][ARMY_OF[name]]
                yield {"type": "place", "figure": name, "space": space}, free
    for question in view["questions"]:
        for answer in ("count", "ignore", "their-turn"):
            yield {"type": "answer", "question": question["id"], "answer": answer}, answer in question["answers"]


def accepts(table, action):
    try:
        GAME.decide(table.state, Tap(table.entry + 1, table.now, 0, action))
    except Refusal:
        return False
    return True


def make_a_move(table, rng):
    view, names = table.view, [name for name, (_, spec) in table.wiring.items() if set(spec.figures) <= {*FEW}]
    match rng.choice(["tap"] * 5 + ["event"] * 6 + ["wait", "wait", "survey", "silence", "bypass"]):
        case "tap":
            possible = [action for action, offered in offers(view) if offered]
            if not possible:  # Free fire may be waiting for a sensor to be set.
                return
            kinds = {action["type"] for action in possible}
            kind = rng.choice(sorted(kinds - {"finish"} if rng.random() < 0.8 else kinds))
            action = rng.choice([action for action in possible if action["type"] == kind])
            table.tap(**action)
        case "event":
            table.event(rng.choice(names), rng.choice(["hit", "set"]), rng.choice([0, 0, 0, 0.25, 1, 4, 30, None]))
        case "wait":
            table.wait(rng.choice([0.3, 1, 2, 6, 6, 200]))
        case "survey":
            table.survey({rng.choice(names): rng.choice(["set", "hit", "fault", "missing"])}, rng.random() < 0.2)
        case "silence":
            table.offline ^= {rng.choice(["castle", "siege"])}
            table.survey()
            assert not table.survey().facts
        case "bypass":
            name = rng.choice(names)
            with contextlib.suppress(Refusal):
                table.tap("bypass", node=table.wiring[name][0], input=name)


def check_the_view(view):
    spaces = [figure["space"] for figure in view["figures"].values() if figure.get("space")]
    asked = [figure for question in view["questions"] for figure in question["figures"]]
    alive = {ARMY_OF[name] for name, figure in view["figures"].items() if figure["standing"]}
    assert view["points"] >= 0
    assert len(spaces) == len(set(spaces))
    assert len(asked) == len(set(asked))
    assert len({question["id"] for question in view["questions"]}) == len(view["questions"])
    assert (view["phase"] == "over") == (view["ended_by"] is not None)
    if view["options"]["goal"] == "army" and view["ended_by"] in (None, "goal"):
        assert (view["phase"] == "over") == (view["winner"] is not None) or not alive
        assert len(alive) < 2 or not view["winner"]
        assert len(alive) == 2 or view["winner"] or view["questions"] or view["options"]["free_fire"]
    assert not (view["phase"] == "over" and view["questions"])
    assert msgspec.json.decode(ENGLISH.encode(view)) == view


class CheckedTable(Table):
    """Checks after every input, timers included, that only the right things changed and that Undo takes them back."""

    def __init__(self):
        super().__init__()
        self.undone_to = {}
        self.last_view = None

    def _decide(self, kind, *fields):
        state, before = self.state, self.last_view or self.view
        decision = super()._decide(kind, *fields)
        view = self.last_view = self.view
        action = fields[0] if kind is Tap else {"type": None}

        check_the_view(view)
        assert GAME.view(state) == before, "the old state was changed in place"
        if action["type"] == "undo":
            # Undo knows nothing of a pulled cable, or of a table that was packed away.
            was = self.undone_to.pop(before["undo"]["id"])
            now = self.state.score.verdicts
            assert all(now[f].down == was[f].down or now[f].unplugged or was[f].unplugged for f in now)
        elif view["undo"] and view["undo"]["id"] == self.entry:
            self.undone_to[self.entry] = state.score.verdicts
        if view["winner"] and not before["winner"] and kind is not Tap and view["ended_by"] == "goal":
            losers = [each for figure, each in self.state.score.verdicts.items() if ARMY_OF[figure] != view["winner"]]
            sure = [
                each
                for each in losers
                if each.confirmed or (each.down and not each.unsure and not each.falls[-1].doubt)
            ]
            assert view["options"]["goal"] != "army" or len(sure) == len(losers), "the result rests on a guess"
        return decision


@settings(max_examples=60, deadline=None)
@given(st.randoms(use_true_random=True), st.sampled_from(WAYS_TO_PLAY))
def test_a_random_game_keeps_every_promise(rng, options):
    table = CheckedTable()
    table.wiring |= ODD_WIRING
    table.new_game(left_out=[f for f in FIGURES if f not in FEW], board=BOARD, **options)
    for move in range(150):
        make_a_move(table, rng)
        if move % 5 == 0:
            for tried, offered in offers(table.view):
                assert accepts(table, tried) == bool(offered), tried

    assert table.folded() == table.state
    for army, strength in table.summary.strength.items():
        steps = len(table.down) if options.get("free_fire") else table.summary.turns
        assert len(strength) == steps + 1
        if steps:
            assert strength[-1] == sum(ARMY_OF[figure] == army for figure in {*table.view["figures"]} - table.down)


happenings = st.dictionaries(
    st.sampled_from([*TARGETS, *WALKERS[:6], "cannon", "castle-guard"]), st.integers(1, 8000), min_size=2, max_size=7
).filter(lambda times: len(set(times.values())) == len(times))


@settings(max_examples=300, deadline=None)
@given(
    happenings,
    st.lists(st.sampled_from([None, 400, 1500, 4000, 25_000]), min_size=7, max_size=7),
    st.sampled_from([None, "step", "roll"]),
    st.sampled_from([2, 6]),
    st.randoms(use_true_random=True),
)
def test_the_outcome_does_not_depend_on_the_order_of_arrival(times, set_again_after, midway, total, rng):
    table = Table()
    table.start(dice=[1, 2, 3, 4, 5, 6])
    # Whether a weapon had a point to fire with is decided once, on arrival, so here it always has.
    table.tap("roll", army="red", total=12 if "cannon" in times else total)
    events = [(name, "hit", table.now + at) for name, at in times.items()]
    events += [(name, "set", at + 700) for name, _, at in events if name == "castle-guard"]
    for (name, at), after in zip(times.items(), set_again_after, strict=False):
        if after and table.wiring[name][1].figures:
            events.append((name, "set", table.now + at + after))
    table.wait(4)
    if midway:
        table.step("red-walker-6") if midway == "step" else table.blue_rolls(1, 1)
    table.wait(30)

    def outcomes(arrivals, seconds_apart=0):
        heard = table.fork()
        for event in arrivals:
            heard.event_at(*event)
            heard.wait(seconds_apart)
        heard.wait(10)
        yield heard.down, heard.unsure, sorted(sorted(figures) for _, figures in heard.asked), heard.view["turn"]
        for answer in ("count", "ignore"):
            answered = heard.fork()
            for question in answered.view["questions"]:
                answered.tap("answer", question=question["id"], answer=answer)
            yield answered.down, answered.points

    in_order = [*outcomes(sorted(events, key=lambda event: event[2]))]
    assert [*outcomes(rng.sample(events, len(events)))] == in_order
    assert [*outcomes(rng.sample(events, len(events)), seconds_apart=1)] == in_order


words = st.sampled_from([*SHAPES, *ARMIES, "blue-gate", "red-walker-1", "forward", "count", "castle", "gate"])
anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=5) | words,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=4,
)
actions = st.sampled_from(sorted(SHAPES)).flatmap(
    lambda kind: st.fixed_dictionaries(
        {"type": st.just(kind)}, optional=dict.fromkeys(SHAPES[kind].__struct_fields__, anything)
    )
)


@settings(max_examples=300, deadline=None)
@given(actions | st.dictionaries(st.just("type") | st.text(max_size=3), anything))
def test_any_json_is_accepted_or_refused_with_a_sentence(action):
    table = Table()
    table.start(left_out=all_but("blue", "blue-gate"))
    table.red_rolls(2, 3)
    try:
        table.give(Tap, action)
    except Refusal as refusal:
        table.ruling = refusal.message

    assert table.ruling.encode()
    check_the_view(table.view)


@given(
    anything,
    anything
    | st.dictionaries(
        st.sampled_from(["left_out", "dice", "board", "goal", "minutes", "bonus", "free_fire"]), anything
    ),
)
def test_any_json_begins_a_game_or_is_malformed(players, options):
    for request in ((players, None), (None, options)):
        with contextlib.suppress(Malformed):
            check_the_view(GAME.view(GAME.new(GAME.setup(*request, TABLE_FILE), 0)))


def test_a_guard_that_flaps_all_night_does_not_grow_the_state(firing):
    def size_after_flapping():
        for _ in range(300):
            firing.trip("castle-guard")
            firing.set("castle-guard")
        return len(msgspec.json.encode(firing.state.sensors))

    assert size_after_flapping() == size_after_flapping()
