"""Which signs of firing belong to one shot. That depends on when they happened, and not on when they arrived."""

from battlekeep_hub.games.castle_combat.facts import Play, Turn
from battlekeep_hub.games.sensors.times import CLOCK_SLACK_MS, Times

Shot = list[Play]


def shots_of(turn: Turn, times: Times) -> list[Shot]:
    """The shots that cost this turn a point each. An army never pays for its own figures."""
    first_step_at = min((play.at for play in turn.plays if play.by == "step"), default=None)
    signs = [
        play
        for play in turn.plays
        if play.by != "step" and play.army in (None, turn.army)
        if play.by != "weapon" or first_step_at is None or play.at < first_step_at
    ]
    firings = [sign.at for sign in signs if sign.by == "weapon"]

    def order(sign: Play) -> tuple[int, bool]:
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


def _belongs_to(sign: Play, shot: Shot, times: Times) -> bool:
    just_fired = shot[0].by == "weapon" and sign.at - shot[0].at <= times.same_shot_ms
    if sign.by == "sensor":
        first_hit_at = next((other.at for other in shot if other.by in ("sensor", "tap")), None)
        return just_fired or (first_hit_at is not None and sign.at - first_hit_at <= times.same_ball_ms)
    # One Hit or Miss tap may describe a shot that a weapon's switch reported.
    return just_fired and sign.by != "weapon" and not any(other.by in ("tap", "miss") for other in shot)
