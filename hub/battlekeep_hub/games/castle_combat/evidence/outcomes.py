"""Rewrites an earlier hit's row on the Sensors page, when its ruling changes."""

from battlekeep_hub.games.castle_combat.evidence import questions
from battlekeep_hub.games.castle_combat.model.facts import UNTIMED
from battlekeep_hub.games.castle_combat.model.state import State
from battlekeep_hub.games.contract import Input, Revision, SensorEvent
from battlekeep_hub.games.playset.words import are, named


def revisions(before: State, after: State, because: str, given: Input) -> list[Revision]:
    """New words for each sensor's hit that was scored, asked about or taken back between these two states."""
    if before.score.fallen is after.score.fallen and before.questions is after.questions:
        return []
    changed = {(figure, at) for figure, at, _ in _scored_or_asked(before) ^ _scored_or_asked(after)}
    if isinstance(given, SensorEvent):  # The row of its own hit is the log's sentence.
        changed -= {(figure, given.happened_at) for figure in given.spec.figures}
    found = []
    for at in sorted({at for _, at in changed}):
        for sensor in after.sensors.values():
            if any((figure, at) in changed for figure in sensor.figures):
                text = _outcome(before, after, sensor.figures, at, because)
                found.append(Revision(sensor.node, sensor.input, at, text))
                # A hit in a pause was only logged. The question about it is dated later.
                if sensor.last_said_hit and sensor.hit_at not in (None, at, sensor.trusted_hit_at):
                    found.append(Revision(sensor.node, sensor.input, sensor.hit_at, text))
    return found


def _scored_or_asked(state: State) -> set[tuple[str, int, str]]:
    down = {(figure, casualty.at, "down") for figure, casualty in state.score.fallen.items()}
    return down | {(figure, hit.at, q.kind) for q in state.questions for hit in q.hits for figure in hit.figures}


def _outcome(before: State, after: State, figures: tuple[str, ...], at: int, because: str) -> str:
    for question in after.questions:
        if any(hit.at == at and hit.only(figures) for hit in question.hits):
            return f"Asked: {questions.text(after, question)}"
    fallen = after.score.fallen
    # An answer to a question about hits of unknown time gives them all one date.
    answered = {f for q in before.questions if q.kind in UNTIMED for f in q.figures} - after.asked_about
    if down := [figure for figure in figures if figure in fallen and (fallen[figure].at == at or figure in answered)]:
        return f"Counted: {are(down, after.names)} down."
    whom = named(figures, after.names)
    return f"Not counted. {because}" if whom in because else f"Not counted. No hit on {whom}. {because}".strip()
