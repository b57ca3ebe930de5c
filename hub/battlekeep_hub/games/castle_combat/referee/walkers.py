"""A walker who tilts in his own army's turn is being moved, unless he stays down."""

from battlekeep_hub.games.castle_combat.evidence.hits import is_own, knocks_of
from battlekeep_hub.games.castle_combat.model.facts import Knock, Sensor, Timed
from battlekeep_hub.games.castle_combat.model.state import State
from battlekeep_hub.games.castle_combat.referee import asking as questions
from battlekeep_hub.games.castle_combat.referee.ruling import Ruling
from battlekeep_hub.games.playset.pieces import WALKERS
from battlekeep_hub.games.playset.words import are
from battlekeep_hub.games.sensors import times as timing


def tilted(ruling: Ruling, sensor: Sensor, at: int) -> None:
    ruling.log(f"{are(sensor.figures)} being moved.")
    if not sensor.sprung or sensor.believed != at:
        return
    over = ruling.state.turn_at(at) is not ruling.state.score.turn
    # After an outage, the news that he stood again is probably just behind.
    ruling.add(Timed(sensor.key, max(at + (0 if over else timing.BEING_MOVED), ruling.now + timing.ON_ITS_WAY)))


def lying(state: State, key: str) -> list[Knock]:
    """The knocks of the walkers that this timer waits for, if nobody has ruled on them meanwhile."""
    sensor = state.sensors.get(key)
    if not sensor or sensor.believed is None:
        return []
    figures = set(state.standing(sensor.figures)) - questions.asked_about(state)
    return [kept for knock in knocks_of(state, sensor, sensor.believed) for kept in questions.only(knock, figures)]


def ask_still_down(ruling: Ruling, key: str) -> None:
    ruling.stop(key)
    for knock in lying(ruling.state, key):
        questions.ask(ruling, "own" if is_own(ruling.state, knock) else "shot", knock)


def ask_all_still_down(ruling: Ruling) -> None:
    for key in ruling.state.timers:
        if key in ruling.state.sensors:
            ask_still_down(ruling, key)


def stood(ruling: Ruling, sensor: Sensor) -> None:
    ruling.stop(sensor.key)
    own = [question for question in ruling.state.questions if question.kind == "own"]
    questions.withdraw(ruling, [figure for figure in sensor.figures if figure in WALKERS], own)
