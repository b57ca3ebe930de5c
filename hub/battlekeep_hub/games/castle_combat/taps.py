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
from battlekeep_hub.language.text import joined, tr, tr_plural


def tap(ruling: Ruling[State], body: Json) -> None:
    state, action = ruling.state, actions.read(body, ruling.playset)
    figures = actions.figures_of(action)
    if out := [figure for figure in figures if figure not in state.score.verdicts]:
        raise Refusal("left-out", ruling.words.not_in_this_game(out))
    match action:
        case Start():
            _start(ruling)
        case Pause():
            refuse(rules.why_not_now(state, "playing"))
            ruling.add(PhaseChanged("paused", ruling.now))
            ruling.log(tr("Paused."))
        case Resume():
            refuse(rules.why_not_now(state, "paused"))
            ruling.add(PhaseChanged("playing", ruling.now))
            ruling.log(tr("Resumed."))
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
            ruling.undoable(tr("finishing the game"))
            ruling.log(tr("The players finished the game."))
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
        ruling.undoable(tr("ending the last round"))
        ruling.log(tr("The last round is over."))
        ruling.add(PlayStopped(ruling.now, "time"))
        return
    drawn: tuple[int, ...] = ()
    if dice is None and total is None:
        undone = state.undone_dice.get(army)
        drawn = undone[-1] if undone else ruling.given.roll(state.options.dice.faces, rules.DICE)
        dice = drawn[: rules.dice_count(state, army)]
    total = sum(dice) if dice else total or 0
    said = (
        tr(
            "{name} rolled {total}, and a bonus of {bonus} makes {points}.",
            name=name,
            total=total,
            bonus=bonus,
            points=total + bonus,
        )
        if bonus
        else tr("{name} rolled {total}.", name=name, total=total)
    )
    ruling.undoable(tr("{name}'s roll of {total}", name=name, total=total))
    ruling.call("roll", said)
    ruling.log(said)
    ruling.add(RollEntered(army, by_tablet=bool(drawn)))
    casualties.count(ruling, [Roll(ruling.id, army, ruling.now, total + bonus, True, dice or (), drawn, bonus)])


def miss(ruling: Ruling[State], at: int) -> None:
    name = ruling.words.names[ruling.state.score.turn.army]
    ruling.undoable(tr("{name}'s miss", name=name))
    ruling.log(tr("{name} missed.", name=name))
    ruling.call("miss")
    casualties.count(ruling, [Play("miss", at)])


def _start(ruling: Ruling[State]) -> None:
    state = ruling.state
    refuse(rules.why_not_now(state, "setup"))
    if sitting_out := free_fire.sitting_out(state):
        refuse(free_fire.why_not_start(state))
        ruling.add(SatOut(sitting_out))
        ruling.log(
            tr_plural(
                "With no working sensor, {figures} is sitting this game out.",
                "With no working sensor, {figures} are sitting this game out.",
                len(sitting_out),
                figures=ruling.words.named(sitting_out),
            )
        )
    ruling.add(PhaseChanged("playing", ruling.now))
    if state.options.free_fire:
        ruling.call("bell", tr("Ready, aim, fire!"))
    ruling.log(tr("The game started."))
    ruling.news.append(News("start", None, tr("Castle Combat has begun.")))
    unready = [f"{each.node}.{each.input}" for each in state.sensors.values() if each.figures and each.level != "set"]
    if unready and not sitting_out:
        ruling.log(tr("Scored by tap until a sensor reads set: {inputs}.", inputs=", ".join(unready)))


def _hit(ruling: Ruling[State], figures: tuple[str, ...], new_turn: bool) -> None:
    state, names = ruling.state, ruling.words.names
    shooter = rules.next_army(state) if new_turn else state.score.turn.army
    refuse(rules.why_not_begin_a_turn(state) if new_turn else rules.why_not_hit(state))
    if not state.options.free_fire and not set(figures) <= set(state.armies[ENEMY[shooter]]):
        raise Refusal(
            "own-army", tr("It is {name}'s turn, and an army cannot hit its own figures.", name=names[shooter])
        )
    if down := [figure for figure in figures if figure in state.score.fallen]:
        raise Refusal("already-down", ruling.words.already_down(down))
    ruling.undoable(ruling.words.hit_on(figures), figures)
    casualties.say(ruling, dict.fromkeys(figures, True))
    if not state.options.free_fire:
        casualties.count(ruling, [Play("tap", ruling.now, figures, shooter, begins_turn=True)])


