"""What a table file says, with every default filled in."""

from typing import Any

import msgspec

from battlekeep_common.protocol.wiring import InputSpec, OutputSpec
from battlekeep_hub.games.playset.pieces import CASTLE_COMBAT, Board, Dice, Playset
from battlekeep_hub.games.sensors.times import Times

Inputs = dict[str, InputSpec]
Outputs = dict[str, OutputSpec]


class Webhook(msgspec.Struct, frozen=True, kw_only=True):
    """A POST to `url` after the game event `on`. `body` is JSON text, or None to send the news itself."""

    on: str
    side: str | None = None
    url: str
    body: str | None = None

    def __repr__(self) -> str:
        """Without the URL and the body, which may hold secrets."""
        return f"Webhook(on={self.on!r}, side={self.side!r})"


class Table(msgspec.Struct, frozen=True):
    name: str
    board: Board
    dice: Dice
    nodes: dict[str, Inputs]
    language: str = "en"
    board_counted: bool = False
    """The file gives a board, so the tablet need not ask the owner to count the path."""
    referee: Times = Times()
    unused_keys: tuple[str, ...] = ()
    """The keys of `[referee]` that the file has, and that do nothing."""
    playset: Playset = CASTLE_COMBAT
    shelved: frozenset[tuple[str, str]] = frozenset()
    """The node and name of each input that is kept for another playset. None of them is in `nodes`."""
    outputs: dict[str, Outputs] = {}
    """Every node's, even if it has none."""
    webhooks: dict[str, Webhook] = {}
    external: frozenset[str] = frozenset()
    """The nodes with firmware of their own. Their inputs have no pins."""
    outputs_only: tuple[str, ...] = ()
    """The nodes that have outputs, and not even a heading for inputs. Such a name may be misspelt."""
    mistakes: tuple[str, ...] = ()
    """Mistakes in outputs, which `battlekeep check` refuses. A hub runs on the rest of the file, and names them."""

    def for_games(self) -> dict[str, Any]:
        """What a new game is given, and may store."""
        return {
            "board": {"spaces": self.board.spaces, "woods": list(self.board.woods)},
            "dice": {"faces": list(self.dice.faces)},
            "referee": msgspec.to_builtins(self.referee),
        } | ({} if self.playset == CASTLE_COMBAT else {"playset": self.playset.as_json})

    def resolved(self) -> dict[str, Any]:
        """What `battlekeep check --json` prints. It has the webhooks' URLs, so it is for the file's owner alone."""
        nodes = {
            node: {"inputs": {name: spec.resolved() for name, spec in inputs.items()}}
            | ({"outputs": _resolved(self.outputs[node])} if self.outputs[node] else {})
            | ({"external": True} if node in self.external else {})
            for node, inputs in self.nodes.items()
        }
        webhooks = {"webhooks": _resolved(self.webhooks)} if self.webhooks else {}
        language = {} if self.language == "en" else {"language": self.language}
        return {"name": self.name, **language, **self.for_games(), "nodes": nodes, **webhooks}


def node_config(inputs: Inputs, outputs: Outputs) -> dict[str, Any]:
    """The wiring in a node's `config` message. It has no cables, since only people need those."""
    sent = {name: msgspec.structs.replace(spec, cable=None, wire=None).resolved() for name, spec in inputs.items()}
    return {"inputs": sent} | ({"outputs": _resolved(outputs)} if outputs else {})


def _resolved(specs: Outputs | dict[str, Webhook]) -> dict[str, Any]:
    return {
        name: {key: value for key, value in msgspec.structs.asdict(spec).items() if value is not None}
        for name, spec in specs.items()
    }
