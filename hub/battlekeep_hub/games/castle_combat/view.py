"""The game as the tablet sees it. The tablet holds no rule, so `can` says which actions are possible."""

from battlekeep_hub.games.castle_combat.evidence import put_backs, questions, shots
from battlekeep_hub.games.castle_combat.model.facts import WIN_TIMER, Question
from battlekeep_hub.games.castle_combat.model.state import State
from battlekeep_hub.games.castle_combat.rulebook import rules
from battlekeep_hub.games.contract import Json, call_json
from battlekeep_hub.games.playset.pieces import ARMIES, ARMY_OF, ENEMY, WALKERS, Army
from battlekeep_hub.games.sensors.known import checklist, without_a_working_sensor

_WALKERS = frozenset(WALKERS)


def view(state: State) -> Json:
    score, turn, phase = state.score, state.score.turn, state.phase
    taken, settled = rules.occupied(state), _is_settled(state)
    roll = turn.roll if turn else None
    return {
        "phase": phase,
        "turn": turn.army if turn else None,
        "turn_number": state.turn_number,
        "points": turn.points if turn else 0,
        "roll": roll and {"dice": list(roll.dice) or None, "total": roll.points if roll.known else None},
        "counting": score.counting_misses and (not roll or roll.known),
        "moving": bool(turn and turn.steps),
        "winner": score.win.army if score.win else None,
        "settled": settled,
        "players": dict(state.players),
        "options": state.options.as_json(),
        "armies": {
            army: {"dice": rules.dice_count(state, army), "firing_line": rules.firing_line(army, taken)}
            for army in ARMIES
        },
        "figures": _figures(state),
        "last_casualty": _last_casualty(state),
        "spared": score.spared
        and {"id": score.spared.id, "figures": list(score.spared.figures), "by": score.spared.by},
        "undo": state.undo and {"id": state.undo.change.id, "text": state.undo.change.text},
        "questions": [_question(state, question) for question in state.questions],
        "calls": _calls(state, settled),
        "checklist": checklist(state.sensors) if phase in ("setup", "paused") else [],
        "can": _can(state, taken),
        **_sensor_notes(state),
    }


def _is_settled(state: State) -> bool:
    win = state.score.win
    if not win:
        return True
    in_doubt = state.asked_about | {verdict.hit.figures[0] for verdict in put_backs.verdicts(state)}
    return WIN_TIMER not in state.timers and all(ARMY_OF[figure] == win.army for figure in in_doubt)


def _figures(state: State) -> Json:
    fallen, spaces = state.score.fallen, state.score.spaces
    return {
        figure: {"standing": figure not in fallen, "space": None if figure in fallen else spaces.get(figure)}
        if figure in _WALKERS
        else {"standing": figure not in fallen}
        for figures in state.armies.values()
        for figure in figures
    }


def _last_casualty(state: State) -> Json | None:
    """The figures of the shot that was scored last, unless there has been a roll since, or somebody was spared."""
    fallen, now = state.score.fallen, state.score.turn
    # Figures enter `fallen` in the order in which they are scored.
    figure = next(reversed(fallen), None)
    if figure is None or state.score.spared or (now and fallen[figure].id < now.roll.id):
        return None
    casualty = fallen[figure]
    figures, refund = [other for other in casualty.figures if fallen.get(other) is casualty], False
    if turn := state.turn(casualty.turn):
        for shot in shots.shots_of(turn.signs, state.times):
            felled = [other for sign in shot for other in sign.figures]
            if figure in felled:
                figures, refund = felled, shot[0].by != "weapon"
    return {"id": casualty.id, "figures": figures, "refund": refund}


def _roll(state: State, army: Army) -> Json:
    return {"army": army, "totals": list(rules.totals(state, army))}


def _question(state: State, question: Question) -> Json:
    labels = {"count": "Yes, a hit!", "ignore": "No"}
    shown: Json = {
        "id": question.id,
        "text": questions.text(state, question),
        "kind": questions.shown_kind(question),
        "figures": list(question.figures),
        "at_stake": list(questions.figures_at_stake(state, question)),
        "yes": "count",
    }
    if army := questions.forgetful_army(state, question):
        labels |= {"count": "Only count it", "their-turn": f"Yes! It's {state.names[army]}'s turn"}
        shown |= {"yes": "their-turn", "roll": _roll(state, army)}
    return shown | {"answers": list(labels), "labels": labels}


def _calls(state: State, settled: bool) -> list[Json]:
    calls = [call_json(call.id, call.sound, call.text, late=call.late) for call in state.calls]
    if win := state.score.win:
        calls.append(call_json(win.id, "win", f"{state.players[win.army]} wins!", hold=not settled))
    return calls


def _sensor_notes(state: State) -> Json:
    reading_hit: list[str] = []
    for key, sensor in state.sensors.items():
        if sensor.level == "hit" and key not in state.timers and sensor.why_ignored != "bypassed":
            reading_hit += state.standing(sensor.figures)
    asked = state.asked_about
    return {
        "set_again": [figure for figure in dict.fromkeys(reading_hit) if figure not in asked],
        "by_tap": without_a_working_sensor(state.sensors),
    }


def _can(state: State, taken: dict[int, str]) -> Json:
    phase, turn = state.phase, state.score.turn
    standing = {army: state.standing(state.armies[army]) for army in ARMIES}
    objection = rules.why_not_fire(state, shots.awaits_tap(state))
    fire = not objection
    correct = phase in ("playing", "paused")
    step = {}
    if turn and not rules.why_not_spend(state):
        for figure in standing[turn.army]:
            if figure in _WALKERS:
                ways = {way: space for way, space in rules.steps(state, figure).items() if space not in taken}
                if ways:
                    step[figure] = ways
    return {
        "start": phase == "setup",
        "pause": phase == "playing",
        "resume": phase == "paused",
        "miss": fire,
        "why_not_fire": objection and {"code": objection[0], "text": objection[1]},
        "roll": _roll(state, rules.next_army(state)) if phase == "playing" else None,
        "again": _roll(state, turn.army) if turn and phase == "playing" else None,
        "hit": list(standing[ENEMY[turn.army]]) if turn and fire else [],
        "remove": [*standing["red"], *standing["blue"]] if correct else [],
        "restore": list(state.score.fallen),
        "step": step,
        "place": {
            army: [space for space in rules.reach(state.options.board, army) if space not in taken] if correct else []
            for army in ARMIES
        },
    }
