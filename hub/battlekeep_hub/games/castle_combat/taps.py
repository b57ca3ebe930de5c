"""What each of the players' actions does."""

from battlekeep_hub.games.castle_combat import actions, casualties, format_2, free_fire, rules
from battlekeep_hub.games.castle_combat.facts import PhaseChanged, Placed, Play, PlayStopped, Roll, RollEntered, SatOut
from battlekeep_hub.games.castle_combat.rules import refuse
from battlekeep_hub.games.castle_combat.state import State
from battlekeep_hub.games.contract import Json, News, Refusal
from battlekeep_hub.games.playset.pieces import ENEMY, Army
from battlekeep_hub.games.requests import Finish, Pause, Resume, Start, Undo
from battlekeep_hub.games.sensors import hearing, telling
from battlekeep_hub.games.sensors.ruling import Ruling


def tap(ruling: Ruling[State], body: Json) -> None:
    state, action = ruling.state, actions.read(body, ruling.playset)
    figures = actions.figures_of(action)
    if out := [figure for figure in figures if figure not in state.score.verdicts]:
        raise Refusal("left-out", f"{ruling.words.are(out)} not in this game.")
    match action:
        case Start():
            _start(ruling)
        case Pause():
            refuse(rules.why_not_now(state, "playing"))
            ruling.add(PhaseChanged("paused", ruling.now))
            ruling.log("Paused.")
        case Resume():
            refuse(rules.why_not_now(state, "paused"))
            ruling.add(PhaseChanged("playing", ruling.now))
            ruling.log("Resumed.")
        case Undo():
            ruling.undo(action, "undo-changed")
            casualties.record(
                ruling, ruling.verdicts_after_undo(ruling.state.score.verdicts, casualties.evidence(ruling))
            )
        case actions.Roll(army, dice, total, again):
            refuse(rules.why_not_roll(state, army, again) or rules.why_not_dice(state, army, dice, total))
            roll(ruling, army, dice, total)
        case Finish():
            refuse(rules.why_not_now(state, "playing", "paused") or (rules.STOPPED if state.stopped else None))
            ruling.undoable("finishing the game")
            ruling.log("The players finished the game.")
            ruling.add(PlayStopped(ruling.now, "finish"))
        case actions.Miss():
            refuse(rules.why_not_fire(state))
            miss(ruling, ruling.now)
        case actions.Hit():
            _hit(ruling, figures, action.new_turn)
        case actions.Step(figure, direction):
            _step(ruling, figure, direction)
        case actions.Remove():
            refuse(rules.why_not_now(state, "playing", "paused"))
            _correct(ruling, figures, down=True)
        case actions.Restore():
            _correct(ruling, figures, down=False, refund=action.refund)
        case actions.Place(figure, space):
            _place(ruling, figure, space)
        case actions.Answer() if any(question.id == action.question for question in format_2.open_questions(state)):
            format_2.answer(ruling, action)
        case actions.Answer():
            casualties.say(ruling, telling.take_answer(ruling, action, state.score.verdicts))
        case hearing.Bypass():
            refuse(rules.why_not_now(state, "setup", "playing", "paused"))
            hearing.bypass(ruling, action)


def roll(ruling: Ruling[State], army: Army, dice: tuple[int, ...] | None = None, total: int | None = None) -> None:
    """Begins a turn, or pays for one that began by itself. With neither dice nor a total, the tablet rolls."""
    state, name, bonus = ruling.state, ruling.words.names[army], ruling.state.options.bonus.get(army, 0)
    if rules.ends_at_next_roll(state, army):
        ruling.undoable("ending the last round")
        ruling.log("The last round is over.")
        ruling.add(PlayStopped(ruling.now, "time"))
        return
    drawn: tuple[int, ...] = ()
    if dice is None and total is None:
        undone = state.undone_dice.get(army)
        drawn = undone[-1] if undone else ruling.given.roll(state.options.dice.faces, rules.DICE)
        dice = drawn[: rules.dice_count(state, army)]
    total = sum(dice) if dice else total or 0
    said = (
        f"{name} rolled {total}, and a bonus of {bonus} makes {total + bonus}." if bonus else f"{name} rolled {total}."
    )
    ruling.undoable(f"{name}'s roll of {total}")
    ruling.call("roll", said)
    ruling.log(said)
    ruling.add(RollEntered(army, by_tablet=bool(drawn)))
    casualties.count(ruling, [Roll(ruling.id, army, ruling.now, total + bonus, True, dice or (), drawn, bonus)])


def miss(ruling: Ruling[State], at: int) -> None:
    name = ruling.words.names[ruling.state.score.turn.army]
    ruling.undoable(f"{name}'s miss")
    ruling.log(f"{name} missed.")
    ruling.call("miss")
    casualties.count(ruling, [Play("miss", at)])


