"""The game as the tablet sees it. The tablet holds no rule, so `can` says which actions are possible."""

from battlekeep_hub.games.castle_combat.evidence import free_fire, put_backs, questions, shots
from battlekeep_hub.games.castle_combat.model.facts import WIN_TIMER, Question, Rolled
from battlekeep_hub.games.castle_combat.model.state import State
from battlekeep_hub.games.castle_combat.rulebook import endings, rules
from battlekeep_hub.games.contract import Json, call_json
from battlekeep_hub.games.playset.pieces import ARMIES, ENEMY, WALKERS, Army
from battlekeep_hub.games.sensors.cables import pulled_cables
from battlekeep_hub.games.sensors.known import checklist, without_a_working_sensor

_WALKERS = frozenset(WALKERS)


def view(state: State) -> Json:
    score, turn, phase = state.score, state.score.turn, state.phase
    taken, settled = rules.occupied(state), _is_settled(state)
    roll, limit_ms = turn.roll if turn else None, state.options.limit_ms
    return {
        "phase": phase,
        "turn": turn.army if turn else None,
        "turn_number": state.turn_number,
        "points": turn.points if turn else 0,
        "roll": roll and _last_roll(roll),
        "counting": score.counting_misses and (not roll or roll.known),
        "moving": bool(turn and turn.steps),
        "winner": score.ending.winner if score.ending else None,
        "settled": settled,
        "ended_by": score.ending.why if score.ending else None,
        "clock": None if limit_ms is None else state.clock.as_json(limit_ms),
        "time_up": state.time_up is not None,
        "sitting_out": list(free_fire.sitting_out(state)),
        "players": dict(state.players),
        "names": dict(state.names),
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
        "pulled_cables": pulled_cables(state.sensors),
        "can": _can(state, taken),
        **_sensor_notes(state),
    }


def _is_settled(state: State) -> bool:
    """False while the fanfare must wait, because the result could still change."""
    ending = state.score.ending
    if not ending:
        return True
    in_doubt = state.asked_about | {verdict.hit.figures[0] for verdict in put_backs.verdicts(state)}
    return WIN_TIMER not in state.timers and not any(map(ending.rests_on, in_doubt))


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


def _last_roll(roll: Rolled) -> Json:
    return {
        "dice": list(roll.dice) or None,
        "total": roll.points - roll.bonus if roll.known else None,
        "bonus": roll.bonus,
    }


def _roll(state: State, army: Army) -> Json:
    return {"army": army, "totals": list(rules.totals(state, army))}


def _question(state: State, question: Question) -> Json:
    labels = {"count": "Yes, a hit!", "ignore": "No"}
    shown: Json = {
        "id": question.id,
        "text": questions.text(state, question),
        "spoken": questions.spoken(state, question),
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
    # Figures join and leave an open question, so its call asks about those who are at stake now.
    asks: dict[int | None, str] = {question.id: questions.spoken(state, question) for question in state.questions}
    calls = [call_json(call.id, call.sound, asks.get(call.question, call.text), late=call.late) for call in state.calls]
    if ending := state.score.ending:
        text = f"{state.players[ending.winner]} wins!" if ending.winner else "It's a draw! Well fought, both of you!"
        calls.append(call_json(ending.id, "win", text, hold=not settled))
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


def _objection(objection: rules.Objection | None) -> Json | None:
    return {"code": objection[0], "text": objection[1]} if objection else None


def _can(state: State, taken: dict[int, str]) -> Json:
    phase, turn = state.phase, state.score.turn
    standing = {army: state.standing(state.armies[army]) for army in ARMIES}
    objection, takes_turns = shots.why_not_tap_a_hit(state), not state.options.free_fire
    cannot_start = free_fire.why_not_start(state) if phase == "setup" else None
    next_army = rules.next_army(state)
    can_correct = phase in ("playing", "paused")
    everybody, step = [*standing["red"], *standing["blue"]], {}
    if turn and not rules.why_not_spend(state):
        for figure in standing[turn.army]:
            if figure in _WALKERS:
                ways = {way: space for way, space in rules.steps(state, figure).items() if space not in taken}
                if ways:
                    step[figure] = ways
    return {
        "start": phase == "setup" and not cannot_start,
        "why_not_start": _objection(cannot_start),
        "finish": can_correct,
        "pause": phase == "playing",
        "resume": phase == "paused",
        "miss": takes_turns and not objection,
        "why_not_fire": _objection(objection),
        "roll": _roll(state, next_army) if phase == "playing" and takes_turns else None,
        "roll_ends_game": phase == "playing" and endings.ends_at_next_roll(state, next_army),
        "again": _roll(state, turn.army) if turn and phase == "playing" else None,
        "hit": [] if objection else list(standing[ENEMY[turn.army]]) if turn else everybody,
        "remove": everybody if can_correct else [],
        "restore": list(state.score.fallen),
        "step": step,
        "place": {
            army: [space for space in rules.reach(state.options.board, army) if space not in taken]
            if can_correct and takes_turns
            else []
            for army in ARMIES
        },
    }
