"""A walker who tilts in his own army's turn is being moved, unless he stays down."""

from battlekeep_hub.games.castle_combat.evidence.hits import hits_of, in_own_turn
from battlekeep_hub.games.castle_combat.model.facts import TimerSet
from battlekeep_hub.games.castle_combat.model.state import State
from battlekeep_hub.games.castle_combat.referee import asking
from battlekeep_hub.games.castle_combat.referee.ruling import Ruling
from battlekeep_hub.games.sensors.accidents import Hit
from battlekeep_hub.games.sensors.sensor import Sensor
from battlekeep_hub.games.sensors.times import ON_ITS_WAY_MS


def tilted(ruling: Ruling, sensor: Sensor, at: int) -> None:
    ruling.log(f"{ruling.are(sensor.figures)} being moved.")
    if not sensor.last_said_hit or sensor.trusted_hit_at != at:
        return
    turn_is_over = ruling.state.turn_at(at) is not ruling.state.score.turn
    # Wait a moment even if his time is up: after an outage, the event that he stood again is probably next.
    ruling.add(
        TimerSet(sensor.key, max(at + (0 if turn_is_over else ruling.times.being_moved_ms), ruling.now + ON_ITS_WAY_MS))
    )


def lying(state: State, key: str) -> list[Hit]:
    """The hits of this sensor's walkers, leaving out any who is already a casualty or in a question."""
    sensor = state.sensors.get(key)
    if not sensor or sensor.trusted_hit_at is None:
        return []
    figures = set(state.standing(sensor.figures)) - state.asked_about
    return [kept for hit in hits_of(state, sensor, sensor.trusted_hit_at) for kept in hit.only(figures)]


def ask_still_down(ruling: Ruling, key: str) -> None:
    ruling.stop_timer(key)
    for hit in lying(ruling.state, key):
        asking.ask(ruling, "own" if in_own_turn(ruling.state, hit) else "shot", hit)


def ask_all_still_down(ruling: Ruling) -> None:
    for key in ruling.state.timers:
        if key in ruling.state.sensors:
            ask_still_down(ruling, key)
