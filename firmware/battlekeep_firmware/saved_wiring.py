"""The node's saved copy of its wiring, which lets it start sensing without the hub."""

import math
from pathlib import Path
from typing import Literal

import msgspec

from battlekeep_common.protocol.messages import Config, Label
from battlekeep_common.protocol.wiring import InputSpec, OutputSpec
from battlekeep_common.system.files import set_aside, write_whole
from battlekeep_firmware.folder import DISK_REMEDY

RETRY_S = 2.0


class Wiring(msgspec.Struct, frozen=True):
    format: Literal[1]
    digest: Label | None
    inputs: dict[Label, InputSpec]
    outputs: dict[Label, OutputSpec] = {}


def read_wiring(path: Path) -> Wiring:
    """Raises OSError or ValueError."""
    try:
        return msgspec.json.decode(path.read_bytes(), type=Wiring)
    except (msgspec.MsgspecError, RecursionError) as error:
        raise ValueError(str(error)) from error


def _as_format_1(spec: InputSpec) -> InputSpec:
    """Format 1 knows only two buttons. What a button means is the hub's business, so any other is left out."""
    return spec if spec.button in (None, "roll", "miss") else msgspec.structs.replace(spec, button=None)


class SavedWiring:
    def __init__(self, path: Path) -> None:
        self.wiring: Wiring | None = None
        self.due_at = math.inf  # When to call `write` again, after it has failed.
        self._path = path
        self._damaged = False
        self._problems: dict[str, str] = {}
        try:
            self.wiring = read_wiring(path)
        except FileNotFoundError:
            pass
        except (OSError, ValueError):
            self._damaged = True
            self.write(0.0)

    def problems(self) -> list[str]:
        return list(self._problems.values())

    def keep(self, config: Config, now: float) -> None:
        """Writes only when the wiring differs, so that opening the sensors page does not wear the SD card."""
        inputs = {name: _as_format_1(spec) for name, spec in config.inputs.items()}
        if self.wiring is None or (self.wiring.inputs, self.wiring.outputs) != (inputs, config.outputs):
            # `watch` is off after a restart, so a digest that was made with it on would be untrue then.
            self.wiring = Wiring(1, None if config.watch else config.digest, inputs, config.outputs)
            self.write(now)

    def write(self, now: float) -> None:
        try:
            if self._damaged:
                aside = set_aside(self._path)
                self._damaged = False
                self._problems["damaged"] = (
                    f"The saved wiring was damaged, and is kept as {aside.name}. Nothing was sensed until the hub "
                    "sent it again."
                )
            if self.wiring:
                write_whole(self._path, msgspec.json.encode(self.wiring))
        except OSError as error:
            self.due_at = now + RETRY_S
            self._problems["disk"] = (
                f"The wiring cannot be saved on this node's disk ({error.strerror}), so after a restart it will "
                f"need the hub. {DISK_REMEDY}"
            )
        else:
            self.due_at = math.inf
            self._problems.pop("disk", None)
