"""`battlekeep check`: says whether a table file is right, and what it means."""

import json
from pathlib import Path

import click

from battlekeep import options
from battlekeep_common.system.errors import BadInput
from battlekeep_hub.table.file import FILE_NAME, TableFile
from battlekeep_hub.table.listing import describe


@click.command()
@click.argument("file", type=options.FILE, required=False)
@options.option("--json", "as_json", is_flag=True, help="Print the table as JSON, with the defaults filled in.")
@options.data
@options.table
def command(file: Path | None, as_json: bool, data: Path, table_path: Path | None) -> None:
    """Check a table file, and list its wiring.

    With no FILE, check the one that the hub would use.
    """
    named = file or table_path
    if file and file.name == FILE_NAME and file.exists():
        # It may be a hub's own file. Read it as that hub does, with the last good copy beside it.
        data, named = file.parent, None
    opened = TableFile(data, named)
    source = click.format_filename(opened.path) if opened.path else "The built-in table"
    if opened.table.mistakes:
        raise BadInput(f"{source}: {opened.table.mistakes[0]}")
    warnings = opened.warnings()
    if as_json:
        click.echo(json.dumps(opened.table.resolved(), indent=2))
    else:
        click.echo(f"{source} is fine, but see the warnings below." if warnings else f"{source} is fine.")
        click.echo("\n".join(describe(opened.table)))
    for warning in warnings:
        click.echo(f"Warning: {warning}", err=True)
