"""The `battlekeep` command: finds the subcommand, and turns errors into one line and an exit status."""

import logging
import os
import re
import sys
from importlib import import_module
from typing import NoReturn

import click

from battlekeep_common.system.errors import BadInput, CannotRun

COMMANDS = (
    "demo",
    "hub",
    "node",
    "pair",
    "check",
    "detect",
    "export",
    "backup",
    "restore",
    "report",
    "replay",
    "doctor",
)


class Commands(click.Group):
    """Imports only the command that runs, so that a node never loads the hub's libraries."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"battlekeep.commands.{cmd_name}").command if cmd_name in COMMANDS else None


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="battlekeep")
def cli() -> None:
    """Sensor scoring for the Castle Combat playset. Start with `battlekeep demo`."""


def main() -> None:
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    try:
        sys.exit(cli.main(prog_name="battlekeep", standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
    except click.UsageError as error:
        path = error.ctx.command_path if error.ctx else "battlekeep"
        cause = error.format_message()
        _fail(2, f"{cause}{'.' * cause[-1:].isalnum()} See `{path} --help`.")
    except BadInput as error:
        _fail(2, str(error))
    except CannotRun as error:
        _fail(1, str(error))
    except click.Abort:
        _fail(1, "Interrupted.")
    except OSError as error:
        where = f"{os.fsdecode(error.filename)}: " if isinstance(error.filename, str | bytes | os.PathLike) else ""
        _fail(1, f"{where}{error.strerror or error}. Check the path, its permissions and the free space.")


def _fail(status: int, message: str) -> NoReturn:
    # A mistyped command may have a broker URL, with its password, where an error would quote it.
    click.echo(re.sub(r"://\S*@", "://***@", " ".join(message.splitlines())), err=True)
    sys.exit(status)
