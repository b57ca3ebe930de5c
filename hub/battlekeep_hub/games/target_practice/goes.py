"""The rules of a go: who plays in it, what a hit is worth, who is called, and when it ends."""

from collections.abc import Sequence
from typing import Literal

from battlekeep_hub.games.playset.pieces import GENERALS, WALL
from battlekeep_hub.games.playset.words import are, named
from battlekeep_hub.games.sensors.times import CLOCK_SLACK_MS
from battlekeep_hub.games.target_practice import words
from battlekeep_hub.games.target_practice.facts import (
    Call,
    Casualty,
    Ending,
    FigureCalled,
    GoEnded,
    GoReopened,
    Undoable,
)
from battlekeep_hub.games.target_practice.ruling import Ruling
from battlekeep_hub.games.target_practice.state import Go, State

CALLED_POINTS = 3


def figures_in_play(state: State, unset_too: bool = False) -> tuple[str, ...]:
    """Who is shot at. The first Start settles that for every player, from the sensors that work then.

    With `unset_too`, it includes those who would play if their targets were set before that Start.
    """
    if state.goes:
        return state.goes[0].figures
    ready, unset = set[str](), set[str]()
    for sensor in state.sensors.values():
        if sensor.level == "set" or sensor.why_ignored == "bypassed":
            ready.update(sensor.figures)
        elif sensor.level == "hit":
            unset.update(sensor.figures)
    everyone = state.options.figures
    for sensed in (ready | unset if unset_too else ready, unset):
        if playing := tuple(figure for figure in everyone if figure in sensed):
            return playing
    return everyone


def shuffled(figures: Sequence[str], random_bits: int) -> tuple[str, ...]:
    left, order = list(figures), []
    while left:
        # A linear congruential step, since 64 bits are too few to choose among all orders of 26 figures.
        random_bits = (random_bits * 6364136223846793005 + 1442695040888963407) % 2**64
        order.append(left.pop((random_bits >> 32) % len(left)))
    return tuple(order)


def casualty(go: Go, figure: str, at: int, by: Literal["sensor", "player"]) -> Casualty:
    """He is worth more if the tablet was calling him when he fell, whoever it calls when the news arrives."""
    shown = [called for called in go.called if called.at <= at][-1:]
    about_to_be = [called for called in go.called if at < called.at <= at + CLOCK_SLACK_MS]
    was_called = any(called.figure == figure for called in shown + about_to_be)
    return Casualty(go.number, figure, at, CALLED_POINTS if was_called else 1, by)


def fell(ruling: Ruling, go: Go, figures: Sequence[str], at: int, by: Literal["sensor", "player"]) -> None:
    casualties = tuple(casualty(go, figure, at, by) for figure in figures)
    ruling.add(Undoable(ruling.id, "hit", f"the hit on {named(figures)}", casualties), *casualties)
    sound = "general" if set(figures) & set(GENERALS.values()) else "hit"
    cheer = words.cheer(ruling.state, ruling.state.goes[go.number], casualties)
    ruling.add(Call(ruling.id, sound, cheer, late=ruling.now - at > ruling.times.stale_ms))
    points = sum(each.points for each in casualties)
    ruling.log.append(f"{are(figures)} down{f', for {points}' if ruling.state.options.mode == 'called' else ''}.")


def bring_up_to_date(ruling: Ruling, reopen_at: int | None = None) -> None:
    """End or reopen each go as its casualties and clock now say, and see that a standing figure is called.

    A go that reopens runs on from `reopen_at`, or else from when it had seemed to end.
    """
    for go in ruling.state.goes:
        ending, was = _ending(ruling, go), go.ended
        if ending and not (was and (was.at, was.how) == ending):
            end(ruling, go, *ending)
        elif was and not ending and go.number == len(ruling.state.goes) - 1 and not ruling.state.finished_id:
            ruling.add(GoReopened(was.at if reopen_at is None else reopen_at))
    if (playing := ruling.state.go) and ruling.state.options.mode == "called":
        _call_the_next(ruling, playing)


def _ending(ruling: Ruling, go: Go) -> tuple[int, Ending] | None:
    limit_ms = ruling.state.options.limit_ms
    if not go.standing:
        return max(each.at for each in go.fallen.values()), "all-down"
    if limit_ms and (at := go.clock.reaches(limit_ms)) is not None and at <= ruling.now:
        return at, "time-up"
    return (go.ended.at, "stopped") if go.ended and go.ended.how == "stopped" else None


def end(ruling: Ruling, go: Go, at: int, how: Ending) -> None:
    ruling.add(GoEnded(go.ended.id if go.ended else ruling.id, go.number, at, how))
    ruling.log.append(words.result(ruling.state, ruling.state.goes[go.number]))


def _call_the_next(ruling: Ruling, go: Go) -> None:
    last = go.called[-1].figure if go.called else None
    if last and last not in go.fallen:
        return
    standing = [figure for figure in ruling.state.order if figure in go.standing]
    # The ball that felled one of the wall may be about to fell the rest.
    apart = [figure for figure in standing if not (last in WALL and figure in WALL)]
    ruling.add(FigureCalled(ruling.id, (apart or standing)[0], ruling.now))
