"""`battlekeep node`"""

import contextlib
import logging
from pathlib import Path

import click

from battlekeep import options, service
from battlekeep_common.protocol.broker_url import BrokerUrl
from battlekeep_common.protocol.names import plain_name
from battlekeep_common.system.errors import BadInput, CannotRun

log = logging.getLogger(__name__)


@click.command("node")
@click.argument("name")
@options.option("--broker", required=True, metavar="URL", help="The URL that `battlekeep pair NAME` prints on the hub.")
@options.option("--table-name", default="table", show_default=True, help="The name in the hub's table file.")
@options.option(
    "--pins",
    type=click.Choice(["lgpio", "rpigpio", "mock"], case_sensitive=False),
    help="The pin library. Default: lgpio, or mock with --replay.",
)
@options.option("--record", type=options.FILE, metavar="TRACE", help="Add the pins' edges to this CSV file.")
@options.option("--replay", type=options.FILE, metavar="TRACE", help="Play this CSV file into mock pins, then stay up.")
@options.option(
    "--switch-off-file", type=options.FILE, metavar="PATH", help="Make this file when the hub says to switch off."
)
@options.data
def command(
    name: str,
    broker: str,
    table_name: str,
    pins: str | None,
    record: Path | None,
    replay: Path | None,
    switch_off_file: Path | None,
    data: Path,
) -> None:
    """Run a sensor node. It gets its wiring from the hub."""
    service.exit_on_signals()
    name, table, url = plain_name(name, "node"), plain_name(table_name, "table"), BrokerUrl.parse(broker)
    if replay and pins not in (None, "mock"):
        raise BadInput(f"--replay plays into mock pins. Leave out `--pins {pins}`.")
    if replay and record and replay.resolve() == record.resolve():
        raise BadInput("--record would change the trace that --replay plays. Give it another file.")

    from battlekeep_firmware.hardware.choose import open_hardware
    from battlekeep_firmware.node import Node

    hardware, begin = open_hardware(pins or "lgpio", replay)
    stopping = service.stop_on_signals()
    with contextlib.closing(hardware):
        node = Node(
            name=name,
            table=table,
            broker=url,
            folder=data / "nodes" / name,
            hardware=hardware,
            heartbeat=service.Watchdog(),
            on_wired=begin,
            on_failure=stopping.set,
            record=record,
            switch_off_file=switch_off_file,
        )
        node.start()
        waiting = "" if node.wiring is not None else " It has no wiring until the hub sends one."
        if url.user and "/" in url.user and url.user != f"{table}/{name}":
            # A broker drops what a login may not publish, and tells nobody.
            log.warning(
                "The broker URL is for %r, but this is %r, so the hub may never hear it. Check NAME and --table-name.",
                url.user,
                f"{table}/{name}",
            )
        log.info("Node %s of the table %r runs with %s.%s", name, table, hardware.description, waiting)
        service.notify("READY=1")
        service.wait_for(stopping)
        service.notify("STOPPING=1")
        node.stop()
    if node.failure:
        raise CannotRun(f"The node failed ({node.failure!r}). Start it again: its outbox keeps what was not sent.")
