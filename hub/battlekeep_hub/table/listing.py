"""A table's wiring, as the lines that `battlekeep check` prints. No webhook's URL is among them."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from msgspec.structs import asdict

from battlekeep_common.protocol.wiring import HEADER_PINS, InputSpec, OutputSpec
from battlekeep_hub.games.playset.pieces import ARMIES, CASTLE_COMBAT, Playset
from battlekeep_hub.games.sensors.times import Times
from battlekeep_hub.table.cables import cables_of
from battlekeep_hub.table.model import Table, Webhook
from battlekeep_hub.table.pins import SHARED_PINS, used_pins
from battlekeep_hub.table.wires import wire_of


def describe(table: Table) -> Iterator[str]:
    first, last = table.board.woods
    guess = "" if table.board_counted else " (a placeholder: the tablet will ask you to count yours)"
    yield f"Name: {table.name}"
    yield f"Path: {table.board.spaces} spaces, Woods {first} to {last}{guess}"
    yield f"Dice: {', '.join(map(str, table.dice.faces))}"
    usual = asdict(Times())
    changed = [f"{key} = {ms} (usually {usual[key]})" for key, ms in asdict(table.referee).items() if ms != usual[key]]
    yield f"Referee: {', '.join(changed) or 'the usual times'}"
    if table.playset != CASTLE_COMBAT:
        yield from _playset(table.playset)
    for node in table.nodes:
        yield f"\nNode {node}{', a board with firmware of its own' if node in table.external else ''}"
        yield from _columns(list(_rows(table, node)))
        yield from (f"  Note: {note}" for note in _notes(table, node))
    if table.webhooks:
        yield "\nWebhooks"
        yield from _columns([(name, _when(webhook)) for name, webhook in table.webhooks.items()])
    specs = [spec for inputs in table.nodes.values() for spec in inputs.values() if spec.enabled]
    if by_tap := [figure for figure in table.playset.figures if not any(figure in spec.figures for spec in specs)]:
        yield f"\nScored by tap, for want of a sensor: {', '.join(by_tap)}"


def _playset(playset: Playset) -> Iterator[str]:
    yield f"\nPlayset: {playset.name}"
    for side in ARMIES:
        figures = (
            figure + " (leader)" * each.leader + " (walks)" * each.walks
            for figure, each in playset.figures.items()
            if each.side == side
        )
        yield f"  {playset.sides[side]} ({side}): {', '.join(figures)}"


def _rows(table: Table, node: str) -> Iterator[tuple[str, ...]]:
    for name, spec in table.nodes[node].items():
        yield name, spec.sensor, _role(spec), wire_of(table, node, name)["text"] if spec.enabled else "Switched off"
    for name, output in table.outputs[node].items():
        pin = f"GPIO{output.pin}, header pin {HEADER_PINS[output.pin]}"
        yield name, "output", f"{output.ms} ms {_when(output)}", pin


def _notes(table: Table, node: str) -> Iterator[str]:
    if shelved := sorted(name for its_node, name in table.shelved if its_node == node):
        yield f"These inputs are shelved, for another playset: {', '.join(shelved)}."
    for pin, name in used_pins(table.nodes[node]):
        if pin in SHARED_PINS:
            yield f"{name} is on GPIO{pin}, which works only while {SHARED_PINS[pin]}."
    wires = {
        cable: {spec.wire for spec in carried.values() if spec.wire}
        for cable, carried in cables_of(table.nodes[node]).items()
    }
    for one, other in combinations(wires, 2):
        if wires[one] and wires[one] == wires[other]:
            yield f"The cables {one} and {other} use the same wires, so the checklist cannot see if they are swapped."


def _columns(rows: Sequence[tuple[str, ...]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ("  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def _when(reaction: OutputSpec | Webhook) -> str:
    return f"on {reaction.on}, side {reaction.side}" if reaction.side else f"on {reaction.on}"


def _role(spec: InputSpec) -> str:
    if spec.guards:
        return f"guards {spec.guards}"
    if spec.weapon:
        return f"{spec.weapon}'s weapon"
    return f"{spec.button} button" if spec.button else ", ".join(spec.figures)
