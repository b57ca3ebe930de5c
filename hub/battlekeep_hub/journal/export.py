"""The history as JSON or CSV, a row at a time so that a long history or game needs no more memory."""

import csv
import io
from collections.abc import Generator, Iterable, Iterator, Sequence

from battlekeep_hub.games.contract import Json
from battlekeep_hub.journal.archive import Archive
from battlekeep_hub.journal.schema import to_json

COLUMNS = ("game", "kind", "started", "phase", "turns", "side", "player", "won", "shots", "hits")
# Without it, Excel reads a CSV file as Windows-1252 and garbles names.
BOM = "\ufeff"
PIECE_LENGTH = 32 * 1024


def in_pieces(archive: Archive, texts: Iterable[str]) -> Generator[bytes, None, None]:
    """Joins texts that come from the archive. However long a piece takes to send, the journal is not held meanwhile."""
    piece = bytearray()
    for text in texts:
        piece += text.encode()
        if len(piece) >= PIECE_LENGTH:
            with archive.let_go():
                yield bytes(piece)
            piece.clear()
    with archive.let_go():
        yield bytes(piece)


def game_as_json(archive: Archive, game: Json) -> Iterator[str]:
    """What `Archive.game` gave, with its whole log."""
    yield f'{to_json(game)[:-1]},"log":['
    for index, row in enumerate(archive.log(game["id"])):
        yield f"{',' if index else ''}{to_json(row)}"
    yield "]}"


def as_json(archive: Archive) -> Iterator[str]:
    yield '{"games": ['
    for index, game in enumerate(filter(None, (archive.game(listed["id"]) for listed in archive.headlines()))):
        yield ",\n" if index else "\n"
        yield from game_as_json(archive, game)
    yield "\n]}\n"


def as_csv(archive: Archive) -> Iterator[str]:
    """A row for each player of each game. A game whose result is unknown gets one row, with no player."""
    yield _row(COLUMNS)
    for game in archive.headlines():
        about = [game[key] for key in ("id", "kind", "started", "phase", "turns")]
        if not game["players"]:
            yield _row([*about, *[None] * 5])
        for one in game["players"]:
            yield _row([*about, one["side"], one["name"], int(one["won"]), one["shots"], one["hits"]])


def _row(cells: Sequence[object]) -> str:
    line = io.StringIO()
    # Quoting all text also keeps a name with a semicolon in one cell where that is the separator.
    csv.writer(line, quoting=csv.QUOTE_NONNUMERIC).writerow(map(_not_a_formula, cells))
    return line.getvalue()


def _not_a_formula(cell: object) -> object:
    """A spreadsheet would run text that begins like a formula, so such text gets an apostrophe before it."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(tuple("=+-@＝＋－＠\t\r")) else cell


FORMATS = {"json": as_json, "csv": as_csv}
