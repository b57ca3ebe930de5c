"""What each of the players' actions does."""

from msgspec.structs import replace

from battlekeep_hub.games.contract import Refusal, Tap
from battlekeep_hub.games.playset.actions import Hit, check_figure
from battlekeep_hub.games.playset.words import are
from battlekeep_hub.games.requests import Action, Finish, Pause, Resume, Start, Undo, action_shapes, read_action
from battlekeep_hub.games.sensors.known import Bypass
from battlekeep_hub.games.target_practice import facts, goes, results, words
from battlekeep_hub.games.target_practice.ruling import Ruling
from battlekeep_hub.games.target_practice.state import Go
from battlekeep_hub.games.words import counted


class EndGo(Action, frozen=True, tag="end-go"):
    pass


SHAPES = action_shapes(Hit | EndGo | Finish | Bypass)
WHY_NOT = {
    "setup": ("not-started", "This go has not started. Tap Start first."),
    "playing": ("already-playing", "This go is being played."),
    "paused": ("paused", "The clock is stopped. Tap Resume to play on."),
    "over": ("game-over", "Everyone has had a go. Play again, or undo."),
}


def tap(ruling: Ruling, given: Tap) -> None:
    match action := read_action(given.action, SHAPES, "unknown-action"):
        case Start():
            _only_in(ruling, "setup")
            _start(ruling, given)
        case Pause() | Resume():
            pause = isinstance(action, Pause)
            _only_in(ruling, "playing" if pause else "paused")
            ruling.add(facts.Paused(pause, ruling.now))
            ruling.log.append("Paused." if pause else "Resumed.")
        case Hit(figures):
            _hit(ruling, list(dict.fromkeys(figures)))
        case EndGo():
            go = _go_in(ruling, "playing", "paused")
            ruling.add(facts.Undoable(ruling.id, "end-go", f"ending {ruling.state.players[go.player]}'s go"))
            goes.end(ruling, go, ruling.now, "stopped")
        case Finish():
            _finish(ruling)
        case Undo():
            action.check(ruling.state.changes[-1].id if ruling.state.changes else None, "stale-undo")
            _undo(ruling)
        case Bypass():
            _only_in(ruling, "setup", "playing", "paused")
            ruling.keep(sensor := action.applied_to(ruling.state.sensors, ruling.now))
            ruling.log.append(f"{are(sensor.figures)} scored by tap until the sensor reads set.")


def _only_in(ruling: Ruling, *phases: str) -> None:
    if ruling.state.phase not in phases:
        raise Refusal(*WHY_NOT[ruling.state.phase])


def _go_in(ruling: Ruling, *phases: str) -> Go:
    _only_in(ruling, *phases)
    return ruling.state.goes[-1]


def _start(ruling: Ruling, given: Tap) -> None:
    state = ruling.state
    figures, name = goes.figures_in_play(state), state.players[str(state.player)]
    if not state.order:
        ruling.add(facts.OrderDrawn(goes.shuffled(state.options.figures, given.random_bits)))
    ruling.keep(*(sensor.at_start(ruling.now) for sensor in state.sensors.values() if sensor.figures))
    ruling.add(
        facts.Undoable(ruling.id, "start", f"the start of {name}'s go"),
        facts.GoStarted(ruling.now, figures, given.earlier_best(results.contest(state.options, figures), name)),
        facts.Call(ruling.id, "bell", words.off_you_go(name, ruling.id)),
    )
    ruling.log.append(f"{name}'s go began, at {counted(len(figures), 'figure')}.")
    if not state.goes and (out := [figure for figure in state.options.figures if figure not in figures]):
        ruling.log.append(f"{are(out)} sitting out, with no working sensor.")


def _hit(ruling: Ruling, figures: list[str]) -> None:
    for figure in figures:
        check_figure(figure)
    go = _go_in(ruling, "playing")
    if out := [figure for figure in figures if figure not in go.figures]:
        raise Refusal("left-out", f"{are(out)} not in this game.")
    if down := [figure for figure in figures if figure in go.fallen]:
        raise Refusal("already-down", f"{are(down)} down already.")
    goes.fell(ruling, go, figures, ruling.now, "player")


def _finish(ruling: Ruling) -> None:
    if not ruling.state.goes or ruling.state.phase == "over":
        raise Refusal(*WHY_NOT[ruling.state.phase])
    ruling.add(facts.Undoable(ruling.id, "finish", "finishing the game"), facts.Finished(ruling.id))
    ruling.log.append("The game was finished early.")
    if go := ruling.state.go:
        goes.end(ruling, go, ruling.now, "stopped")


def _undo(ruling: Ruling) -> None:
    undone_id = ruling.state.changes[-1].id
    ruling.log.append(f"Undid {ruling.state.changes[-1].text}.")
    # One input can make several changes, as when a status shows that two targets have fallen.
    for change in [change for change in reversed(ruling.state.changes) if change.id == undone_id]:
        _take_back(ruling, change)
    ruling.add(facts.Undone(undone_id), facts.Call(ruling.id, "undo"))


def _take_back(ruling: Ruling, change: facts.Undoable) -> None:
    go = ruling.state.goes[-1]
    match change.what:
        case "start":
            ruling.add(facts.GoCancelled())
        case "hit":
            for casualty in change.casualties:
                ruling.add(facts.Restored(casualty.go, casualty.figure, ruling.now))
                if casualty.points == goes.CALLED_POINTS and casualty.go == go.number:
                    ruling.add(facts.FigureCalled(ruling.id, casualty.figure, ruling.now))
        case "put-back":
            ruling.add(*(replace(casualty, by="player") for casualty in change.casualties))
        case "end-go" | "finish":
            if change.what == "finish":
                ruling.add(facts.Finished(None))
            if go.ended and go.ended.id == change.id:
                ruling.add(facts.GoReopened(ruling.now))
