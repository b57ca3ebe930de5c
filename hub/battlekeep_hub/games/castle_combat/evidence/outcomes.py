"""Rewrites an earlier hit's row on the Sensors page, when its ruling changes."""

from battlekeep_hub.games.castle_combat.evidence import questions
from battlekeep_hub.games.castle_combat.model.state import State
from battlekeep_hub.games.contract import Revision
from battlekeep_hub.games.playset.words import are


def revisions(before: State, after: State, because: str) -> list[Revision]:
    """New words for each sensor's hit that was scored, asked about or taken back between these two states."""
    if before.score.fallen is after.score.fallen and before.questions is after.questions:
        return []
    changed = {(figure, at) for figure, at, _ in _scored_or_asked(before) ^ _scored_or_asked(after)}
    return [
        Revision(sensor.node, sensor.input, at, f"{_outcome(after, sensor.figures, at)} {because}".strip())
        for at in sorted({at for _, at in changed})
        for sensor in after.sensors.values()
        if any((figure, at) in changed for figure in sensor.figures)
    ]


def _scored_or_asked(state: State) -> set[tuple[str, int, str]]:
    down = {(figure, casualty.at, "down") for figure, casualty in state.score.fallen.items()}
    return down | {(figure, hit.at, q.kind) for q in state.questions for hit in q.hits for figure in hit.figures}


def _outcome(state: State, figures: tuple[str, ...], at: int) -> str:
    for question in state.questions:
        if any(hit.at == at and hit.only(figures) for hit in question.hits):
            return f"Asked: {questions.text(state, question)}"
    fallen = state.score.fallen
    if down := [figure for figure in figures if figure in fallen and fallen[figure].at == at]:
        return f"Counted: {are(down, state.names)} down."
    return "Not counted."
