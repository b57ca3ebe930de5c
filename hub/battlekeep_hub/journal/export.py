"""The history as JSON or CSV, a row at a time so that a long history or game needs no more memory."""

import csv
import io
from collections.abc import Generator, Iterable, Iterator, Sequence

from battlekeep_hub.games.contract import Json
from battlekeep_hub.games.names import without_overrides
from battlekeep_hub.journal.archive import Archive
from battlekeep_hub.language.catalogue import ENGLISH, Language

COLUMNS = (
    "game",
    "kind",
    "started",
    "phase",
    "turns",
    "side",
    "player",
    "won",
    "shots",
    "hits",
    "day",
    "mode",
    "score",
)
SEPARATORS = (",", ";", "\t")
# Without it, Excel reads a CSV file as Windows-1252 and garbles names.
BOM = "\ufeff"
PIECE_LENGTH = 32 * 1024


def in_pieces(archive: Archive, texts: Iterable[str]) -> Generator[bytes, None, None]:
    """Joins texts from the archive into pieces to send. The journal is not held open while a piece is being sent."""
    piece = bytearray()
    for text in texts:
        piece += text.encode()
        if len(piece) >= PIECE_LENGTH:
            with archive.let_go():
                yield bytes(piece)
            piece.clear()
    with archive.let_go():
        yield bytes(piece)


def game_as_json(archive: Archive, game: Json, language: Language) -> Iterator[str]:
    """What `Archive.game` gave, with its whole log."""
    yield f'{language.encode(game).decode()[:-1]},"log":['
    for index, row in enumerate(archive.log(game["id"])):
        yield f"{',' if index else ''}{language.encode(row).decode()}"
    yield "]}"


def as_json(archive: Archive, language: Language = ENGLISH) -> Iterator[str]:
    yield '{"games": ['
    for index, game in enumerate(filter(None, (archive.game(listed["id"]) for listed in archive.headlines()))):
        yield ",\n" if index else "\n"
        yield from game_as_json(archive, game, language)
    yield "\n]}\n"


def as_csv(archive: Archive, separator: str) -> Iterator[str]:
    """A row for each player of each game. A game whose result is unknown gets one row, with no player."""
    yield _line(COLUMNS, separator)
    for game in archive.headlines():
        scores = game.get("scores", {}).get("by_side", {})
        players = [
            one | {"player": without_overrides(one["name"]), "won": int(one["won"]), "score": scores.get(one["side"])}
            for one in game["players"]
        ]
        for player in players or [{}]:
            cells = game | {"game": game["id"]} | player
            yield _line([cells.get(column) for column in COLUMNS], separator)


def _line(cells: Sequence[object], separator: str) -> str:
    line = io.StringIO()
    # All text is quoted, so a name stays in one cell even if the spreadsheet splits at another separator.
    csv.writer(line, delimiter=separator, quoting=csv.QUOTE_NONNUMERIC).writerow(map(_not_a_formula, cells))
    return line.getvalue()


def _not_a_formula(cell: object) -> object:
    """A spreadsheet would run text that begins like a formula, so such text gets an apostrophe before it."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(tuple("=+-@＝＋－＠\t\r")) else cell
