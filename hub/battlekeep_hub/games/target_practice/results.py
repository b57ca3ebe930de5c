"""Each go's score, who won, and the game as the history shows it."""

from collections.abc import Sequence

from battlekeep_hub.games.contract import Contest, Result, Scores, Summary
from battlekeep_hub.games.target_practice.state import Go, State
from battlekeep_hub.language.text import tr, tr_plural

# Times are shown in tenths of a second, so two that look the same are a tie.
TIME_STEP_MS = 100


def contest(state: State, figures: Sequence[str]) -> Contest:
    options, playset = state.options, state.playset
    if options.mode == "clock":
        mode = tr("Against the clock")
    else:
        mode = tr("Called shot, {seconds} s", seconds=options.seconds or 0)
    if options.army == "both":
        whom = tr_plural("{count} figure of both armies", "{count} figures of both armies", len(figures))
    else:
        side = playset.sides[options.army]
        whom = tr_plural("{count} figure of {side}'s army", "{count} figures of {side}'s army", len(figures), side=side)
    return Contest(
        key=" ".join(
            [options.mode, str(options.seconds or 0), *sorted(figures), *([] if playset.built_in else [playset.name])]
        ),
        title=tr("{mode}: {figures}", mode=mode, figures=whom),
        unit="ms" if options.mode == "clock" else "points",
    )


def score(state: State, go: Go) -> int | None:
    """Its points or, against the clock, its time. That is None until all are down."""
    if state.options.mode == "called":
        return go.points
    if not go.ended or go.standing:
        return None
    return go.clock.elapsed_ms(go.ended.at) // TIME_STEP_MS * TIME_STEP_MS


def was_bumped(go: Go) -> bool:
    """Whether more figures fell together than one ball can fell, as in a bump or when a cable is pulled."""
    return any(fall.doubt == "bump" or fall.unplugged for verdict in go.verdicts.values() for fall in verdict.falls)


def can_be_a_best(state: State, go: Go) -> bool:
    """Neither a kick of the table nor a quick finger may set a time that no ball can ever beat."""
    return bool(go.ended and score(state, go)) and not was_bumped(go) and not go.tapped


def is_new_best(state: State, go: Go) -> bool:
    """A player's first score beats nothing."""
    scored = score(state, go)
    if go.earlier_best is None or scored is None or not can_be_a_best(state, go):
        return False
    return contest(state, go.figures).beats(scored, go.earlier_best)


def leaders(state: State) -> list[str]:
    """Those who did best. Against the clock, goes that left figures standing rank by how many they felled."""

    def rank(go: Go) -> tuple[int, int]:
        return (go.points, 0) if state.options.mode == "called" else (len(go.fallen), -(score(state, go) or 0))

    best = max(map(rank, state.goes), default=None)
    return [go.player for go in state.goes if go.fallen and rank(go) == best]


def winner(state: State) -> str | None:
    first = leaders(state) if state.phase == "over" else []
    return first[0] if len(first) == 1 else None


def summary(state: State) -> Summary:
    first, goes = winner(state), state.goes
    # Whoever never had a go has not lost. A player alone has beaten nobody, so that adds nothing to his wins.
    took_part = {go.player for go in goes} if state.phase == "over" else set(state.players)
    players = [
        Result(side, name, side == first and len(took_part) > 1)
        for side, name in state.players.items()
        if side in took_part
    ]
    if not goes:
        return Summary(state.phase, first, players, 0, {}, mode=state.options.mode)
    scores = Scores(
        contest(state, goes[0].figures),
        by_side={go.player: scored for go in goes if go.ended and (scored := score(state, go)) is not None},
        not_for_bests=[go.player for go in goes if not can_be_a_best(state, go)],
    )
    phase = "playing" if state.phase == "setup" else state.phase
    return Summary(phase, first, players, len(goes), {}, scores=scores, mode=state.options.mode)
