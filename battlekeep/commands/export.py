"""`battlekeep export`"""

from pathlib import Path

import click

from battlekeep import options


@click.command("export")
@options.data
@options.option(
    "--format",
    "form",
    type=click.Choice(["json", "csv"], case_sensitive=False),
    help="JSON has each game with its log, CSV a row for each player. Default: by --output's ending, else JSON.",
)
@options.option("--output", type=options.FILE, help="Write to this file, and not to standard output.")
@options.option("--separator", default=",", help="Between CSV's cells: a comma, a tab, or ; for a German Excel.")
def command(data: Path, form: str | None, output: Path | None, separator: str) -> None:
    """Print the games as JSON or CSV. The hub may be running."""
    from battlekeep_common.system.errors import BadInput, CannotRun
    from battlekeep_hub.journal.archive import open_archive
    from battlekeep_hub.journal.export import BOM, SEPARATORS, as_csv, as_json, in_pieces
    from battlekeep_hub.journal.schema import FILE_NAME, Damaged, NotSaved

    if separator not in SEPARATORS:
        raise BadInput('--separator must be ",", ";" or a tab.')
    journal = data / FILE_NAME
    if not journal.exists():
        raise BadInput(f"There is no journal in {data}. Name the hub's data folder with --data.")
    if output and output.resolve().is_relative_to(data.resolve()) and output.suffix.lower() not in (".csv", ".json"):
        raise BadInput(
            f"{output} could be one of the hub's own files. Give --output a name that ends in .csv or .json."
        )
    form = form or ("csv" if output and output.suffix.lower() == ".csv" else "json")
    try:
        with open_archive(journal) as archive, click.open_file(output or "-", "wb") as file:
            if output and form == "csv":
                file.write(BOM.encode())
            file.writelines(in_pieces(archive, as_csv(archive, separator) if form == "csv" else as_json(archive)))
    except Damaged as error:
        raise CannotRun(f"{journal} is damaged ({error}). Start `battlekeep hub`, which restores a backup.") from error
    except NotSaved as error:
        raise CannotRun(f"{journal} cannot be read. Check its permissions.") from error
