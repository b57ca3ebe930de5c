"""Playing a game that has no sensors: as the hub does it, at random, and through a real hub."""

import csv
import io
import json
import random

import msgspec
import pytest
from hypothesis import strategies as st

from battlekeep_hub.games import game_of
from battlekeep_hub.games.contract import Refusal, Tap
from battlekeep_hub.journal.schema import to_json
from battlekeep_hub.language.text import from_stored


class Table:
    """One game, with its setup and facts kept as JSON, as in the journal."""

    def __init__(self, kind, players=None, options=None, seed=0):
        self.game = game_of(kind)
        self.setup = json.loads(json.dumps(self.game.setup(players, options, {})))
        self.state = self.game.new(self.setup, 0)
        self.stored = []
        self.entries = 0
        self.luck = random.Random(seed)

    @property
    def view(self):
        return self.game.view(self.state)

    @property
    def summary(self):
        return self.game.summary(self.state)

    @property
    def spoken(self):
        return [call["text"] for call in self.view["calls"] if call["text"]]

    def send(self, action):
        self.entries += 1
        decision = self.game.decide(self.state, Tap(self.entries, 0, self.luck.getrandbits(64), action))
        for fact in decision.facts:
            self.state = self.game.apply(self.state, fact)
            self.stored.append(to_json(fact))
        return decision

    def tap(self, type, **fields):
        return self.send({"type": type, **fields})

    def refusal(self, type, **fields):
        with pytest.raises(Refusal) as refused:
            self.tap(type, **fields)
        return refused.value.message

    def fold(self, stored):
        state, decoder = self.game.new(self.setup, 0), msgspec.json.Decoder(self.game.fact_type, dec_hook=from_stored)
        for fact in stored:
            state = self.game.apply(state, decoder.decode(fact))
        return state


def play_to_the_end(table, legal_actions, seed, check=lambda view: None):
    """Plays only what the view offers, with undos and restarts on the way."""
    chance, views = random.Random(seed), []
    for _ in range(5000):
        view = table.view
        check(view)
        if view["phase"] == "over":
            break
        if views and chance.random() < 0.1:
            table.tap("undo", target=view["undo"]["id"])
            assert _but_calls(table.view) == views.pop()
        else:
            views.append(_but_calls(view))
            assert table.send(chance.choice(legal_actions(view, chance))).text
            assert table.view["undo"]["text"]
        if chance.random() < 0.02:
            _restart(table)
    _restart(table)
    view, summary = table.view, table.summary
    assert view["phase"] == summary.phase == "over"
    assert json.loads(json.dumps(view)) == view
    assert view["calls"][-1]["sound"] == "win"
    assert any(player.won for player in summary.players) == (view["winner"] is not None)
    assert {len(summary.strength[player.side]) for player in summary.players} == {summary.turns + 1}


def _but_calls(view):
    return {**view, "calls": None}


def _restart(table):
    folded = table.fold(table.stored)
    assert folded == table.state
    table.state = folded


any_json = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-2, 13)
    | st.integers()
    | st.floats()
    | st.text(st.characters(), max_size=5),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=5), inner, max_size=3),
    max_leaves=6,
)


def survives_bad_actions(table, legal_actions, data):
    """Partway through a game, sends actions of other moments, whole or with a field spoilt, and arbitrary JSON."""
    chance = random.Random(data.draw(st.integers(0, 999)))
    seen = [{"type": "undo", "target": 1}, {"type": "start"}, {"type": "resume"}]
    for _ in range(chance.randrange(80)):
        if table.view["phase"] != "over":
            seen.append(chance.choice(legal_actions(table.view, chance)))
            table.send(seen[-1])
    for _ in range(10):
        action = chance.choice(seen)
        spoilt = {**action, chance.choice(list(action)): data.draw(any_json)}
        for sent in (action, spoilt, data.draw(st.dictionaries(st.text(max_size=4), any_json, max_size=2))):
            _accepted_or_refused(table, sent)
    _restart(table)


def _accepted_or_refused(table, action):
    before = table.view
    try:
        table.send(action)
    except Refusal as refusal:
        code, message = refusal.code, refusal.message
    else:
        return
    assert code
    assert message.endswith(".")
    assert table.view == before


def survives_bad_setups(kind, entrant, data):
    """Spoils one part of a good player. What is accepted must come back unchanged from its own result."""
    spoilt = {**entrant, data.draw(st.sampled_from(list(entrant))): data.draw(any_json)}
    players = data.draw(st.just([spoilt, None]) | any_json)
    try:
        table = Table(kind, players, data.draw(st.none() | any_json))
    except Refusal:
        return
    assert table.game.setup(table.setup["players"], table.setup["options"], {}) == table.setup
    assert table.view["phase"] == "playing"


def play_through_the_hub(hub, kind, legal_actions):
    """A default game over HTTP to its end, with an undo and a restart, and then its history and export."""
    chance = random.Random(1)
    game = hub.new_game(kind)["game"]
    started = hub.act(type="start")["game"]
    assert started == game | {"seen": started["seen"]}
    assert hub.post("/api/actions", {"type": "hit", "figures": ["blue-gate"]})[0] == 400
    for _ in range(5):
        game = hub.act(**chance.choice(legal_actions(game, chance)))["game"]
    hub.restart()
    assert hub.state()["game"] == game
    hub.act(type="undo", target=game["undo"]["id"])
    assert hub.post("/api/actions", {"type": "undo", "target": game["undo"]["id"]})[0] == 409
    game = hub.state()["game"]
    while game["phase"] != "over":
        game = hub.act(**chance.choice(legal_actions(game, chance)))["game"]

    played = json.loads(_download(hub, f"/api/games/{game['id']}"))
    assert (played["kind"], played["phase"], played["winner"]) == (kind, "over", game["winner"])
    assert [player["name"] for player in played["players"]] == ["Player 1", "Player 2"]
    assert played["log"][-1]["text"].endswith(game["calls"][-1]["text"])
    assert any(line["text"].startswith("Undid ") for line in played["log"])
    assert f'"{kind}"' in _download(hub, "/api/export?format=json")
    rows = list(csv.reader(io.StringIO(_download(hub, "/api/export?format=csv"))))
    assert any(kind in row and "Player 2" in row for row in rows)


def _download(hub, path):
    status, _, body = hub.fetch(path)
    assert status == 200, body
    return body.decode("utf-8-sig")
