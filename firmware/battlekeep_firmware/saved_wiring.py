"""The node's copy of its wiring, from which it senses when it starts without its hub."""

import math
from pathlib import Path
from typing import Literal

import msgspec

from battlekeep_common.protocol.messages import Config, Label
from battlekeep_common.protocol.wiring import InputSpec
from battlekeep_common.system.files import set_aside, write_whole
from battlekeep_firmware.folder import DISK_REMEDY

RETRY_S = 2.0


class Wiring(msgspec.Struct, frozen=True):
    format: Literal[1]
    digest: Label | None
    inputs: dict[Label, InputSpec]


def read_wiring(path: Path) -> Wiring:
    """Raises OSError or ValueError."""
    try:
        return msgspec.json.decode(path.read_bytes(), type=Wiring)
    except (msgspec.MsgspecError, RecursionError) as error:
        raise ValueError(str(error)) from error


class SavedWiring:
    def __init__(self, path: Path) -> None:
        self.wiring: Wiring | None = None
        self.due = math.inf
        """When to call `write` again."""
        self._path = path
        self._damaged = False
        self._notices: dict[str, str] = {}
        try:
            self.wiring = read_wiring(path)
        except FileNotFoundError:
            pass
        except (OSError, ValueError):
            self._damaged = True
            self.write(0.0)

    def problems(self) -> list[str]:
        return list(self._notices.values())

    def keep(self, config: Config, now: float) -> None:
        """Writes only when the inputs differ, so that opening the sensors page does not wear the SD card."""
        if self.wiring is None or self.wiring.inputs != config.inputs:
            # A node starts unwatched, so it must not start with a digest that says otherwise.
            self.wiring = Wiring(1, None if config.watch else config.digest, config.inputs)
            self.write(now)

    def write(self, now: float) -> None:
        try:
            if self._damaged:
                aside = set_aside(self._path)
                self._damaged = False
                self._notices["damaged"] = (
                    f"The saved wiring was damaged, and is kept as {aside.name}. Nothing was sensed until the hub "
                    "sent it again."
                )
            if self.wiring:
                write_whole(self._path, msgspec.json.encode(self.wiring))
        except OSError as error:
            self.due = now + RETRY_S
            self._notices["disk"] = (
                f"The wiring cannot be saved on this node's disk ({error.strerror}), so after a restart it will "
                f"need the hub. {DISK_REMEDY}"
            )
        else:
            self.due = math.inf
            self._notices.pop("disk", None)
