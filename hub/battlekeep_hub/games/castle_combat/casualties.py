"""Records the referee's verdicts and the players' words, with what follows from them: points, turns and spaces."""

from collections.abc import Mapping, Sequence
from typing import Literal

from msgspec.structs import replace

from battlekeep_hub.games.castle_combat import rules
from battlekeep_hub.games.castle_combat.facts import Judged, Placed, Play, Roll
from battlekeep_hub.games.castle_combat.shots import shots_of
from battlekeep_hub.games.castle_combat.state import State
from battlekeep_hub.games.castle_combat.turns import counted_again, turns_since
from battlekeep_hub.games.playset.pieces import ENEMY, Army
from battlekeep_hub.games.sensors.ruling import Ruling
from battlekeep_hub.games.sensors.verdict import Evidence, Verdict, changed_verdicts

# What becomes of the shot that felled a figure, when a player stands him up.
#   miss:    it stays paid for
#   no-shot: it is refunded, whatever else reported it
#   no-hit:  it is refunded, unless it has another sign, such as a weapon's switch
Refund = Literal["miss", "no-shot", "no-hit"]


def evidence(ruling: Ruling[State]) -> Evidence:
    state, ending = ruling.state, ruling.before.score.ending

    def may_move(army: Army, at: int) -> bool:
        turn = state.turn_at(at)
        return not state.options.free_fire and (turn.army == army or not turn.number)

    over = (*state.was_over, (ending.closed_at, ruling.now)) if ending else state.was_over
    return Evidence(state.playset, state.times, state.sensors, ruling.now, state.in_play_at, over, may_move)


def judge(ruling: Ruling[State], since: int) -> None:
    """Brings the score up to date, now that something new is known from `since` on."""
    record(ruling, changed_verdicts(ruling.state.score.verdicts, evidence(ruling), since))


def record(ruling: Ruling[State], changed: dict[str, Verdict]) -> None:
    """Each fall that counts is a sign of a shot."""
    state = ruling.state
    was = [play for figure in changed for play in _plays_of(state, figure, state.score.verdicts[figure])]
    now = [play for figure, verdict in changed.items() for play in _plays_of(state, figure, verdict)]
    _store(ruling, changed)
    count(ruling, [play for play in now if play not in was], [play for play in was if play not in now])


def _plays_of(state: State, figure: str, verdict: Verdict) -> list[Play]:
    piece = state.playset.figures[figure]
    # If he is put back, the turn that his fall began goes back with him. A walker may only have been lifted.
    shows_the_turn = not piece.walks and not verdict.came_back_up
    return [
        Play("sensor", fall.at, (figure,), ENEMY[piece.side], begins_turn=shows_the_turn and not fall.doubt)
        for fall in verdict.falls
        if not state.options.free_fire and fall.timed and not fall.unplugged
    ]


def count(ruling: Ruling[State], added: Sequence[Play | Roll], removed: Sequence[Play] = ()) -> None:
    """Changes the plays, and so the turns. Walkers' falls are then judged again, if the turns have shifted."""
    if not added and not removed:
        return
    since = min(each.at for each in (*added, *removed))
    before = [(turn.army, turn.began_at) for turn in turns_since(ruling.state, since)]
    ruling.add(counted_again(ruling.state, added, removed))
    if before != [(turn.army, turn.began_at) for turn in turns_since(ruling.state, since)]:
        judge(ruling, since)


def say(ruling: Ruling[State], is_down: Mapping[str, bool], refund: Refund = "no-hit") -> None:
    """A player has said whether these figures are down."""
    state = ruling.state
    stood = [figure for figure, down in is_down.items() if not down and figure in state.score.fallen]
    said = {figure: state.score.verdicts[figure].said(down, ruling.now) for figure, down in is_down.items()}
    stay_down = {figure: verdict for figure, verdict in said.items() if verdict.down and figure in state.score.fallen}
    _store(ruling, {figure: verdict for figure, verdict in said.items() if figure not in stay_down})
    record(ruling, stay_down)
    if not stood:
        return
    added, removed = [], []
    for turn in turns_since(ruling.state, min(state.score.verdicts[figure].falls[0].at for figure in stood)):
        whole_shots = [sign for shot in shots_of(turn, state.times) if _began_with(shot, stood) for sign in shot]
        for play in turn.plays:
            others = tuple(figure for figure in play.figures if figure not in stood)
            if refund == "no-shot" and play in whole_shots:
                removed.append(play)
            elif others != play.figures:
                removed.append(play)
                if others or refund == "miss":
                    added.append(replace(play, figures=others, begins_turn=play.begins_turn and play.by == "tap"))
    count(ruling, added, removed)


def _began_with(shot: list[Play], figures: list[str]) -> bool:
    """Whether one of these figures was among the first that the shot felled."""
    first_at = next((sign.at for sign in shot if sign.figures), None)
    return any(figure in figures for sign in shot if sign.at == first_at for figure in sign.figures)


def _store(ruling: Ruling[State], verdicts: dict[str, Verdict]) -> None:
    if not verdicts:
        return
    score, taken = ruling.state.score, set(rules.occupied(ruling.state))
    for figure, verdict in verdicts.items():
        # A walker who stands again returns to his space, or to his circle if that is taken.
        if figure in score.fallen and not verdict.down and figure in score.spaces:
            if score.spaces[figure] in taken:
                ruling.add(Placed(figure, None))
            taken.add(score.spaces[figure])
    ruling.add(Judged(ruling.id, verdicts))
