"""The game as the tablet sees it."""

import msgspec

from battlekeep_hub.games.contract import Json, call_json
from battlekeep_hub.games.play_clock import PlayClock
from battlekeep_hub.games.sensors.cables import pulled_cables
from battlekeep_hub.games.sensors.known import checklist, without_a_working_sensor
from battlekeep_hub.games.target_practice import goes, results, words
from battlekeep_hub.games.target_practice.state import Go, State


def view(state: State) -> Json:
    phase, go = state.phase, state.go
    # Between goes the field is shown as the next player will find it.
    shown = None if phase == "setup" else state.goes[-1]
    figures = goes.figures_in_play(state, unset_too=True)
    standing = shown.standing if shown else list(figures)
    unset = {figure for sensor in state.sensors.values() if sensor.level == "hit" for figure in sensor.figures}
    by_tap = without_a_working_sensor(state.sensors)
    return {
        "phase": phase,
        "player": state.player,
        "winner": results.winner(state),
        "verdict": words.verdict(state) if phase == "over" else None,
        "players": dict(state.players),
        "options": msgspec.to_builtins(state.options),
        "figures": {figure: {"standing": figure in standing} for figure in figures},
        "sitting_out": [figure for figure in state.options.figures if figure not in figures],
        "called": go.called[-1].figure if go and go.called else None,
        "clock": (shown.clock if shown else PlayClock()).as_json(state.options.limit_ms),
        "goes": [_go(state, each) for each in state.goes],
        "undo": {"id": state.changes[-1].id, "text": state.changes[-1].text} if state.changes else None,
        "questions": [],
        "calls": _calls(state),
        "checklist": checklist(state.sensors) if phase in ("setup", "paused") else [],
        "pulled_cables": pulled_cables(state.sensors),
        "set_again": [figure for figure in standing if figure in unset and _has_been_ruled_on(state, figure)],
        "by_tap": [figure for figure in figures if figure in by_tap],
        "can": {
            "start": phase == "setup",
            "pause": phase == "playing",
            "resume": phase == "paused",
            "hit": standing if phase == "playing" else [],
            "end_go": bool(go),
            "finish": bool(state.goes) and phase != "over",
        },
    }


def _has_been_ruled_on(state: State, figure: str) -> bool:
    """False while a hit's event may still be on its way, and for a sensor that is known to be wrong."""
    return any(
        sensor.why_ignored != "bypassed" and (sensor.hit_was_judged or sensor.why_ignored)
        for sensor in state.sensors.values()
        if figure in sensor.figures
    )


def _go(state: State, go: Go) -> Json:
    return {
        "player": go.player,
        "ended": go.ended and go.ended.how,
        "felled": len(go.fallen),
        "score": results.score(state, go),
        "earlier_best": go.earlier_best,
        "new_best": results.is_new_best(state, go),
        "bumped": bool(go.ended) and results.was_bumped(state, go),
    }


def _calls(state: State) -> list[Json]:
    """The stored calls, and those that follow from the state. One whose words change is spoken again."""
    calls = [call_json(call.id, call.sound, call.text, late=call.late) for call in state.calls]
    if not state.goes:
        return calls
    go = state.goes[-1]
    if go.ended:
        fanfare = results.is_new_best(state, go)
        calls.append(call_json(go.ended.id, "win" if fanfare else "bell", words.result(state, go)))
        if state.player:
            calls.append(call_json(go.ended.id, "", words.get_ready(state.players[state.player], go.number)))
        elif len(state.players) > 1:
            sound = "win" if results.leaders(state) and not fanfare else ""
            calls.append(call_json(state.finished_id or go.ended.id, sound, words.verdict(state)))
    elif go.called:
        calls.append(call_json(go.called[-1].id, "", words.aim_at(go)))
    return sorted(calls, key=lambda call: call["id"])
