"""For `battlekeep detect`: runs a trace through a node's detectors, and measures how each contact bounced."""

import math
from array import array
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from battlekeep_common.protocol.messages import Pulses
from battlekeep_common.protocol.wiring import InputSpec
from battlekeep_firmware.sensing.detector import ROUNDING_S, SET_AFTER_S, DetectedEvent, Detector, rest_level
from battlekeep_firmware.sensing.plan import plan_of


class ContactStats:
    """What one switch or tilt sensor did. A burst is a run of edges, each within SET_AFTER_S of the one before."""

    def __init__(self, name: str, spec: InputSpec) -> None:
        self.spec = spec
        self.edges = self.hits = self.faults = self.flaps = 0
        self.longest_bounce_s = 0.0
        self.briefest_hit_s = math.inf
        """The shortest of the stretches that made a hit, among contacts that sprang back by themselves."""
        self._detector = Detector(name, spec, away=False)
        self._burst = array("d")
        self._began_away = False
        self._hits_before = 0

    @property
    def pulses(self) -> Pulses:
        return self._detector.meter.pulses

    def edge(self, level: int, at: float) -> list[DetectedEvent]:
        detector = self._detector
        away = level != rest_level(self.spec)
        if away == detector.away:
            return []
        events = self._advance(at)
        if self._burst and at - self._burst[-1] + ROUNDING_S >= SET_AFTER_S:
            self._close_burst()
        if not self._burst:
            self._began_away = detector.away
        chattered = detector.chattering
        detector.edge(away, at)
        self.faults += detector.chattering and not chattered
        self.edges += 1
        self._burst.append(at)
        return events

    def end(self) -> list[DetectedEvent]:
        events = self._advance(math.inf)
        self._detector.meter.advance(math.inf)
        if self._burst:
            self._close_burst()
        return events

    def _advance(self, now: float) -> list[DetectedEvent]:
        # A step at a time, so that a fault is seen even if it both begins and ends before `now`.
        detector, events = self._detector, []
        while (due_at := detector.due_at) < math.inf and due_at <= now + ROUNDING_S:
            flapped = detector.flapping
            events += detector.advance(due_at)
            self.flaps += detector.flapping and not flapped
        self.hits += sum(event.kind == "hit" for event in events)
        return events

    def _close_burst(self) -> None:
        burst, self._burst = self._burst, array("d")
        hit, self._hits_before = self.hits > self._hits_before, self.hits
        if len(burst) % 2 or self._began_away:
            self.longest_bounce_s = max(self.longest_bounce_s, burst[-1] - burst[0])
            return
        length, left, back = max((back - left, left, back) for left, back in zip(burst[::2], burst[1::2], strict=True))
        if hit:
            # A brief hit: the contact bounced as it left its set level, and again as it came back.
            self.briefest_hit_s = min(self.briefest_hit_s, length)
            self.longest_bounce_s = max(self.longest_bounce_s, left - burst[0], burst[-1] - back)


class TraceAnalysis(NamedTuple):
    events: list[DetectedEvent]
    stats: dict[str, ContactStats]
    stray_pins: set[int]
    """Pins of the trace that no switch or tilt input uses."""


def analyse_trace(trace: Iterable[tuple[float, int, int]], wiring: Mapping[str, InputSpec]) -> TraceAnalysis:
    stats = {name: ContactStats(name, spec) for name, spec in plan_of(wiring).inputs.items() if spec.pin is not None}
    by_pin = {contact.spec.pin: contact for contact in stats.values()}
    events: list[DetectedEvent] = []
    stray_pins = set()
    for seconds, pin, level in trace:
        if contact := by_pin.get(pin):
            events += contact.edge(level, seconds)
        else:
            stray_pins.add(pin)
    for contact in stats.values():
        events += contact.end()
    return TraceAnalysis(sorted(events), stats, stray_pins)
