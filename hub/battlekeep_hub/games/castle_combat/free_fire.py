"""Who takes part in free fire. Nobody taps its hits, so a figure needs a working sensor."""

from battlekeep_hub.games.castle_combat.rules import Objection
from battlekeep_hub.games.castle_combat.state import State
from battlekeep_hub.games.playset.pieces import ARMIES
from battlekeep_hub.language.text import tr


def sitting_out(state: State) -> tuple[str, ...]:
    """In set-up, those who would sit out if the game started now.

    Everybody plays, by tap, if no sensor is set, or if an army has none built yet.
    """
    if not state.options.free_fire or state.phase != "setup":
        return state.sitting_out
    sensed = {state.playset.army_of[figure] for sensor in state.sensors.values() for figure in sensor.figures}
    if len(sensed) < len(ARMIES):
        return ()
    watched = {figure for sensor in state.sensors.values() if sensor.level == "set" for figure in sensor.figures}
    return tuple(figure for army in ARMIES for figure in state.armies[army] if figure not in watched) if watched else ()


def why_not_start(state: State) -> Objection | None:
    out = set(sitting_out(state))
    for army in ARMIES:
        name = state.words.names[army]
        if out.issuperset(state.armies[army]):
            return "no-sensors", tr(
                "None of {name}'s sensors is set and working. Set {name}'s targets first.", name=name
            )
        if state.options.goal == "general" and state.playset.leaders[army] in out:
            return "no-sensors", tr(
                "The goal is the General, but the sensor of {name}'s is not set and working.", name=name
            )
    return None
