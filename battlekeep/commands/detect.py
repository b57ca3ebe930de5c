"""`battlekeep detect`"""

import json
import math
from pathlib import Path
from typing import TYPE_CHECKING

import click

from battlekeep import options
from battlekeep_common.protocol.names import plain_name
from battlekeep_common.system.errors import BadInput

if TYPE_CHECKING:
    from battlekeep_firmware.traces.analysis import ContactStats


@click.command("detect")
@click.argument("trace", type=options.FILE)
@options.option("--node", required=True, metavar="NAME", help="The node whose inputs the pins belong to.")
@options.table
@options.data
def command(trace: Path, node: str, table_path: Path | None, data: Path) -> None:
    """Run a trace through a node's detectors.

    Prints one JSON line an event, and on standard error how each contact bounced and what was filtered out.
    """
    from battlekeep_firmware.traces.analysis import analyse_trace
    from battlekeep_firmware.traces.reader import load_trace
    from battlekeep_hub.table.file import TableFile

    nodes = TableFile(data, table_path).table.nodes
    if (node := plain_name(node, "node")) not in nodes:
        remedy = f"Give one of: {', '.join(nodes)}." if nodes else "Give a --table that has some."
        raise BadInput(f"The table has no node named {node}. {remedy}")
    found = analyse_trace(load_trace(trace), nodes[node])
    for event in found.events:
        click.echo(json.dumps({"seconds": round(event.decided_at, 6), "input": event.input, "kind": event.kind}))
    for name, stats in found.stats.items():
        if stats.edges:
            click.echo(f"{name} (GPIO{stats.spec.pin}, hold_ms {stats.spec.hold_ms:g}): {_describe(stats)}", err=True)
    if still := [name for name, stats in found.stats.items() if not stats.edges]:
        click.echo(f"Never moved: {', '.join(still)}.", err=True)
    if found.stray_pins:
        pins = ", ".join(f"GPIO{pin}" for pin in sorted(found.stray_pins))
        click.echo(f"Left out, since no enabled input of {node} uses them: {pins}.", err=True)


def _describe(stats: "ContactStats") -> str:
    hits = _count(stats.hits, "hit")
    if stats.briefest_hit_s < math.inf:
        hits += f", the briefest {_ms(stats.briefest_hit_s)}"
    filtered = "nothing"
    if (longest_ms := stats.pulses.longest_ignored_ms) is not None:
        filtered = f"{_count(stats.pulses.ignored, 'pulse')}, the longest {longest_ms:g} ms"
    chatter = f"; chattered into a fault {_count(stats.faults, 'time')}" if stats.faults else ""
    flaps = f"; flapped into a fault {_count(stats.flaps, 'time')}" if stats.flaps else ""
    return f"{hits}; longest bounce {_ms(stats.longest_bounce_s)}; filtered out {filtered}{chatter}{flaps}."


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def _ms(seconds: float) -> str:
    return f"{round(seconds * 1000, 3):g} ms"
