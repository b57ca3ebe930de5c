"""From a table file's bytes to a Table, or to one sentence that says what to mend."""

import difflib
from collections.abc import Iterator
from importlib import resources
from typing import Any

import msgspec

from battlekeep_common.protocol.names import plain_name
from battlekeep_common.system.errors import BadInput
from battlekeep_hub.games.playset.pieces import MAX_FACE, MAX_SPACES, Board, Dice, Playset
from battlekeep_hub.games.sensors.times import UNUSED_KEYS, Times
from battlekeep_hub.language.catalogue import codes
from battlekeep_hub.table.inputs import fits
from battlekeep_hub.table.model import Table
from battlekeep_hub.table.nodes import Node, read_node
from battlekeep_hub.table.playset import read_playset
from battlekeep_hub.table.reactions import read_webhook
from battlekeep_hub.table.syntax import parse
from battlekeep_hub.table.values import did_you_mean, named_section, section, shown, whole_number

BUILT_IN = "two-pis"
BOARD_KEYS = ("spaces", "woods")
DICE_KEYS = ("faces",)
REFEREE_KEYS = tuple(key for key in Times.__struct_fields__ if key not in UNUSED_KEYS)

_PARTS = ("name", "language", "board", "dice", "referee", "playset", "nodes", "webhooks")
_WHERE_KEYS_BELONG = {
    **dict.fromkeys(("name", "language"), "It belongs at the top of the file, above every [heading]."),
    "spaces": "It belongs under the heading [board].",
    "woods": "It belongs under the heading [board].",
    "faces": "It belongs under the heading [dice].",
    **dict.fromkeys(REFEREE_KEYS, "It belongs under the heading [referee]."),
    "sides": "It belongs under the heading [playset].",
    "figures": "A playset's figures belong under the heading [playset.figures].",
    "inputs": "Inputs belong to a node, under a heading such as [nodes.castle.inputs].",
    "outputs": "Outputs belong to a node, under a heading such as [nodes.castle.outputs].",
    "external": "It belongs to a node, under a heading such as [nodes.pico].",
}


def ready_table(name: str) -> bytes:
    """One of the table files that come with Battlekeep."""
    return resources.files("battlekeep_hub").joinpath("tables", f"{name}.toml").read_bytes()


def read_table(raw: bytes, source: str) -> Table:
    try:
        return resolve(parse(raw))
    except BadInput as error:
        raise BadInput(f"{source}: {error}") from None


def resolve(document: dict[str, Any]) -> Table:
    typed = section(document, "The file", _PARTS, _WHERE_KEYS_BELONG.get)
    board = section(typed.get("board", {}), "[board]", BOARD_KEYS, _WHERE_KEYS_BELONG.get)
    referee = section(typed.get("referee", {}), "[referee]", (*REFEREE_KEYS, *UNUSED_KEYS), _referee_hint)
    playset = read_playset(typed.get("playset", {}))
    nodes = _nodes(typed["nodes"] if "nodes" in typed else _built_in_nodes(playset), playset)
    webhooks = named_section(typed.get("webhooks", {}), "webhooks", "webhook")
    return Table(
        name=_name(typed.get("name", "table")),
        language=_language(typed.get("language", "en")),
        board=_board(board),
        dice=_dice(section(typed.get("dice", {}), "[dice]", DICE_KEYS, _WHERE_KEYS_BELONG.get)),
        nodes={name: node.inputs for name, node in nodes.items()},
        board_counted=bool(board),
        referee=_referee({key: value for key, value in referee.items() if key in REFEREE_KEYS}),
        unused_keys=tuple(key for key in referee if key in UNUSED_KEYS),
        playset=playset,
        shelved=frozenset((name, each) for name, node in nodes.items() for each in node.shelved),
        outputs={name: node.outputs for name, node in nodes.items()},
        webhooks={name: read_webhook(item, name) for name, item in webhooks.items()},
        external=frozenset(name for name, node in nodes.items() if node.is_external),
        outputs_only=tuple(name for name, node in nodes.items() if node.has_only_outputs),
        mistakes=(*(mistake for node in nodes.values() for mistake in node.mistakes), *_misspelt_nodes(nodes)),
    )


def _name(value: object) -> str:
    if not isinstance(value, str):
        raise BadInput(f'name cannot be {shown(value)}. Give a word in quotes, such as "kitchen".')
    return plain_name(value, "table")


def _language(value: object) -> str:
    if (code := str(value).strip().lower()) not in codes():
        choices = ", ".join(f'"{each}"' for each in codes())
        raise BadInput(f"language cannot be {shown(value)}. Give one of {choices}.")
    return code


def _board(typed: dict[str, Any]) -> Board:
    usual = Board()
    spaces = whole_number(typed.get("spaces", usual.spaces), "board.spaces", 1, MAX_SPACES)
    woods = typed.get("woods", list(usual.woods))
    if not isinstance(woods, list) or len(woods) != 2:
        raise BadInput(f"board.woods cannot be {shown(woods)}. Give the Woods' first and last space, as [7, 11].")
    first, last = (whole_number(space, "A space of the Woods (board.woods)", 1, MAX_SPACES) for space in woods)
    if first > last:
        raise BadInput(f"board.woods runs backwards. Count from Red's end, and write [{last}, {first}].")
    try:
        return Board(spaces, (first, last))
    except ValueError as error:
        raise BadInput(f"board.woods: {error}") from None


def _dice(typed: dict[str, Any]) -> Dice:
    faces = typed.get("faces", list(Dice().faces))
    if not isinstance(faces, list):
        raise BadInput(f"dice.faces cannot be {shown(faces)}. List one die's faces, as [1, 1, 1, 2, 2, 3].")
    try:
        return Dice(tuple(whole_number(face, "A face in dice.faces", 0, MAX_FACE) for face in faces))
    except ValueError as error:
        raise BadInput(f"dice.faces: {error}") from None


def _referee_hint(key: str) -> str:
    return _WHERE_KEYS_BELONG.get(key) or did_you_mean(key, REFEREE_KEYS)


def _referee(typed: dict[str, Any]) -> Times:
    if not typed:
        return Times()
    fields: Any = msgspec.inspect.type_info(Times)
    limits = {field.name: (field.type.ge, field.type.le) for field in fields.fields}
    return Times(
        **{key: whole_number(value, f"referee.{key}, in milliseconds,", *limits[key]) for key, value in typed.items()}
    )


def _built_in_nodes(playset: Playset) -> dict[str, Any]:
    """For a file that has no nodes. The inputs of figures that its playset lacks are shelved."""
    nodes: dict[str, Any] = parse(ready_table(BUILT_IN))["nodes"]
    for node in nodes.values():
        for typed in node["inputs"].values():
            typed["shelved"] = not fits(typed, playset)
    return nodes


def _nodes(value: object, playset: Playset) -> dict[str, Node]:
    return {node: read_node(item, node, playset) for node, item in named_section(value, "nodes", "node").items()}


def _misspelt_nodes(nodes: dict[str, Node]) -> Iterator[str]:
    """Outputs under a name that is nearly that of a node with inputs."""
    others = [name for name, node in nodes.items() if node.inputs]
    for name, node in nodes.items():
        if node.has_only_outputs and (close := difflib.get_close_matches(name, others, n=1)):
            yield (
                f'nodes.{name} has outputs but no inputs. Did you mean "{close[0]}"? '
                f"If {name} is a Pi of its own, add the line [nodes.{name}.inputs] at the end."
            )