def _start(ruling: Ruling[State]) -> None:
    state = ruling.state
    refuse(rules.why_not_now(state, "setup"))
    if sitting_out := free_fire.sitting_out(state):
        refuse(free_fire.why_not_start(state))
        ruling.add(SatOut(sitting_out))
        ruling.log(f"With no working sensor, {ruling.words.are(sitting_out)} sitting this game out.")
    ruling.add(PhaseChanged("playing", ruling.now))
    if state.options.free_fire:
        ruling.call("bell", "Ready, aim, fire!")
    ruling.log("The game started.")
    ruling.news.append(News("start", None, "Castle Combat has begun."))
    unready = [f"{each.node}.{each.input}" for each in state.sensors.values() if each.figures and each.level != "set"]
    if unready and not sitting_out:
        ruling.log(f"Scored by tap until a sensor reads set: {', '.join(unready)}.")


def _hit(ruling: Ruling[State], figures: tuple[str, ...], new_turn: bool) -> None:
    state, names = ruling.state, ruling.words.names
    shooter = rules.next_army(state) if new_turn else state.score.turn.army
    refuse(rules.why_not_begin_a_turn(state) if new_turn else rules.why_not_hit(state))
    if not state.options.free_fire and not set(figures) <= set(state.armies[ENEMY[shooter]]):
        raise Refusal("own-army", f"It is {names[shooter]}'s turn, and an army cannot hit its own figures.")
    if down := [figure for figure in figures if figure in state.score.fallen]:
        raise Refusal("already-down", f"{ruling.words.are(down)} already down.")
    ruling.undoable(f"the hit on {ruling.words.named(figures)}", figures)
    casualties.say(ruling, dict.fromkeys(figures, True))
    if not state.options.free_fire:
        casualties.count(ruling, [Play("tap", ruling.now, figures, shooter, begins_turn=True)])


def _correct(ruling: Ruling[State], figures: tuple[str, ...], down: bool, refund: bool = False) -> None:
    """It also settles a figure of whom the referee is unsure, whichever way he is shown."""
    verdicts, named = ruling.state.score.verdicts, ruling.words.named(figures)
    if same := [figure for figure in figures if verdicts[figure].down == down and not verdicts[figure].unsure]:
        how = "down" if down else "standing"
        raise Refusal(f"already-{how}", f"{ruling.words.are(same)} already {how}.")
    ruling.undoable(f"removing {named}" if down else f"standing {named} up")
    ruling.log("Not a shot:" if refund else "A correction:")
    ruling.log(f"{ruling.words.are(figures)} {'down' if down else 'standing again'}.")
    casualties.say(ruling, dict.fromkeys(figures, down), "no-shot" if refund else "miss")


def _step(ruling: Ruling[State], figure: str, direction: str) -> None:
    state, army, named = ruling.state, ruling.state.score.turn.army, ruling.words.named([figure])
    refuse(rules.why_not_spend(state))
    if figure not in state.armies[army]:
        raise Refusal("not-your-turn", f"It is {ruling.words.names[army]}'s turn, so {named} must wait.")
    _check_walker(ruling, figure)
    ways = rules.steps(state, figure)
    if direction not in ways and direction == "forward":
        raise Refusal("past-the-woods", "Nobody may go past the end of the Woods.")
    if direction not in ways:
        raise Refusal("on-circle", f"{named} is on his circle, and cannot go further back.")
    ruling.undoable(f"the step of {named}")
    ruling.log(f"{named} stepped {direction} to {_where(ways[direction])}.")
    _move(ruling, figure, ways[direction])
    casualties.count(ruling, [Play("step", ruling.now, army=army, begins_turn=True)])


def _place(ruling: Ruling[State], figure: str, space: int | None) -> None:
    state, board, named = ruling.state, ruling.state.options.board, ruling.words.named([figure])
    refuse(rules.why_not_now(state, "playing", "paused") or rules.why_no_turns(state))
    _check_walker(ruling, figure)
    if space == state.score.spaces.get(figure):
        ruling.log(f"{named} stays on {_where(space)}.")
        return
    if space is not None and not 1 <= space <= board.spaces:
        raise Refusal("off-the-path", f"The path has only the spaces 1 to {board.spaces}.")
    if space is not None and space not in rules.reach(board, ruling.playset.army_of[figure]):
        raise Refusal("past-the-woods", "Nobody may go past the end of the Woods.")
    ruling.undoable(f"moving {named}")
    ruling.log(f"A correction: {named} is on {_where(space)}.")
    _move(ruling, figure, space)


def _move(ruling: Ruling[State], figure: str, space: int | None) -> None:
    if space is not None and (there := rules.occupied(ruling.state).get(space)):
        raise Refusal("space-taken", f"{ruling.words.named([there])} is in the way.")
    ruling.add(Placed(figure, space))
    ruling.call("step")
    # Whoever is moved is still in the game.
    if ruling.state.score.verdicts[figure].unsure:
        casualties.say(ruling, {figure: False})


def _check_walker(ruling: Ruling[State], figure: str) -> None:
    if figure not in ruling.playset.walkers:
        raise Refusal("cannot-move", f"{ruling.words.named([figure])} never moves. Only the walkers do.")
    if figure in ruling.state.score.fallen:
        raise Refusal("already-down", f"{ruling.words.named([figure])} is down, and cannot move.")


def _where(space: int | None) -> str:
    return "his circle" if space is None else f"space {space}"
