"""The game as the tablet sees it. The tablet holds no rule, so `can` says which actions are possible."""

from battlekeep_hub.games.castle_combat import endings, format_2, free_fire, rules
from battlekeep_hub.games.castle_combat.shots import shots_of
from battlekeep_hub.games.castle_combat.state import OlderQuestion, State
from battlekeep_hub.games.castle_combat.turns import turns_since
from battlekeep_hub.games.contract import Json, call_json
from battlekeep_hub.games.playset.pieces import ARMIES, ENEMY, Army
from battlekeep_hub.games.sensors.view import last_casualty_if_put_back, shared_view


def view(state: State) -> Json:
    score, options = state.score, state.options
    turn, roll, ending = score.turn, score.turn.roll, score.ending
    fanfare = [call_json(ending.id, "win", endings.in_words(state, ending))] if ending else []
    shown = shared_view(state, score.verdicts, fanfare)
    for walker in state.playset.walkers & score.verdicts.keys():
        shown["figures"][walker]["space"] = None if walker in score.fallen else score.spaces.get(walker)
    for question in format_2.open_questions(state):
        shown["questions"].append(_older_question(state, question))
        shown["set_again"] = [figure for figure in shown["set_again"] if figure not in question.fell_at]
    rolled = {"dice": list(roll.dice) or None, "total": roll.points - roll.bonus if roll.known else None}
    spared, by_itself = score.spared, options.free_fire and ending and ending.why == "goal"
    return shown | {
        "turn": turn.army if turn.number else None,
        "turn_number": turn.number,
        "points": turn.points,
        "roll": rolled | {"bonus": roll.bonus} if turn.number else None,
        "counting": score.counting_misses and roll.known,
        "moving": turn.steps > 0,
        "winner": ending.winner if ending else None,
        "settled": all(question.kind != "roll-call" for question in state.questions),
        "ended_by": ending.why if ending else None,
        "offer_undo": last_casualty_if_put_back(state, score.verdicts, ending.closed_at)
        if ending and by_itself
        else None,
        "clock": None if options.limit_ms is None else state.clock.as_json(options.limit_ms),
        "time_up": state.time_up_at is not None,
        "sitting_out": list(free_fire.sitting_out(state)),
        "players": dict(state.players),
        "names": dict(state.words.names),
        "options": options.as_json(),
        "armies": {
            army: {"dice": rules.dice_count(state, army), "firing_line": rules.firing_line(state, army)}
            for army in ARMIES
        },
        "last_casualty": _last_casualty(state),
        "spared": spared and {"id": spared.id, "figures": list(spared.figures), "by": spared.by},
        "can": _can(state),
    }


def _older_question(state: State, question: OlderQuestion) -> Json:
    figures = list(question.fell_at)
    text = state.words.did_a_ball_hit(figures)
    answers = ["count", "ignore", *(["their-turn"] if question.kind == "own" else [])]
    return {
        "id": question.id,
        "kind": question.kind,
        "text": text,
        "spoken": text,
        "figures": figures,
        "answers": answers,
    }


def _last_casualty(state: State) -> Json | None:
    """The figures of the shot that was scored last, unless there has been a roll since, or somebody was spared."""
    score = state.score
    figure = next((each for each in reversed(score.fallen) if not score.verdicts[each].unplugged), None)
    if figure is None or score.spared or score.fallen[figure] < score.turn.roll.id:
        return None
    entry = score.fallen[figure]
    figures, refund = [other for other in score.fallen if score.fallen[other] == entry], False
    for turn in turns_since(state, state.fell_at(figure)):
        for shot in shots_of(turn, state.times):
            felled = [other for sign in shot for other in sign.figures]
            if figure in felled:
                figures, refund = felled, shot[0].by != "weapon"
    return {"id": entry, "figures": figures, "refund": refund}


def _roll(state: State, army: Army) -> Json:
    return {"army": army, "totals": list(rules.totals(state, army))}


def _objection(objection: rules.Objection | None) -> Json | None:
    return {"code": objection[0], "text": objection[1]} if objection else None


def _can(state: State) -> Json:
    phase, army, verdicts = state.phase, state.score.turn.army, state.score.verdicts
    standing, taken = {each: state.standing(state.armies[each]) for each in ARMIES}, rules.occupied(state)
    takes_turns, cannot_hit = not state.options.free_fire, rules.why_not_hit(state)
    cannot_start = free_fire.why_not_start(state) if phase == "setup" else None
    can_roll, can_correct = takes_turns and not rules.why_not_play(state), phase in ("playing", "paused")
    forgot = rules.forgot_to_roll(state, army)
    step = {}
    if not rules.why_not_spend(state):
        for figure in filter(state.playset.walkers.__contains__, standing[army]):
            if ways := {way: space for way, space in rules.steps(state, figure).items() if space not in taken}:
                step[figure] = ways
    can_place = can_correct and takes_turns and bool(state.playset.walkers)
    return {
        "start": phase == "setup" and not cannot_start,
        "why_not_start": _objection(cannot_start),
        "finish": can_correct and not state.stopped,
        "pause": phase == "playing",
        "resume": phase == "paused",
        "miss": takes_turns and not cannot_hit,
        "why_not_fire": _objection(cannot_hit),
        "roll": _roll(state, ENEMY[army]) if can_roll else None,
        "roll_ends_game": can_roll and rules.ends_at_next_roll(state, ENEMY[army]),
        "again": _roll(state, army) if can_roll and state.score.turn.number else None,
        "late_roll": _roll(state, army) if can_roll and forgot else None,
        "hit": [] if cannot_hit else [*standing[ENEMY[army]]] if takes_turns else [*standing["red"], *standing["blue"]],
        "hit_in_new_turn": [] if rules.why_not_begin_a_turn(state) else [*standing[army]],
        "remove": [figure for figure, each in verdicts.items() if can_correct and (not each.falls or each.unsure)],
        "restore": [*state.score.fallen, *(f for f, each in verdicts.items() if each.forgiven and not each.falls)],
        "step": step,
        "place": {
            each: [space for space in rules.reach(state.options.board, each) if can_place and space not in taken]
            for each in ARMIES
        },
    }
