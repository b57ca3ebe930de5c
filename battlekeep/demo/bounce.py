"""How contacts move. A motion is the times, in seconds, at which a pin changes level."""

from itertools import accumulate
from random import Random

from battlekeep_common.protocol.wiring import InputSpec

# The shortest and longest bounce: a leaf spring rings for milliseconds, and a tilt sensor's ball rolls about.
BOUNCE_S = {"switch": (0.0002, 0.0012), "tilt": (0.004, 0.02)}
PRESS_S = 0.08


def flip(spec: InputSpec, luck: Random) -> list[float]:
    """To the other level, with two to four bounces on the way."""
    return _chatter(spec, luck, 2 * luck.randint(2, 4) + 1)


def rattle(spec: InputSpec, luck: Random) -> list[float]:
    """Shaken, and back where it was."""
    return _chatter(spec, luck, 2 * luck.randint(2, 4))


def press(spec: InputSpec, luck: Random) -> list[float]:
    """To the other level for long enough to count, and back."""
    down = flip(spec, luck)
    return down + [down[-1] + held_s(spec) + at for at in flip(spec, luck)]


def held_s(spec: InputSpec) -> float:
    return (spec.with_defaults().hold_ms or 0) / 1000 + PRESS_S


def _chatter(spec: InputSpec, luck: Random, edges: int) -> list[float]:
    return list(accumulate((luck.uniform(*BOUNCE_S[spec.sensor]) for _ in range(edges - 1)), initial=0.0))
