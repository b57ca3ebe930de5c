"""The game as the tablet sees it."""

import msgspec

from battlekeep_hub.games.contract import Json, call_json
from battlekeep_hub.games.play_clock import PlayClock
from battlekeep_hub.games.sensors.verdict import STANDING
from battlekeep_hub.games.sensors.view import last_casualty_if_put_back, shared_view
from battlekeep_hub.games.target_practice import goes, results, words
from battlekeep_hub.games.target_practice.state import Go, State


def view(state: State) -> Json:
    phase, go = state.phase, state.go
    # Between goes the field is shown as the next player will find it.
    shown = None if phase == "setup" else state.goes[-1]
    verdicts = shown.verdicts if shown else dict.fromkeys(goes.figures_in_play(state, unset_too=True), STANDING)
    unsure = [figure for figure, verdict in verdicts.items() if go and verdict.unsure]
    all_down = shown.ended if shown and shown.ended and shown.ended.how == "all-down" else None
    return shared_view(state, verdicts, _calls(state)) | {
        "player": state.player,
        "winner": results.winner(state),
        "verdict": words.verdict(state) if phase == "over" else None,
        "offer_undo": all_down and last_casualty_if_put_back(state, verdicts, all_down.closed_at),
        "players": dict(state.players),
        "options": msgspec.to_builtins(state.options),
        "sitting_out": [figure for figure in state.figures if figure not in verdicts],
        "called": go.called[-1].figure if go and go.called and go.standing else None,
        "clock": _clock(state, shown).as_json(state.options.limit_ms),
        "goes": [_go(state, each) for each in state.goes],
        "can": {
            "start": phase == "setup",
            "pause": phase == "playing",
            "resume": phase == "paused",
            "hit": go.standing if go and phase == "playing" and not state.questions else [],
            "remove": unsure,
            "restore": unsure,
            "end_go": bool(go),
            "finish": bool(state.goes) and phase != "over",
        },
    }


def _clock(state: State, go: Go | None) -> PlayClock:
    """While the referee waits to be sure of the last fall, the clock shows the time that it would give."""
    if not go:
        return PlayClock()
    end = goes.end_of(state, go, now=go.began_at)
    return go.clock.stopped(end[0]) if end else go.clock


def _go(state: State, go: Go) -> Json:
    return {
        "player": go.player,
        "ended": go.ended and go.ended.how,
        "felled": len(go.fallen),
        "score": results.score(state, go),
        "earlier_best": go.earlier_best,
        "new_best": results.is_new_best(state, go),
        "bumped": bool(go.ended) and results.was_bumped(go),
        "tapped": go.tapped,
    }


def _calls(state: State) -> list[Json]:
    """The calls that follow from the state. One whose words change is spoken again."""
    if not state.goes:
        return []
    go, calls = state.goes[-1], []
    if go.ended:
        fanfare = results.is_new_best(state, go)
        calls.append(call_json(go.ended.id, "win" if fanfare else "bell", words.result(state, go)))
        if state.player:
            calls.append(call_json(go.ended.id, "", words.get_ready(state.players[state.player], go.number)))
        elif len(state.players) > 1:
            sound = "win" if results.leaders(state) and not fanfare else ""
            calls.append(call_json(max(state.score.finished_id or 0, go.ended.id), sound, words.verdict(state)))
    elif go.called and go.standing:
        calls.append(call_json(go.called[-1].id, "", words.aim_at(state, go)))
    return calls
