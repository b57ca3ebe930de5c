"""Which signs of firing belong to one shot. That depends on when they happened, and not on when they arrived."""

from battlekeep_hub.games.castle_combat.model.facts import LAST_SHOT_TIMER, ShotsCounted, ShotSign
from battlekeep_hub.games.castle_combat.model.state import State, Turn
from battlekeep_hub.games.castle_combat.rulebook import rules
from battlekeep_hub.games.sensors.times import CLOCK_SLACK_MS, Times

Shot = list[ShotSign]
Signs = tuple[ShotSign, ...]


def shots_of(signs: Signs, times: Times) -> list[Shot]:
    firings = [sign.at for sign in signs if sign.by == "weapon"]

    def order(sign: ShotSign) -> tuple[int, bool]:
        # Nodes' clocks differ, so a hit dated just before a weapon's switch is sorted after it.
        causes = [at for at in firings if sign.by == "sensor" and 0 <= at - sign.at <= CLOCK_SLACK_MS]
        return min(causes, default=sign.at), bool(causes)

    shots: list[Shot] = []
    for sign in sorted(signs, key=order):
        shot = next((shot for shot in reversed(shots) if _belongs_to(sign, shot, times)), None)
        if shot:
            shot.append(sign)
        else:
            shots.append([sign])
    return shots


def _belongs_to(sign: ShotSign, shot: Shot, times: Times) -> bool:
    just_fired = shot[0].by == "weapon" and sign.at - shot[0].at <= times.same_shot_ms
    if sign.by == "sensor":
        first_hit_at = next((other.at for other in shot if other.by in ("sensor", "tap")), None)
        return just_fired or (first_hit_at is not None and sign.at - first_hit_at <= times.same_ball_ms)
    # One Hit or Miss tap may describe a shot that a weapon's switch reported.
    return just_fired and sign.by != "weapon" and not any(other.by in ("tap", "miss") for other in shot)


def place_of(sign: ShotSign, signs: Signs, times: Times) -> tuple[int, Shot]:
    """How many shots would come before a new sign, and the shot that it would belong to."""
    shots = enumerate(shots_of((*signs, sign), times))
    return next((before, shot) for before, shot in shots if any(other is sign for other in shot))


def counted(turn: int, signs: Signs, times: Times) -> ShotsCounted:
    shots = shots_of(signs, times)
    return ShotsCounted(turn, signs, len(shots), sum(any(sign.figures for sign in shot) for shot in shots))


def as_misses(signs: Signs, figures: tuple[str, ...]) -> Signs:
    """The signs with these figures taken out. Every shot stays paid for."""
    return tuple(ShotSign(sign.by, sign.at, tuple(f for f in sign.figures if f not in figures)) for sign in signs)


def without(signs: Signs, figures: tuple[str, ...]) -> Signs:
    """The signs if these figures had never been reported. A shot that has any other sign is still paid for."""
    if not any(figure in figures for sign in signs for figure in sign.figures):
        return signs
    pairs = zip(signs, as_misses(signs, figures), strict=True)
    return tuple(left for sign, left in pairs if left.figures or not sign.figures)


def refunded(signs: Signs, figures: tuple[str, ...], times: Times) -> Signs:
    """The signs after "Not a shot". A whole shot goes if these figures include one of the first that it felled."""
    kept = []
    for shot in shots_of(signs, times):
        first_felled = next((sign.figures for sign in shot if sign.figures), ())
        if set(first_felled).isdisjoint(figures):
            kept += shot
    return without(tuple(kept), figures)


def undisputed(state: State, turn: Turn) -> Signs:
    """A turn's signs, without the hits that are now in a question."""
    return without(turn.signs, tuple(state.asked_about))


def awaits_tap(state: State) -> bool:
    """Whether a weapon has just fired, so that a Hit or a Miss would describe a shot that is already paid for."""
    turn = state.score.turn
    if not turn or LAST_SHOT_TIMER not in state.timers:
        return False
    return len(place_of(ShotSign("tap", state.timers[LAST_SHOT_TIMER] - 1), turn.signs, state.times)[1]) > 1


def why_not_tap_a_hit(state: State) -> rules.Objection | None:
    if state.options.free_fire:
        return rules.why_not_now(state, "playing")
    return rules.why_not_fire(state, awaits_tap(state))
