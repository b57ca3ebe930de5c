"""`battlekeep check`: says whether a table file is right, and what it means."""

import json
from collections.abc import Iterator
from pathlib import Path

import click

from battlekeep import options
from battlekeep_common.protocol.wiring import InputSpec
from battlekeep_hub.games.playset.pieces import FIGURES
from battlekeep_hub.table.file import TableFile
from battlekeep_hub.table.model import Table
from battlekeep_hub.table.pins import SHARED, claims
from battlekeep_hub.table.wires import wire_of


@click.command()
@click.argument("file", type=options.FILE, required=False)
@options.option("--json", "as_json", is_flag=True, help="Print the table as JSON, with the defaults filled in.")
@options.data
@options.table
def command(file: Path | None, as_json: bool, data: Path, table_path: Path | None) -> None:
    """Check a table file, and list its wiring.

    With no FILE, check the one that the hub would use.
    """
    opened = TableFile(data, file or table_path)
    if as_json:
        click.echo(json.dumps(opened.table.resolved(), indent=2))
    else:
        click.echo(f"{click.format_filename(opened.path) if opened.path else 'The built-in table'} is fine.")
        click.echo("\n".join(_describe(opened.table)))


def _describe(table: Table) -> Iterator[str]:
    first, last = table.board.woods
    guess = "" if table.board_counted else " (a placeholder: the tablet will ask you to count yours)"
    yield f"Name: {table.name}"
    yield f"Path: {table.board.spaces} spaces, Woods {first} to {last}{guess}"
    yield f"Dice: {', '.join(map(str, table.dice.faces))}"
    for node, inputs in table.nodes.items():
        yield f"\nNode {node}"
        rows = [
            (name, spec.sensor, _role(spec), wire_of(inputs, name)["text"] if spec.enabled else "Switched off")
            for name, spec in inputs.items()
        ]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        for row in rows:
            yield "  " + "  ".join(map(str.ljust, row, widths)).rstrip()
        for pin, name in claims(inputs):
            if pin in SHARED:
                yield f"  Note: {name} is on GPIO{pin}, which works only while {SHARED[pin]}."
    specs = [spec for inputs in table.nodes.values() for spec in inputs.values() if spec.enabled]
    if by_tap := [figure for figure in FIGURES if not any(figure in spec.figures for spec in specs)]:
        yield f"\nScored by tap, for want of a sensor: {', '.join(by_tap)}"


def _role(spec: InputSpec) -> str:
    if spec.guards:
        return f"guards {spec.guards}"
    if spec.weapon:
        return f"{spec.weapon}'s weapon"
    return f"{spec.button} button" if spec.button else ", ".join(spec.figures)
