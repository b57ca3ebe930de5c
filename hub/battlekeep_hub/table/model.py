"""What a table file says, with every default filled in."""

from typing import Any

import msgspec

from battlekeep_common.protocol.wiring import InputSpec
from battlekeep_hub.games.playset.pieces import Board, Dice
from battlekeep_hub.games.sensors.times import Times

Inputs = dict[str, InputSpec]


class Table(msgspec.Struct, frozen=True):
    name: str
    board: Board
    dice: Dice
    nodes: dict[str, Inputs]
    board_counted: bool = False
    """The file gives a board, so the tablet need not ask the owner to count the path."""
    referee: Times = Times()

    def resolved(self) -> dict[str, Any]:
        """What `battlekeep check --json` prints, and what a new game is given."""
        return {
            "name": self.name,
            "board": {"spaces": self.board.spaces, "woods": list(self.board.woods)},
            "dice": {"faces": list(self.dice.faces)},
            "referee": msgspec.to_builtins(self.referee),
            "nodes": {
                node: {"inputs": {name: spec.resolved() for name, spec in inputs.items()}}
                for node, inputs in self.nodes.items()
            },
        }
