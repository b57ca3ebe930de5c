"""A change from the tablet, as the edits that it makes to the table file."""

from collections.abc import Callable
from typing import Any

from battlekeep_common.protocol.names import plain_name
from battlekeep_common.system.errors import BadInput
from battlekeep_hub.games.playset.pieces import MAX_SPACES, Board, Playset
from battlekeep_hub.language.text import error_text, tr
from battlekeep_hub.table.editing import Edit, apply, find, rewrite
from battlekeep_hub.table.inputs import INPUT_KEYS, fits
from battlekeep_hub.table.model import Table
from battlekeep_hub.table.nodes import read_node
from battlekeep_hub.table.pins import gpio
from battlekeep_hub.table.playset import as_typed, read_playset
from battlekeep_hub.table.reader import BOARD_KEYS, BUILT_IN, DICE_KEYS, read_table, ready_table, resolve
from battlekeep_hub.table.syntax import parse, text_of
from battlekeep_hub.table.values import flag, named_section, section, shown, whole_number

_SETTINGS = {"board": BOARD_KEYS, "dice": DICE_KEYS}
_WRONG_SHAPE = (
    'A change gives "board" or "dice"; or "playset"; or "language"; '
    'or else "node" and "input", with "set" (and perhaps "from") or "remove": true.'
)


def change_table_file(raw: bytes, source: str, change: object) -> tuple[bytes, Table]:
    """The file after the change, and the table that it then gives."""
    table = read_table(raw, source)
    text = text_of(raw)
    asked = section(change, "The change", (*_SETTINGS, "playset", "language", "node", "input", "set", "from", "remove"))
    document = parse(raw)
    edits: list[Edit] = []

    def make(*more: Edit) -> None:
        for edit in more:
            apply(edit, document)
            edits.append(edit)

    if asked and asked.keys() <= _SETTINGS.keys():
        _check_board_from_form(asked.get("board"))
        make(*(edit for part, value in asked.items() for edit in _setting_edits(part, value)))
    elif asked.keys() == {"language"}:
        make(Edit(("language",), asked["language"]))
    elif asked.keys() == {"playset"}:
        playset = read_playset(_as_in_a_file(asked["playset"]))
        make(Edit(("playset",), None if asked["playset"] is None else as_typed(playset)))
        _shelve(document, playset, make)
    else:
        if find(document, ("nodes",)) is None:
            text += f"\n\n{_built_in_nodes()}"
            document = parse(text.encode())
            _shelve(document, table.playset, make)
        make(*_input_edits(asked, table, document))
    resolve(document)
    written = rewrite(text, edits, document)
    result = (written.replace("\n", "\r\n") if b"\r" in raw else written).encode()
    return result, read_table(result, source)


def _built_in_nodes() -> str:
    paragraphs = text_of(ready_table(BUILT_IN)).split("\n\n")
    return "\n\n".join(paragraph for paragraph in paragraphs if "[nodes." in paragraph)


def _as_in_a_file(playset: Any, depth: int = 0) -> Any:
    """A playset in the state's shape has `built_in` and nulls, which a file does not."""
    if playset is None:
        return {}
    if not isinstance(playset, dict) or depth > 2:
        return playset
    kept = {key: item for key, item in playset.items() if item is not None and (depth or key != "built_in")}
    return {key: _as_in_a_file(item, depth + 1) for key, item in kept.items()}


def _shelve(document: dict[str, Any], playset: Playset, make: Callable[[Edit], None]) -> None:
    """Shelves each input whose figures the playset lacks, and brings back each shelved one whose figures it has."""
    returning = []
    for node in named_section(find(document, ("nodes",)) or {}, "nodes", "node"):
        for name, value in named_section(find(document, ("nodes", node, "inputs")) or {}, node, "input").items():
            typed = section(value, name, INPUT_KEYS)
            is_shelved = flag(typed.get("shelved", False), name)
            if not fits(typed, playset) and not is_shelved:
                make(Edit((*_path(node, name), "shelved"), True))
            elif fits(typed, playset) and is_shelved:
                returning.append((node, name))
    for node, name in returning:
        make(Edit((*_path(node, name), "shelved"), None))
        try:
            read_node(find(document, ("nodes", node)), node, playset)
        except BadInput:
            # Another input has taken its pin or its wire meanwhile.
            make(Edit((*_path(node, name), "enabled"), False))


