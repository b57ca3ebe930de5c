"""Whether there is reason to doubt a hit. Only what happened before it counts, whenever the news of that came."""

from battlekeep_hub.games.castle_combat.evidence import shots
from battlekeep_hub.games.castle_combat.model.facts import Knock, Mark, QuestionKind, Sensor
from battlekeep_hub.games.castle_combat.model.state import State, Turn
from battlekeep_hub.games.castle_combat.referee import asking as questions
from battlekeep_hub.games.sensors import sensor as trust
from battlekeep_hub.games.sensors import times as timing

# The kind of question to ask, and the reason for the log.
Doubt = tuple[QuestionKind, str]


def doubt_about(state: State, sensor: Sensor, knock: Knock) -> Doubt | None:
    turn, army = state.turn(knock.turn), questions.army_of(knock)
    if trust.hand_near(state, army, knock.at, sensor.node):
        return "hand", "A hand was near."
    if trust.is_slipping(sensor, knock.at):
        return "slip", "It had only just been set again."
    if not turn:
        return "shot", "Nobody had rolled yet."
    if turn.army == army:
        return "own", f"It was {army.title()}'s own turn."
    why = _why_no_shot(state, turn, knock)
    return ("shot", why) if why else None


def sure_marks(state: State, turn: Turn) -> tuple[Mark, ...]:
    """A turn's marks, less the hits that are now in question."""
    return shots.without(turn.marks, tuple(questions.asked_about(state)))


def _why_no_shot(state: State, turn: Turn, knock: Knock) -> str | None:
    at, army = knock.at, turn.army.title()
    stepped = bool(turn.steps) and turn.steps[0] <= at
    if not knock.tilt and (state.turn_at(at) is not turn or (stepped and at - turn.steps[0] <= timing.STILL_ROLLING)):
        return None
    mark = Mark("sensor", at, knock.figures)
    earlier = tuple(
        other
        for other in shots.without(sure_marks(state, turn), knock.figures)
        if other.at <= at + (timing.CLOCK_SLACK if other.by == "weapon" else 0)
    )
    before, shot = shots.place_of(mark, earlier)
    if stepped and not any(other.figures for other in shot if other is not mark):
        return f"{army} had started moving."
    if len(shot) > 1:
        return None
    if before >= turn.roll.points:
        return f"{army} had no Battle Points left."
    resumed = state.phase_at(at)
    played = (turn.roll.at, state.tapped, resumed.at if resumed else 0, *(other.at for other in earlier))
    if at - max((time for time in played if time <= at), default=at) > timing.LULL:
        return "Nobody had played for a long time."
    return None
