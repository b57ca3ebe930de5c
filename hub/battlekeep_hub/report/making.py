"""Makes a game's report from the journal."""

import sqlite3
from collections.abc import Iterator
from functools import reduce

import msgspec
from msgspec.structs import replace

from battlekeep_common.system.version import VERSION
from battlekeep_hub.games import game_of
from battlekeep_hub.games.contract import Json, Refusal
from battlekeep_hub.history import NoSuchGame, find_game
from battlekeep_hub.journal import schema, sittings
from battlekeep_hub.journal.archive import Archive
from battlekeep_hub.journal.given import Event, Given, Levels, Tap
from battlekeep_hub.journal.replay import GameFault, game_code
from battlekeep_hub.journal.schema import GameRow, from_json
from battlekeep_hub.language.text import joined, tr
from battlekeep_hub.nodes.notes import NodeNote, load_notes
from battlekeep_hub.report.format import FORMAT, MAX_BYTES, MAX_MIB, Asked, Corrections, Report, Step, Versions, encode
from battlekeep_hub.report.nameless import Labels, with_stand_ins
from battlekeep_hub.report.replaying import Replay
from battlekeep_hub.report.score import changes, score_of

TOO_LONG = "too-long", tr("That game is too long for a report, which can hold {most} MiB.", most=MAX_MIB)


class _EntryInput(msgspec.Struct):
    """The parts of an entry's `input` that a report may use."""

    given: tuple[Given, ...] = ()
    version: str = ""
    node: str = ""
    input: str = ""


def make_report(archive: Archive, game_id: int | None, notes: dict[str, NodeNote] | None = None) -> tuple[int, bytes]:
    """The game's id, and the file. A running hub's `notes` are newer than the saved ones.

    Raises NoSuchGame or Refusal.
    """
    db, labels = archive.db, Labels(archive.db)
    row = _latest(archive) if game_id is None else find_game(db, game_id)
    if notes is None:
        notes = load_notes((db.execute("SELECT value FROM meta WHERE key = 'node_notes'").fetchone() or [""])[0])
    setup, corrections = with_stand_ins(msgspec.json.decode(row.setup)), Corrections()
    try:
        steps = list(_steps(db, row, setup, labels, corrections))
    except GameFault as fault:
        raise Refusal(
            "fault", tr("Battlekeep went wrong reading game {number}, so it can make no report.", number=row.id)
        ) from fault
    _, first, _ = next(_entries(db, row))
    nodes = {labels.label(node): note for node, note in notes.items()}
    versions = Versions(VERSION, first.version, {node: note.version for node, note in nodes.items()})
    pulses = {node: {labels.label(name): each for name, each in note.pulses.items()} for node, note in nodes.items()}
    report = Report(FORMAT, versions, row.kind, corrections, labels.setup(setup), _wiring(steps), pulses, row.at, steps)
    if len(file := encode(_with_sentences(report))) > MAX_BYTES:
        raise Refusal(*TOO_LONG)
    return row.id, file


def _latest(archive: Archive) -> GameRow:
    """A new game that is still being set up has nothing to report, so the one before it is taken."""
    current = sittings.current_row(archive.db)
    if current is None:
        raise NoSuchGame(tr("No game has been played yet."))
    earlier = [] if archive.lists(current) else archive.page(schema.LAST_ID, 1)["games"]
    return find_game(archive.db, earlier[0]["id"]) if earlier else current


def _entries(db: sqlite3.Connection, row: GameRow) -> Iterator[tuple[int, _EntryInput, str | None]]:
    size, query = 0, "SELECT id, input, facts FROM entries WHERE id >= ? AND id < ? ORDER BY id"
    for first, end, _ in sittings.of_game(db, row):
        for entry_id, stored, facts in db.execute(query, (first, end)):
            if (size := size + len(stored)) > MAX_BYTES:
                raise Refusal(*TOO_LONG)
            entry = msgspec.json.decode(stored, type=_EntryInput)
            if (facts or entry_id == row.first_entry) and not entry.given:
                why = tr(
                    "Game {number} began on an earlier Battlekeep, which did not keep all that a report needs.",
                    number=row.id,
                )
                raise Refusal("older-game", joined([why, tr("Every new game has a report.")]))
            yield entry_id, entry, facts


def _steps(db: sqlite3.Connection, row: GameRow, setup: Json, labels: Labels, counts: Corrections) -> Iterator[Step]:
    """The rulings come from the stored facts, so they are what the players saw, whatever today's referee would say."""
    with game_code():
        rules = game_of(row.kind)
        state = rules.new(setup, row.at)
        view = rules.view(state)
        score = score_of(view, rules.has_sensors)
    for entry_id, entry, facts in _entries(db, row):
        step, before = Step(entry_id, tuple(map(labels.given, entry.given))), score
        with game_code():
            if entry.given and isinstance(tap := entry.given[0], Tap):
                step = _with_what_it_corrects(step, tap.action, view, labels, counts)
            if facts:
                state = reduce(rules.apply, from_json(facts, list[rules.fact_type]), state)  # type: ignore[name-defined]
                view = rules.view(state)
                score = score_of(view, rules.has_sensors)
            timer = rules.deadline(state)
        if entry.given:
            yield replace(step, ruling=labels.score(changes(before, score)), timer=timer)
        elif entry.node:
            whose = f"{labels.label(entry.input)} on {labels.label(entry.node)}"
            yield replace(step, text=f"The game was not told of an event from {whose}.", timer=timer)


def _with_what_it_corrects(step: Step, action: Json, view: Json, labels: Labels, counts: Corrections) -> Step:
    """Also adds the tap to `counts`. `view` is the game before it."""
    match action["type"]:
        case "undo":
            counts.undos += 1
            return replace(step, undid=view["undo"]["id"])
        case "restore":
            counts.stand_ups += 1
        case "answer":
            question = next(each for each in view["questions"] if each["id"] == action["question"])
            if question["kind"] == "roll-call":
                counts.roll_call_changes += _changed_by_roll_call(action, question, view)
            figures = tuple(map(labels.label, question["figures"]))
            return replace(step, answered=Asked(question["kind"], figures, question.get("army")))
    return step


def _changed_by_roll_call(answer: Json, question: Json, view: Json) -> int:
    if answer.get("standing") is None:
        stands = dict.fromkeys(question["figures"], answer["answer"] == "ignore")
    else:
        army = (figure for figure in view["figures"] if view["playset"]["figures"][figure]["side"] == question["army"])
        stands = {figure: figure in answer["standing"] for figure in army}
    return sum(view["figures"][figure]["standing"] != said for figure, said in stands.items())


def _wiring(steps: list[Step]) -> dict[str, dict[str, Json]]:
    specs = {}
    for given in (given for step in steps for given in step.given):
        for each in given.readings if isinstance(given, Levels) else [given] if isinstance(given, Event) else ():
            specs[each.node, each.input] = each.spec
    wiring: dict[str, dict[str, Json]] = {}
    for (node, name), spec in specs.items():
        wiring.setdefault(node, {})[name] = spec.resolved()
    return wiring


def _with_sentences(report: Report) -> Report:
    """The stored sentences hold names, so the nameless game is judged again to get new ones.

    If the referee has been changed since and rules otherwise, its sentences would mislead, and none is kept.
    """
    again = Replay(report)
    if again.differences:
        return report
    return replace(report, steps=[replace(step, text=again.texts.get(step.id, step.text)) for step in report.steps])