def _check_board_from_form(board: object) -> None:
    """Refuses a bad board in the words of the New game form. `resolve` would refuse it too, but by the file's keys."""
    match board:
        case {"spaces": spaces, "woods": [first, last]} if spaces is not None:
            spaces = _number_in_form(spaces, tr("Spaces on the path"))
            first = _number_in_form(first, tr("First space of the Woods"))
            last = _number_in_form(last, tr("Last space of the Woods"))
            if first > last:
                raise BadInput(
                    tr(
                        "The Woods run backwards. Count from Red's end: first {first}, and last {last}.",
                        first=last,
                        last=first,
                    )
                )
            try:
                Board(spaces, (first, last))
            except ValueError as error:
                raise BadInput(error_text(error)) from None


def _number_in_form(value: object, label: str) -> int:
    try:
        return whole_number(value, label, 1, MAX_SPACES)
    except BadInput:
        text = tr(
            "{label} cannot be {value}. Give a whole number from 1 to {most}.",
            label=label,
            value=shown(value),
            most=MAX_SPACES,
        )
        raise BadInput(text) from None


def _setting_edits(part: str, value: object) -> list[Edit]:
    return [Edit((part, key), item) for key, item in section(value, part, _SETTINGS[part]).items()]


def _input_edits(asked: dict[str, Any], table: Table, document: dict[str, Any]) -> list[Edit]:
    match asked:
        case {"node": node, "input": name, "remove": True, **rest} if not rest:
            node, name = _name(node, "node"), _name(name, "input")
            _check_exists(table, node, name)
            return [Edit(_path(node, name), None)]
        case {"node": node, "input": name, "set": fields, **rest} if rest.keys() <= {"from"}:
            node, name = _name(node, "node"), _name(name, "input")
            origin = node if rest.get("from") is None else _name(rest["from"], "node")
            fields = section(fields, f"{node}.{name}", INPUT_KEYS)
            return [
                *_place_input(table, document, node, name, origin, fields),
                *_free_the_pin(table, node, name, fields),
            ]
    raise BadInput(_WRONG_SHAPE)


def _place_input(
    table: Table, document: dict[str, Any], node: str, name: str, origin: str, fields: dict[str, Any]
) -> list[Edit]:
    path = _path(node, name)
    if (node, name) in table.shelved:
        raise BadInput(
            tr(
                "{node} has an input named {input}, which is shelved for another playset. Choose another name.",
                node=node,
                input=name,
            )
        )
    here = name in table.nodes.get(node, {})
    if here and origin == node:
        return [Edit((*path, key), value) for key, value in fields.items()]
    leaving = []
    if origin != node:
        _check_exists(table, origin, name)
        if here:
            raise BadInput(
                tr("{node} already has an input named {input}. Remove one of the two first.", node=node, input=name)
            )
        fields = section(find(document, _path(origin, name)), name, INPUT_KEYS) | fields
        leaving = [Edit(_path(origin, name), None)]
    return [*leaving, Edit(path, {key: fields[key] for key in INPUT_KEYS if fields.get(key) is not None})]


def _free_the_pin(table: Table, node: str, name: str, fields: dict[str, Any]) -> list[Edit]:
    """Whichever input held the new pin takes this one's old pin, or is switched off if there was none."""
    inputs = table.nodes.get(node, {})
    old = inputs.get(name)
    was_on = old is not None and old.enabled
    enabled = fields.get("enabled", old is None or was_on)
    if fields.get("pin") is None or not (enabled is None or flag(enabled, f"{node}.{name}.enabled")):
        return []
    pin = gpio(fields["pin"], f"{node}.{name}.pin")
    freed = old.pin if old and was_on else None
    edits = []
    for other, spec in inputs.items():
        if other != name and spec.enabled and spec.pin == pin:
            edits.append(Edit((*_path(node, other), "pin"), freed))
            if freed is None:
                edits.append(Edit((*_path(node, other), "enabled"), False))
    return edits


def _path(node: str, name: str) -> tuple[str, ...]:
    return ("nodes", node, "inputs", name)


def _name(value: object, what: str) -> str:
    if not isinstance(value, str):
        raise BadInput(f"The {what} cannot be {shown(value)}. Give its name.")
    return plain_name(value, what)


def _check_exists(table: Table, node: str, name: str) -> None:
    if name not in table.nodes.get(node, {}):
        raise BadInput(
            tr("The table file has no input {input}. Reload the page to see those that it has.", input=f"{node}.{name}")
        )
