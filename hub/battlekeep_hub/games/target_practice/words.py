"""What the voice says. It is short, since a child is aiming, and it never speaks of who lost."""

from collections.abc import Sequence

from battlekeep_hub.games.target_practice import results
from battlekeep_hub.games.target_practice.state import Go, State
from battlekeep_hub.language.text import Text, decimal, joined, listed, tr, tr_plural


def _one_of(turn: int, *phrases: Text) -> Text:
    """The phrases take turns, so that none comes twice running."""
    return phrases[turn % len(phrases)]


def off_you_go(name: str, turn: int) -> Text:
    return _one_of(
        turn,
        tr("Go, {name}!", name=name),
        tr("Fire away, {name}!", name=name),
        tr("Off you go, {name}!", name=name),
        tr("{name}, take aim!", name=name),
    )


def get_ready(name: str, turn: int) -> Text:
    return _one_of(
        turn,
        tr("Set them up for {name}!", name=name),
        tr("{name} is next. Set them up!", name=name),
        tr("Stand them up for {name}!", name=name),
    )


def aim_at(state: State, go: Go) -> Text:
    figure = state.words.named([go.called[-1].figure])
    return _one_of(
        len(go.called) - 1,
        tr("Hit {figure}!", figure=figure),
        tr("Now {figure}!", figure=figure),
        tr("Next, {figure}!", figure=figure),
        tr("Aim at {figure}!", figure=figure),
    )


def cheer(state: State, go: Go, casualties: Sequence[str]) -> Text:
    name, left, turn = state.players[go.player], len(go.standing), len(go.fallen) + go.number
    if go.ended or not left:
        return Text()  # The go's result is spoken instead.
    if state.options.mode == "called":
        points = sum(go.fallen[figure] for figure in casualties)
        in_points = tr_plural("{count} point!", "{count} points!", points)
        if points == len(casualties):
            return _one_of(turn, in_points, tr("A hit!"), tr("That counts!"))
        return _one_of(
            len(go.called),
            tr("Bullseye, {name}!", name=name),
            in_points,
            tr("Great shot, {name}!", name=name),
            tr("Got him!"),
        )
    if left == 1:
        return _one_of(go.number, tr("One more, {name}!", name=name), tr("Last one, {name}!", name=name))
    if any(state.playset.figures[figure].leader for figure in casualties):
        return _one_of(turn, tr("{name} got the General!", name=name), tr("Down goes the General!"))
    if len(go.fallen) == len(casualties):
        return _one_of(go.number, tr("First hit, {name}!", name=name), tr("Good start, {name}!", name=name))
    return _one_of(
        turn,
        tr_plural("{count} to go!", "{count} to go!", left),
        tr("Great shot, {name}!", name=name),
        tr_plural("{count} left!", "{count} left!", left),
        tr("Got him!"),
        tr("Keep going, {name}!", name=name),
    )


def spoken_time(time_ms: int) -> Text:
    """Such as "1 minute 2.5 seconds"."""
    minutes, rest_ms = divmod(time_ms, 60_000)
    in_minutes = tr_plural("{count} minute", "{count} minutes", minutes)
    if rest_ms % 1000:
        in_seconds = tr("{seconds} seconds", seconds=decimal(rest_ms / 1000))
    else:
        in_seconds = tr_plural("{count} second", "{count} seconds", rest_ms // 1000)
    return joined([in_minutes if minutes else "", in_seconds if rest_ms or not minutes else ""])


def result(state: State, go: Go) -> Text:
    """How a go that has ended went."""
    name, scored = state.players[go.player], results.score(state, go)
    if not go.fallen:
        said = tr("Good try, {name}!", name=name)
    elif state.options.mode == "called":
        said = tr_plural("{name} scored {count} point!", "{name} scored {count} points!", go.points, name=name)
    elif scored is None:
        said = tr_plural("{name} got {count} down!", "{name} got {count} down!", len(go.fallen), name=name)
    else:
        said = tr("{name} did it in {time}!", name=name, time=spoken_time(scored))
    time_is_up = tr("Time!") if go.ended and go.ended.how == "time-up" else ""
    return joined([time_is_up, said, tr("A new best!") if results.is_new_best(state, go) else ""])


def verdict(state: State) -> Text:
    """How the whole game ended."""
    names = [state.players[player] for player in results.leaders(state)]
    if len(state.players) == 1 or not names:
        return tr("Well played, {names}!", names=listed(state.players.values()))
    return (
        tr("{name} wins!", name=names[0]) if len(names) == 1 else tr("A tie! Well done, {names}!", names=listed(names))
    )
