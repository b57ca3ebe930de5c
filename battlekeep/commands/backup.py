"""`battlekeep backup`"""

from pathlib import Path

import click

from battlekeep import options


@click.command("backup")
@click.argument("file", type=options.FILE)
@options.data
@options.option(
    "--table", "table_path", type=options.FILE, help="The table file. Default: the one the hub started with."
)
def command(file: Path, data: Path, table_path: Path | None) -> None:
    """Save the games and the table file in FILE, or with - print it. The hub may be running."""
    import shutil
    import tempfile
    from contextlib import suppress

    from battlekeep.hub_address import HubAddress
    from battlekeep_common.system.errors import BadInput, CannotRun
    from battlekeep_hub.backup.making import nameless_until_whole, table_to_back_up, write_backup
    from battlekeep_hub.backup.swap import finish_if_interrupted
    from battlekeep_hub.journal.schema import FILE_NAME, Damaged, NotSaved

    finish_if_interrupted(data)
    journal = data / FILE_NAME
    if not journal.exists():
        raise BadInput(f"There is no journal in {data}. Name the hub's data folder with --data.")
    if table_path and not table_path.exists():
        raise BadInput(f"There is no table file {table_path}. Check --table.")
    with suppress(BadInput, CannotRun):
        started_with = HubAddress.read(data).table_path
        table_path = table_path or (Path(started_with) if started_with else None)
    # A pipe or a device cannot be replaced, so the finished backup is copied into it.
    is_stream = str(file) == "-" or (file.exists() and not file.is_file())
    target = file.resolve()
    is_own = target.is_relative_to(data.resolve()) and target.suffix.lower() not in (".backup", ".zip")
    if not is_stream and (is_own or (table_path and target == table_path.resolve())):
        raise BadInput(f"{file} could be one of the hub's own files. Give a name that ends in .backup.")
    table, warning = table_to_back_up(data, table_path)
    try:
        if is_stream:
            with tempfile.TemporaryFile() as finished, click.open_file(file, "wb") as stream:
                contents = write_backup(finished, data, table, None)
                finished.seek(0)
                shutil.copyfileobj(finished, stream)
        else:
            with nameless_until_whole(target) as draft:
                contents = write_backup(draft, data, table, target.parent)
    except Damaged as error:
        raise CannotRun(f"{journal} is damaged ({error}). Start `battlekeep hub`, which mends it.") from error
    except NotSaved as error:
        raise CannotRun(f"No backup was made, because the disk {error}. Check the room and permissions.") from error
    if warning:
        click.echo(warning, err=True)
    if names := ", ".join(contents.webhooks_left_out):
        click.echo(f"Webhooks can hold passwords, so these are left out: {names}. Keep their lines yourself.", err=True)
    if not is_stream:
        click.echo(f"Saved {file}. `battlekeep restore` puts it back.")
