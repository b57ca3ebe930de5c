"""`battlekeep hub`"""

import sys
from pathlib import Path

import click

from battlekeep import options


@click.command("hub")
@options.data
@options.table
@options.option("--host", default="0.0.0.0", help="The address to listen on. Default: all of them.")
@options.port
@options.option("--mqtt-port", type=options.PORT, default=1883, show_default=True, help="The embedded broker's port.")
@options.option("--broker", metavar="URL", help="Use this broker, such as Mosquitto, and not the embedded one.")
@options.allow_host
@options.no_browser
@options.option(
    "--switch-off-file", type=options.FILE, metavar="PATH", help="Make this file when the players switch the table off."
)
def command(
    data: Path,
    table_path: Path | None,
    host: str,
    port: int,
    mqtt_port: int,
    broker: str | None,
    allow_host: tuple[str, ...],
    no_browser: bool,
    switch_off_file: Path | None,
) -> None:
    """Run the hub and scoreboard for a real table."""
    from battlekeep import service

    service.exit_on_signals()

    from battlekeep.browser import open_browser
    from battlekeep.serve import Server, Settings
    from battlekeep_common.protocol.broker_url import BrokerUrl

    settings = Settings(
        data,
        host,
        port,
        mqtt_port,
        broker=BrokerUrl.parse(broker) if broker else None,
        table_path=table_path,
        allow_hosts=allow_host,
        heartbeat=service.Watchdog(),
        switch_off_file=switch_off_file,
    )
    with Server(settings) as server:
        stopping = service.stop_on_signals()
        address = server.address
        click.echo(f"Battlekeep is at {' and '.join(map(address.url, address.hosts()))}")
        # Secrets go to a person at a terminal, and never to a log.
        if sys.stdout.isatty():
            from battlekeep.pairing_codes import for_terminal

            click.echo(for_terminal(data, address))
        else:
            click.echo("`battlekeep pair` prints the link and code that pair a tablet.")
        service.notify("READY=1")
        if not no_browser:
            open_browser(server.link)
        service.wait_for(stopping)
        service.notify("STOPPING=1")
