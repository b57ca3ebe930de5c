"""Inputs and outputs, as the table file describes them and as the hub sends them to their node."""

from typing import Any, Literal

import msgspec

SensorKind = Literal["switch", "tilt", "range"]

# The GPIOs left beside I²C and the serial port.
FREE_PINS = (*range(4, 14), *range(16, 28))
# While a Pi boots, GPIO 0 to 8 and the serial port's 14 and 15 can be high, which would switch an output on.
OUTPUT_PINS = (*range(9, 14), *range(16, 28))
LONGEST_PULSE_MS = 10_000
# The 40-pin header's position of each GPIO.
HEADER_PINS = {
    0: 27, 1: 28, 2: 3, 3: 5, 4: 7, 5: 29, 6: 31, 7: 26, 8: 24, 9: 21, 10: 19, 11: 23, 12: 32, 13: 33,
    14: 8, 15: 10, 16: 36, 17: 11, 18: 12, 19: 35, 20: 38, 21: 40, 22: 15, 23: 16, 24: 18, 25: 22, 26: 37, 27: 13,
}  # fmt: skip

DEFAULT_HOLD_MS = {"switch": 10, "tilt": 250, "range": 0}
DEFAULT_NEAR_MM = 250
SET_AFTER_MS = 300


class InputSpec(msgspec.Struct, frozen=True, kw_only=True):
    """A sensor, and the one thing that it stands for: `figures`, `guards`, `weapon` or `button`."""

    sensor: SensorKind
    pin: int | None = None
    set_level: Literal["low", "high", "far", "near"] | None = None
    hold_ms: int | float | None = None
    near_mm: int | None = None
    xshut_pin: int | None = None
    enabled: bool = True
    figures: tuple[str, ...] = ()
    guards: str | None = None
    weapon: str | None = None
    button: Literal["roll", "miss", "power"] | None = None
    # For the drawings and the checklist. No node is sent these two.
    cable: str | None = None
    wire: int | None = None

    def with_defaults(self) -> "InputSpec":
        ranged = self.sensor == "range"
        return msgspec.structs.replace(
            self,
            set_level=self.set_level or ("far" if ranged else "low"),
            hold_ms=DEFAULT_HOLD_MS[self.sensor] if self.hold_ms is None else self.hold_ms,
            near_mm=DEFAULT_NEAR_MM if ranged and self.near_mm is None else self.near_mm,
        )

    def resolved(self) -> dict[str, Any]:
        """The JSON form: defaults filled in, and nothing that does not apply."""
        fields = msgspec.structs.asdict(self.with_defaults()) | {"figures": list(self.figures)}
        return {key: value for key, value in fields.items() if value is not None}


class OutputSpec(msgspec.Struct, frozen=True, kw_only=True):
    """A pin that is high for `ms` after the game event `on`. With a `side`, only after that side's."""

    pin: int
    on: str
    side: str | None = None
    ms: int = 500
