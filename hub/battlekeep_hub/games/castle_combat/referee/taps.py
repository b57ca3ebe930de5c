"""What each of the players' actions does."""

from functools import partial

from battlekeep_hub.games.castle_combat.evidence import free_fire, shots
from battlekeep_hub.games.castle_combat.model import actions
from battlekeep_hub.games.castle_combat.model.facts import (
    Moved,
    PhaseChanged,
    PlayerRuled,
    PlayerTapped,
    SatOut,
    ShotSign,
    Spared,
)
from battlekeep_hub.games.castle_combat.referee import answers, asking, casualties, levels, timekeeping, turns
from battlekeep_hub.games.castle_combat.referee.ruling import Ruling, refuse
from battlekeep_hub.games.castle_combat.rulebook import rules
from battlekeep_hub.games.contract import Json, Refusal, Revision
from battlekeep_hub.games.playset.actions import Hit
from battlekeep_hub.games.playset.pieces import ARMY_OF, WALKERS
from battlekeep_hub.games.requests import Finish, Pause, Resume, Start, Undo
from battlekeep_hub.games.sensors.known import Bypass, SensorsUpdated


def tap(ruling: Ruling, body: Json) -> None:
    action = actions.read(body)
    figures = actions.figures_of(action)
    for figure in figures:
        if figure in ruling.state.not_playing:
            raise Refusal("left-out", f"{ruling.named([figure])} is not in this game.")
    match action:
        case Start():
            _start(ruling)
        case Pause():
            refuse(rules.why_not_now(ruling.state, "playing"))
            ruling.add(PhaseChanged("paused", ruling.now))
            ruling.log("Paused.")
        case Resume():
            refuse(rules.why_not_now(ruling.state, "paused"))
            ruling.add(PhaseChanged("playing", ruling.now))
            ruling.log("Resumed.")
            levels.ask_unexplained(ruling, list(ruling.state.sensors))
        case Undo():
            answers.undo(ruling, action)
        case actions.Roll(army, dice, total, again):
            refuse(rules.why_not_roll(ruling.state, army, again) or rules.why_not_dice(ruling.state, army, dice, total))
            turns.roll(ruling, army, dice, total)
        case Finish():
            refuse(rules.why_not_now(ruling.state, "playing", "paused"))
            timekeeping.finish(ruling)
        case actions.Miss():
            refuse(rules.why_not_fire(ruling.state, shots.awaits_tap(ruling.state)))
            turns.miss(ruling, ruling.now)
        case Hit():
            _hit(ruling, figures)
        case actions.Step(figure, direction):
            _step(ruling, figure, direction)
        case actions.Remove():
            _remove(ruling, figures)
        case actions.Restore():
            _restore(ruling, figures, action.refund)
        case actions.Place(figure, space):
            _place(ruling, figure, space)
        case actions.Answer():
            answers.answer(ruling, action)
        case Bypass():
            _bypass(ruling, action)
    ruling.add(PlayerTapped(ruling.now))


def _start(ruling: Ruling) -> None:
    refuse(rules.why_not_now(ruling.state, "setup"))
    if sitting_out := free_fire.sitting_out(ruling.state):
        refuse(free_fire.why_not_start(ruling.state))
        ruling.add(SatOut(sitting_out))
        unused = (key for key, sensor in ruling.state.sensors.items() if set(sensor.figures) & set(sitting_out))
        ruling.add(SensorsUpdated((), tuple(unused)))
        ruling.log(f"With no working sensor, {ruling.are(sitting_out)} sitting this game out.")
    ruling.add(PhaseChanged("playing", ruling.now))
    if ruling.state.options.free_fire:
        ruling.call("bell", "Ready, aim, fire!")
    sensors = [sensor.at_start(ruling.now) for sensor in ruling.state.sensors.values() if sensor.figures]
    ruling.update_sensors(*sensors)
    ruling.log("The game started.")
    for sensor in sensors:
        if sensor.why_ignored == "unset" and sensor.hit_at is not None:
            text = f"It read hit at Start, so {ruling.are(sensor.figures)} scored by tap until it is set."
            ruling.revisions.append(Revision(sensor.node, sensor.input, sensor.hit_at, text))
    if unready := [f"{sensor.node}.{sensor.input}" for sensor in sensors if not sensor.is_working]:
        which = "every figure" if len(unready) == len(sensors) else ", ".join(unready)
        ruling.log(f"Scored by tap until a sensor reads set: {which}.")


def _check_standing(ruling: Ruling, figures: tuple[str, ...]) -> None:
    if down := [figure for figure in figures if figure in ruling.state.score.fallen]:
        raise Refusal("already-down", f"{ruling.are(down)} already down.")


def _check_walker(ruling: Ruling, figure: str) -> None:
    if figure not in WALKERS:
        raise Refusal("cannot-move", f"{ruling.named([figure])} never moves. Only the walkers do.")
    if figure in ruling.state.score.fallen:
        raise Refusal("already-down", f"{ruling.named([figure])} is down, and cannot move.")


