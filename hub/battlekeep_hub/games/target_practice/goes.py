"""The rules of a go: who plays in it, what a hit is worth, who is called, and when it ends."""

from collections.abc import Mapping, Sequence

from battlekeep_hub.games.playset.pieces import ARMIES
from battlekeep_hub.games.sensors import roll_call
from battlekeep_hub.games.sensors.doubts import place_of
from battlekeep_hub.games.sensors.roll_call import Question
from battlekeep_hub.games.sensors.ruling import Ruling
from battlekeep_hub.games.sensors.times import CLOCK_SLACK_MS
from battlekeep_hub.games.sensors.verdict import Evidence, Verdict, changed_verdicts
from battlekeep_hub.games.target_practice.facts import Ending, FigureCalled, Judged, PlayedOn, SensedFigureTapped
from battlekeep_hub.games.target_practice.state import Go, State

CALLED_POINTS = 3
# While the hub is off, a hit counts only this soon after the one before. Later, the child has given up.
LULL_MS = 180_000


def figures_in_play(state: State, unset_too: bool = False) -> tuple[str, ...]:
    """Who is shot at. The first Start settles that for every player, from the sensors that work then.

    With `unset_too`, it includes those who would play if their targets were set before that Start.
    """
    if state.goes:
        return state.goes[0].figures
    ready, unset = set[str](), set[str]()
    for sensor in state.sensors.values():
        if sensor.level == "set" or sensor.bypassed:
            ready.update(sensor.figures)
        elif sensor.level == "hit":
            unset.update(sensor.figures)
    for sensed in (ready | unset if unset_too else ready, unset):
        if playing := tuple(figure for figure in state.figures if figure in sensed):
            return playing
    return state.figures


def shuffled(figures: Sequence[str], random_bits: int) -> tuple[str, ...]:
    left, order = list(figures), []
    while left:
        # A linear congruential step, since 64 bits are too few to choose among all orders of 26 figures.
        random_bits = (random_bits * 6364136223846793005 + 1442695040888963407) % 2**64
        order.append(left.pop((random_bits >> 32) % len(left)))
    return tuple(order)


def in_play_at(state: State, go: Go, at: int) -> bool:
    """A go may have gone on while the hub was off, but not beyond its time."""
    elapsed_ms, limit_ms = go.clock.played_at(at).elapsed_ms(at), state.options.limit_ms
    in_time = (limit_ms is None or elapsed_ms <= limit_ms) and elapsed_ms - go.clock.elapsed_ms(at) <= LULL_MS
    return in_time and go.clock.in_play_at(at)


def evidence(ruling: Ruling[State], go: Go) -> Evidence:
    state, ended = ruling.state, ruling.before.goes[go.number].ended
    over = (*state.was_over, (ended.closed_at, ruling.now)) if ended else state.was_over
    return Evidence(state.playset, state.times, state.sensors, ruling.now, lambda at: in_play_at(state, go, at), over)


def judge(ruling: Ruling[State], go: Go, since: int) -> None:
    """Brings a go's score up to date, now that something new is known from `since` on."""
    record(ruling, go, changed_verdicts(go.verdicts, evidence(ruling, go), since))


def say(ruling: Ruling[State], go: Go, is_down: Mapping[str, bool]) -> None:
    """A player has said whether these figures are down."""
    sensors = [sensor for sensor in ruling.state.sensors.values() if sensor.level in ("set", "hit")]
    sensed = {figure for sensor in sensors if not sensor.bypassed for figure in sensor.figures}
    surely_stood = {figure for figure in go.standing if not go.verdicts[figure].unsure}
    if any(down and figure in sensed & surely_stood for figure, down in is_down.items()):
        ruling.add(SensedFigureTapped())
    record(ruling, go, {figure: go.verdicts[figure].said(down, ruling.now) for figure, down in is_down.items()})


def record(ruling: Ruling[State], go: Go, changed: dict[str, Verdict]) -> None:
    if not changed:
        return
    fell_at = {figure: verdict.falls[0].at for figure, verdict in changed.items() if verdict.down}
    ruling.add(Judged(go.number, changed, {figure: _worth(go, figure, at) for figure, at in fell_at.items()}))
    # Where the time is the score, a hub that was off must not make a go seem quicker than it was.
    if fell_at and ruling.state.options.mode == "clock" and go.clock.played_at(at := max(fell_at.values())) != go.clock:
        ruling.add(PlayedOn(go.number, at))


def _worth(go: Go, figure: str, at: int) -> int:
    """He is worth more if the tablet was calling him when he fell, whoever it calls when the news arrives."""
    shown = [called for called in go.called if called.at < at][-1:]
    about_to_be = [called for called in go.called if at <= called.at <= at + CLOCK_SLACK_MS]
    return CALLED_POINTS if any(called.figure == figure for called in shown + about_to_be) else 1


def end_of(state: State, go: Go, now: int) -> tuple[int, Ending] | None:
    """When and how this go ends, if every unsure figure was hit. Of two endings, the first stands."""
    ends: list[tuple[int, Ending]] = []
    falls = [verdict.falls[0] if verdict.falls else verdict.forgiven for verdict in go.verdicts.values()]
    if all(falls):
        ends.append((max(fall.at for fall in falls if fall), "all-down"))
    limit_ms = state.options.limit_ms
    if limit_ms and (at := go.clock.reaches(limit_ms)) is not None and at <= now:
        ends.append((at, "time-up"))
    if go.stopped_at is not None:
        ends.append((go.stopped_at, "stopped"))
    return min(ends, default=None)


def roll_calls(state: State, go: Go, ends_at: int) -> list[Question]:
    """Every figure bears on a go's score, so there is one for each army that has anybody in doubt."""
    questions = []
    for army in ARMIES:
        own = {figure: verdict for figure, verdict in go.verdicts.items() if state.playset.army_of[figure] == army}
        if in_doubt := roll_call.in_doubt(own):
            marked = {*in_doubt, *roll_call.marked(own, state.times, ends_at)}
            questions.append(Question("roll-call", tuple(figure for figure in own if figure in marked), army))
    return questions


def call_the_next(ruling: Ruling[State], go: Go) -> None:
    last, playset = go.called[-1].figure if go.called else None, ruling.playset
    standing = [figure for figure in ruling.state.order if figure in go.standing]
    if standing and last not in standing:
        # The ball that felled one of a wall may be about to fell the rest.
        apart = [figure for figure in standing if not last or place_of(figure, playset) != place_of(last, playset)]
        ruling.add(FigureCalled(ruling.id, (apart or standing)[0], ruling.now))
