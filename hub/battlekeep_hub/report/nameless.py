"""Keeps the players' names out of a report.

No stored sentence is ever copied, since no search can tell a child called Gate from the castle's gate. What is left to
check is the labels that a family typed for its figures, nodes, inputs and cables, such as `mias-pi`.
"""

import sqlite3
import unicodedata

import msgspec
from msgspec.structs import replace

from battlekeep_hub.games.contract import Json
from battlekeep_hub.games.names import is_stand_in, name_key
from battlekeep_hub.games.playset.pieces import CASTLE_COMBAT, FIGURES, TARGETS
from battlekeep_hub.journal.given import Event, Given, Levels, Spec, Tap
from battlekeep_hub.journal.renaming import names_ever_used
from battlekeep_hub.report.score import ABOUT_FIGURES, FIGURE, Score

_OUR_OWN_LABELS = {*FIGURES, *TARGETS}
_LABELS_IN_A_TAP = ("figure", "figures", "standing", "node", "input")


def with_stand_ins(setup: Json) -> Json:
    """A game's setup without its date, and as if nobody had typed a name for a player, a wrestler or a side."""
    players = setup["players"]
    if isinstance(players, dict):
        players = {side: side.title() for side in players}
    else:
        players = [_stand_in(player, number) for number, player in enumerate(players, 1)]
    playset = setup.get("playset") and setup["playset"] | {"name": "A playset", "sides": CASTLE_COMBAT.sides}
    return {"players": players, "options": setup["options"], "referee": setup.get("referee", {}), "playset": playset}


def _stand_in(player: Json, number: int) -> Json:
    blank = {"name": f"Player {number}", "wrestler": None, "wrestlers": [None] * len(player.get("wrestlers", ()))}
    return {key: blank.get(key, value) for key, value in player.items()}


class Labels:
    """Replaces each label that holds the name of anybody in the history, the same way wherever it stands."""

    def __init__(self, db: sqlite3.Connection) -> None:
        names = [name for name in names_ever_used(db) if not is_stand_in(name)]
        words = {word for name in names for word in _plain(name).split()}
        # An initial, as in "Mia K", is in nearly every label.
        self._names = {word for word in words if len(word) > 1 or not word.isascii()}
        self._shown: dict[str, str] = {}

    def label(self, typed: str) -> str:
        if typed not in self._shown:
            plain = _plain(typed)
            is_private = typed not in _OUR_OWN_LABELS and any(name in plain for name in self._names)
            self._shown[typed] = f"label-{len(self._shown) + 1}" if is_private else typed
        return self._shown[typed]

    def setup(self, setup: Json) -> Json:
        playset, options = setup["playset"], self._values(setup["options"], ("left_out",))
        if playset and not playset.get("built_in"):
            figures = {self.label(f): self._values(each, ("name", "part_of")) for f, each in playset["figures"].items()}
            playset = playset | {"figures": figures}
        return setup | {"playset": playset, "options": options}

    def given(self, given: Given) -> Given:
        match given:
            case Tap():
                return replace(given, action=self._values(given.action, _LABELS_IN_A_TAP))
            case Event():
                return replace(given, **self._wired(given.node, given.input, given.spec))
            case Levels():
                readings = (replace(each, **self._wired(each.node, each.input, each.spec)) for each in given.readings)
                return replace(given, readings=tuple(readings))
        return given

    def score(self, score: Score) -> Score:
        return {
            FIGURE + self.label(key.removeprefix(FIGURE)) if key.startswith(FIGURE) else key: value
            for key, value in self._values(score, (*ABOUT_FIGURES, "called")).items()
        }

    def _wired(self, node: str, name: str, spec: Spec) -> Json:
        spec = Spec(**self._values(msgspec.structs.asdict(spec), ("figures", "cable")))
        return {"node": self.label(node), "input": self.label(name), "spec": spec}

    def _values(self, holder: Json, keys: tuple[str, ...]) -> Json:
        """Each of these keys holds a label, several, or nothing."""
        found = {key: holder[key] for key in keys if holder.get(key)}
        return holder | {
            key: self.label(value) if isinstance(value, str) else tuple(map(self.label, value))
            for key, value in found.items()
        }


def _plain(text: str) -> str:
    """In lower case, without accents, and with spaces for punctuation: "Zoë's" gives "zoe s"."""
    letters = (each for each in unicodedata.normalize("NFKD", name_key(text)) if not unicodedata.combining(each))
    return "".join(" " if unicodedata.category(each).startswith("P") else each for each in letters)