def _check_free(ruling: Ruling, space: int | None) -> None:
    if space is not None and (there := rules.occupied(ruling.state).get(space)):
        raise Refusal("space-taken", f"{ruling.named([there])} is in the way.")


def _where(space: int | None) -> str:
    return "his circle" if space is None else f"space {space}"


def _hit(ruling: Ruling, figures: tuple[str, ...]) -> None:
    state, turn = ruling.state, ruling.state.score.turn
    refuse(shots.why_not_tap_a_hit(state))
    if turn and any(ARMY_OF[figure] == turn.army for figure in figures):
        raise Refusal("own-army", f"It is {ruling.names[turn.army]}'s turn, and an army cannot hit its own figures.")
    _check_standing(ruling, figures)
    ruling.undoable(f"the hit on {ruling.named(figures)}")
    ruling.because = "A player tapped the hit instead."
    one_army = len({ARMY_OF[figure] for figure in figures}) == 1
    casualties.fell(ruling, figures, ruling.now, state.turn_number, cheer=one_army)
    if turn:
        casualties.charge(ruling, turn, ShotSign("tap", ruling.now, figures))
    casualties.player_ruled(ruling, figures)


def _step(ruling: Ruling, figure: str, direction: str) -> None:
    state, turn = ruling.state, ruling.state.score.turn
    refuse(rules.why_not_spend(state))
    assert turn
    if ARMY_OF[figure] != turn.army:
        raise Refusal(
            "not-your-turn", f"It is {ruling.names[turn.army]}'s turn, so {ruling.named([figure])} must wait."
        )
    _check_walker(ruling, figure)
    ways = rules.steps(state, figure)
    if direction not in ways and direction == "forward":
        raise Refusal("past-the-woods", "Nobody may go past the end of the Woods.")
    if direction not in ways:
        raise Refusal("on-circle", f"{ruling.named([figure])} is on his circle, and cannot go further back.")
    _check_free(ruling, ways[direction])
    ruling.undoable(f"the step of {ruling.named([figure])}")
    ruling.add(Moved(figure, ways[direction], ruling.now))
    ruling.call("step")
    ruling.log(f"{ruling.named([figure])} stepped {direction} to {_where(ways[direction])}.")


def _remove(ruling: Ruling, figures: tuple[str, ...]) -> None:
    refuse(rules.why_not_now(ruling.state, "playing", "paused"))
    _check_standing(ruling, figures)
    ruling.undoable(f"removing {ruling.named(figures)}")
    ruling.log("A correction:")
    ruling.because = "A player removed him instead."
    casualties.fell(ruling, figures, ruling.now, ruling.state.turn_number, cheer=False)
    casualties.player_ruled(ruling, figures)


def _restore(ruling: Ruling, figures: tuple[str, ...], refund: bool) -> None:
    if standing := ruling.state.standing(figures):
        raise Refusal("already-standing", f"{ruling.are(standing)} already standing.")
    ruling.undoable(f"standing {ruling.named(figures)} up")
    ruling.log("Not a shot:" if refund else "A correction:")
    ruling.because = "A player said that it was not a shot." if refund else "A player stood him up."
    casualties.restore(ruling, figures, partial(shots.refunded, times=ruling.times) if refund else shots.as_misses)
    casualties.player_ruled(ruling, figures)
    ruling.add(Spared(ruling.id, figures, "player"))
    ruling.call("heal")


def _place(ruling: Ruling, figure: str, space: int | None) -> None:
    state, board = ruling.state, ruling.state.options.board
    refuse(rules.why_not_now(state, "playing", "paused") or rules.why_no_turns(state))
    _check_walker(ruling, figure)
    if space == state.score.spaces.get(figure):
        ruling.log(f"{ruling.named([figure])} stays on {_where(space)}.")
        return
    if space is not None and not 1 <= space <= board.spaces:
        raise Refusal("off-the-path", f"The path has only the spaces 1 to {board.spaces}.")
    if space is not None and space not in rules.reach(board, ARMY_OF[figure]):
        raise Refusal("past-the-woods", "Nobody may go past the end of the Woods.")
    _check_free(ruling, space)
    ruling.undoable(f"moving {ruling.named([figure])}")
    ruling.add(Moved(figure, space))
    asking.withdraw(ruling, (figure,), ruling.state.questions)
    ruling.add(PlayerRuled((figure,), ruling.now))
    ruling.call("step")
    ruling.log(f"A correction: {ruling.named([figure])} is on {_where(space)}.")


def _bypass(ruling: Ruling, action: Bypass) -> None:
    refuse(rules.why_not_now(ruling.state, "setup", "playing", "paused"))
    sensor = action.applied_to(ruling.state.sensors, ruling.now)
    ruling.update_sensors(sensor)
    ruling.stop_timer(sensor.key)
    ruling.log(f"{ruling.are(sensor.figures)} scored by tap until {sensor.node}.{sensor.input} reads set.")
