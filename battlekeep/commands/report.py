"""`battlekeep report`"""

from pathlib import Path

import click

from battlekeep import options


@click.command("report")
@click.argument("file", type=options.FILE)
@options.option("--game", "game_id", type=int, metavar="ID", help="The game's number. Default: the latest game.")
@options.data
def command(file: Path, game_id: int | None, data: Path) -> None:
    """Save one game in FILE, without its players' names. The hub may be running."""
    from battlekeep_common.system.errors import BadInput, CannotRun
    from battlekeep_hub.games.contract import Refusal
    from battlekeep_hub.history import NoSuchGame
    from battlekeep_hub.journal.archive import open_archive
    from battlekeep_hub.journal.schema import FILE_NAME, Damaged, NotSaved
    from battlekeep_hub.report.making import make_report

    journal, target = data / FILE_NAME, file.resolve()
    if not journal.exists():
        raise BadInput(f"There is no journal in {data}. Name the hub's data folder with --data.")
    if target.is_relative_to(data.resolve()) and (target.suffix.lower() != ".json" or target.name == "hub.json"):
        raise BadInput(f"{file} could be one of the hub's own files. Give a name such as report.json.")
    try:
        with open_archive(journal) as archive:
            game_id, report = make_report(archive, game_id)
    except (NoSuchGame, Refusal) as error:
        raise BadInput(str(error)) from error
    except Damaged as error:
        raise CannotRun(f"{journal} is damaged ({error}). Start `battlekeep hub`, which restores a backup.") from error
    except NotSaved as error:
        raise CannotRun(f"{journal} cannot be read. Check its permissions.") from error
    with click.open_file(file, "wb") as opened:
        opened.write(report)
    if str(file) != "-":
        click.echo(f"Saved game {game_id} in {file}. It holds no player's name, and has not been sent anywhere.")
