"""How long the fanfare waits after a win that no player's tap has confirmed."""

from battlekeep_hub.games.castle_combat.evidence.hits import grace_after_the_end_ms
from battlekeep_hub.games.castle_combat.model.facts import WIN_TIMER, TimerSet
from battlekeep_hub.games.castle_combat.model.state import Ending
from battlekeep_hub.games.castle_combat.referee.ruling import Ruling
from battlekeep_hub.games.contract import Tap
from battlekeep_hub.games.sensors.accidents import Hit
from battlekeep_hub.games.sensors.put_back import sign_of_accident
from battlekeep_hub.games.sensors.times import ON_ITS_WAY_MS


def set_timer(ruling: Ruling, ending_before: Ending | None) -> None:
    """If this ruling has ended the game, wait for the rest of a bump, and for any hit that is still on its way."""
    ending = ruling.state.score.ending
    if ending and ending != ending_before and (ending.why == "time" or not isinstance(ruling.given, Tap)):
        last_hit_at = ending.at + max(ruling.times.bump_ms, grace_after_the_end_ms(ruling.state, ending))
        ruling.add(TimerSet(WIN_TIMER, max(last_hit_at, ruling.now) + ON_ITS_WAY_MS))


def on_timer(ruling: Ruling) -> None:
    """Wait longer if one of the loser's last falls looked like an accident, since he may yet be put back."""
    state, ending = ruling.state, ruling.state.score.ending
    ruling.stop_timer(WIN_TIMER)
    if state.options.free_fire:
        return  # Both armies' figures fall all the time, among hands, so nothing looks accidental.
    waits_until = [
        casualty.at + ruling.times.put_back_ms
        for figure, casualty in state.score.fallen.items()
        if ending and ending.rests_on(figure) and state.is_down_unconfirmed(figure)
        if sign_of_accident(state.sensors, Hit((figure,), casualty.at, casualty.turn), ruling.times)
    ]
    if max(waits_until, default=0) > ruling.now:
        ruling.add(TimerSet(WIN_TIMER, max(waits_until) + ON_ITS_WAY_MS))
