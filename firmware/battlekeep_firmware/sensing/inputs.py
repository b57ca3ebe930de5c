"""All of a node's inputs: opens those that the wiring names, and collects their events, levels and faults."""

import contextlib
import time
from collections.abc import Callable, Collection, Mapping
from typing import Any

from battlekeep_common.protocol.messages import Level, Pulses
from battlekeep_common.protocol.wiring import FREE_PINS, InputSpec
from battlekeep_firmware.hardware.base import Hardware
from battlekeep_firmware.sensing.contact import ContactInput, Line
from battlekeep_firmware.sensing.detector import DetectedEvent, rest_level
from battlekeep_firmware.sensing.plan import SensingPlan, plan_of
from battlekeep_firmware.sensing.range_input import RangeInput, RangeThread
from battlekeep_firmware.sensing.watch import FreePinWatch
from battlekeep_firmware.traces.recorder import Recorder

REREAD_EVERY_S = 0.25
REOPEN_EVERY_S = 2.0


class Inputs:
    """Only the node's loop uses this. The pin and range threads call `wake`, so that the loop calls `poll`."""

    def __init__(self, hardware: Hardware, wake: Callable[[], None], recorder: Recorder) -> None:
        self.watch = FreePinWatch(hardware, wake)
        self.due_at = 0.0
        """When to `poll` next, at the latest."""
        self._hardware = hardware
        self._wake = hardware.wake = wake
        self._recorder = recorder
        self._plan = SensingPlan({}, {}, frozenset())
        self._open: dict[str, ContactInput | RangeInput] = {}
        self._unopened: dict[str, str] = {}  # For each input whose pin cannot be used, the reason.
        self._xshuts_kept_low: dict[int, Any] = {}
        self._ranges = RangeThread(hardware)
        self._reread_at = self._reopen_at = 0.0

    def rewire(self, wiring: Mapping[str, InputSpec], watch: bool, unwatched: Collection[int] = ()) -> None:
        """Change to a new wiring. Unchanged inputs are left alone, and a new input's first level gives no event.

        Watching pulls a free pin up, so the pins of outputs must be given as `unwatched`.
        """
        old, self._plan = self._plan, plan_of(wiring)
        for name, spec in old.inputs.items():
            if self._plan.inputs.get(name) != spec:
                self._unopened.pop(name, None)
                if sensor := self._open.pop(name, None):
                    sensor.close()
        for pin in self._xshuts_kept_low.keys() - self._plan.xshuts_kept_low:
            self._xshuts_kept_low.pop(pin).close()
        free = set(FREE_PINS) - self._plan.pins - set(unwatched) if watch else set()
        self.watch.keep_only(free)
        for pin in self._plan.xshuts_kept_low - self._xshuts_kept_low.keys():
            with contextlib.suppress(Exception):
                self._xshuts_kept_low[pin] = self._hardware.open_output(pin)
        self._open_missing()
        self.watch.add(free)
        self.due_at = 0.0

    def poll(self) -> list[DetectedEvent]:
        now, due_at = self._hardware.catch_up(time.monotonic())
        if reread := now >= self._reread_at:
            self._reread_at = now + REREAD_EVERY_S
            if self._unopened and now >= self._reopen_at:
                self._open_missing()
        events = []
        for name, sensor in list(self._open.items()):
            try:
                events += sensor.poll(now, reread)
                due_at = min(due_at, sensor.due_at)
            except Exception as error:
                self._open.pop(name).close()
                self._mark_unopened(name, error)
        self.watch.poll(now, reread)
        self.due_at = min(due_at, self._reread_at)
        return sorted(events)

    def levels(self) -> dict[str, Level]:
        levels = {name: level for name, sensor in self._open.items() if (level := sensor.level)}
        return levels | dict.fromkeys(self._plan.unusable | self._unopened, "fault")

    def faults(self) -> dict[str, str]:
        faults = {name: fault for name, sensor in self._open.items() if (fault := sensor.fault)}
        return faults | self._plan.unusable | self._unopened

    def ranges(self) -> dict[str, int | None]:
        return {name: sensor.mm for name, sensor in self._open.items() if isinstance(sensor, RangeInput)}

    def pulses(self) -> dict[str, Pulses]:
        """For each switch that has had a knock or a hit. A change to its wiring opens it anew, and so resets these."""
        contacts = {name: sensor for name, sensor in self._open.items() if isinstance(sensor, ContactInput)}
        return {name: contact.pulses for name, contact in contacts.items() if contact.pulses != Pulses()}

    def starting(self) -> int:
        """How many range sensors have yet to give a level or a fault."""
        return sum(sensor.level is None for sensor in self._open.values() if isinstance(sensor, RangeInput))

    def problems(self) -> list[str]:
        if names := [name for name, one in self._open.items() if isinstance(one, ContactInput) and one.gets_no_edges]:
            return [f"No edges arrive from {', '.join(names)}, so a brief hit is missed. Restart the node."]
        return []

    def close(self) -> None:
        self._ranges.stop()
        self.rewire({}, watch=False)

    def _open_missing(self) -> None:
        lines = {}
        for name, spec in self._plan.inputs.items():
            if name in self._open:
                continue
            try:
                if spec.pin is not None:
                    lines[name] = spec.pin, Line(self._hardware, spec.pin, rest_level(spec), self._wake)
                else:
                    xshut = None if spec.xshut_pin is None else self._hardware.open_output(spec.xshut_pin)
                    self._open[name] = RangeInput(name, spec, xshut, self._wake, time.monotonic())
                self._unopened.pop(name, None)
            except Exception as error:
                self._mark_unopened(name, error)
        if lines:
            time.sleep(self._hardware.settle_s)
        for name, (pin, line) in lines.items():
            try:
                spec = self._plan.inputs[name]
                self._open[name] = ContactInput(name, spec, pin, line, self._recorder, time.monotonic())
            except Exception as error:
                line.close()
                self._mark_unopened(name, error)
        self._ranges.serve([sensor for sensor in self._open.values() if isinstance(sensor, RangeInput)])

    def _mark_unopened(self, name: str, error: Exception) -> None:
        spec = self._plan.inputs[name]
        self._reopen_at = time.monotonic() + REOPEN_EVERY_S
        self._unopened[name] = (
            f"GPIO{spec.xshut_pin if spec.pin is None else spec.pin} cannot be used ({str(error)[:80]}). "
            "Stop what else uses it, choose another pin, or run `battlekeep doctor`."
        )
