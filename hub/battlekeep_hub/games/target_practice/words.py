"""What the voice says. It is short, since a child is aiming, and it never speaks of who lost."""

from collections.abc import Sequence

from battlekeep_hub.games.target_practice import results
from battlekeep_hub.games.target_practice.state import Go, State
from battlekeep_hub.games.words import counted, listed


def _one_of(turn: int, *phrases: str) -> str:
    """The phrases take turns, so that none comes twice running."""
    return phrases[turn % len(phrases)]


def off_you_go(name: str, turn: int) -> str:
    return _one_of(turn, f"Go, {name}!", f"Fire away, {name}!", f"Off you go, {name}!", f"{name}, take aim!")


def get_ready(name: str, turn: int) -> str:
    return _one_of(turn, f"Set them up for {name}!", f"{name} is next. Set them up!", f"Stand them up for {name}!")


def aim_at(state: State, go: Go) -> str:
    figure = state.words.named([go.called[-1].figure])
    return _one_of(len(go.called) - 1, f"Hit {figure}!", f"Now {figure}!", f"Next, {figure}!", f"Aim at {figure}!")


def cheer(state: State, go: Go, casualties: Sequence[str]) -> str:
    name, left, turn = state.players[go.player], len(go.standing), len(go.fallen) + go.number
    if go.ended or not left:
        return ""  # The go's result is spoken instead.
    if state.options.mode == "called":
        points = sum(go.fallen[figure] for figure in casualties)
        if points == len(casualties):
            return _one_of(turn, f"{counted(points, 'point')}!", "A hit!", "That counts!")
        return _one_of(len(go.called), f"Bullseye, {name}!", f"{points} points!", f"Great shot, {name}!", "Got him!")
    if left == 1:
        return _one_of(go.number, f"One more, {name}!", f"Last one, {name}!")
    if any(state.playset.figures[figure].leader for figure in casualties):
        return _one_of(turn, f"{name} got the General!", "Down goes the General!")
    if len(go.fallen) == len(casualties):
        return _one_of(go.number, f"First hit, {name}!", f"Good start, {name}!")
    return _one_of(turn, f"{left} to go!", f"Great shot, {name}!", f"{left} left!", "Got him!", f"Keep going, {name}!")


def spoken_time(time_ms: int) -> str:
    """Such as "1 minute 2.5 seconds"."""
    minutes, rest_ms = divmod(time_ms, 60_000)
    seconds = "1 second" if rest_ms == 1000 else f"{rest_ms / 1000:g} seconds"
    if not minutes:
        return seconds
    return f"{counted(minutes, 'minute')} {seconds}" if rest_ms else counted(minutes, "minute")


def result(state: State, go: Go) -> str:
    """How a go that has ended went."""
    name, scored = state.players[go.player], results.score(state, go)
    lead = "Time! " if go.ended and go.ended.how == "time-up" else ""
    if not go.fallen:
        return f"{lead}Good try, {name}!"
    if state.options.mode == "called":
        said = f"{lead}{name} scored {counted(go.points, 'point')}!"
    elif scored is None:
        said = f"{name} got {len(go.fallen)} down!"
    else:
        said = f"{name} did it in {spoken_time(scored)}!"
    return f"{said} A new best!" if results.is_new_best(state, go) else said


def verdict(state: State) -> str:
    """How the whole game ended."""
    names = [state.players[player] for player in results.leaders(state)]
    if len(state.players) == 1 or not names:
        return f"Well played, {listed(state.players.values())}!"
    return f"{names[0]} wins!" if len(names) == 1 else f"A tie! Well done, {listed(names)}!"
