"""The report's file format. It is JSON, with a line for each step."""

from pathlib import Path

import msgspec

from battlekeep_common.protocol.messages import Pulses
from battlekeep_common.system.errors import BadInput
from battlekeep_common.system.text import decode_text
from battlekeep_hub.games import KINDS
from battlekeep_hub.games.contract import Json
from battlekeep_hub.journal.given import Given, Time
from battlekeep_hub.report.score import Score

FORMAT = 1
MAX_MIB = 32
MAX_BYTES = MAX_MIB * 1024**2


class Asked(msgspec.Struct, frozen=True):
    """A question, by what it is about. Its id can be another when the game is judged again."""

    kind: str
    figures: tuple[str, ...]
    army: str | None = None


class Step(msgspec.Struct, frozen=True, omit_defaults=True):
    """One entry of the journal."""

    id: int
    given: tuple[Given, ...] = ()
    """A Reopen gives the game several inputs. An event that no game was told of gives none."""
    ruling: Score = {}
    """The parts of the score that it changed."""
    text: str = ""
    timer: Time | None = None
    """When the game's next timer was due, after this step."""
    answered: Asked | None = None
    undid: int | None = None
    """The id of the step that it took back."""


class Corrections(msgspec.Struct):
    undos: int = 0
    stand_ups: int = 0
    """Taps that stood a figure up again."""
    roll_call_changes: int = 0
    """Figures whom the answer to a roll call stood up, or struck down."""


class Versions(msgspec.Struct, frozen=True):
    hub: str
    """The version that made the report."""
    played_on: str
    """The version that began the game."""
    nodes: dict[str, str | None]


class Report(msgspec.Struct, frozen=True):
    battlekeep_report: int
    """The format's number."""
    versions: Versions
    kind: str
    corrections: Corrections
    setup: Json
    wiring: dict[str, dict[str, Json]]
    """By node and input, as the game last saw it. It is for people: each step has the wiring of its own time."""
    pulses: dict[str, dict[str, Pulses]]
    """The latest from each input, which may be from after this game."""
    began_at: Time
    steps: list[Step]


class _Header(msgspec.Struct):
    battlekeep_report: int


def encode(report: Report) -> bytes:
    head = msgspec.structs.asdict(report)
    steps = b",\n".join(b"  " + msgspec.json.encode(step) for step in head.pop("steps"))
    lines = b"".join(b' "%b": %b,\n' % (key.encode(), msgspec.json.encode(value)) for key, value in head.items())
    return b'{\n%b "steps": [\n%b\n ]\n}\n' % (lines, steps)


def read_report(path: Path) -> Report:
    """Raises BadInput, with the cause."""
    with path.open("rb") as file:
        raw = file.read(MAX_BYTES + 1)
    if len(raw) > MAX_BYTES:
        raise BadInput(f"{path} is over {MAX_MIB} MiB, which is the most that a report can be.")
    text = decode_text(raw)
    if '"battlekeep_report"' not in text:
        raise BadInput(f"{path} is not a Battlekeep report. `battlekeep report FILE` makes one.")
    try:
        if msgspec.json.decode(text, type=_Header).battlekeep_report > FORMAT:
            raise BadInput(f"{path} was made by a newer Battlekeep. Upgrade, and try again.")
        report = msgspec.json.decode(text, type=Report)
    except (msgspec.MsgspecError, UnicodeError, RecursionError) as error:
        cause = "it is nested too deeply" if isinstance(error, RecursionError) else str(error)[:200]
        raise BadInput(f"{path} is cut short or damaged ({cause}). Make the report again.") from None
    if report.kind not in KINDS:
        raise BadInput(f"{path} is of a kind of game that this Battlekeep lacks. Upgrade, and try again.")
    return report
