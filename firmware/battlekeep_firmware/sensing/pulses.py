"""Measures a switch's knocks and hits, so that a builder can choose its `hold_ms`. It has no clock and does no I/O."""

import math

from battlekeep_common.protocol.messages import Pulses


class PulseMeter:
    """A pulse is one unbroken stretch away from the set level. A movement is all the pulses until the switch rests.

    A movement with a pulse of `hit_s` or longer is a hit. The hit is as long as its longest pulse, since any hold up to
    that would have caught it. Its other pulses are only bounce. The pulses of any other movement are ignored knocks.
    """

    def __init__(self, hit_s: float, rest_s: float, away: bool) -> None:
        self.pulses = Pulses()
        self._hit_s, self._rest_s = hit_s, rest_s
        # If the switch is away at the start, nobody knows since when. That pulse is endless, and is not reported.
        self._left_at = -math.inf
        self._rests_at = math.inf
        self._count = int(away)  # This and the next describe the movement that is going on.
        self._longest_s = 0.0

    def edge(self, away: bool, at: float) -> None:
        self.advance(at)
        if away:
            self._left_at, self._rests_at = at, math.inf
            self._count += 1
        else:
            self._longest_s = max(self._longest_s, at - self._left_at)
            self._rests_at = at + self._rest_s

    def advance(self, now: float) -> None:
        """If the switch has rested by `now`, add its movement to `pulses`."""
        if self._rests_at == math.inf or now < self._rests_at:
            return
        ignored, longest, briefest = self.pulses.ignored, self.pulses.longest_ignored_ms, self.pulses.briefest_hit_ms
        ms = round(self._longest_s * 1000, 3)
        if self._longest_s < self._hit_s:
            self.pulses = Pulses(ignored + self._count, max(ms, longest or 0), briefest)
        elif ms < math.inf:
            self.pulses = Pulses(ignored, longest, ms if briefest is None else min(ms, briefest))
        self._count, self._longest_s, self._rests_at = 0, 0.0, math.inf
