"""A scripted game, played the same way each time, without waiting for the scoreboard to catch up."""

import http.client
import itertools
import secrets
import time

from battlekeep_hub.games.playset.pieces import FIGURES
from faults.rig import SPARE_FIGURE
from support.waiting import until

PATIENCE_S = 120
# Two hits within 1.5 s would count as one shot.
RELOAD_S = 2.0

# Each turn's army, dice and moves: the input that a shot trips, a miss, or a step.
LONG = [
    ("red", [2, 3], ["tower-1", "miss", "gate", "keep-ledge", "red-walker-1 steps"]),
    ("blue", [1, 3], ["shield-1", "red-walker-1"]),
    ("red", [3, 3], ["wall-left", "wall-middle", "blue-walker-1"]),
    ("blue", [2, 2], ["barrier-centre", "miss", "shield-2", "blue-walker-2 steps"]),
    ("red", [1, 3], ["keep-doors", "blue-walker-2", "tower-2"]),
    ("blue", [1, 2], ["barrier-left"]),
    ("red", [2, 3], ["wall-right", "blue-walker-3", "blue-walker-4"]),
]
SHORT = [
    ("red", [2, 3], ["tower-1", "miss", "keep-ledge", "red-walker-1 steps"]),
    ("blue", [1, 3], ["shield-1", "red-walker-1"]),
    ("red", [3, 3], ["gate", "blue-walker-1"]),
]


class Players:
    def __init__(self, rig, turns):
        self._rig, self._turns = rig, turns
        self._inputs = {
            name: (node, spec) for node, part in rig.wiring.items() for name, spec in part["inputs"].items()
        }
        self._targets = [move for _, _, moves in turns for move in moves if move in self._inputs]

    def play(self):
        """Set the table up and play to Red's win. Returns what the scoreboard showed."""
        shot_at = {figure for target in self._targets for figure in self._figures(target)}
        left_out = [SPARE_FIGURE, *(one for one in FIGURES if one.startswith("blue") and one not in shot_at)]
        for target in self._targets:
            node, spec = self._inputs[target]
            with self._rig.spared[node]:
                self._rig.nodes[node].drive(spec["pin"], 0)
        self._post("/api/games", {"kind": "castle-combat", "options": {"left_out": left_out}})
        self._await(
            lambda game: all(one["level"] == "set" for one in game["checklist"] if one["input"] in self._targets)
        )
        self._post("/api/actions", {"type": "start"})
        seen, fallen = [], set()
        for (army, dice, moves), looks in zip(self._turns, itertools.cycle([True, False]), strict=False):
            self._post("/api/actions", {"type": "roll", "army": army, "dice": dice})
            for move in moves:
                fallen |= self._do(move)
            # Every other turn ends without a look at the score, so that some hits arrive a turn late.
            if looks:
                game = self._await(lambda game, fallen=fallen: fallen <= _fallen(game) or game["questions"])
                for roll_call in [one for one in game["questions"] if one["kind"] == "roll-call"]:
                    self._post("/api/actions", {"type": "answer", "question": roll_call["id"], "answer": "count"})
                    game = self._retry(self._rig.hub.game)
                seen.append(
                    {key: game[key] for key in ("turn", "points", "winner")} | {"fallen": sorted(_fallen(game))}
                )
        summary = self._retry(lambda: self._rig.hub.get(f"/api/games/{game['id']}"))
        return {
            "turns": seen,
            "questions": game["questions"],
            "strength": summary["strength"],
            "players": summary["players"],
        }

    def _figures(self, target):
        return set(self._inputs[target][1]["figures"])

    def _do(self, move):
        if move in self._inputs:
            self._shoot(move)
            return self._figures(move)
        step = {"type": "step", "figure": move.split()[0], "direction": "forward"}
        self._post("/api/actions", {"type": "miss"} if move == "miss" else step)
        return set()

    def _shoot(self, target):
        name, spec = self._inputs[target]
        node, outbox = self._rig.nodes[name], self._rig.outboxes[name]
        with self._rig.spared[name]:
            before = outbox.count(target, "hit")
            # A new event proves that the node, which may have just restarted, reads its pins.
            sensed = len(outbox.events)
            until(lambda: len(outbox.events) > sensed, PATIENCE_S, f"{name} to sense")
            time.sleep(0.35)
            node.drive(spec["pin"], 1)
            until(lambda: outbox.count(target, "hit") > before, PATIENCE_S, f"{target} to reach the outbox")
        time.sleep(RELOAD_S - 0.35)

    def _post(self, path, body):
        body = body | {"id": secrets.token_hex(8)}
        status, answer = self._retry(lambda: self._rig.hub.post(path, body))
        assert status == 200, (body, answer)

    def _await(self, condition):
        def look():
            time.sleep(0.05)
            game = self._retry(self._rig.hub.game)
            return condition(game) and game

        return until(look, PATIENCE_S, "the scoreboard")

    def _retry(self, request):
        def attempt():
            try:
                return request()
            except (OSError, http.client.HTTPException):
                return None

        return until(attempt, PATIENCE_S, "the hub")


def _fallen(game):
    return {name for name, figure in game["figures"].items() if not figure["standing"]}
