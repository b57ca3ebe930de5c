"""What each of the players' actions does."""

from battlekeep_hub.games.contract import News, Refusal, Tap
from battlekeep_hub.games.playset.actions import Figures, check_figures
from battlekeep_hub.games.requests import Action, Finish, Pause, Resume, Start, Undo, action_shapes, read_action
from battlekeep_hub.games.sensors import hearing, telling
from battlekeep_hub.games.sensors.roll_call import Answer
from battlekeep_hub.games.sensors.ruling import Ruling
from battlekeep_hub.games.target_practice import facts, goes, results, words
from battlekeep_hub.games.target_practice.state import Go, State
from battlekeep_hub.language.text import tr, tr_plural


class Hit(Action, frozen=True):
    figures: Figures


class Remove(Action, frozen=True):
    """Settles an unsure figure as hit."""

    figure: str


class Restore(Action, frozen=True):
    """Settles an unsure figure as standing."""

    figure: str


class EndGo(Action, frozen=True, tag="end-go"):
    pass


SHAPES = action_shapes(Hit | Remove | Restore | Answer | EndGo | Finish | hearing.Bypass)
WHY_NOT = {
    "setup": ("not-started", tr("This go has not started. Tap Start first.")),
    "playing": ("already-playing", tr("This go is being played.")),
    "paused": ("paused", tr("The clock is stopped. Tap Resume to play on.")),
    "over": ("game-over", tr("Everyone has had a go. Play again, or undo.")),
}


def tap(ruling: Ruling[State], given: Tap) -> None:
    match action := read_action(given.action, SHAPES, "unknown-action"):
        case Start():
            _only_in(ruling, "setup")
            _start(ruling, given)
        case Pause() | Resume():
            pause = isinstance(action, Pause)
            _only_in(ruling, "playing" if pause else "paused")
            ruling.add(facts.Paused(pause, ruling.now))
            ruling.log(tr("Paused.") if pause else tr("Resumed."))
        case Hit(figures):
            _hit(ruling, list(dict.fromkeys(figures)))
        case Remove(figure) | Restore(figure):
            _settle(ruling, figure, down=isinstance(action, Remove))
        case Answer():
            is_down = telling.take_answer(ruling, action, ruling.state.go.verdicts if ruling.state.go else {})
            goes.say(ruling, ruling.state.goes[-1], is_down)
        case EndGo():
            go = _go_in(ruling, "playing", "paused")
            ruling.undoable(tr("ending {name}'s go", name=ruling.state.players[go.player]))
            _stop(ruling)
        case Finish():
            if not ruling.state.goes or ruling.state.phase == "over":
                raise Refusal(*WHY_NOT[ruling.state.phase])
            ruling.undoable(tr("finishing the game"))
            ruling.log(tr("The game was finished early."))
            ruling.add(facts.Finished(ruling.id))
            _stop(ruling)
        case Undo():
            _undo(ruling, action)
        case hearing.Bypass():
            _only_in(ruling, "setup", "playing", "paused")
            hearing.bypass(ruling, action)


def _only_in(ruling: Ruling[State], *phases: str) -> None:
    if ruling.state.phase not in phases:
        raise Refusal(*WHY_NOT[ruling.state.phase])


def _go_in(ruling: Ruling[State], *phases: str) -> Go:
    _only_in(ruling, *phases)
    return ruling.state.goes[-1]


def _start(ruling: Ruling[State], given: Tap) -> None:
    state = ruling.state
    figures, name = goes.figures_in_play(state), state.players[str(state.player)]
    if not state.order:
        ruling.add(facts.OrderDrawn(goes.shuffled(state.figures, given.random_bits)))
    ruling.undoable(tr("the start of {name}'s go", name=name))
    ruling.add(facts.GoStarted(ruling.now, figures, given.earlier_best(results.contest(state, figures), name)))
    ruling.call("bell", words.off_you_go(name, ruling.id))
    ruling.log(
        tr_plural(
            "{name}'s go began, at {count} figure.", "{name}'s go began, at {count} figures.", len(figures), name=name
        )
    )
    if not state.goes:
        ruling.news.append(News("start", None, tr("Target practice has begun.")))
        if out := [figure for figure in state.figures if figure not in figures]:
            ruling.log(
                tr_plural(
                    "{figures} is sitting out, with no working sensor.",
                    "{figures} are sitting out, with no working sensor.",
                    len(out),
                    figures=ruling.words.named(out),
                )
            )
    ruling.news.append(News("turn", state.player, tr("{name}'s turn.", name=name)))


def _hit(ruling: Ruling[State], figures: list[str]) -> None:
    check_figures(ruling.playset, figures)
    go = _go_in(ruling, "playing")
    if out := [figure for figure in figures if figure not in go.figures]:
        raise Refusal("left-out", ruling.words.not_in_this_game(out))
    if down := [figure for figure in figures if figure in go.fallen]:
        raise Refusal("already-down", ruling.words.already_down(down))
    if ruling.state.questions:
        raise Refusal("roll-call", tr("Answer the roll call first."))
    ruling.undoable(ruling.words.hit_on(figures), tuple(figures))
    goes.say(ruling, go, dict.fromkeys(figures, True))


def _settle(ruling: Ruling[State], figure: str, down: bool) -> None:
    check_figures(ruling.playset, [figure])
    go, named = _go_in(ruling, "playing", "paused"), ruling.words.named([figure])
    if figure not in go.verdicts or not go.verdicts[figure].unsure:
        raise Refusal("not-unsure", tr("There is no doubt about {figure}. To take a hit back, tap Undo.", figure=named))
    ruling.undoable(ruling.words.ruling_on([figure], down))
    ruling.log(ruling.words.down([figure]) if down else ruling.words.standing_again([figure]))
    goes.say(ruling, go, {figure: down})


def _stop(ruling: Ruling[State]) -> None:
    if (go := ruling.state.go) and go.stopped_at is None:
        ruling.add(facts.GoStopped(ruling.now))


def _undo(ruling: Ruling[State], action: Undo) -> None:
    ruling.undo(action, "stale-undo")
    for go in ruling.state.goes:
        if go.verdicts is not ruling.before.goes[go.number].verdicts:
            goes.record(ruling, go, ruling.verdicts_after_undo(go.verdicts, goes.evidence(ruling, go)))
    if playing := ruling.state.go:
        ruling.add(facts.GoReopened(ruling.now))
        if playing.called and playing.called != ruling.before.goes[playing.number].called:
            ruling.add(facts.FigureCalled(ruling.id, playing.called[-1].figure, ruling.now))
