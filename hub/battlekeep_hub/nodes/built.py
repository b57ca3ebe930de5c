"""Which inputs of the table file have been built, so that a table can grow one switch at a time."""

from contextlib import suppress

import msgspec

from battlekeep_common.protocol.wiring import InputSpec
from battlekeep_hub.journal.schema import to_json

Pins = tuple[int | None, int | None]


class BuiltInputs:
    """An input is built once it has read set on its present pin. Until then no game is told of it."""

    def __init__(self, saved: str = "") -> None:
        self._pins: dict[str, Pins] = {}
        with suppress(msgspec.MsgspecError):
            self._pins = msgspec.json.decode(saved, type=dict[str, Pins])

    def has(self, node: str, name: str, spec: InputSpec) -> bool:
        return self._pins.get(f"{node}/{name}") == (spec.pin, spec.xshut_pin)

    def add(self, node: str, name: str, spec: InputSpec) -> bool:
        """Returns whether it was not built before."""
        is_new = not self.has(node, name, spec)
        self._pins[f"{node}/{name}"] = spec.pin, spec.xshut_pin
        return is_new

    def as_json(self) -> str:
        return to_json(self._pins)
