"""Flags that several commands share."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])


def option(flag: str, *names: str, **settings: Any) -> Callable[[Command], Command]:
    """A click option that can also be set by an environment variable: `--mqtt-port` is `BATTLEKEEP_MQTT_PORT`."""
    variable = f"BATTLEKEEP_{flag.removeprefix('--').replace('-', '_').upper()}"
    return click.option(flag, *names, envvar=variable, show_envvar=True, **settings)


def default_data() -> Path:
    from platformdirs import user_data_path

    return user_data_path("battlekeep", appauthor=False)


class TypedPath(click.Path):
    """A path whose `~` is expanded, since no shell does that in an environment variable or in `--data=~/x`."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if value == "":
            self.fail("It is empty.", param, ctx)
        return super().convert(os.path.expanduser(value), param, ctx)


FOLDER = TypedPath(file_okay=False, path_type=Path)
FILE = TypedPath(dir_okay=False, path_type=Path)
PORT = click.IntRange(0, 65535)

data = option("--data", type=FOLDER, default=default_data, help="The data folder. Default: the platform's.")
table = option(
    "--table",
    "table_path",
    type=FILE,
    help="The table file. Default: table.toml in the data folder, else the built-in one.",
)
port = option("--port", type=PORT, default=8080, show_default=True, help="The scoreboard's port; 0 takes any free one.")
allow_host = option(
    "--allow-host", multiple=True, metavar="NAME", help="Another name that browsers may use for this machine."
)
no_browser = option("--no-browser", is_flag=True, help="Do not open a browser.")
