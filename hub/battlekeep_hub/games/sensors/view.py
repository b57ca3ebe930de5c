"""The parts of a view that every game with sensors has."""

from collections.abc import Iterable
from typing import Any

from battlekeep_hub.games.contract import Json, call_json
from battlekeep_hub.games.sensors.doubts import pulled_with
from battlekeep_hub.games.sensors.roll_call import Question
from battlekeep_hub.games.sensors.sensor import Sensor
from battlekeep_hub.games.sensors.state import SharedState
from battlekeep_hub.games.sensors.telling import question_text
from battlekeep_hub.games.sensors.verdict import Verdicts
from battlekeep_hub.language.text import tr


def shared_view(state: SharedState[Any], verdicts: Verdicts, calls: Iterable[Json] = ()) -> Json:
    """`verdicts` are those of the figures on show. `calls` are added to the stored ones."""
    phase, sensors = state.phase, [sensor for sensor in state.sensors.values() if sensor.figures]
    questions = [_question(state, question, verdicts) for question in state.questions]
    all_calls = [call_json(call.id, call.sound, call.text, call.late) for call in state.calls]
    for question, shown in zip(state.questions, questions, strict=True):
        sound = "roll-call" if question.kind == "roll-call" else "question"
        all_calls.append(call_json(question.id, sound, shown["spoken"], question.late))
    working = {figure for sensor in sensors if sensor.is_working for figure in sensor.figures}
    sensed = {figure for sensor in sensors for figure in sensor.figures}
    lying = {figure for sensor in sensors if _needs_setting(sensor) for figure in sensor.figures}
    return {
        "phase": phase,
        "playset": state.playset.as_json,
        "figures": {figure: {"standing": not each.falls, "unsure": each.unsure} for figure, each in verdicts.items()},
        "undo": state.undo and {"id": state.undo.change.id, "text": state.undo.change.text},
        "questions": questions,
        "calls": sorted([*all_calls, *calls], key=lambda call: call["id"]),
        "checklist": [_checklist_row(sensor) for sensor in sensors] if phase in ("setup", "paused") else [],
        "pulled_cables": [] if phase == "over" else _pulled_cables(state, verdicts),
        "set_again": [f for f, each in verdicts.items() if f in lying and not each.falls and each.due_at is None],
        "by_tap": [figure for figure in verdicts if figure in sensed and figure not in working],
    }


def last_casualty_if_put_back(state: SharedState[Any], verdicts: Verdicts, closed_at: int) -> str | None:
    """Him, if his sensor has been set since the result. That may be tidying up, so the tablet only offers Undo."""
    fell_at = {figure: verdict.falls[-1].at for figure, verdict in verdicts.items() if verdict.down}
    last = max(fell_at, key=fell_at.__getitem__, default=None)
    is_put_back = any(
        last in sensor.figures and not sensor.struck and change.to == "set" and change.at > closed_at
        for sensor in state.sensors.values()
        for change in sensor.changes[-1:]
    )
    return last if is_put_back else None


def _needs_setting(sensor: Sensor) -> bool:
    """A status can show a hit just before its event comes. That is not yet a target to set again."""
    return sensor.level == "hit" and not sensor.bypassed and bool(sensor.changes) and sensor.changes[-1].to != "set"


def _question(state: SharedState[Any], question: Question, verdicts: Verdicts) -> Json:
    shown: Json = {
        "id": question.id,
        "kind": question.kind,
        "text": question_text(question, state.words),
        "spoken": state.words.did_a_ball_hit(question.figures),
        "figures": list(question.figures),
        "answers": ["count", "ignore"],
    }
    if question.kind == "roll-call":
        # The tablet shows these standing, so that a hasty tick cannot turn a pulled cable into a win.
        shown["unplugged"] = [figure for figure in question.figures if verdicts[figure].unplugged]
        shown |= {"army": question.army, "spoken": tr("Is anybody still standing?")}
    return shown


def _checklist_row(sensor: Sensor) -> Json:
    row = {
        "node": sensor.node,
        "input": sensor.input,
        "figures": list(sensor.figures),
        "level": sensor.level,
        "bypassed": sensor.bypassed,
    }
    return row | {"cable": sensor.cable} if sensor.cable else row


def _pulled_cables(state: SharedState[Any], verdicts: Verdicts) -> list[Json]:
    cables: dict[tuple[str, str], list[Sensor]] = {}
    for sensor in state.sensors.values():
        if sensor.cable and sensor.figures and sensor.changes:
            cables.setdefault((sensor.node, sensor.cable), []).append(sensor)
    pulled = []
    for (node, cable), sensors in cables.items():
        last = max(sensors, key=lambda sensor: sensor.changes[-1].at)
        if last.level == "hit":
            opened = pulled_with(last, last.changes[-1].at, state.sensors, state.playset)
            # If the players have confirmed the hits, it was a lucky shot.
            if figures := [f for each in opened for f in each.figures if not (f in verdicts and verdicts[f].confirmed)]:
                pulled.append({"node": node, "cable": cable, "figures": figures})
    return pulled