def _correct(ruling: Ruling[State], figures: tuple[str, ...], down: bool, refund: bool = False) -> None:
    """It also settles a figure of whom the referee is unsure, whichever way he is shown."""
    verdicts, named = ruling.state.score.verdicts, ruling.words.named(figures)
    if same := [figure for figure in figures if verdicts[figure].down == down and not verdicts[figure].unsure]:
        if down:
            raise Refusal("already-down", ruling.words.already_down(same))
        raise Refusal(
            "already-standing",
            tr_plural(
                "{figures} is already standing.",
                "{figures} are already standing.",
                len(same),
                figures=ruling.words.named(same),
            ),
        )
    ruling.undoable(tr("removing {figure}", figure=named) if down else tr("standing {figure} up", figure=named))
    ruling.log(tr("Not a shot:") if refund else tr("A correction:"))
    ruling.log(ruling.words.down(figures) if down else ruling.words.standing_again(figures))
    casualties.say(ruling, dict.fromkeys(figures, down), "no-shot" if refund else "miss")


def _step(ruling: Ruling[State], figure: str, direction: str) -> None:
    state, army, named = ruling.state, ruling.state.score.turn.army, ruling.words.named([figure])
    refuse(rules.why_not_spend(state))
    if figure not in state.armies[army]:
        raise Refusal(
            "not-your-turn",
            tr("It is {name}'s turn, so {figure} must wait.", name=ruling.words.names[army], figure=named),
        )
    _check_walker(ruling, figure)
    ways = rules.steps(state, figure)
    if direction not in ways and direction == "forward":
        raise Refusal("past-the-woods", tr("Nobody may go past the end of the Woods."))
    if direction not in ways:
        raise Refusal("on-circle", tr("{figure} is on his circle, and cannot go further back.", figure=named))
    ruling.undoable(tr("the step of {figure}", figure=named))
    if (space := ways[direction]) is None:
        ruling.log(tr("{figure} stepped back to his circle.", figure=named))
    elif direction == "forward":
        ruling.log(tr("{figure} stepped forward to space {space}.", figure=named, space=space))
    else:
        ruling.log(tr("{figure} stepped back to space {space}.", figure=named, space=space))
    _move(ruling, figure, ways[direction])
    casualties.count(ruling, [Play("step", ruling.now, army=army, begins_turn=True)])


def _place(ruling: Ruling[State], figure: str, space: int | None) -> None:
    state, board, named = ruling.state, ruling.state.options.board, ruling.words.named([figure])
    refuse(rules.why_not_now(state, "playing", "paused") or rules.why_no_turns(state))
    _check_walker(ruling, figure)
    where = (
        tr("{figure} is on his circle.", figure=named)
        if space is None
        else tr("{figure} is on space {space}.", figure=named, space=space)
    )
    if space == state.score.spaces.get(figure):
        ruling.log(where)
        return
    if space is not None and not 1 <= space <= board.spaces:
        raise Refusal("off-the-path", tr("The path has only the spaces 1 to {spaces}.", spaces=board.spaces))
    if space is not None and space not in rules.reach(board, ruling.playset.army_of[figure]):
        raise Refusal("past-the-woods", tr("Nobody may go past the end of the Woods."))
    ruling.undoable(tr("moving {figure}", figure=named))
    ruling.log(joined([tr("A correction:"), where]))
    _move(ruling, figure, space)


def _move(ruling: Ruling[State], figure: str, space: int | None) -> None:
    if space is not None and (there := rules.occupied(ruling.state).get(space)):
        raise Refusal("space-taken", tr("{figure} is in the way.", figure=ruling.words.named([there])))
    ruling.add(Placed(figure, space))
    ruling.call("step")
    # Whoever is moved is still in the game.
    if ruling.state.score.verdicts[figure].unsure:
        casualties.say(ruling, {figure: False})


def _check_walker(ruling: Ruling[State], figure: str) -> None:
    if figure not in ruling.playset.walkers:
        raise Refusal(
            "cannot-move", tr("{figure} never moves. Only the walkers do.", figure=ruling.words.named([figure]))
        )
    if figure in ruling.state.score.fallen:
        raise Refusal("already-down", tr("{figure} is down, and cannot move.", figure=ruling.words.named([figure])))
