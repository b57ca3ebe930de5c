"""`battlekeep demo`"""

import errno
import logging
import sys
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click
from click.core import ParameterSource

from battlekeep import options, service
from battlekeep_common.system.errors import CannotRun

if TYPE_CHECKING:
    from battlekeep.demo.table import DemoTable


@click.command("demo")
@options.option("--autoplay", is_flag=True, help="Let two children play, game after game.")
@options.option("--seed", type=int, metavar="N", help="The same seed makes autoplay play the same games.")
@options.option(
    "--games", type=click.IntRange(min=1), metavar="N", help="Autoplay N games, print each result, and exit."
)
@options.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on; 0.0.0.0 for all.")
@options.port
@options.option("--data", type=options.FOLDER, help="The data folder. Default: a new one, removed at exit.")
@options.table
@options.allow_host
@options.no_browser
def command(
    autoplay: bool,
    seed: int | None,
    games: int | None,
    host: str,
    port: int,
    data: Path | None,
    table_path: Path | None,
    allow_host: tuple[str, ...],
    no_browser: bool,
) -> None:
    """Play on a virtual playset, with no Pi and no toy."""
    stopping = service.stop_on_signals()
    # Each part logs that it has started, which would push the link out of sight.
    logging.getLogger().setLevel(logging.WARNING)
    autoplay = autoplay or games is not None
    any_port_will_do = click.get_current_context().get_parameter_source("port") is ParameterSource.DEFAULT

    from battlekeep.browser import open_browser
    from battlekeep.demo.autoplay import Autoplayer, result
    from battlekeep.demo.folder import demo_folder
    from battlekeep.demo.table import DemoTable
    from battlekeep.demo.tablet import Stopped
    from battlekeep.serve import Settings

    with suppress(Stopped), ExitStack() as stack:
        folder = demo_folder(data, stack)
        if data and folder != data:
            click.echo(f"{data} may be a real table's folder, so the demo plays on a copy, and keeps nothing.")
        settings = Settings(folder, host, port, table_path=table_path, allow_hosts=allow_host)
        try:
            demo = stack.enter_context(DemoTable(settings, stopping, autoplay))
        except CannotRun as error:
            if not (any_port_will_do and getattr(error.__cause__, "errno", None) == errno.EADDRINUSE):
                raise
            demo = stack.enter_context(DemoTable(replace(settings, port=0), stopping, autoplay))
            click.echo(f"Port {port} is in use, so the demo takes {demo.server.address.port}.")
        _welcome(demo, throwaway=folder != data)
        if not no_browser:
            open_browser(demo.link)
        with suppress(Stopped):
            if autoplay:
                for number, game in enumerate(Autoplayer(demo.toy, demo.tablet, seed).play(), 1):
                    click.echo(f"Game {number}: {result(game)}")
                    if number == games:
                        break
            else:
                service.wait_for(stopping)
        for node in demo.nodes:
            if node.failure:
                raise CannotRun(f"The node {node.name} failed ({node.failure!r}). Start the demo again.")


def _welcome(demo: "DemoTable", throwaway: bool) -> None:
    from battlekeep.hub_address import is_loopback
    from battlekeep.pairing_codes import for_terminal

    address, data = demo.server.address, demo.server.settings.data
    click.echo(f"The Battlekeep demo is at {demo.link}")
    if not is_loopback(address.host):
        click.echo(
            for_terminal(data, address) if sys.stdout.isatty() else f"`battlekeep pair --data {data}` pairs a tablet."
        )
    if demo.resumed:
        click.echo(f"It resumes the game in {data}. Ctrl-C stops it.")
    else:
        click.echo(f"Its data is in {data}{', until it stops' * throwaway}. Ctrl-C stops it.")
