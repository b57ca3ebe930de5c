"""`battlekeep restore`"""

from pathlib import Path

import click

from battlekeep import options


@click.command("restore")
@click.argument("file", type=options.FILE)
@options.data
def command(file: Path, data: Path) -> None:
    """Put a backup or a daily copy (- is standard input) into the data folder. What was there is set aside."""
    from battlekeep_common.system.errors import BadInput
    from battlekeep_hub.backup.restoring import restore

    is_stdin = str(file) == "-"
    if not (is_stdin or file.exists()):
        raise BadInput(f"There is no file {file}. Check its name.")
    # SQLite keeps a journal's latest moves in a second file while it is open, and after a power cut.
    if (latest := Path(f"{file}-wal")).exists() and latest.stat().st_size:
        raise BadInput(
            f"{file} lacks its latest moves, which are in {latest.name}. Use `battlekeep backup` on its folder."
        )
    try:
        with click.open_file(file, "rb") as source:
            restored = restore(source, data)
    except BadInput as error:
        raise BadInput(f"{'The input' if is_stdin else file} {error}") from error
    games = f"{restored.games} game{'s' * (restored.games != 1)}"
    if restored.was_daily_copy:
        click.echo(f"Restored {games} into {data}. The table file is as it was.")
    elif restored.has_table:
        click.echo(f"Restored {games} and table.toml into {data}.")
    else:
        click.echo(f"Restored {games} into {data}. The backup has no table file, so the built-in one is used.")
    if restored.set_aside_in:
        click.echo(f"What was there is now in {restored.set_aside_in}.")
    if restored.missing_webhooks:
        click.echo(f"A backup holds no webhook. Add these to table.toml again: {', '.join(restored.missing_webhooks)}.")
