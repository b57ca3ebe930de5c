"""`battlekeep replay`"""

import json
from pathlib import Path

import click

from battlekeep import options


@click.command("replay")
@click.argument("file", type=options.FILE)
@options.option("--table", "table_path", type=options.FILE, help="Judge by the [referee] times of this table file.")
def command(file: Path, table_path: Path | None) -> None:
    """Judge the game in a report again, and print what differs. Nothing is changed."""
    from battlekeep_common.system.errors import BadInput
    from battlekeep_hub.journal.replay import GameFault
    from battlekeep_hub.report.format import read_report
    from battlekeep_hub.report.replaying import Replay
    from battlekeep_hub.table.file import TableFile

    report = read_report(file)
    times = TableFile(None, table_path).table.referee if table_path else None
    try:
        replay = Replay(report, times)
    except GameFault as fault:
        raise BadInput(f"{file} is damaged: its game cannot be set up ({str(fault)[:200]}).") from fault
    lines = [f"{key}: {then} then, {now} now." for key, (then, now) in replay.changed_times.items()]
    if times and not lines:
        lines.append(f"{table_path} has the same times that the game was played with.")
    for line in lines + (replay.differences or ["Every ruling is the same."]):
        # A report may come from a stranger, and must not send the terminal any control character.
        click.echo("".join(letter if letter.isprintable() else " " for letter in line))
    click.echo(json.dumps(replay.result()))
