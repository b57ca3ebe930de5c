"""`battlekeep doctor`"""

from pathlib import Path

import click

from battlekeep import options
from battlekeep_common.protocol.broker_url import BrokerUrl
from battlekeep_common.protocol.names import plain_name
from battlekeep_common.system.errors import CannotRun


@click.command("doctor")
@options.data
@options.table
@options.option("--broker", metavar="URL", help="The broker and password to try. Default: this machine's hub's.")
@options.option("--node", metavar="NAME", help="The node that this Pi is. Default: the one that has run here.")
@options.option(
    "--pins",
    type=click.Choice(["lgpio", "rpigpio", "mock"], case_sensitive=False),
    default="lgpio",
    show_default=True,
    help="The pin library to check.",
)
def command(data: Path, table_path: Path | None, broker: str | None, node: str | None, pins: str) -> None:
    """Check this machine, and say how to mend what is wrong. It changes nothing."""
    from battlekeep.doctor.examination import examine
    from battlekeep.doctor.machine import Machine

    url = BrokerUrl.parse(broker) if broker else None
    failed = {}
    for finding in examine(Machine(), data, table_path, url, node and plain_name(node, "node"), pins):
        click.echo(f"{finding.verdict:<5} {finding.subject + ':':<13}{finding.text}")
        if finding.verdict == "FAIL":
            failed[finding.subject] = finding
    if failed:
        raise CannotRun(f"To mend: {', '.join(failed)}. Each FAIL above gives its remedy.")
    click.echo("Nothing to mend.")
